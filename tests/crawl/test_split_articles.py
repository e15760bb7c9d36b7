"""An article's pages become one document, whatever their pagers show."""

import pytest
from loopback import page, prose, redirect
from stored import run


def serve(site, paths, subjects):
    """Each page links only to the next, so the last has no pager."""
    for number, (path, subject) in enumerate(zip(paths, subjects, strict=True)):
        pager = "".join(f'<div><a href="{target}">Next page</a></div>' for target in paths[number + 1 : number + 2])
        site[path] = page("Notes", prose(subject, number)).replace("</body>", f"{pager}</body>")
    return "\n".join(line for number, subject in enumerate(subjects) for line in prose(subject, number))


@pytest.mark.parametrize("last_subject", ["volcano", "chess"])
@pytest.mark.parametrize(
    "paths",
    [
        ["/a.html", "/a_2.html"],
        ["/a.html", "/a_1.html"],
        ["/a.html", "/a_2.html", "/a_3.html"],
        ["/a.html", "/a_1.html", "/a_2.html", "/a_3.html"],
        ["/a_1.html", "/a_2.html", "/a_3.html", "/a_4.html"],
        ["/a?id=7", "/a?id=7&page=2", "/a?id=7&page=3"],
        ["/a?page=1", "/a?page=2", "/a?page=3"],
        ["/a/", "/a/page/2", "/a/page/3"],
    ],
    ids=" ".join,
)
def test_a_last_page_without_a_pager_joins_its_article(offline, paths, last_subject):
    site = offline.site()
    text = serve(site, paths, ["volcano"] * (len(paths) - 1) + [last_subject])
    offline.crawl(seed=site.url(paths[0]), keywords="volcano").succeeded()
    assert {path: row["text"] for path, row in offline.rows("pages", site).items()} == {paths[0]: text}


def test_a_further_page_that_redirects_to_another_article_is_judged_alone(offline):
    site = offline.site()
    serve(site, ["/a.html", "/a_2.html"], ["volcano", "chess"])
    site["/a_2.html"], site["/story-12"] = redirect("/story-12"), page("Chess", prose("chess", 5))
    offline.crawl(seed=site.url("/a.html"), keywords="volcano").succeeded()
    assert offline.outcomes(site)["/story-12"] == "done off-topic"


def test_a_rescore_joins_a_last_page_without_a_pager(site, crawler):
    text = serve(site, ["/a.html", "/a_2.html"], ["volcano", "chess"])
    crawler.crawl(seed=site.url("/a.html"), keywords="bakery", archive="all").succeeded()
    run("rescore", "--db", crawler.db, "--keywords", "volcano")
    assert [row["text"] for row in crawler.rows("pages", site).values()] == [text]


def test_a_last_page_of_one_sentence_under_a_menu_joins_its_article(offline):
    site = offline.site()
    text = serve(site, ["/a.html", "/a_2.html"], ["volcano", "volcano"]).split("\n")[:3]
    ending = "The road was opened again in May."
    site["/a_2.html"] = page("Notes", [ending], navigation=[f"/menu{number}" for number in range(12)])
    offline.crawl(seed=site.url("/a.html"), keywords="volcano").succeeded()
    assert offline.rows("pages", site)["/a.html"]["text"] == "\n".join([*text, ending])


def test_a_list_behind_an_articles_pager_stays_a_list(offline):
    site = offline.site()
    serve(site, ["/a.html", "/a_2.html"], ["volcano", "volcano"])
    site["/a_2.html"] = page("More stories", links=[f"/story{number}" for number in range(12)])
    offline.crawl(seed=site.url("/a.html"), keywords="volcano").succeeded()
    assert offline.outcomes(site)["/a_2.html"] == "done list"
