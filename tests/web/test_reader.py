import zipfile

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from topiccrawl.search.query import parse_query
from topiccrawl.store.bodies import Body
from topiccrawl.web.reader import body_html

MANUAL = f"""# Measuring lava

Read [the lava guide](https://a.test/guide) and call `lava.measure()`, where $q_1 * \\{{t\\}} * 2$ is the flow.

1. Stand back.
   - Further than that.

> It was hot.

```python
if lava:
    print("{"a very long line " * 12}")
```

| Site | {" | ".join(f"Reading{number}" for number in range(12))} |
| --- | {"--: | " * 12}
| lava lake | {"3000 | " * 12}

![The crater](https://a.test/crater.png)"""


def shown(markdown, query="", text="Other words"):
    return LexborHTMLParser(body_html(Body(text, markdown), parse_query(query).phrases, "Picture")).body


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) [b](JaVaScRiPt&#58;x) <javascript:x> [c](/crawls/x/delete) [d](//a.test)",
        "![a](data:image/png;base64,AAAA)\n\n[e]\n\n[e]: vbscript:x",
        '```"><script>\n</code></pre><script>\n```\n\n`<b>` $<b>$\n\n$$<b>$$',
    ],
)
def test_markup_and_unsafe_links_stay_text(markdown):
    elements = shown(markdown, "script b").css("body *")
    assert {element.tag for element in elements} <= {"p", "pre", "code", "mark"}
    assert {name for element in elements for name in element.attributes} <= {"tabindex"}


def test_a_picture_is_a_link_and_inside_a_link_it_is_its_label():
    links = shown("![<a>](https://a.test/1.png) [![b](https://a.test/2.png)](https://a.test/)").css("a")
    assert [(link.attributes["href"], link.text()) for link in links] == [
        ("https://a.test/1.png", "Picture <a>"),
        ("https://a.test/", "Picture b"),
    ]


def test_a_text_without_markdown_is_shown_as_it_is():
    lines = ["# Call __init__ on a*b*c", "<b>lava</b>"]
    body = shown(None, "lava", "\n".join(lines))
    assert [element.text() for element in body.css("p, mark")] == [*lines, "lava"]


def test_the_reader_shows_the_structure_on_a_phone_and_the_markdown_can_be_downloaded(store, server, tab, tmp_path):
    store.keep("a.test/", ["Measuring lava"], markdown=MANUAL)
    store.connection.execute("VACUUM INTO ?", (str(server.crawler.folder / "manual.db"),))
    requested = []
    tab.on("request", lambda request: requested.append(request.url))
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto("/crawls/manual/documents/1?q=lava")
    for place in ("h2", "a", "p code", "pre", "td"):
        expect(tab.locator(f".body {place} mark")).to_have_text("lava")
    expect(tab.locator(".body ol ul li")).to_have_text("Further than that.")
    expect(tab.locator(".body p code").last).to_have_text("q_1 * \\{t\\} * 2")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    for wide in ("pre", ".scrolls"):
        assert tab.locator(wide).evaluate("box => { box.scrollLeft = 100; return box.scrollLeft }") == 100
    assert all(url.startswith(server.url) for url in requested)

    tab.goto("/crawls/manual/search")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Markdown").click()
    download.value.save_as(tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.read("Notes-1.md").decode().endswith(f"---\n\n{MANUAL}\n")
