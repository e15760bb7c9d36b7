"""Finds a page's formulas. KaTeX, MathJax and MediaWiki write each one two or three times, and one is kept."""

from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

_DEEPEST = 40  # levels of MathML; below them a formula is read as plain text
_TEX_OF = {
    "mfrac": "\\frac{%s}{%s}",
    "mroot": "{%s}^{1/%s}",
    "msub": "{%s}_{%s}",
    "munder": "{%s}_{%s}",
    "msup": "{%s}^{%s}",
    "mover": "{%s}^{%s}",
    "msubsup": "{%s}_{%s}^{%s}",
    "munderover": "{%s}_{%s}^{%s}",
}
_SEPARATORS = {"mtable": " \\\\ ", "mtr": " & "}
_NOT_SHOWN = ("annotation", "annotation-xml", "mphantom", "-comment")
_DISPLAY_STYLE = "{\\displaystyle "


def find_formulas(tree: LexborHTMLParser) -> dict[int, str]:
    """The TeX of each formula, by the `mem_id` of its element. An element that repeats a formula has ""."""
    formulas: dict[int, str] = {}
    for math in tree.tags("math"):
        source = math.css_first("annotation[encoding*=tex i]")
        tex = source.text() if source else math.attributes.get("alttext") or _tex_of(math, 0)
        formulas[_wrapper(math).mem_id] = _trimmed(tex)
    for script in tree.tags("script"):
        if (script.attributes.get("type") or "").startswith("math/tex"):
            formulas[script.mem_id] = _trimmed(script.text())
            drawn = script.prev
            while drawn is not None and (drawn.is_empty_text_node or "MathJax" in _class_of(drawn)):
                if drawn.is_element_node:
                    formulas[drawn.mem_id] = ""
                drawn = drawn.prev
    return formulas


def _wrapper(math: LexborNode) -> LexborNode:
    """The element that holds both the MathML and a drawing of it, which is hidden from screen readers."""
    holder = math.parent
    if holder is None or holder.parent is None or len(_first_children(holder)) > 1:
        return math
    pair = _first_children(holder.parent)
    is_drawn = any(node.is_element_node and node.attributes.get("aria-hidden") == "true" for node in pair)
    return holder.parent if is_drawn and len(pair) == 2 else math


def _first_children(node: LexborNode) -> list[LexborNode]:
    return list(islice(node.iter(include_text=True, skip_empty=True), 3))


def _class_of(node: LexborNode) -> str:
    return (node.is_element_node and node.attributes.get("class")) or ""


def _trimmed(tex: str) -> str:
    tex = " ".join(tex.split())
    return tex[len(_DISPLAY_STYLE) : -1].strip() if tex.startswith(_DISPLAY_STYLE) and tex.endswith("}") else tex


def _tex_of(node: LexborNode, depth: int) -> str:
    """Writes MathML as TeX."""
    children = [child for child in node.iter() if child.tag not in _NOT_SHOWN]
    if not children or depth > _DEEPEST:
        return node.text().strip()
    parts = [_tex_of(child, depth + 1) for child in children]
    tag = node.tag or ""
    if (form := _TEX_OF.get(tag)) and form.count("%s") == len(parts):
        tex = form % tuple(parts)
        return parts[0] + tex[3:] if form[0] == "{" and len(parts[0]) == 1 else tex
    joined = _SEPARATORS.get(tag, "").join(parts)
    if tag == "mtable":
        return f"\\begin{{matrix}}{joined}\\end{{matrix}}"
    return f"\\sqrt{{{joined}}}" if tag == "msqrt" else joined
