"""The shape of a web page's body, in `markdown` and in `text`."""

import pytest

from topiccrawl.reading import read_html
from topiccrawl.records import HttpResponse

PROSE = "A battery loses capacity a little with every charge, and heat makes the loss faster, as engineers have found."
BEFORE, AFTER = f"{PROSE} {PROSE}", f"Even so, it lasts. {PROSE} {PROSE}"
MATH = "<math><semantics><mi>Q</mi><annotation encoding='application/x-tex'>Q_1</annotation></semantics></math>"


def read(body, head="", encoding="utf-8"):
    html = f"<title>Cells</title>{head}<nav><img src=/menu.png></nav><article><h1>Cells</h1>"
    html += f"<p>{BEFORE}</p>{body}<p>{AFTER}</p></article>"
    return read_html(HttpResponse("https://a.test/docs/page", 200, (), html.encode(encoding), encoding)).article()


def middle(rendered):
    return rendered.removeprefix(BEFORE).removesuffix(AFTER).strip("\n")


SHAPES = {
    "heading": ("<h3><a href='#use'>Use</a><a href='#use'>¶</a></h3>", "### Use"),
    "nested lists": (
        "<ol start=9><li>Fill<ul><li>slowly<li>twice</ul><li><p>Seal<pre>a\n  b</pre></ol>",
        "9. Fill\n   - slowly\n   - twice\n10. Seal\n\n    ```\n    a\n      b\n    ```",
    ),
    "definitions": (
        "<dl><dt>Anode<dd>The minus.<dt>Cathode<dd>The plus.</dl>",
        "- Anode\n\n  The minus.\n- Cathode\n\n  The plus.",
    ),
    "quotes": ("<blockquote><p>One.<blockquote>Two.</blockquote></blockquote>", "> One.\n>\n> > Two."),
    "code": (
        "<div class=highlight-python><pre><span class=linenos>1</span>if a:\n\n\tb()<button>Copy</button></pre></div>",
        "```python\nif a:\n\n\tb()\n```",
    ),
    "code with breaks": ("<pre><code class=language-c>a<br>&nbsp; b</code></pre>", "```c\na\n  b\n```"),
    "code without pre": ("<p><code>a<br>\n&nbsp; b</code></p>", "```\na\n  b\n```"),
    "code in a div for each line": (
        "<div class=fragment><div class=line>a {</div>\n<div class=line> </div>\n<div class=line>  b</div></div>",
        "```\na {\n\n  b\n```",
    ),
    "code beside line numbers": (
        "<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\n b</pre></table>",
        "```\na\n b\n```",
    ),
    "a rule named line": ("<div class=highlights><div class=line></div><p>Plain words.</p></div>", "Plain words."),
    "empty cells": (
        "<table><tr><th>City<th>Car<th>Plug<tr><td>A<td><td><p>3</p><p>or 4</p></table>",
        "| City | Car | Plug |\n| --- | --- | --- |\n| A |  | 3 or 4 |",
    ),
    "spans": (
        "<table><tr><td colspan=2>Place<td>Sum<tr><td rowspan=2>N<td>A<td>1<tr><td>B<td>2</table>",
        "| Place |  | Sum |\n| --- | --- | --- |\n| N | A | 1 |\n| N | B | 2 |",
    ),
    "huge spans": (
        "<table><tr><th colspan=99999>a<tr><td rowspan=99999>b<td>c</table>",
        "| a |  |\n| --- | --- |\n| b | c |",
    ),
    "layout table": ("<table><tr><td><p>One.<p>Two.<tr><td>Three.</table>", "One.\n\nTwo.\n\nThree."),
    "data in a layout table": (
        "<table><tr><td>Sums:<table><tr><td>A<td>1<tr><td>B<td>2</table></table>",
        "Sums:\n\n| A | 1 |\n| --- | --- |\n| B | 2 |",
    ),
    "code in a span for each line": (
        "<pre><span class=line>a</span><span class=line> b</span></pre>",
        "```\na\n b\n```",
    ),
    "centred picture": ("<p class=text-center><img src=/a.png alt=Cell></p>", "![Cell](https://a.test/a.png)"),
    "KaTeX": (f"<p>So <span><span>{MATH}</span><span aria-hidden=true>Q1</span></span> holds.", "So $Q_1$ holds."),
    "MediaWiki": (
        f"<p>So <span><span style='display: none'>{MATH}</span><img src=q.svg aria-hidden=true></span> holds.",
        "So $Q_1$ holds.",
    ),
    "MathJax": (
        "<p>So <span class=MathJax_Preview>Q</span><script type=math/tex>Q_1</script> holds.",
        "So $Q_1$ holds.",
    ),
    "MathML": ("<p><math><mfrac><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></mfrac></math>", "$$\\frac{x^{2}}{3}$$"),
    "TeX in the text": ("<p>So \\(a^2\\) costs $5.", "So $a^2$ costs \\$5."),
    "pictured formula": ("<p>So <img class=latex alt='a^2' src=a.png> holds.", "So $a^2$ holds."),
    "links": (
        "<p>Call <a href='../api#f'><code>f()</code> now </a>or, on any other day, <a href='javascript:g()'>g</a>.",
        "Call [`f()` now](https://a.test/api#f) or, on any other day, g.",
    ),
    "lazy picture": (
        "<figure><img src='data:image/gif;base64,R0' data-src=cell.jpg alt='A cell'></figure>",
        "![A cell](https://a.test/docs/cell.jpg)",
    ),
    "icons and adverts": ("<img src=i.gif width=1><div class=ad><img src=buy.png></div>", ""),
    "ruby and soft hyphens": ("<p><ruby>隔<rp>(<rt>gé<rp>)</ruby>膜 <code>an&shy;ode</code>", "隔膜 `anode`"),
    "markup as text": ("<p># &lt;b>*a*&lt;/b> [b](c)", "\\# \\<b>\\*a\\*\\</b> \\[b\\](c)"),
}


@pytest.mark.parametrize(("html", "markdown"), SHAPES.values(), ids=SHAPES)
def test_markdown_keeps_the_shape(html, markdown):
    assert middle(read(html).markdown) == markdown


def test_text_keeps_indentation_and_empty_cells_and_has_no_marks():
    body = "<h2>Use</h2><pre>a\n  b</pre><table><tr><th>x<th>y<tr><td><td>1</table><ul><li>A <img src=a.png> b</ul>"
    assert middle(read(body).text) == "Use\na\n  b\nx\ty\n\t1\nA b"


def test_links_follow_the_base_and_the_charset():
    article = read("<p>The rest is in the <a href='s?q=电'>list</a>.", "<base href=/b/>", "gbk")
    assert "(https://a.test/b/s?q=%B5%E7)" in article.markdown


def test_deep_quotes_are_indented_only_so_far():
    assert middle(read("<blockquote>" * 500 + "Deep." + "</blockquote>" * 500).markdown) == "> " * 10 + "Deep."
