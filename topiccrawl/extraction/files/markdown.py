"""Reads Markdown files."""

import html
import re
from typing import TYPE_CHECKING

from topiccrawl.extraction.blocks import Heading, plain
from topiccrawl.extraction.files.content import Content, check_length
from topiccrawl.extraction.files.html_blocks import FORMULA, html_blocks
from topiccrawl.extraction.files.text_files import decoded
from topiccrawl.extraction.html.limits import check_markup
from topiccrawl.extraction.written_dates import parse_date
from topiccrawl.records import HttpResponse
from topiccrawl.text.normalize import HAN

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore

_FRONT_MATTER = re.compile(  # YAML or TOML
    r"\s*+(?:---|\+\+\+)[ \t]*\n(?=\s*+[\w-]+ ?[:=])(.*?\n)(?:---|\.\.\.|\+\+\+)[ \t]*\n", re.DOTALL
)
_FIELD = re.compile(r"^(\w+) ?[:=](.*)", re.MULTILINE)
_DATE_FIELDS = ("date", "published", "pubdate", "publishdate", "created")
_BREAK_IN_CHINESE = re.compile(f"(?<=[{HAN}，。、；：])\n(?=[{HAN}])")
_CODE_BLOCK = re.compile(r"(<pre\b.*?</pre>)", re.DOTALL)


def read_markdown(response: HttpResponse) -> Content:
    """The title is that of the front matter, or else the heading that opens the file."""
    source, fields = check_length(decoded(response)), {}
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        fields = {name.lower(): value.strip(" \t\"'") for name, value in _FIELD.findall(front[1])}
    markup = _parser().render(source)
    check_markup(markup)  # Markdown may hold any HTML
    parts = _CODE_BLOCK.split(markup)
    parts[::2] = [_BREAK_IN_CHINESE.sub("", part) for part in parts[::2]]
    blocks = html_blocks("".join(parts), response.url)
    if not (title := fields.get("title", "")) and blocks and isinstance(blocks[0], Heading):
        title = plain(blocks[0].content)
    dates = (parse_date(fields.get(name, "")) for name in _DATE_FIELDS)
    return Content(title, blocks, published=next(filter(None, dates), None))


def _parser() -> "MarkdownIt":
    """CommonMark with tables, formulas, and footnotes that stay where they stand, under their own labels."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    formula = f"<{FORMULA}>{{}}</{FORMULA}>"
    for rule, markup in {
        "math_inline": formula,
        "math_inline_double": formula,
        "math_block": f"<p>{formula}</p>",
    }.items():
        parser.add_render_rule(
            rule, lambda _, tokens, at, *__, markup=markup: markup.format(html.escape(tokens[at].content.strip()))
        )
    parser.add_render_rule("footnote_ref", lambda _, tokens, at, *__: html.escape(f"[{tokens[at].meta['label']}]"))
    parser.add_render_rule("footnote_reference_open", lambda *_: "")
    parser.add_render_rule("footnote_reference_close", lambda *_: "")
    parser.core.ruler.before("inline", "footnote_labels", _label_footnotes)
    return parser


def _label_footnotes(state: "StateCore") -> None:
    for opening, first in zip(state.tokens, state.tokens[2:], strict=False):
        if opening.type == "footnote_reference_open" and first.type == "inline":
            first.content = f"\\[{opening.meta['label']}\\] {first.content}"
