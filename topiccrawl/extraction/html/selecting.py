"""Takes a user's own fields from a page by CSS selectors."""

from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.own_fields import MAX_VALUE, Selector

_NO_TEXT = frozenset({"script", "style"})
# The words on both sides of these elements are apart, even with no space in the source.
_BREAKS = frozenset(
    """address article aside blockquote br caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6
    header hr li main nav ol option p pre section summary table td th tr ul""".split()  # noqa: SIM905
)


def select_fields(html: str, selectors: Mapping[str, str]) -> dict[str, str]:
    """Each selector's first match. The page is parsed anew, because reading its article changes the tree."""
    tree = LexborHTMLParser(html)
    values = {name: _value(tree, Selector.of(typed)) for name, typed in selectors.items()}
    return {name: value[:MAX_VALUE] for name, value in values.items() if value is not None}


def _value(tree: LexborHTMLParser, selector: Selector) -> str | None:
    if selector.attribute is None:
        element = tree.css_first(selector.css)
        return None if element is None else " ".join("".join(_texts(element)).split())
    wanted = selector.attribute.lower()
    attributes = (pair for element in tree.css(selector.css) for pair in element.attributes.items())
    return next(((value or "").strip() for name, value in attributes if name.lower() == wanted), None)


def _texts(element: LexborNode) -> Iterator[str]:
    stack: list[LexborNode | str] = [*reversed([*element.iter(include_text=True)])]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield node.text_content or ""
        elif node.is_element_node and node.tag not in _NO_TEXT:
            gap = " " if node.tag in _BREAKS else ""
            stack += [gap, *reversed([*node.iter(include_text=True)]), gap]
