"""Blocks as text and as Markdown. A CommonMark parser judges the Markdown."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topiccrawl.extraction.blocks import (
    BULLET,
    QUOTE,
    Code,
    Container,
    Heading,
    Paragraph,
    Span,
    Style,
    Table,
    to_markdown,
    to_text,
)

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = st.sampled_from([*"\\`*_[]()<>!#&;|~$-+=.:1a 电", "&amp;", "<b>", "1. ", "---", "```", "](x)"])
WORDS = st.lists(SIGNS, min_size=1, max_size=8).map(lambda signs: " ".join("".join(signs).split())).filter(bool)
NESTS = st.sampled_from([(), (Container(BULLET, 1),), (Container(QUOTE, 1), Container("12. ", 2))])


def inline_tokens(markdown):
    return [child for token in PARSER.parse(markdown) for child in token.children or ()]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(WORDS, NESTS)
def test_text_that_looks_like_markup_stays_text(words, within):
    for block in (Paragraph(words, within), Heading(words, 2, within), Table([[words]], within)):
        assert [(token.type, token.content) for token in inline_tokens(to_markdown([block]))] == [("text", words)]


@settings(derandomize=True, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=4), NESTS)
def test_code_cannot_leave_its_fence(lines, within):
    code = "\n\n    ".join(lines)
    fences = [token for token in PARSER.parse(to_markdown([Code(code, "c`", within)])) if token.content]
    assert [(token.type, token.content) for token in fences] == [("fence", code + "\n")]


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS, WORDS)
def test_a_link_keeps_its_words_and_makes_no_other_markup(before, label, code):
    spans = (Span(before), Span(label, url="https://a.test/x_(y) z"), Span(code, Style.CODE))
    tokens = inline_tokens(to_markdown([Paragraph(spans)]))
    assert [token.content for token in tokens] == [before, "", label, "", code]
    assert tokens[1].attrs == {"href": "https://a.test/x_%28y%29%20z"}


def test_a_formula_holds_no_tag_or_link():
    markdown = to_markdown([Paragraph((Span("a<img src=x>[b](c)$", Style.FORMULA),))])
    assert {token.type for token in inline_tokens(markdown)} == {"text"}


def test_a_row_wider_than_the_head_loses_no_cell():
    table = Table([["a"], ["", "b"]])
    assert to_markdown([table]) == "| a |  |\n| --- | --- |\n|  | b |"
    assert to_text([table]) == "a\n\tb"


def test_plain_text_becomes_paragraphs():
    assert to_markdown([Paragraph("# one"), Paragraph("two")]) == "\\# one\n\ntwo"
