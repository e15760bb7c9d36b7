"""Renders a document's body for the reader. Nothing in it runs, and nothing is loaded from the crawled site."""

from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from topiccrawl.api.selection import Body, Phrase, mark

MARKED_CHARACTERS = 100_000  # at the start of a long document: marking is slow
LONGEST_MARKDOWN = 1_000_000  # characters, which take seconds to parse; a longer document is shown as paragraphs


_PASSAGE = '<span id="passage"></span>'


class _Highlighter:
    """Escapes a document's texts one after another, and marks a query's words in them."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._phrases = phrases
        self._left = MARKED_CHARACTERS if phrases else 0

    def __call__(self, text: str) -> str:
        start, rest = text[: self._left], text[self._left :]
        self._left -= len(start)
        pieces = [*(mark(start, self._phrases).pieces() if start else ()), (rest, False)]
        return "".join(f"<mark>{escape(piece)}</mark>" if found else escape(piece) for piece, found in pieces)


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after a token's type."""

    def text(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(env["highlight"](tokens[idx].content))

    def code_inline(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f"<code>{self.text(tokens, idx, options, env)}</code>"

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<pre tabindex="0">{self.code_inline(tokens, idx, options, env)}</pre>\n'

    code_block = fence

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """A link in place of the picture. Inside another link, only its label."""
        description = self.renderInlineAsText(tokens[idx].children, options, env)
        label = f'<span class="picture">{escape(env["picture"])}</span> {env["highlight"](description)}'.rstrip()
        address = escape(tokens[idx].attrs["src"])
        return label if env.get("in_link") else f'<a href="{address}" rel="noreferrer">{label}</a>'

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        env["in_link"] = True
        return f'<a href="{escape(tokens[idx].attrs["href"])}" rel="noreferrer">'

    def link_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        env["in_link"] = False
        return "</a>"

    def table_open(self, *_: object) -> str:
        return '<div class="scrolls" tabindex="0"><table>\n'

    def table_close(self, *_: object) -> str:
        return "</table></div>\n"


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Anything else stays text: a script, a file, or a relative link, which would lead into this app."""
        return url.lower().startswith(("http://", "https://", "mailto:"))


_PARSER = _Parser("js-default", renderer_cls=_Renderer)  # this preset has tables, and takes HTML for text
_PARSER.use(dollarmath_plugin, allow_labels=False, double_inline=True)


def body_html(body: Body, phrases: Sequence[Phrase], picture: str, line: int = 0) -> Markup:
    """The body, with the phrases marked. `picture` is the word that stands for a picture.

    The block at this `line` of the Markdown gets the id `passage`.
    """
    highlight, markdown = _Highlighter(phrases), body.stored_markdown
    if not markdown or len(markdown) > LONGEST_MARKDOWN:
        lines = enumerate(body.text.split("\n"))
        return Markup(
            "".join(f"{_PASSAGE * (0 < 2 * at == line)}<p>{highlight(text)}</p>\n" for at, text in lines if text)
        )
    tokens = _PARSER.parse(markdown)
    for token in (*tokens, *(child for parent in tokens for child in parent.children or ())):
        if token.type.startswith("math_"):  # a formula is shown as its TeX
            token.type = "fence" if token.block else "code_inline"
        token.attrs.pop("style", None)  # a column's alignment, which the content security policy refuses
        if token.tag == "h1":  # the title is the page's only one
            token.tag = "h2"
    if line and (at := next((at for at, each in enumerate(tokens) if each.map and each.map[0] >= line), None)):
        tokens.insert(at + (tokens[at].type == "list_item_open"), Token("html_block", "", 0, content=_PASSAGE))
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {"highlight": highlight, "picture": picture}))
