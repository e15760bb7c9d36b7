import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import prose
from markdown_it import MarkdownIt

from topiccrawl.extraction import blocks
from topiccrawl.extraction.blocks import BULLET, QUOTE, Code, Container, Heading, Paragraph, Span, Style, Table
from topiccrawl.store.bodies import Body, as_paragraphs

NOTICE = Paragraph((Span("Subscribe to [our] "), Span("newsletter", url="http://a.test/news"), Span(" for $5.")))
CODE = Code("import chess\n\nif chess.ready():\n    chess.play_all_games()\n\n```\n\nchess.finish()", "python")
TABLE = Table([["Opening", "Games played"], ["Sicilian", "3000"], ["All openings", "see the archive"]])
PICTURE = Paragraph((Span("A board", Style.PICTURE, "http://a.test/board.png"),))


def body_of(*content):
    return Body(blocks.to_text(content), blocks.to_markdown(content))


def own(number):
    return [Heading(f"Game number {number}", 2), *map(Paragraph, prose("chess", number))]


def keep(store, address, *content, **fields):
    body = body_of(*content)
    return store.keep(address, body.text.split("\n"), markdown=body.markdown, **fields)


def stored(store):
    return [Body(*row) for row in store.rows("SELECT text, markdown FROM pages ORDER BY url")]


def test_site_boilerplate_leaves_both_forms_of_earlier_and_later_documents(store):
    for number in range(5):
        keep(store, f"a.test/{number}", NOTICE, PICTURE, *own(number), NOTICE)
    assert stored(store) == [body_of(PICTURE, *own(number)) for number in range(5)]


@pytest.mark.parametrize("block", [CODE, TABLE])
def test_code_and_tables_that_a_site_repeats_stay_whole(store, block):
    for number in range(5):
        keep(store, f"a.test/{number}", block, *own(number), block, NOTICE)
    assert stored(store) == [body_of(block, *own(number), block) for number in range(5)]


def test_joined_pages_lose_their_repeated_lead_in_but_no_head_of_a_table(store):
    tables = [Table([TABLE.rows[0], [f"Opening {part}", "12"]]) for part in range(3)]
    for part in (2, 1):
        keep(store, f"a.test/a_{part}", NOTICE, tables[part], *own(part), series="http://a.test/a_1", part=part)
    assert stored(store) == [body_of(NOTICE, tables[1], *own(1), tables[2], *own(2))]


def test_a_revisit_replaces_the_markdown_of_a_document_and_of_a_part(store):
    for part in (1, 2):
        keep(store, f"a.test/a_{part}", *own(part), series="http://a.test/a_1", part=part)
    keep(store, "b.test/", *own(3))
    keep(store, "a.test/a_1", *own(4), CODE, series="http://a.test/a_1")
    store.keep("b.test/", ["Plain", "now"])
    assert stored(store) == [body_of(*own(4), CODE, *own(2)), Body("Plain\nnow", "Plain\n\nnow")]


def test_plain_prose_is_stored_once(store):
    keep(store, "a.test/", *own(1)[1:])
    assert store.rows("SELECT markdown FROM documents") == [(None,)]
    assert stored(store) == [body_of(*own(1)[1:])]


def test_a_text_without_markdown_gives_paragraphs_with_no_html_and_no_link(store):
    lines = ["[redacted] <script>x</script> \\<b>", "![a](http://a.test/x.png) [b]", "[b]: http://a.test/"]
    store.keep("a.test/", lines)
    ((markdown,),) = store.rows("SELECT markdown FROM pages")
    assert markdown == as_paragraphs("\n".join(lines))
    inlines = [token.children for token in MarkdownIt().parse(markdown) if token.children]
    assert [[(token.type, token.content) for token in line] for line in inlines] == [[("text", line)] for line in lines]


WORDS = st.text("ab1 *_`[]<>#-.\\$&|电", min_size=1, max_size=8).map(lambda text: " ".join(f"{text}x".split()))
WITHIN = st.sampled_from([(), (), (Container(QUOTE, 0),), *((Container(BULLET, key),) for key in range(1, 4))])
BLOCKS = st.one_of(
    st.builds(Paragraph, WORDS, WITHIN), st.builds(Heading, WORDS, st.just(2)), st.sampled_from([NOTICE, CODE, TABLE])
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(BLOCKS, min_size=1, max_size=6), st.integers(0, 3), st.integers(0, 3))
def test_a_cut_body_is_that_of_a_run_of_its_blocks(content, head, tail):
    def shape(body):
        tokens = MarkdownIt("js-default").parse(body.markdown)
        return body.text, [(token.type, token.level, token.content) for token in tokens]

    runs = [content[start:end] for end in range(len(content) + 1) for start in range(end)]
    assert shape(body_of(*content).without(head, tail)) in [shape(body_of(*run)) for run in runs]


def test_a_cut_at_the_end_leaves_a_definition_with_its_term():
    body = Body("Boils.\nSince:\n2.0\nAll rights reserved", "Boils.\n\n- Since:\n\n  2.0\n\nAll rights reserved")
    assert body.without(0, 3) == Body("Boils.\nSince:\n2.0", "Boils.\n\n- Since:\n\n  2.0")
