"""Turns the elements that open a page on a click into ordinary links."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.javascript import UNKNOWN, calls_of, tokens_of
from topiccrawl.extraction.html.limits import MAX_LINKS

_LONGEST_HANDLER = 2_500  # characters: a URL, and a little more
_MOST_FOLLOWED = 2_000  # calls of a page's own functions that are read
_ROW_NODES = 60  # the nodes of a row or a card that are searched for its title

_NAVIGATES = re.compile(r"(?:\w+\.)?location=|location\.(?:href=|assign|replace)|(?:(?:window|self|top|parent)\.)?open")
_OPENS = re.compile(r"open|^go|^to|jump|show|view|detail|link|redirect|navigate|url|page|win|download", re.IGNORECASE)
# A handler that asks first, sends something or counts the click. `policy.actions` judges the URL and the label later.
_ACTS = re.compile(r"confirm|submit|ajax|\.post|fetch|XMLHttp", re.IGNORECASE)
_OTHER_PURPOSE = re.compile(  # of a name in snake case, where one of its words begins
    r"(?<![a-z])(?:do|go|to)?(?:del(?![ia])|remove|cancel|save|send|update|edit|vote|like|follow|subscri|buy|pay|cart"
    r"|approve|reset|clear|log|sign|exit|quit|share|fav|bookmark|home_?page|track|stats?(?![a-z])|count|click|push"
    r"|copy|print|play|im(?:g|age))|^(?:do_?)?(?:post|add|set|ga(?![a-z])|report|event)|log(?:in|out)"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STATIC_PAGE = re.compile(r"[^\s<>?#]{1,2000}\.(?:s?html?|pdf|docx?|xlsx?)(?:[?#]\S*+)?", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/)[^\s<>]++|[\w/-]++\.(?:php|aspx?|jspx?|do|action|cfm)(?:\?[^\s<>]*+)?")
# A URL that passes on another URL belongs to a button for sharing, unless the other is a file for a viewer.
_NO_PAGE = re.compile(rf"^#|{UNKNOWN}|/shar(?:er?|ing)\b|[?&][^?&]*?https?(?::|%3A)(?![^?&]*?\.pdf)", re.IGNORECASE)
_FUNCTION = re.compile(r"function\s{1,9}([\w$]{1,60})\s{0,9}\(([\w$,\s]{0,100})\)\s{0,20}\{([^{}]{0,600})\}")
_HAS_ARGUMENT = re.compile(r"""["']|\(\s{0,3}\d""")


def link_clicks(tree: LexborHTMLParser) -> None:
    """Gives a link to each element whose `onclick` or `javascript:` address opens a page."""
    handlers = _Handlers(tree)
    for node in tree.css("[onclick], a[href^='javascript:' i]")[:MAX_LINKS]:
        given = node.attributes
        href = (given.get("href") or "").strip()
        is_script = href[:11].lower() == "javascript:"
        if href and not (is_script or href.startswith("#")):
            continue
        code = f"{given.get('onclick') or ''};{unquote(href[11:]) if is_script else ''}"
        if target := handlers.target(code):
            _link(tree, node, target)


class _Handlers:
    """Finds the page that a handler opens, by itself or through a short function of the page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._followed = 0

    @cached_property
    def _functions(self) -> dict[str, tuple[str, str]]:
        script = "\n".join(tag.text() for tag in self._tree.tags("script"))
        return {name: (parameters, body) for name, parameters, body in _FUNCTION.findall(script)}

    def target(self, code: str) -> str | None:
        if len(code) > _LONGEST_HANDLER or not _HAS_ARGUMENT.search(code) or _ACTS.search(code):
            return None
        return next((href for href in self._targets(code) if href and not _NO_PAGE.search(href)), None)

    def _targets(self, code: str) -> Iterator[str]:
        for name, arguments in calls_of(tokens_of(code)):
            if _NAVIGATES.fullmatch(name):
                yield arguments[0]
            elif name.endswith("=") or _OTHER_PURPOSE.search(_WORD_START.sub("_", name.rpartition(".")[2]).lower()):
                continue
            elif name in self._functions:
                parameters, body = self._functions[name]
                self._followed += 1
                if self._followed <= _MOST_FOLLOWED and not _ACTS.search(body):
                    given = dict(zip(parameters.replace(",", " ").split(), arguments, strict=False))
                    yield from (
                        values[0] for inner, values in calls_of(tokens_of(body), given) if _NAVIGATES.fullmatch(inner)
                    )
            else:
                yield from filter(_STATIC_PAGE.fullmatch, arguments)
                if _OPENS.search(name):
                    yield from filter(_ADDRESS.fullmatch, arguments)


def _link(tree: LexborHTMLParser, node: LexborNode, href: str) -> None:
    """Makes a link of the node's longest text, which is the title of a row."""
    if node.tag == "a":
        node.attrs["href"] = href
        return
    inner = list(islice(node.traverse(include_text=True), _ROW_NODES))
    texts = (each for each in inner if each.is_text_node and each.parent and each.parent.tag not in ("script", "style"))
    title = max(texts, key=lambda text: len((text.text_content or "").strip().encode()), default=None)
    link = tree.create_node("a")
    link.attrs["href"] = href
    if title and not any(each.tag in ("a", "button") for each in inner):
        link.insert_child(title.text_content or "")
        title.insert_after(link)
        title.decompose()
    else:
        given = node.attributes
        link.attrs["title"] = (title and title.text_content) or given.get("value") or given.get("alt") or ""
        node.insert_after(link)
