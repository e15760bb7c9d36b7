"""Counts Word's automatic numbers, such as 1.2 and 第二条, as `numbering.xml` defines them."""

import re
from typing import Any

from lxml import etree

from topiccrawl.extraction.numerals import lettered

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LEVELS = 9
_LETTERS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
}
_LARGEST = 9999  # that is written in letters or characters


def value_of(element: Any, path: str, attribute: str = "val") -> str | None:
    """An attribute of the element at a path such as `pPr/pStyle`."""
    found = None if element is None else element.find("/".join(W + name for name in path.split("/")))
    return None if found is None else found.get(W + attribute)


class Numbering:
    """Follows a document's paragraphs in order."""

    def __init__(self, numbering: Any, styles: Any) -> None:
        def by_id(root: Any, tag: str, key: str) -> dict[str | None, Any]:
            return {each.get(W + key): each for each in (() if root is None else root.iterfind(W + tag))}

        self._styles = by_id(styles, "style", "styleId")
        self._lists = by_id(numbering, "num", "numId")
        self._definitions = by_id(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}  # by definition, which several lists may go on with
        self._restarted: set[tuple[str | None, int]] = set()

    def take_label(self, paragraph: Any) -> str:
        """The paragraph's number, which it then no longer has by itself. Empty for a bullet."""
        list_id, depth = self._inherited(paragraph, "numPr/numId"), int(self._inherited(paragraph, "numPr/ilvl") or 0)
        if list_id not in self._lists or not 0 <= depth < LEVELS:
            return ""
        counts = self._counts.setdefault(value_of(self._lists[list_id], "abstractNumId"), {})
        levels = [self._level(list_id, each) for each in range(depth + 1)]
        starts = [int(value_of(level, "start") or 1) for level in levels]
        restart = value_of(self._override(list_id, depth), "startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = int(restart) - 1
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        for other in range(LEVELS):
            if other > depth:
                counts.pop(other, None)
            else:
                counts.setdefault(other, starts[other])
        form, is_legal = (
            value_of(levels[depth], "lvlText") or "",
            levels[depth] is not None and levels[depth].find(f"{W}isLgl") is not None,
        )
        if value_of(levels[depth], "numFmt") in ("bullet", None):
            return ""

        def number(place: re.Match[str]) -> str:
            at = min(int(place[1]) - 1, depth)
            return _written(counts[at], "decimal" if is_legal else value_of(levels[at], "numFmt") or "")

        label = re.sub(r"%([1-9])", number, form[:100])
        _unnumber(paragraph)
        return label + " " * (bool(label) and value_of(levels[depth], "suff") != "nothing")

    def _inherited(self, paragraph: Any, path: str) -> str | None:
        holder, style = paragraph, value_of(paragraph, "pPr/pStyle")
        for _ in range(LEVELS):
            if (value := value_of(holder, f"pPr/{path}")) is not None or style not in self._styles:
                return value
            holder = self._styles[style]
            style = value_of(holder, "basedOn")
        return None

    def _override(self, list_id: str | None, depth: int) -> Any:
        return self._lists[list_id].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, list_id: str | None, depth: int) -> Any:
        definition = self._definitions.get(value_of(self._lists[list_id], "abstractNumId"))
        if (linked := self._styles.get(value_of(definition, "numStyleLink") or "")) is not None:
            definition = self._definitions.get(
                value_of(self._lists.get(value_of(linked, "pPr/numPr/numId")), "abstractNumId")
            )
        holders = (each for each in (self._override(list_id, depth), definition) if each is not None)
        return next((level for each in holders for level in each.iterfind(f"{W}lvl[@{W}ilvl='{depth}']")), None)


def _unnumber(paragraph: Any) -> None:
    if (properties := paragraph.find(f"{W}pPr")) is None:
        paragraph.insert(0, properties := etree.Element(f"{W}pPr"))
    for old in properties.findall(f"{W}numPr"):
        properties.remove(old)
    etree.SubElement(etree.SubElement(properties, f"{W}numPr"), f"{W}numId", {f"{W}val": "0"})


def _written(number: int, kind: str) -> str:
    if kind == "none":
        return ""
    if kind == "decimalZero" or not 0 < number <= _LARGEST:
        return f"{number:02}" if kind == "decimalZero" else str(number)
    if kind in _LETTERS:
        return lettered(number, _LETTERS[kind])
    if "Counting" in kind or kind == "ideographDigital":
        return re.sub("^一十", "十", _chinese(number, "零一二三四五六七八九", "十百千"))
    if kind == "chineseLegalSimplified":
        return _chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟")
    return _SERIES.get(kind, "")[number - 1 : number] or str(number)


def _chinese(number: int, digits: str, units: str) -> str:
    places = zip(map(int, reversed(str(number))), ("", *units), strict=False)
    text = "".join(reversed([digits[digit] + unit * bool(digit) for digit, unit in places]))
    return re.sub("零+", "零", text).rstrip("零")
