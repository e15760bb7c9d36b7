"""Manuals and API references: their linked terms, signatures, repeated labels and cross-references."""

import pytest
from readings import read_article, read_page

from topiccrawl.records import Kind

URL = "https://example.org/docs/a.html"
ABOUT = "A kettle heats the water that it holds, and switches itself off when the water boils."
USAGE = "Fill it up to the mark before you start it, because an empty kettle burns out within a minute."
MANUAL = f"<h1>The kettle command</h1><p>{ABOUT}</p><pre>kettle --boil</pre><p>{USAGE}</p>"
VERBS = ("boil", "descale", "pour", "refill", "simmer")


def read(html, title="The kettle command"):
    html = f"<title>{title}</title>{html}"
    page = read_page(URL, html)
    assert page.kind is Kind.DOCUMENT
    return read_article(page, html)


def lines(html):
    return read(html).text.split("\n")


def class_page(main="main"):
    summary = "".join(
        f"<div><a href=#{verb}>{verb}TheWater</a>(<a href=W.html>Water</a> w)</div><div>Will {verb}.</div>"
        for verb in VERBS
    )
    details = "".join(
        f"<section><h3>{verb}TheWater</h3>"
        f"<div>void <a href=src.html>{verb}TheWater</a>(<a href=W.html>Water</a> w)</div>"
        f"<div class=deprecation-comment>Use an urn.</div><p>{USAGE}</p>"
        "<dl><dt>Parameters:<dd>w - the water<dt>Throws:<dd><a href=E.html>EmptyKettleException</a>"
        "<dt>See Also:<dd><ul><li><a href=U.html>Urn.boilTheWater(Water)</a></ul></dl></section>"
        for verb in VERBS
    )
    return (
        f"<nav><a href=/>Overview</a></nav><{main}><h1>Class Kettle</h1><p>{ABOUT}</p>"
        f"<dl><dt>Since:<dd>2.0</dl><section><h2>Summary</h2>{summary}</section>"
        f"<section><h2>Details</h2>{details}</section></{main}>"
    )


@pytest.mark.parametrize("main", ["main", "div"])
def test_a_class_is_a_document_with_its_summary_and_signatures(main):
    article = read(class_page(main), "Kettle (Kitchen 1.0 API)")
    found = article.text.split("\n")
    assert (article.title, found[0]) == ("Class Kettle", ABOUT)
    assert {"pourTheWater(Water w)", "void pourTheWater(Water w)"} <= set(found)


@pytest.mark.parametrize(
    "line", ["Parameters:", "w - the water", "EmptyKettleException", "Urn.boilTheWater(Water)", "Use an urn.", USAGE]
)
def test_every_method_keeps_what_the_others_say_too(line):
    assert lines(class_page()).count(line) == len(VERBS)


def test_a_shop_with_a_returns_label_stays_a_list():
    goods = "".join(f"<li><a href=/{n}>Steel kettle number {n}, with a whistle</a> 2 item(s)" for n in range(30))
    html = f"<h1>Kettles</h1><ul>{goods}</ul><dl><dt>Returns<dd>30 days<dt>Parameters<dd>2 kW</dl>"
    assert read_page(URL, html).kind is Kind.LIST


def test_a_linked_term_stays_with_its_definition():
    terms = "".join(f"<dt><a href={verb}.html>kettle-{verb}(1)</a><dd><p>Will {verb} it.</p>" for verb in VERBS[:2])
    found = lines(f"<main>{MANUAL}<dl>{terms}</dl><p>{ABOUT} Again.</p></main>")
    assert found[3:7] == ["kettle-boil(1)", "Will boil it.", "kettle-descale(1)", "Will descale it."]


def test_a_table_of_contents_made_of_terms_is_left_out():
    contents = "<dl><dt><a href=a>Boiling</a><dd><dl><dt><a href=b>Pouring</a></dl></dl>"
    assert lines(f"<main>{MANUAL}{contents}<p>{ABOUT} Again.</p></main>")[3:] == [f"{ABOUT} Again."]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h2>See Also</h2><span><a href=u>urn</a>, <a href=p>pot</a></span>", ["See Also", "urn, pot"]),
        ("<h2>Author</h2><p>Al <a href=mailto:a@example.org>al@example.org</a></p>", ["Author", "Al al@example.org"]),
        ("<p>Source code: <a href=k>kitchen/kettle.py</a></p>", ["Source code: kitchen/kettle.py"]),
        (
            "<p>Two guides say more about hard water and scale:</p><ul><li><a>Lime</a><li><a>Acid</a></ul>",
            ["Two guides say more about hard water and scale:", "Lime", "Acid"],
        ),
    ],
)
def test_a_manual_keeps_its_cross_references(html, expected):
    assert lines(f"<section>{MANUAL}{html}</section>")[3:] == expected


def test_a_chapter_keeps_the_text_between_its_tables_of_contents():
    contents = "".join(f"<li><a href={n}>Kettles of the kind number {n}</a>" for n in range(8))
    part = f"<section><h2>Steel</h2><p>Steel kettles last longest, and cost the most.</p><ul>{contents}</ul></section>"
    found = lines(f"<section><h1>The kettle command</h1><div><p>{ABOUT} {USAGE}</p><p>{USAGE} {ABOUT}</p></div>{part}")
    assert found[2:] == ["Steel", "Steel kettles last longest, and cost the most."]


def test_a_banner_and_a_logo_above_the_text_are_left_out():
    banner = (
        "<div>Please, tell us who you are by answering a few short questions about your work: <a href=/q>here</a></div>"
    )
    header = "<div id=top><img alt=Logo src=l.png><div><a href=/>Kitchen</a></div></div>"
    assert read(f"{banner}{header}<p>{ABOUT}</p><p>{USAGE}</p>").markdown == f"{ABOUT}\n\n{USAGE}"


def test_a_listing_of_linked_names_is_code_without_its_tooltips():
    code = "".join(f"<div class=line><a href=k>Kitchen::Kettle</a> {verb};</div>" for verb in VERBS)
    tooltip = "<div class=ttc><div><a href=k>Kitchen::Kettle</a></div><div>Heats water.</div></div>"
    article = read(f"<h1>The kettle command</h1><p>{ABOUT}</p><div class=fragment>{code}{tooltip}</div>")
    assert article.markdown == "\n".join([ABOUT, "", "```", *(f"Kitchen::Kettle {verb};" for verb in VERBS), "```"])


def test_a_warning_beside_an_icon_is_no_table():
    warning = "<table><tr><td rowspan=2><img alt=[Warning] src=w.png><th>Warning<tr><td><p>It is hot.</p></table>"
    assert f"{USAGE}\n\nWarning\n\nIt is hot.\n\n" in read(f"{MANUAL}{warning}<p>{ABOUT} Again.</p>").markdown


def test_the_linked_name_of_a_manual_is_not_the_title_of_its_page():
    site = "Kitchen 1.0 documentation"
    html = f"<h1><a href=/>{site}</a></h1><div><h1>Source code for pots.urn</h1><p>{ABOUT} {USAGE}</p></div>"
    assert read(html, f"pots.urn — {site}").title == "Source code for pots.urn"


def test_a_table_whose_links_are_all_inside_its_text_is_a_document():
    rows = "".join(
        f"<tr><td><p>{verb}_time integer (references <a href=t>clock_times</a>.id)<p>Seconds that it takes to {verb}"
        for verb in VERBS
    )
    html = f"<div><h2>kettles</h2><p>{ABOUT}</p><table><tr><th><p>Column<p>Description{rows}</table></div>"
    assert "Seconds that it takes to pour" in read(html, "kettles").text
