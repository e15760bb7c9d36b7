"""The markup of pages that JavaScript frameworks build: folds, labels of code, and routes."""

import pytest

from topiccrawl.reading import read_html
from topiccrawl.records import RENDERED, HttpResponse, Kind
from topiccrawl.store.passages import cut, section_at

URL = "http://site.test/"
LEAD = "The pump moves water from the well to the tank, and stops when the tank is full."


def read(body, url=URL):
    headers = (("Content-Type", "text/html"), (RENDERED, "topiccrawl"))
    return read_html(HttpResponse(url, 200, headers, f"<title>Viewer</title>{body}".encode(), "utf-8"))


def operations(names):
    return "".join(
        f"<div id=call-{name}><button aria-expanded=false><b>GET</b><div><a href='#/{name}'>/v1<wbr>/{name}</a>"
        f"<div>Read the {name}</div></div></button><button>Copy</button></div>"
        for name in names
    )


@pytest.mark.parametrize("lead", [f"<p>{LEAD}</p>", ""])
@pytest.mark.parametrize("more", [0, 60])
def test_operations_in_buttons_are_the_body_whatever_their_ids(lead, more):
    names = ["pumps", "login", "comments", "cookies", *(f"valve{n}" for n in range(more))]
    group = f"<div class=by-tag><h3><a href='#/water'>Water</a></h3><div>{operations(names)}</div></div>"
    found = read(f"<div><h1>Pump API</h1>{lead}</div><main>{group}</main>")
    assert found.page.kind is Kind.DOCUMENT
    wanted = [LEAD] * bool(lead) + ["Water", *(f"GET /v1/{name} Read the {name}" for name in names)]
    assert found.article().text.split("\n") == wanted


def test_a_question_in_a_button_is_text_and_other_buttons_are_not():
    text = (
        read(
            f"<main><h1>Pump questions</h1><p>{LEAD}</p><button aria-expanded=false><div>Show more</div></button>"
            "<button aria-expanded=false aria-haspopup=menu><div>Sort by</div><div>Date</div></button>"
            "<button aria-expanded=false>Is it loud?</button><div hidden>No, it only hums.</div>"
            f"<p>Even so, check it. {LEAD}</p></main>"
        )
        .article()
        .text
    )
    assert text.split("\n") == [LEAD, "Is it loud?", "No, it only hums.", f"Even so, check it. {LEAD}"]


@pytest.mark.parametrize(("label", "shown"), [("sh", ""), ("SH", ""), ("start.sh", "start.sh\n\n")])
def test_a_label_above_code_goes_only_if_it_repeats_the_language(label, shown):
    code = f"<div class=language-sh><span>{label}</span><pre>pump start</pre></div>"
    markdown = read(f"<main><h1>Pump guide</h1><p>{LEAD}</p>{code}</main>").article().markdown
    assert markdown == f"{LEAD}\n\n{shown}```sh\npump start\n```"


def test_the_labels_of_tabs_are_separate_words():
    tabs = "".join(f"<input type=radio id={name}><label for={name}>{name}</label>" for name in ("apt", "brew"))
    found = read(f"<main><h1>Pump guide</h1><p>{LEAD}</p><div>{tabs}</div><pre>apt install pump</pre></main>")
    assert "\n\napt brew\n\n" in found.article().markdown


@pytest.mark.parametrize(("route", "url"), [("/", URL), ("/guide", f"{URL}#/guide")])
@pytest.mark.parametrize(("name", "quoted"), [("care", "care"), ("保养", "%E4%BF%9D%E5%85%BB")])
def test_a_passage_leads_to_the_route_that_names_its_heading(route, url, name, quoted):
    heading = f"<h2 id={name}><a href='#{route}?id={quoted}'>Care</a></h2>"
    article = read(f"<main><h1>Pump guide</h1><p>{LEAD}</p>{heading}<p>Oil it. {LEAD}</p></main>", url).article()
    passages = cut(article.markdown, article.anchors)
    assert [each.url_in(url) for each in passages] == [url, f"{URL}#{route}?id={quoted}"]
    for anchor in (name, f"{route}?id={name}"):
        assert section_at(article.markdown, article.anchors, anchor) == f"## Care\n\nOil it. {LEAD}"


def test_a_relative_route_is_no_further_page():
    found = read(f"<p>{LEAD} <a href='#/./care'>Care</a> <a href='#/care'>Care</a></p>")
    assert [link.url for link in found.page.links] == [f"{URL}#/care"]


def test_a_lone_paragraph_keeps_the_table_and_the_lead_above_it():
    table = "<table><tr><th>Pump<th>Price<tr><td>Small<td>120<tr><td>Large<td>480</table>"
    others = "".join(f"<li><a href=/{n}>Another story about a pump, number {n}</a>" for n in range(20))
    found = read(f"<div><h1>Pump prices</h1><p>{LEAD}</p>{table}<p>Also: {LEAD * 3}</p><ul>{others}</ul></div>")
    assert found.article().text.startswith(f"{LEAD}\nPump\tPrice\nSmall\t120\nLarge\t480\nAlso:")


def test_a_heading_with_an_id_stays_whatever_its_class():
    sections = f"<h2 id=care class=belowNavbar>Care</h2><p>Oil it. {LEAD}</p><h2 class=share>Tell a friend</h2>"
    found = read(f"<main><h1>Pump guide</h1><p>{LEAD}</p>{sections}<p>Dry it. {LEAD}</p></main>")
    assert found.article().text.split("\n") == [LEAD, "Care", f"Oil it. {LEAD}", f"Dry it. {LEAD}"]


def test_a_short_manual_page_is_whole_below_its_breadcrumbs():
    steps = "".join(f"<h2>Step {n}</h2><div>Type</div><pre>pump {n}</pre>" for n in range(3))
    found = read(f"<main><nav><a href=/>Home</a></nav><div><h1>Pump guide</h1><p>{LEAD}</p>{steps}</div></main>")
    assert found.article().text.endswith("Step 2\nType\npump 2")
