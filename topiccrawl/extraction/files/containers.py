"""Opens the two containers of Office files, zip and OLE, to find what kind of file one holds, and its title."""

import html
import io
import posixpath
import re
import zipfile
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import unquote

from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.files.word_markup import spell_out
from topiccrawl.extraction.formats import OFFICE
from topiccrawl.records import Reason

MAX_UNPACKED = 100_000_000  # bytes: the total size of a zip's parts after decompression

Kind = Literal["doc", "xls", "ppt", "docx", "xlsx", "pptx"]
_STREAMS: dict[str, Kind] = {"WordDocument": "doc", "Workbook": "xls", "Book": "xls", "PowerPoint Document": "ppt"}
_FOLDERS: dict[str, Kind] = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_SUMMARY, _CODE_PAGE, _TITLE = "\x05SummaryInformation", 1, 2  # an OLE stream, and two of its properties
_CORE_TITLE = re.compile(rb"<dc:title\b[^<>]*>([^<]*)")
_RELATION = re.compile(rb"""<Relationship\s[^<>]*?\bTarget=["']([^"'<>]*)["'][^<>]*/>""")
_RUBY = re.compile(rb"<w:ruby>(?:(?!<w:ruby).)*<w:rubyBase>((?:(?!</?w:ruby).)*)</w:rubyBase>\s*</w:ruby>", re.DOTALL)
_NOTE_CITED = re.compile(rb'<w:(foot|end)noteReference\s[^<>]*?\bw:id="(\d+)"[^<>]*>')
_NOTE_START = re.compile(  # up to the first run of its first paragraph
    rb'<w:(foot|end)note\s[^<>]*?\bw:id="(\d+)"[^<>]*>\s*<w:p(?:\s[^<>]*)?>(?:\s*<w:pPr>.{0,2000}?</w:pPr>)?', re.DOTALL
)
_RUN_TEXT = re.compile(rb"<w:t[ >][^<]*</w:t>")


class Opened(NamedTuple):
    """An Office file that is ready for its parser."""

    kind: Kind
    title: str
    data: bytes


def open_container(body: bytes) -> Opened:
    """Raises UnreadableError for a file that is encrypted, broken, too large, or of another program."""
    try:
        opened = _open_ole(body) if body.startswith(OFFICE) else _open_zip(body)
    except (UnreadableError, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - olefile and zipfile pass on whatever damaged bytes cause
        raise UnreadableError(Reason.BROKEN, "the Office file is broken") from None
    if not opened:
        raise UnreadableError(Reason.UNWANTED_TYPE, "it holds no document, workbook or slides")
    return opened


def _open_ole(body: bytes) -> Opened | None:
    import olefile

    with olefile.OleFileIO(io.BytesIO(body)) as file:
        if file.exists("EncryptedPackage"):
            raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted")
        if not file.listdir():
            raise UnreadableError(Reason.BROKEN, "the Office file is broken")
        kind = next((kind for stream, kind in _STREAMS.items() if file.exists(stream)), None)
        summary = file.getproperties(_SUMMARY) if file.exists(_SUMMARY) else {}
    title = summary.get(_TITLE)
    if isinstance(title, bytes):  # office-oxide would decode it as Latin-1, whatever its code page
        with suppress(LookupError, TypeError, UnicodeError):
            title = title.decode(f"cp{summary[_CODE_PAGE] & 0xFFFF}")
    return Opened(kind, title if isinstance(title, str) else "", body) if kind else None


def _open_zip(body: bytes) -> Opened | None:
    with zipfile.ZipFile(io.BytesIO(body)) as file:
        members = {member.filename.replace("\\", "/"): member for member in file.infolist()}
        folders = {name.partition("/")[0] for name in members if name.endswith(".xml")}
        if not (kind := next((kind for folder, kind in _FOLDERS.items() if folder in folders), None)):
            return None
        if sum(member.file_size for member in members.values()) > MAX_UNPACKED:
            raise UnreadableError(Reason.TOO_LARGE, f"the file unpacks to more than {MAX_UNPACKED // 10**6} MB")
        if any(member.flag_bits & 1 for member in members.values()):
            raise UnreadableError(Reason.ENCRYPTED, "the Office file is encrypted")
        parts = {name: file.read(member) for name, member in members.items() if name.endswith((".xml", ".rels"))}
    _mark_notes(parts)
    spell_out(parts)
    title = _CORE_TITLE.search(parts.get("docProps/core.xml", b""))
    return Opened(kind, html.unescape(title[1].decode(errors="replace")) if title else "", _repacked(parts))


def _mark_notes(parts: dict[str, bytes]) -> None:
    """Writes `[1]` where a note is cited and where it starts, since office-oxide leaves out both marks."""
    numbers: dict[tuple[bytes, bytes], int] = {}

    def cited(note: re.Match[bytes]) -> bytes:
        return b"<w:t>[%d]</w:t>" % numbers.setdefault((note[1], note[2]), len(numbers) + 1) + note[0]

    def started(note: re.Match[bytes]) -> bytes:
        number = numbers.get((note[1], note[2]))
        return note[0] + (b'<w:r><w:t xml:space="preserve">[%d] </w:t></w:r>' % number if number else b"")

    for name, pattern, mark in (
        ("word/document.xml", _NOTE_CITED, cited),
        ("word/footnotes.xml", _NOTE_START, started),
        ("word/endnotes.xml", _NOTE_START, started),
    ):
        if name in parts:
            parts[name] = pattern.sub(mark, parts[name])


def _repacked(parts: dict[str, bytes]) -> bytes:
    """A zip of the parts, without two things that cost text in office-oxide.

    It refuses a file with a relation to missing styles, and it leaves out characters that have pinyin above them.
    """
    names = {f"/{name.lower()}" for name in parts}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, xml in parts.items():
            if name.endswith(".rels"):
                file.writestr(name, _without_dangling(xml, posixpath.dirname(posixpath.dirname(f"/{name}")), names))
            else:
                file.writestr(name, _RUBY.sub(lambda ruby: b"".join(_RUN_TEXT.findall(ruby[1])), xml))
    return packed.getvalue()


def _without_dangling(relations: bytes, folder: str, names: set[str]) -> bytes:
    def if_sound(relation: re.Match[bytes]) -> bytes:
        target = posixpath.normpath(posixpath.join(folder, unquote(relation[1]).replace("\\", "/")))
        return relation[0] if b"External" in relation[0] or target.lower() in names else b""

    return _RELATION.sub(if_sound, relations)
