"""Which lines of a page are its body, on manuals, wikis, forums and pages of many sections."""

import pytest
from readings import read_article, read_page

from topiccrawl.records import Kind

TITLE = "Where the ash went"
ASH = (
    "The ash rose for two days and drifted east over the sea. Pilots saw it from three hundred miles away, "
    "and the airports of four countries closed until the wind had turned."
)
LAVA = (
    "Lava reached the coast road on the third morning. It moved at the pace of a slow walk, so the farmers "
    "had time to lead their animals to the higher fields behind the church."
)
RAIN = (
    "Rain turned the fallen ash into a heavy paste. Several flat roofs gave way under it, and the school "
    "stayed shut for a month while volunteers dug out its yard."
)
TEXTS = [ASH, LAVA, RAIN]
HEADLINE = f"<h1>{TITLE}</h1>"


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def read(html, title=TITLE):
    html = f"<title>{title}</title>{html}"
    page = read_page("https://example.org/a.html", html)
    assert page.kind is Kind.DOCUMENT
    return read_article(page, html)


def lines(html, title=TITLE):
    return read(html, title).text.split("\n")


@pytest.mark.parametrize(
    "name", ["commented", "comments-open", "with-comments", "social-story", "footerfix", "comments"]
)
def test_a_word_in_a_class_does_not_drop_the_only_text(name):
    assert lines(f'<article class="post {name}"><h1><a href=/>{TITLE}</a></h1>{paragraphs(*TEXTS)}</article>') == TEXTS


@pytest.mark.parametrize("name", ["sharing-the-road", "comments", "cookies", "related-work", "module-menu"])
@pytest.mark.parametrize("tag", ["section", "div class=section"])
def test_a_section_is_not_judged_by_its_id(tag, name):
    ids = ("ash", name, "rain")
    sections = (
        f"<{tag} id={i}><h2>Part {i}</h2><p>{t}</p></{tag.split()[0]}>" for i, t in zip(ids, TEXTS, strict=True)
    )
    assert lines(f"<div>{HEADLINE}{''.join(sections)}</div>")[1::2] == TEXTS


@pytest.mark.parametrize(
    "box",
    [
        "class=comments",
        "id=comments",
        "class=author-bio",
        "id=customerReviews",
        "class=review-list",
        "style='display: none'",
        "hidden",
    ],
)
def test_boilerplate_beside_an_article_is_dropped(box):
    assert lines(f"<div>{HEADLINE}{paragraphs(ASH, LAVA)}<div {box}><h2>More</h2><p>{RAIN}</p></div></div>") == [
        ASH,
        LAVA,
    ]


@pytest.mark.parametrize("hiding", ["style='display:none'", "hidden", "class=hidden", "class=modal"])
def test_a_long_hidden_text_does_not_replace_a_short_shown_one(hiding):
    terms = paragraphs(*(f"Clause {n}. {RAIN}" for n in range(12)))
    assert lines(f"<div>{HEADLINE}<p>{ASH}</p></div><div {hiding}>{terms}</div>") == [ASH]


@pytest.mark.parametrize("style", ["display:none", "visibility: hidden; opacity: 0"])
def test_a_hidden_text_is_the_body_where_none_is_shown(style):
    assert lines(f'{HEADLINE}<div style="{style}">{paragraphs(*TEXTS)}</div>') == TEXTS


@pytest.mark.parametrize("noise", ["font class=jammer", "span style='display:none'", "i style='FONT-SIZE: 0px'"])
def test_hidden_noise_in_a_paragraph_is_dropped(noise):
    assert lines(f"{HEADLINE}<p>{ASH}<{noise}>7 k# Q2</{noise.split()[0]}></p><p>{LAVA}</p>") == [ASH, LAVA]


def test_the_folded_rest_of_a_paragraph_stays():
    assert lines(f"{HEADLINE}<p>{ASH} <span style='display:none'>{LAVA}</span></p>") == [f"{ASH} {LAVA}"]


@pytest.mark.parametrize(
    "link",
    [
        "<span class=mw-editsection><span>[</span><a href=/e>modifier</a><span>]</span></span>",
        "<a class=edit-icon href=/e>[编辑]</a>",
        "<small>[<a href=/e>edit</a>]</small>",
    ],
)
def test_a_heading_loses_its_edit_link(link):
    assert lines(f"<div>{HEADLINE}<p>{ASH}</p><h2>Lava{link}</h2><p>{LAVA}</p></div>") == [ASH, "Lava", LAVA]


def test_a_reference_page_keeps_its_short_sections_and_loses_its_paging():
    paging = "<table><tr><td><a href=a>Prev</a><td><a href=b>Up</a><td>Next</table>"
    parts = {"Synopsis": "<pre>ERUPT [ NOW ]</pre>", "Description": paragraphs(*TEXTS), "Notes": "<p>None.</p>"}
    sections = "".join(f"<div><h2>{heading}</h2>{text}</div>" for heading, text in parts.items())
    found = lines(f"{paging}<div><h1>ERUPT</h1>{sections}</div>{paging}", "ERUPT")
    assert found == ["Synopsis", "ERUPT [ NOW ]", "Description", *TEXTS, "Notes", "None."]


def test_a_manual_keeps_signatures_repeated_sentences_and_every_line_of_code():
    note = "This function is not available on older systems, which ignore it."
    entries = "".join(
        f"<p class=func_signature>erupt{n}(depth)</p><p>{text}</p><p>{note}</p>" for n, text in enumerate(TEXTS)
    )
    found = lines(f"<div>{HEADLINE}{entries}<pre># Copyright 2020\n1234567</pre></div>")
    assert (found[0], found.count(note), found[-2:]) == ("erupt0(depth)", 3, ["# Copyright 2020", "1234567"])


def test_a_notice_takes_its_translation_with_it():
    notices = paragraphs(
        "特别声明：本文不代表本站观点。", "Notice: A user uploaded this text, and nobody has checked it."
    )
    assert lines(f"<div>{HEADLINE}{paragraphs(ASH, LAVA)}{notices}</div>") == [ASH, LAVA]


LOGO = "<h1><a href=/>The Island Volcano Wiki</a></h1>"
INFOBOX = "<table>" + "<tr><td>Height<td>900 m" * 20 + "</table>"


@pytest.mark.parametrize(
    ("title", "top", "headline"),
    [
        ("ash [The Island Volcano Wiki]", f"{LOGO}<h1>Ash</h1>", "Ash"),
        ("ash_fall [The Island Volcano Wiki]", LOGO, "ash_fall"),
        ("Ash - The Island Volcano Wiki", f"{LOGO}<h1>Ash</h1>{INFOBOX}", "Ash"),
        ("Ash - The Island Volcano Wiki", f"<h1>Ash</h1>{INFOBOX}", "Ash"),
        ("News - Institute", f"<h3>Home - News</h3><h5>{TITLE} last week</h5><p>2024-03-05</p>", f"{TITLE} last week"),
    ],
)
def test_a_page_is_not_titled_with_the_name_of_its_site_or_column(title, top, headline):
    assert read(f"{top}<div>{paragraphs(*TEXTS)}</div>", title).title == headline


def thread(name):
    return HEADLINE + "".join(
        f"<div class='row r{n}'><h3><a href=#p{n}>Re: {TITLE}, and when it will be back</a></h3><div>walker{n}</div>"
        f"<div>Mar {n + 1}, 2024 at 9:15</div><div class='{name} n{n}'><p>{text}</p><div>Last edited: Mar 9, 2024</div>"
        f"<div class=entry__signature>Walk slowly, and carry water.</div></div><div>Send a gift</div></div>"
        for n, text in enumerate(TEXTS)
    )


@pytest.mark.parametrize(
    "html",
    [
        '<script type="application/ld+json">{"@type": "DiscussionForumPosting"}</script>' + thread("x"),
        f'<div itemtype="https://schema.org/QAPage">{thread("x")}</div>',
        '<meta property=og:url content="https://example.org/threads/ash.12/">' + thread("x"),
        f"<meta name=generator content=phpBB><div id=comments>{thread('x')}</div>",
        thread("post-body"),
    ],
    ids=["json-ld", "microdata", "url", "generator", "class"],
)
def test_a_thread_is_its_posts_without_their_labels(html):
    assert lines(html) == TEXTS


def test_paragraphs_named_like_posts_are_no_thread():
    ash, lava, rain = (f"<p class=post-body-paragraph>{text}</p>" for text in TEXTS)
    found = lines(f"<div>{HEADLINE}{ash}{lava}<h2>Rain</h2><ul><li>Roofs<li>Yards</ul>{rain}</div>")
    assert found == [ASH, LAVA, "Rain", "Roofs", "Yards", RAIN]


@pytest.mark.parametrize(
    "box",
    [
        "class=accordion-panel hidden",
        "class=faq-answer style='display:none'",
        "class='text text--sidebar'",
        "class=SideBySide",
        "id=38089880-1644-11f0-ad0f-21793878764b",
    ],
)
def test_a_folded_section_or_a_name_without_purpose_stays(box):
    assert lines(f"<div>{HEADLINE}<p>{ASH}</p><div {box}><p>{LAVA}</p></div><p>{RAIN}</p></div>") == TEXTS


def test_a_heading_that_ends_unlike_the_title_still_leads_to_its_text():
    name = "Where the ash went, and how an island dug itself out again"
    above = paragraphs(*(f"Offer {n}. {RAIN}" for n in range(3)))
    menu = "<p><a href=/m>Another book about the islands</a></p>" * 12
    html = f"<div>{above}</div>{menu}<div><h1>{name}, hardcover</h1>{paragraphs(ASH, LAVA)}</div>"
    assert lines(html, f"{name}: a history | Books") == [ASH, LAVA]


def test_sections_that_each_have_an_h1_are_one_text():
    labels = "<div>Photo</div>" * 4
    first = f"<section><h1>Ash</h1>{paragraphs(*(f'Day {n}. {ASH}' for n in range(9)))}</section>"
    others = f"<section><h1>Lava</h1><p>{LAVA}</p>{labels[:16]}</section><section><h1>Rain</h1><p>{RAIN}</p></section>"
    assert lines(f"<div>{first}<nav>{labels * 9}</nav>{others}</div>", "Island")[-1] == RAIN


def test_a_manual_keeps_a_section_that_is_one_paragraph_of_links():
    see_also = "<h2>See also</h2><p><a href=a>COOL</a>, <a href=b>FLOW</a></p>"
    found = lines(f"<div>{HEADLINE}<pre>ERUPT</pre>{paragraphs(*TEXTS)}{see_also}</div>")
    assert found[-2:] == ["See also", "COOL, FLOW"]
