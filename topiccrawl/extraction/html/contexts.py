"""What the elements around a piece of text make of it: a heading, code, a link, a list item or a cell."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from topiccrawl.extraction.blocks import BULLET, QUOTE, Container
from topiccrawl.extraction.html.code import is_broken_into_lines, is_line_numbers, is_listing

_DEEPEST = 10  # lists and quotes inside each other; deeper ones are not indented further
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_STRUCK_TAGS = ("del", "s", "strike")
STRUCK = f"{', '.join(_STRUCK_TAGS)}, [style*=line-through]"
_CODE_TAGS = frozenset({"code", "tt", "kbd", "samp"})


class Context(NamedTuple):
    within: tuple[Container, ...] = ()
    level: int = 0  # of a heading
    href: str = ""
    is_code: bool = False
    is_struck: bool = False
    listing: LexborNode | None = None  # a block of code
    table: LexborNode | None = None  # the innermost
    cell: int = 0  # the `mem_id` of the innermost cell
    is_line_numbers: bool = False


class Contexts:
    """The contexts of one page's nodes. Each element is looked at once."""

    def __init__(self) -> None:
        self.inside: dict[int, Context] = {}  # by the `mem_id` of each element around a node that was asked for
        self._items: dict[int, Container] = {}

    def of(self, node: LexborNode) -> Context:
        """The context in which the node stands."""
        element = node.parent
        if element is not None and (known := self.inside.get(element.mem_id)):
            return known
        unknown, context = [], None
        while element is not None and (context := self.inside.get(element.mem_id)) is None:
            unknown.append(element)
            element = element.parent
        context = context or Context()
        for element in reversed(unknown):
            context = self.inside[element.mem_id] = self._enter(element, context)
        return context

    def _enter(self, element: LexborNode, outer: Context) -> Context:
        tag = element.tag
        style = element.attrs.get("style") if element.is_element_node else ""
        if outer.listing is None and (tag in _STRUCK_TAGS or "line-through" in (style or "")):
            outer = outer._replace(is_struck=True)
        if outer.listing is not None or tag in ("p", "span"):
            return outer
        if tag == "a":
            return outer._replace(href=(element.attributes.get("href") or "").strip())
        if tag in _CODE_TAGS:
            return outer._replace(listing=element) if is_broken_into_lines(element) else outer._replace(is_code=True)
        if tag in _LEVELS:
            return outer._replace(level=_LEVELS[tag])
        if tag == "pre":
            return outer._replace(listing=element)
        if tag == "table":
            return outer._replace(table=element, cell=0)
        if tag in ("div", "td", "th", "ul"):
            if name := element.attributes.get("class"):
                if is_line_numbers(element, name):
                    return outer._replace(is_line_numbers=True)
                if is_listing(element, name):
                    return outer._replace(listing=element)
            return outer._replace(cell=element.mem_id) if tag in ("td", "th") else outer
        if tag in ("li", "dt", "dd", "blockquote") and len(outer.within) < _DEEPEST:
            container = Container(QUOTE, element.mem_id) if tag == "blockquote" else self._item(element)
            return outer._replace(within=(*outer.within, container))
        return outer

    def _item(self, element: LexborNode) -> Container:
        if element.mem_id not in self._items and element.parent is not None:
            self._items.update(_items_of(element.parent))
        return self._items[element.mem_id]


def _items_of(parent: LexborNode) -> dict[int, Container]:
    """The items of a list. In a definition list, a term and its definitions are one item."""
    children = [child for child in parent.iter() if child.tag in ("li", "dt", "dd")]
    step = -1 if "reversed" in parent.attributes else 1
    number = _number(parent.attributes.get("start"), 1 if step > 0 else len(children))
    items: dict[int, Container] = {}
    item = None
    for child in children:
        if parent.tag == "ol" and (step < 0 or parent.attributes.get("type") not in ("a", "A", "i", "I")):
            number = _number(child.attributes.get("value"), number)
            item = Container(f"{max(number, 0)}. ", child.mem_id)
            number += step
        elif child.tag != "dd" or item is None:
            item = Container(BULLET, child.mem_id)
        items[child.mem_id] = item
    return items


def _number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 9 else default
