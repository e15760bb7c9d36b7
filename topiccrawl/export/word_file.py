"""A Word file of styled paragraphs and links. Whatever text it is given stays text."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

LATIN_FONT, CHINESE_FONT = "Calibri", "Microsoft YaHei"
LONGEST_TEXT = 2000  # characters of a paragraph
LONGEST_PROPERTY = 255  # characters; Word's limit
LONGEST_LINK = 2079  # characters; Office opens no longer one

_INK, _FAINT, _ACCENT = "1D2423", "5F6B68", "0E7362"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class _Look(NamedTuple):
    """A paragraph style. Sizes are in points."""

    size: float
    colour: str
    before: int = 0
    after: int = 3
    keep_with_next: bool = False


_STYLES = {
    "Normal": _Look(10.5, _INK),
    "Title": _Look(22, _INK, after=8),
    "Subtitle": _Look(10, _FAINT),
    "Section": _Look(16, _INK, before=22, keep_with_next=True),
    "Heading 1": _Look(13, _ACCENT, before=16, keep_with_next=True),
    "Heading 2": _Look(10.5, _INK, before=8, keep_with_next=True),
    "Byline": _Look(9, _FAINT, keep_with_next=True),
    "Body Text": _Look(10.5, _INK, keep_with_next=True),
    "Address": _Look(9, _FAINT, after=0),
    "Footer": _Look(9, _FAINT),
}


class WordFile:
    """A4 pages with a title and page numbers. `locale` names its language, such as `zh-CN`."""

    def __init__(self, title: str, locale: str) -> None:
        self._document = document = docx.Document()
        self._style_ids = {name: self._define(name, look) for name, look in _STYLES.items()}
        link = document.styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True)
        link.font.color.rgb, link.font.underline = RGBColor.from_string(_ACCENT), True
        for language in document.styles.element.xpath(".//w:docDefaults//w:lang"):
            language.set(qn("w:eastAsia"), "zh-CN")
        about = document.core_properties
        about.title, about.language = _plain(title)[:LONGEST_PROPERTY], locale
        about.author = about.comments = ""
        about.created = about.modified = datetime.now(UTC)
        section = document.sections[0]
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm(25)
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
        number.append(footer.add_run("1").element)
        footer._p.append(number)
        self.add("Title", title)

    def add(self, style: str, text: str, links: Mapping[str, str] | None = None) -> None:
        """Adds a paragraph. `links` follow the text, each a URL with what is shown for it."""
        paragraph = self._document.add_paragraph(_plain(text))
        paragraph._p.style = self._style_ids[style]  # by its id, since looking up a name reads every style
        for place, (url, shown) in enumerate((links or {}).items()):
            if place:
                paragraph.add_run(" · ")
            run = paragraph.add_run(_plain(shown))
            if url.startswith(("http://", "https://")) and len(url) <= LONGEST_LINK:
                target = paragraph.part.relate_to(_plain(url), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                link = OxmlElement("w:hyperlink", {qn("r:id"): target})
                run.element.style = "Hyperlink"
                link.append(run.element)
                paragraph._p.append(link)

    def save(self, path: Path) -> None:
        """Writes the file."""
        self._document.save(str(path))

    def _define(self, name: str, look: _Look) -> str:
        """Returns the style's id."""
        styles = self._document.styles
        style: Any = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element._remove_rPr()  # the template's theme fonts would win over named ones
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.color.rgb = LATIN_FONT, Pt(look.size), RGBColor.from_string(look.colour)
        font.bold = name.startswith(("Title", "Section", "Heading"))
        style.element.rPr.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
        spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
        spacing.keep_together = True
        spacing.line_spacing, spacing.keep_with_next = 1.1, look.keep_with_next
        return str(style.style_id)


def _plain(text: str) -> str:
    return _NOT_XML.sub(" ", text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…")
