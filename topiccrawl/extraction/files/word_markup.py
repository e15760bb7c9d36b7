"""Writes into a Word file's text what Word computes or draws: numbers, equations, symbols and skipped cells."""

import re
from typing import Any

from lxml import etree

from topiccrawl.extraction.files.html_blocks import FORMULA
from topiccrawl.extraction.files.word_numbers import Numbering, W, value_of
from topiccrawl.extraction.superscripts import from_symbol_font

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_OPEN, _CLOSE = "\U000f0000", "\U000f0001"  # of a formula, until it is HTML; both are for private use
_ITEM = "\U000f0002"  # before a number that Markdown has a list for
_NUMBERED = re.compile(rf"(<p(?: [^<>]*)?>(?:<[^/<>][^<>]*>)*){_ITEM}(\d+)\. ((?:(?!</p>).)*+</p>)", re.DOTALL)
_SPELLED = re.compile(rb"<w:(?:sym|numPr|gridBefore|pStyle)\b|<m:oMath|Symbol")
_WINGDINGS = {
    0xFC: "✓",
    0xFB: "✗",
    0xFE: "☑",
    0xFD: "☒",
    0xA8: "☐",
    0x6F: "☐",
    0xE0: "→",
    0xE8: "→",
    0x6C: "●",
    0x6E: "■",
}
_BOXES = {"Wingdings": _WINGDINGS, "Wingdings 2": {0x50: "✓", 0x4F: "✗", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"}}
_MOST_SKIPPED = 63  # columns; Word has no more
# TeX for the structures of Office Math, with the names of their parts.
_TEX = {
    "f": r"\frac{<num>}{<den>}",
    "sSup": "{<e>}^{<sup>}",
    "sSub": "{<e>}_{<sub>}",
    "sSubSup": "{<e>}_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}{<e>}",
    "rad": r"\sqrt[<deg>]{<e>}",
    "nary": "<chr>_{<sub>}^{<sup>}{<e>}",
    "func": "<fName> <e>",
    "limLow": "{<e>}_{<lim>}",
    "limUpp": "{<e>}^{<lim>}",
    "bar": r"\overline{<e>}",
    "acc": "{<e><chr>}",
}


def spell_out(parts: dict[str, bytes]) -> None:
    """Changes the parts of a DOCX file in place."""
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, recover=True)
    styles, numbers = (
        etree.fromstring(parts.get(f"word/{name}.xml") or b"<a/>", parser) for name in ("styles", "numbering")
    )
    for name in ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml"):
        if _SPELLED.search(parts.get(name, b"")) and (root := etree.fromstring(parts[name], parser)) is not None:
            _write_symbols(root)
            for equation in list(root.iter(f"{M}oMath")):
                _replace(equation, f"{_OPEN}{_tex(equation)}{_CLOSE}")
            for skipped in list(root.iter(f"{W}gridBefore")):
                for _ in range(min(int(skipped.get(f"{W}val", 0)), _MOST_SKIPPED)):
                    skipped.getparent().addnext(cell := etree.Element(f"{W}tc"))
                    etree.SubElement(cell, f"{W}p")
                skipped.getparent().remove(skipped)
            numbering = Numbering(numbers, styles)
            for paragraph in root.iter(f"{W}p"):
                if label := numbering.take_label(paragraph):
                    is_item = re.fullmatch(r"\d{1,6}\. ", label) and paragraph.getparent().tag == f"{W}body"
                    paragraph.insert(1, _run(_ITEM * bool(is_item) + label))
            parts[name] = etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def with_spelled_markup(html: str) -> str:
    """The converted file, with its equations as formulas, and its plain numbers as lists."""
    html = _NUMBERED.sub(r'<ol start="\2"><li>\1\3</li></ol>', html).replace(_ITEM, "")
    return html.replace(_OPEN, f"<{FORMULA}>").replace(_CLOSE, f"</{FORMULA}>")


def _write_symbols(root: Any) -> None:
    for run in root.iter(f"{W}r"):
        if value_of(run, "rPr/rFonts", "ascii") == "Symbol":
            for text in run.iterfind(f"{W}t"):
                text.text = from_symbol_font(text.text or "")
        for symbol in run.findall(f"{W}sym"):
            font, code = symbol.get(f"{W}font", ""), int(symbol.get(f"{W}char", "20"), 16)
            sign = from_symbol_font(chr(code)) if font == "Symbol" else _BOXES.get(font, {}).get(code & 0xFF)
            symbol.clear()
            # A sign of an unknown picture font must not read as a letter.
            symbol.tag, symbol.text = f"{W}t", sign or ("□" if code >> 8 == 0xF0 or "dings" in font else chr(code))


def _replace(equation: Any, text: str) -> None:
    outer = equation.getparent()
    if outer.tag == f"{M}oMathPara":
        outer.addprevious(_run(text))
        outer.remove(equation)
    else:
        outer.replace(equation, _run(text))


def _run(text: str) -> Any:
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}).text = text
    return run


def _tex(element: Any) -> str:
    name = str(element.tag).rpartition("}")[2]

    def sign(kind: str, default: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{kind}")
        return re.sub(r"[{}]", r"\\\g<0>", default if found is None else found.get(f"{M}val", ""))

    def part(match: re.Match[str]) -> str:
        if match[1] == "chr":
            return sign("chr", "∫" if name == "nary" else "\u0302")
        return "".join(map(_tex, element.iterfind(M + match[1])))

    if name == "t":
        return re.sub(r"[%#{}]", r"\\\g<0>", element.text or "")
    if name in _TEX:
        return re.sub(r"(?<=\\sqrt)\[\]|[_^]\{\}", "", re.sub(r"<(\w+)>", part, _TEX[name]))
    if name == "d":
        return (
            sign("begChr", "(") + sign("sepChr", "|").join(map(_tex, element.iterfind(f"{M}e"))) + sign("endChr", ")")
        )
    children = [_tex(child) for child in element if not str(child.tag).endswith(("Pr", "}del"))]
    if name in ("m", "eqArr"):
        return r"\begin{matrix}" + r" \\ ".join(children) + r"\end{matrix}"
    return (" & " if name == "mr" else "").join(children)
