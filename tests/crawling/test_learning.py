"""What a crawl learns is used, stored and shown, and `require` holds in a crawl and in a rescore."""

import json

import pytest
from loopback import article, page
from stored import run


@pytest.fixture
def magazine(web):
    """The first story is on the volcano but never says so, and comes before anything is learned."""
    web["/early"] = article("volcano", "/early").replace("volcano", "mountain").replace("end.", "end of a volcano.", 1)
    web["/late"] = article("volcano", "/late").replace("volcano", "lava crater")
    wanted = web.articles("volcano", [f"/v{n}" for n in range(16)])
    rest = [
        path for subject in ("chess", "bakery") for path in web.articles(subject, [f"/{subject}{n}" for n in range(10)])
    ]
    web["/"] = page("Home", links=["/early", *wanted, *rest])
    return {"/early", *wanted}


def learned(offline):
    return json.loads(run("status", "--db", offline.db, "--json"))["learned"]


def test_a_later_run_goes_on_with_the_learned_words_and_shows_them(web, offline, magazine):
    offline.crawl(seed=web.url(), keywords="volcano", strategy="bfs").succeeded()
    assert offline.kept(web) == magazine
    assert "magma" in learned(offline)
    assert "Learned words: " in run("status", "--db", offline.db)
    offline.crawl(seed=web.url("/late")).succeeded()
    assert offline.kept(web) == magazine | {"/late"}
    why = json.loads(run("why", "--db", offline.db, "--json", web.url("/late")))
    assert why["terms"] == {}
    assert why["related"]
    assert set(why["related"]) <= set(learned(offline))
    assert "Related words found" in run("why", "--db", offline.db, web.url("/late"))


def test_rescore_learns_anew_and_going_back_gives_the_earlier_result(web, offline, magazine):
    offline.crawl(seed=[web.url(), web.url("/late")], keywords="volcano", scorer="keywords", archive="all").succeeded()
    literal = offline.rows("pages", web)
    assert "/late" not in literal
    run("rescore", "--db", offline.db, "--scorer", "default")
    first, words = offline.rows("pages", web), learned(offline)
    assert set(first) == magazine | {"/late"}
    run("rescore", "--db", offline.db, "--keywords", "chess")
    assert offline.kept(web) == {f"/chess{n}" for n in range(10)}
    assert "gambit" in learned(offline)
    assert "magma" not in learned(offline)
    run("rescore", "--db", offline.db, "--keywords", "volcano")
    assert (offline.rows("pages", web), learned(offline)) == (first, words)
    run("rescore", "--db", offline.db, "--original")
    assert (offline.rows("pages", web), learned(offline)) == (literal, [])


@pytest.mark.parametrize("threshold", [0.5, 0])
def test_a_kept_page_holds_a_required_term(web, offline, threshold):
    web["/"] = page("Home", links=["/etna", *web.articles("volcano", ["/other"])])
    web["/etna"] = article("volcano", "/etna").replace("number etna", "Etna")
    offline.crawl(
        seed=web.url(), keywords="volcano", require="Etna, Fuji", threshold=threshold, archive="all"
    ).succeeded()
    assert offline.kept(web) == {"/etna"}
    assert "none of the required terms: Etna, Fuji" in run("why", "--db", offline.db, web.url("/other"))
    offline.crawl(require="Fuji").failed("another topic")
    run("rescore", "--db", offline.db, "--require", "other")
    assert offline.kept(web) == {"/other"}
    run("rescore", "--db", offline.db, "--require", "", "--threshold", "0.5")
    assert offline.kept(web) == {"/etna", "/other"}
    run("rescore", "--db", offline.db, "--original")
    assert offline.kept(web) == {"/etna"}
