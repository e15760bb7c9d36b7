import pytest

from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options


def parse(**arguments):
    return Options.parse({"seed": "https://example.org/", **arguments})


def test_seeds_are_split_at_spaces_and_at_commas_before_a_scheme():
    typed = "example.org/a,b  HTTP://Example.org:80/c，https://example.org/d, localhost:8080\nexample.org/a,b"
    assert parse(seed=typed).seed == (
        "https://example.org/a,b",
        "http://example.org/c",
        "https://example.org/d",
        "https://localhost:8080/",
    )


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("seed", "ftp://example.org/", "not an http or https URL"),
        ("seed", "mailto:a@example.org", "not an http or https URL"),
        ("seed", "a.example,b.example", "not an http or https URL"),
        ("seed", "", "give a start URL"),
        ("max_pages", "-1", "greater than or equal to 0"),
        ("threshold", "nan", "'nan'"),
        ("strategy", "bset", "'best', 'bfs' or 'dfs'"),
        ("scope", "sitee", "site, host, web"),
        ("deny", "(", "not a regular expression"),
        ("job", "../up", "letters, digits"),
        ("job", "火" * 81, "240 bytes"),
        ("topic", "owls", "did you mean keywords?"),
        ("max_page", "3", "did you mean max_pages?"),
        ("seed_file", "no such file", "cannot read"),
    ],
)
def test_a_mistake_is_named(name, value, words):
    with pytest.raises(ArgumentError) as caught:
        parse(**{name: value})
    assert words in caught.value.problems[name]


def test_scrapyds_arguments_are_let_through():
    assert parse(_job="1f").max_pages == 1000


def test_the_default_name_never_changes():
    assert (
        parse(keywords="电池, Battery^2").name
        == parse(keywords="battery^2；電池", max_pages=5).name
        == "example.org-a39201b9"
    )
    assert parse(keywords="电池").name != parse(keywords="电池", exclude="手机").name


def test_a_seed_file_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "seeds.txt"
    path.write_text('# mine\r\n\r\n  example.net/#top  # a note\r\n"http://example.com/"\r', "utf-8-sig")
    assert parse(seed_file=path).seed == ("https://example.org/", "https://example.net/", "http://example.com/")


@pytest.mark.parametrize(
    ("content", "words"),
    [("example.org".encode("utf-16"), "save it as UTF-8"), (b"\nMy links\n", "line 2"), (b"# none\n", "holds no URL")],
)
def test_an_unusable_seed_file_is_explained(tmp_path, content, words):
    (tmp_path / "seeds.txt").write_bytes(content)
    with pytest.raises(ArgumentError, match=words):
        parse(seed_file=tmp_path / "seeds.txt")


def test_a_topic_file_gives_defaults_and_its_paths_are_beside_it(tmp_path):
    (tmp_path / "seeds.txt").write_text("example.net")
    path = tmp_path / "topic.toml"
    path.write_text('seed_file = "seeds.txt"\r\nKeywords = ["电池", "a b"]\r\nmax-pages = 7\r\ntunnel = 1', "utf-8-sig")
    options = Options.parse({"topic_file": str(path), "tunnel": "5"})
    assert (options.seed, options.keywords) == (("https://example.net/",), "电池\na b")
    assert (options.max_pages, options.tunnel) == (7, 5)


def test_resuming_keeps_what_is_left_out_and_adds_seeds():
    stored = parse(keywords="owl", max_pages=5, max_depth=2, deny="x")
    options = parse(seed="example.net", max_depth="none", deny="").resuming(stored)
    assert (options.keywords, options.max_pages, options.max_depth, options.deny) == ("owl", 5, None, "")
    assert options.seed == ("https://example.org/", "https://example.net/")


@pytest.mark.parametrize("other", [{"keywords": "oak"}, {"exclude": "oak"}, {"require": "oak"}, {"scorer": "classic"}])
def test_another_topic_is_refused(other):
    with pytest.raises(ArgumentError, match="another topic"):
        parse(**other).resuming(parse(keywords="owl"))


def test_other_examples_are_answered_with_an_option_that_rescore_has():
    with pytest.raises(ArgumentError, match="rescore --keywords"):
        parse(examples="example.org/oak").resuming(parse(keywords="owl"))


def test_a_job_has_the_name_that_the_first_release_gave_it_unless_it_has_required_terms():
    given = {"seed": "https://example.org/", "keywords": "battery"}
    assert Options.parse(given).name == "example.org-457ebbdf"
    assert Options.parse(given | {"require": "a, b"}).name == Options.parse(given | {"require": "B，a"}).name
    assert Options.parse(given | {"require": "a, b"}).name != Options.parse(given).name
