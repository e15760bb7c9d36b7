"""Shows the body of a page that has next to no text until a script runs."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser

from topiccrawl.extraction.html.body import is_prose
from topiccrawl.extraction.html.data_body import find_data_body, letters_of
from topiccrawl.extraction.html.layout import Layout, tidy
from topiccrawl.extraction.html.limits import check_markup
from topiccrawl.records import TITLE_ANCHOR_BYTES

BODY_CLASS = "article-body-from-data"
_LITTLE_PROSE = 600  # bytes: a teaser or a notice. A page that shows more is taken as it is.
_GAIN = 2  # times what the page shows, so that a short article is not replaced by its own copy
_LIST_LINKS = 10  # linked titles; the data of a page with so many may be that of any of them
_SHELL_LINES = 8  # outside its menus
_SHORTEST_FALLBACK = 100  # bytes of text in a `noscript`
_MOST_FALLBACKS = 20  # the others stand for pictures that load late
_ABOUT_SCRIPTS = re.compile(r"java ?script|browser|浏览器|瀏覽器|脚本", re.IGNORECASE)


def show_hidden_body(tree: LexborHTMLParser, layout: Layout, span: range, title: str) -> bool:
    """Puts into the tree a body that is in `noscript` or in data. Returns whether the tree has changed."""
    shown = 0
    for line in layout.lines[span.start : span.stop]:
        if not line.boilerplate and is_prose(line) and (shown := shown + line.size - line.linked) > _LITTLE_PROSE:
            return False
    content = [line for line in layout.lines if not line.boilerplate]
    if _show_noscript(tree, sum(line.size for line in content)):
        return True
    heading = next((line.text for line in content if line.tag == "h1" and not line.linked), "")
    is_list = sum(line.linked >= TITLE_ANCHOR_BYTES for line in content) >= _LIST_LINKS
    if is_list and not heading:
        return False
    if not (body := find_data_body(tree, f"{title} {heading}", is_shell=len(content) <= _SHELL_LINES)):
        return False
    is_of_another_page = not body.is_confirmed and (is_list or (heading and body.title))
    if is_of_another_page or body.size < _GAIN * shown or tree.body is None:
        return False
    if body.ending in letters_of("".join(line.text for line in layout.lines)):
        return False  # the page shows all of it, perhaps as one post of a thread
    check_markup(body.html)
    above = next((tag for tag in tree.tags("h1") if heading and tidy(tag.text()) == heading), None)
    article = tree.create_node("article")
    article.attrs["class"] = BODY_CLASS
    html = f"<h1>{escape(body.title)}</h1>{body.html}" if body.title and not heading else body.html
    article.inner_html = html.encode(errors="replace").decode()
    if above and above.parent and above.parent.tag != "body":
        above.parent.insert_after(article)  # below the byline
    else:
        tree.body.insert_child(article)
    return True


def _show_noscript(tree: LexborHTMLParser, shown: int) -> bool:
    """Opens the longest `noscript`, if it has much more text than the page, and does not merely ask for scripts."""
    sized = [(tidy(tag.text()), tag) for tag in tree.tags("noscript")[:_MOST_FALLBACKS]]
    text, tag = max(sized, key=lambda pair: len(pair[0]), default=("", None))
    size = len(text.encode())
    if tag is None or size < max(_SHORTEST_FALLBACK, _GAIN * shown):
        return False
    if size < _LITTLE_PROSE and _ABOUT_SCRIPTS.search(text):
        return False
    if tag.css_first("style") and not tag.css_first("p, a, div"):
        return False
    tag.unwrap()
    return True
