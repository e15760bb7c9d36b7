"""Cuts a document's Markdown into passages: by section, then by block, then by sentence."""

import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

from topiccrawl.extraction.anchors import MARKERS, line_key
from topiccrawl.text.breaks import split_at_breaks
from topiccrawl.urls import ROUTE_MARKS

SIZE, SMALLEST_SIZE, LARGEST_SIZE = 1500, 200, 100_000  # characters

# The label of a box is no heading: the section goes on after it.
_HEADING = re.compile(r"(#{1,6}) +(?!(?i:note|tip|hint|warning|caution|important|danger|注意|提示|警告)[:：]?$)(.*)")
_FENCE = re.compile(rf"({MARKERS})(`{{3,}}(?!.*`)|~{{3,}})")
_RULE = re.compile(r"[ >]*\|(?: *:?-+:? *\|)+ *")
_ITEM = re.compile(r"[ >]*(?:[-*+]|\d{1,9}[.)]) ")
_INLINE = re.compile(r"(`+)(.+?)\1|\\([!-/:-@\[-`{-~])|!?\[(?=[^\[\]]*\]\()|\]\([^()\s]*\)")
_NO_WORDS = re.compile(rf"^(?:#{{1,6}} |{MARKERS}\|?)|(?<= )\|(?: |$)|~~[^~]{{1,500}}~~")
_BREAKS = tuple(map(re.compile, (r"[.!?] |[。！？]", r"[,;|] |[，；、]", r"\s", r"\W")))  # the best first


@dataclass(frozen=True, slots=True, kw_only=True)
class Cut:
    """One passage of a text."""

    name: str  # it tells the passage from the document's others, whatever becomes of other sections
    anchor: str
    headings: list[str]  # the outermost first
    markdown: str
    line: int  # of the document's Markdown, at which it begins

    @property
    def text(self) -> str:
        """Its words, without most of their markup."""
        lines = (line for line in self.markdown.split("\n") if not (_RULE.fullmatch(line) or _FENCE.match(line)))
        return "\n".join(_words(_NO_WORDS.sub("", line)).strip() for line in lines)

    def url_in(self, page_url: str) -> str:
        """An address with a route has no room for an anchor, unless the anchor is a whole route itself."""
        fragment = quote(self.anchor, safe="!$&'()*+,/:;=?@")
        address, _, route = page_url.partition("#")
        return f"{address}#{fragment}" if fragment and (not route or fragment.startswith(ROUTE_MARKS)) else page_url


class _Block(NamedTuple):
    line: int
    lines: list[str]
    head: int = 0  # how many of them each part repeats: a fence, or a table's head
    foot: str = ""  # the closing fence
    is_indented: bool = False
    is_close: bool = False  # no blank line stands above it


def cut(markdown: str, anchors: str = "", size: int = SIZE) -> Iterator[Cut]:
    """The passages in their order. `anchors` are as `anchors_of` gives them."""
    waiting = _by_key(anchors)
    seen: Counter[tuple[str, ...]] = Counter()
    anchor = of_section = "page=1" if '"page=' in anchors else ""
    for headings, blocks, has_children in _sections(markdown):
        seen[headings] += 1
        pieces = []
        for before, block in pairwise([blocks[0], *blocks]):
            own = queue.popleft() if waiting and (queue := waiting.get(line_key(block.lines[0]))) else ""
            if own and (block is blocks[0] or own.startswith("page=")):
                of_section = own
            anchor = own or (anchor if block.is_indented else of_section)  # a term's holds for its definition
            room = size - _room_for(blocks[0], before, block, size)
            pieces += [(block, anchor, part) for part in _parts(block, room)]
        if has_children and len(blocks) == 1 and "](" not in blocks[0].lines[0]:
            continue  # a bare heading stands in its children's headings
        for number, (first, start, text) in enumerate(_packed(pieces, size)):
            name = json.dumps([headings, seen[headings], number])
            yield Cut(name=name, anchor=start, headings=list(headings), markdown=text, line=first.line)


def section_at(markdown: str, anchors: str, anchor: str) -> str:
    """A heading's whole section, or what stands from any other anchor up to the next. Empty if there is none."""
    lines, waiting, start, level = markdown.split("\n"), _by_key(anchors), None, 0
    for block in _blocks(lines):
        own = queue.popleft() if (queue := waiting.get(line_key(block.lines[0]))) else ""
        is_page, heading = anchor.startswith("page="), _HEADING.fullmatch(block.lines[0])
        if start is None and (_is_named(own, anchor) or anchor == "page=1"):
            start, level = block.line, len(heading[1]) if heading and not is_page else 0
        elif start is not None and (
            heading and len(heading[1]) <= level if level else own or (heading and not is_page)
        ):
            return "\n".join(lines[start : block.line]).rstrip()
    return "" if start is None else "\n".join(lines[start:])


def _is_named(anchor: str, name: str) -> bool:
    """An anchor that is a route, such as `/guide?id=install`, is also known as `install`."""
    return anchor == name or (anchor.startswith(ROUTE_MARKS) and anchor.endswith(f"={name}"))


def _words(inline: str) -> str:
    return _INLINE.sub(lambda found: found[2] or found[3] or "", inline)


def _by_key(anchors: str) -> dict[str, deque[str]]:
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for key, fragment in json.loads(anchors or "[]"):
        waiting[key].append(fragment)
    return waiting


def _room_for(first: _Block, before: _Block, block: _Block, size: int) -> int:
    """What a section's heading, or a term that this block defines, takes of its passage, so as not to stand alone."""
    follows_heading = block is not first and block.line <= first.line + 2 and first.lines[0].startswith("#")
    defines = block.is_indented and not before.is_indented and len(before.lines[0]) < size // 3
    return min(len((before if defines else first).lines[0]) + 2, size // 3) if follows_heading or defines else 0


def _packed(pieces: Sequence[tuple[_Block, str, str]], size: int) -> Iterator[tuple[_Block, str, str]]:
    text, first, start = "", pieces[0][0], pieces[0][1]
    for at, (block, anchor, part) in enumerate(pieces):
        gap, after = "\n" if block.is_close else "\n\n", pieces[at + 1 : at + 2]
        is_term = (
            after and after[0][0].is_indented and not block.is_indented and len(part) + len(after[0][2]) + 2 <= size
        )
        needed = len(gap) + len(part) + (len(after[0][2]) + 2 if is_term else 0)
        is_new_entry = anchor != start and len(text) > size // 2
        if text and (is_new_entry or len(text) + needed > size):
            yield first, start, text
            text, first, start = "", block, anchor
        text = f"{text}{gap}{part}" if text else part
    yield first, start, text


def _sections(markdown: str) -> Iterator[tuple[tuple[str, ...], list[_Block], bool]]:
    """Each section's headings and blocks, and whether the next is within it."""
    above: list[tuple[int, str]] = []
    blocks: list[_Block] = []
    for block in _blocks(markdown.split("\n")):
        if heading := _HEADING.fullmatch(block.lines[0]):
            level = len(heading[1])
            if blocks:
                yield tuple(text for _, text in above), blocks, bool(above) and level > above[-1][0]
            words = _words(heading[2]).strip()
            above, blocks = [*(each for each in above if each[0] < level), (level, words)], []
        blocks.append(block)
    if blocks:
        yield tuple(text for _, text in above), blocks, False


def _blocks(lines: Sequence[str]) -> Iterator[_Block]:
    """Each line of prose, code block and table. One that is indented under a list's item loses that indent."""
    end = 0
    while (start := end) < len(lines):
        line, end, is_close = lines[start], start + 1, bool(start and lines[start - 1].strip("> "))
        if fence := _FENCE.match(line):
            indent = len(fence[1])
            while end < len(lines) and not _closes(lines[end].lstrip("> "), fence[2]):
                end += 1
            yield _Block(start, [each[indent:] for each in lines[start:end]], 1, fence[2], line[0] == " ")
            end += 1
        elif end < len(lines) and _RULE.fullmatch(lines[end]) and "|" in line:
            while end < len(lines) and lines[end].lstrip("> ").startswith("|"):
                end += 1
            yield _Block(start, [each[max(each.find("|"), 0) :] for each in lines[start:end]], 2, "", line[0] == " ")
        elif line.strip("> "):
            is_item = bool(_ITEM.match(line))
            yield _Block(
                start, [_outdented(line, is_item=is_item)], is_indented=line[0] == " ", is_close=is_close and is_item
            )


def _outdented(line: str, *, is_item: bool) -> str:
    """Four spaces would make code of a line whose item is in another passage."""
    text = line.lstrip(" ")
    return " " * min(len(line) - len(text), 2 + is_item) + text


def _closes(line: str, fence: str) -> bool:
    return line.startswith(fence) and not line.rstrip().strip(fence[0])


def _parts(block: _Block, size: int) -> Iterator[str]:
    head, foot = block.lines[: block.head], [block.foot] * bool(block.foot)
    if len(whole := "\n".join(block.lines + foot)) <= size:
        yield whole
        return
    body, room = block.lines[block.head :], size - len("\n".join([*head, "", *foot]))
    if room < size // 4:  # so wide a head cannot be repeated
        head, foot, body, room = [], [], block.lines[bool(foot) :], size
    rows: list[str] = []
    used = 0
    for row in (piece for line in body for piece in split_at_breaks(line, room, _BREAKS)):
        if rows and used + len(row) > room:
            yield "\n".join(head + rows + foot)
            rows, used = [], 0
        rows.append(row)
        used += len(row) + 1
    yield "\n".join(head + rows + foot)
