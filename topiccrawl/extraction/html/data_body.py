"""Finds a body that a page holds as data: in JSON-LD, hydration data, a `textarea` or a template."""

import json
import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import islice
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topiccrawl.extraction.html.javascript import STRING, string_value

MAX_DATA = 2_000_000  # characters of data that are read on one page
MAX_VALUES = 100_000  # values that are visited in one piece of data
MAX_DEPTH = 40  # of the blocks of a rich text
_MOST_QUOTINGS = 2  # times that JSON may be quoted inside JSON
_MOST_RICH_TEXTS = 200  # lists of blocks that are tried, in one piece of data
_SHORTEST_BODY = 100  # bytes: one sentence
_SHORTEST_UNTITLED = 200  # bytes, if nothing but its length says that a text is the body
_LEAD = 2  # times the size of the next text; texts of like size are the entries of a list

_BODY_KEY = re.compile(
    r"(?:article|post|news|story|main|full|rich|raw|detail|html)?_?"
    r"(?:body|content|html|text|markdown|blocks|paragraphs|cooked)s?_?(?:html|text|elements|blocks)?",
    re.IGNORECASE,
)
_OTHER_TEXT = re.compile(
    r"terms|privacy|consent|cookie|gdpr|agree|xieyi|protocol|licen[cs]e|legal|disclaim"
    r"|i18n|locale|translation|messages|comments?(?!ary)|related|recommend|footer|modal|banner|popup",
    re.IGNORECASE,
)
_TITLE_KEYS = ("headline", "title", "articleTitle", "postTitle", "newsTitle", "subject")
_TEXT_KEYS = ("text", "value", "content", "html", "rendered", "children", "data", "json", "blocks", "items", "root")
# A script is read only if it has the end of a sentence. Each pattern starts with a literal, which is quick to find.
_SENTENCE_ENDS = tuple(map(re.compile, ("。", r"\\u3002", r"\.(?<=[a-z]{2}\.)(?: [A-Z][a-z ]|</p|\\n|\\u003[cC])")))
_JSON_START = re.compile(r"""[=(]\s{0,9}(?=[{\[]\s{0,40}["{\[])""")
_KEYED_STRING = re.compile(rf"({STRING})(\s{{0,3}}:)?|(?<![\w$])([\w$]++)\s{{0,3}}[:=]")
_PARAGRAPH = re.compile(r"<(?:p|br|div|section|h[1-6])[\s/>]", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")
_SENTENCE = re.compile(r"[。！？]|\w[.!?](?:[\s\"”]|$)")
_CODE = re.compile(r"\{\{|<%|\$\{|function ?\(|<(?:input|form|button)\b")
_NOT_WORD = re.compile(r"[\W_]+")
_HIDDEN = re.compile(r"display\s{0,3}:\s{0,3}none|hidden|hide", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


class DataBody(NamedTuple):
    html: str
    size: int  # bytes of text
    title: str = ""
    ending: str = ""  # its last letters, as `letters_of` gives them
    is_confirmed: bool = False  # the page has its title, or declares it as its article's body


def find_data_body(tree: LexborHTMLParser, page_title: str, *, is_shell: bool) -> DataBody | None:
    """Returns the text whose title is the page's, or else the one text that is much longer than any other.

    Templates and attributes are read only in a shell, which shows next to nothing. Elsewhere they are widgets.
    """
    stated = letters_of(page_title)
    bodies: dict[str, DataBody] = {}
    for key, text, title in _texts(tree, is_shell=is_shell):
        html = _as_html(text)
        plain = _TAG.sub(" ", html).strip()
        size, own = len(" ".join(plain.split()).encode(errors="replace")), letters_of(title)
        is_confirmed = (len(own.encode()) > 5 and own in stated) or (key == "articleBody" and not own)
        is_long = size >= (_SHORTEST_BODY if is_confirmed or key == "textarea" else _SHORTEST_UNTITLED)
        if is_long and _SENTENCE.search(plain) and (is_confirmed or not _CODE.search(html)):
            start, ending = letters_of(unescape(plain[:200]))[:30], letters_of(unescape(plain[-200:]))[-30:]
            body = DataBody(html, size, title, ending, is_confirmed)
            bodies[start] = max(body, bodies.get(start, body), key=_rank)  # one text may come in several forms
    best, *others = [*sorted(bodies.values(), key=_rank, reverse=True), None]
    return best if best and (best.is_confirmed or not others[0] or best.size > _LEAD * others[0].size) else None


def letters_of(text: str) -> str:
    """The text without spaces, signs and case, so that its forms can be compared."""
    return _NOT_WORD.sub("", text).lower()


def _rank(body: DataBody) -> tuple[bool, int, int]:
    return body.is_confirmed, body.size + min(body.html.count("<p"), 50) * 10, len(body.html)


def _as_html(text: str) -> str:
    if "&lt;" in text and not _PARAGRAPH.search(text) and _PARAGRAPH.search(unescape(text)):
        return unescape(text)
    if _PARAGRAPH.search(text):
        return text
    return "".join(f"<p>{escape(unescape(line))}</p>" for line in text.splitlines() if line.strip())


def _texts(tree: LexborHTMLParser, *, is_shell: bool) -> Iterator[tuple[str, str, str]]:
    """Yields each text that may be the body, between its key and the title beside it."""
    room = MAX_DATA
    others = tree.css("template, [data-page], [data-props], [data-state]") if is_shell else []
    for tag in (*tree.tags("script"), *tree.tags("textarea"), *others):
        given = tag.attributes
        name = " ".join(filter(None, map(given.get, ("id", "class", "name"))))
        if name and _OTHER_TEXT.search(name):
            continue
        if tag.tag in ("script", "textarea"):
            data = tag.text().strip()
        elif tag.tag == "template":
            data = (tag.html or "").partition(">")[2].removesuffix("</template>")
        else:
            data = given.get("data-page") or given.get("data-props") or given.get("data-state") or ""
        if not _SHORTEST_BODY / 3 <= len(data) <= room:
            continue
        room -= len(data)
        is_markup = tag.tag == "template" or any(
            kind in (given.get("type") or "") for kind in ("html", "templ", "markdown")
        )
        if tag.tag == "textarea" and not data.startswith(("{", "[{")):
            if _holds_body(tag, name, data):
                yield "textarea", data, ""
        elif is_markup:
            if is_shell:
                yield "template", data, ""
        elif any(end.search(data) for end in _SENTENCE_ENDS):
            yield from _texts_in(data, 0)


def _holds_body(textarea: LexborNode, name: str, text: str) -> bool:
    """Whether a `textarea` holds data for a script. One that a reader sees in a form is an editor or an agreement."""
    given = textarea.attributes
    if "hidden" in given or _HIDDEN.search(f"{given.get('style')} {name}"):
        return True
    return "name" not in given and bool(_PARAGRAPH.search(text) or _BODY_KEY.search(name))


def _texts_in(data: str, quotings: int) -> Iterator[tuple[str, str, str]]:
    root = _parsed(data)
    stack: list[tuple[str, Any, str]] = [("", root, "")]
    positions: set[int] = set()
    tries = _MOST_RICH_TEXTS
    for _ in range(MAX_VALUES):
        if not stack:
            return
        key, value, title = stack.pop()
        is_body = bool(key and _BODY_KEY.fullmatch(key))
        if is_body and type(value) is int and isinstance(root, list) and 0 <= value < len(root):
            # A flat list, whose objects give the positions of their values. Each is read once.
            is_new = value not in positions and isinstance(root[value], str)
            positions.add(value)
            value = root[value] if is_new else None
        if isinstance(value, str):
            if len(value) < _SHORTEST_BODY / 3:
                continue
            if '":' in value and value.lstrip().startswith(("{", "[")):
                yield from _texts_in(value, quotings + 1) if quotings < _MOST_QUOTINGS else ()
            elif is_body or (value.count("</p>") > 1 and "descr" not in key):
                yield key, value if is_body else value[value.find("<") : value.rfind(">") + 1], title
        elif is_body and (tries := tries - 1) >= 0 and (blocks := _rich_text(value, 0)):
            yield key, blocks, title
        elif isinstance(value, list):
            stack += (("", each, "") for each in value)
        elif isinstance(value, dict) and str(value.get("isAccessibleForFree")).lower() != "false":
            title = _title_of(value, root) or (title if is_body else "")
            stack += ((name, each, title) for name, each in value.items() if not _OTHER_TEXT.search(name))


def _parsed(data: str) -> Any:
    """The JSON that is most of the script. Of other JavaScript, it gives the strings, each under its key."""
    start = 0 if data[0] in "{[" else (found := _JSON_START.search(data)) and found.end()
    if start is not None:
        try:
            value, end = _DECODER.raw_decode(data, start)
        except (ValueError, RecursionError):
            pass
        else:
            if 2 * (end - start) > len(data):
                return value
    objects: list[dict[str, str]] = [{}]
    key = ""
    for match in islice(_KEYED_STRING.finditer(data), MAX_VALUES):
        if match[3] or match[2]:
            key = match[3] or match[1][1:-1]
            continue
        if key in objects[-1]:
            objects.append({})
        objects[-1][key], key = string_value(match[1]), ""
    return objects


def _title_of(fields: dict[str, Any], root: Any) -> str:
    title = next((fields[key] for key in _TITLE_KEYS if key in fields), "")
    if type(title) is int and isinstance(root, list) and 0 <= title < len(root):
        title = root[title]
    elif isinstance(title, dict):
        title = title.get("rendered") or title.get("basic")
    return unescape(title[:1_000]).encode(errors="replace").decode() if isinstance(title, str) else ""


def _rich_text(value: Any, depth: int, *, inline: bool = False) -> str:
    """The HTML of a text that is stored as a list of blocks. A list of things with titles is not one."""
    if isinstance(value, str):
        return value if inline else _as_html(value)
    if depth > MAX_DEPTH:
        return ""
    if isinstance(value, list):
        if inline:
            return "".join(_rich_text(each, depth + 1, inline=True) for each in value)
        blocks = (_rich_text(each, depth + 1, inline=not _holds_blocks(each)) for each in value)
        return "".join(block if _PARAGRAPH.match(block) else f"<p>{block}</p>" for block in blocks if block)
    if not isinstance(value, dict) or any(key in value for key in _TITLE_KEYS):
        return ""
    return next((text for key in _TEXT_KEYS if (text := _rich_text(value.get(key), depth + 1, inline=inline))), "")


def _holds_blocks(block: Any) -> bool:
    kind = isinstance(block, dict) and str(block.get("type") or block.get("nodeType"))[:40].lower()
    return bool(kind) and any(word in str(kind) for word in ("list", "quote", "section", "doc"))
