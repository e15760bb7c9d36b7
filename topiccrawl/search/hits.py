"""Searches a crawl's documents."""

import itertools
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from topiccrawl.search.best_passage import best_passage
from topiccrawl.search.by_meaning import Question, question_of
from topiccrawl.search.filters import IS_NEW, Filters, Order
from topiccrawl.search.query import Phrase, Query, parse_query
from topiccrawl.search.snippets import Marked, mark, snippet
from topiccrawl.store.bodies import Body
from topiccrawl.store.passages import cut
from topiccrawl.text.normalize import has_han, normalize
from topiccrawl.text.words import segment
from topiccrawl.watching.changes import Period

PAGE_SIZE = 10
TITLE_WEIGHT = 5.0
# Chinese hits are put in order again, this many at a time, by whether they hold the query's words as words.
WINDOW = 30
OCCURRENCES = 2  # of each word, looked at in each hit
CONTEXT = 6  # characters on each side that jieba sees
READ_CHARACTERS = 6000
INSIDE_A_WORD, ACCIDENTAL = 0.8, 0.2  # 电池 in 锂电池; 和服 in 产品和服务

_READ_DOCUMENT = """SELECT *, {change} AS change,
    (SELECT json_group_array(url) FROM copies WHERE document_id = ?1) AS copies FROM documents WHERE id = ?1"""


@dataclass(frozen=True, slots=True, kw_only=True)
class BestPassage:
    """The part of a document that fits a query best."""

    url: str  # with its section's anchor
    headings: list[str]
    markdown: str
    line: int = 0  # of the document's Markdown


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One document that was found. `score` is the page's own, for the crawl's topic."""

    id: int
    url: str
    host: str
    title: Marked
    snippet: Marked
    score: float
    published: str | None
    new: bool
    gone: bool
    change: str | None  # in the filters' period
    passage: BestPassage


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits."""

    total: int
    hits: list[Hit]
    undated: int = 0  # further documents that match, but have no date for `after` or `before`

    def as_json(self) -> dict[str, Any]:
        """What `search --json` prints and the API returns."""
        hits = [
            {"id": hit.id, "url": hit.url, "title": hit.title, "snippet": hit.snippet}
            | {"score": hit.score, "published": hit.published, "new": hit.new, "gone": hit.gone}
            | {
                "change": hit.change,
                "passage": {name: getattr(hit.passage, name) for name in ("url", "headings", "markdown")},
            }
            for hit in self.hits
        ]
        return {"total": self.total, "hits": hits} | ({"undated": self.undated} if self.undated else {})


@dataclass(frozen=True, slots=True)
class _Selection:
    """The documents that a query and its filters select, as SQL."""

    source: str
    values: tuple[object, ...]
    id: str
    relevance: str  # lower is better

    def ids(self, order: Order) -> str:
        by = {Order.RELEVANCE: "2, 1", Order.DATE: "published DESC, 1 DESC", Order.ADDED: "1 DESC"}[order]
        return f"SELECT {self.id}, {self.relevance} {self.source} ORDER BY {by}"


def search(
    connection: sqlite3.Connection,
    typed: str,
    filters: Filters | None = None,
    order: Order = Order.RELEVANCE,
    page: int = 1,
) -> Results:
    """One page of the documents that match. An empty query matches all, the best-scored first."""
    filters = filters or Filters()
    query = parse_query(typed, any_word=filters.any)
    total, undated = _count(connection, query, typed, filters), 0
    if filters.after or filters.before:
        undated = _count(connection, query, typed, filters.model_copy(update={"undated": True})) - total
    question, meant = _by_meaning(connection, query, typed, filters, order, total)
    total += len(meant)
    window, place = divmod((page - 1) * PAGE_SIZE, WINDOW)
    if not 0 <= window * WINDOW < total:
        return Results(total=total, hits=[], undated=undated)
    selection = _select(query, typed, filters, order)
    ranked = connection.execute(
        f"{selection.ids(order)} LIMIT ? OFFSET ?", (*selection.values, WINDOW, window * WINDOW)
    ).fetchall()
    shown = (_reordered(connection, ranked, query, order) + meant)[place : place + PAGE_SIZE]
    hits = [_hit(connection, found, query.phrases, filters.period, question) for found in shown]
    return Results(total=total, hits=hits, undated=undated)


def matching(
    connection: sqlite3.Connection, typed: str, filters: Filters | None = None, order: Order = Order.RELEVANCE
) -> Iterator[sqlite3.Row]:
    """Every document that matches, in the order of `search`, read one at a time. It has its `change` and `copies`."""
    filters = filters or Filters()
    query = parse_query(typed, any_word=filters.any)
    selection = _select(query, typed, filters, order)
    ranked = connection.execute(selection.ids(order), selection.values)
    read = _READ_DOCUMENT.format(change=filters.period.change)
    while window := ranked.fetchmany(WINDOW):
        for document_id in _reordered(connection, window, query, order):
            yield connection.execute(read, (document_id,)).fetchone()
    if filters.any:
        _, meant = _by_meaning(connection, query, typed, filters, order, _count(connection, query, typed, filters))
        yield from (connection.execute(read, (document_id,)).fetchone() for document_id in meant)


def _by_meaning(
    connection: sqlite3.Connection, query: Query, typed: str, filters: Filters, order: Order, total: int
) -> tuple[Question | None, list[int]]:
    """The documents that fill the first window, where a question's words have found too few."""
    is_asked = filters.any and query.wanted and order is Order.RELEVANCE and total < WINDOW
    if not (is_asked and (question := question_of(connection, typed))):
        return None, []
    by_words, allowed = _select(query, typed, filters, order), _select(Query((), query.unwanted), "", filters, order)
    known = {row[0] for row in connection.execute(by_words.ids(order), by_words.values)}
    passes = f"SELECT 1 {allowed.source} AND id = ?"
    near = (each for each in question.documents(connection) if each not in known)
    found = (each for each in near if connection.execute(passes, (*allowed.values, each)).fetchone())
    return question, list(itertools.islice(found, WINDOW - total))


def _count(connection: sqlite3.Connection, query: Query, typed: str, filters: Filters) -> int:
    selection = _select(query, typed, filters, Order.RELEVANCE)
    return int(connection.execute(f"SELECT count(*) {selection.source}", selection.values).fetchone()[0])


def _reordered(connection: sqlite3.Connection, window: Sequence[sqlite3.Row], query: Query, order: Order) -> list[int]:
    """The ids of one window of hits, in their final order."""
    words = [word for word in map("".join, query.phrases) if all(map(has_han, word))]
    if words and order is Order.RELEVANCE:
        window = sorted(window, key=lambda row: row[1] * _wholeness(connection, row[0], words))
    return [row[0] for row in window]


def _select(query: Query, typed: str, filters: Filters, order: Order) -> _Selection:
    conditions = filters.conditions()
    # The index holds all that is filtered and sorted on, so no document's text is read.
    facets = "documents INDEXED BY documents_facets"
    if query.wanted:
        joined = f"search CROSS JOIN {facets} ON id = search.rowid" if conditions or order is Order.DATE else "search"
        but = f" NOT ({query.unwanted_expression()})" if query.unwanted else ""
        conditions["search MATCH ?"] = f"({query.wanted_expression()}){but}"
        relevance = f"bm25(search, {TITLE_WEIGHT}, 1.0)" if order is Order.RELEVANCE else "0"
        return _Selection(
            f"FROM {joined} WHERE {' AND '.join(conditions)}", tuple(conditions.values()), "search.rowid", relevance
        )
    conditions["kept = ?"] = 1
    if query.unwanted:
        conditions["id NOT IN (SELECT rowid FROM search WHERE search MATCH ?)"] = query.unwanted_expression()
    else:  # nothing typed finds all; punctuation alone finds nothing
        conditions["?"] = not typed.strip()
    return _Selection(f"FROM {facets} WHERE {' AND '.join(conditions)}", tuple(conditions.values()), "id", "-score")


def _hit(
    connection: sqlite3.Connection,
    document_id: int,
    phrases: Sequence[Phrase],
    period: Period,
    question: Question | None,
) -> Hit:
    url, host, title, summary, text, score, published, new, gone_at, change, markdown, anchors = connection.execute(
        f"""SELECT url, host, title, summary, text, score, published, {IS_NEW}, gone_at, {period.change},
        markdown, anchors FROM documents WHERE id = ?""",
        (document_id,),
    ).fetchone()
    cuts = cut(Body(text, markdown).markdown, anchors)
    passages = list(itertools.islice(cuts, None if phrases else 1))
    best = best_passage(passages, phrases) or (
        question.passage(passages) if question and passages else next(iter(passages), None)
    )
    passage = (
        BestPassage(url=best.url_in(url), headings=best.headings, markdown=best.markdown, line=best.line)
        if best
        else BestPassage(url=url, headings=[], markdown="")
    )
    return Hit(
        passage=passage,
        id=document_id,
        url=url,
        host=host,
        title=mark(title, phrases),
        snippet=snippet(best.text if best and len(passages) > 1 else text, summary, phrases),
        score=score,
        published=published,
        new=bool(new),
        gone=bool(gone_at),
        change=change,
    )


def _wholeness(connection: sqlite3.Connection, document_id: int, words: Sequence[str]) -> float:
    """1 if the document has the words as words, and less as they are parts of others or accidental runs."""
    (start,) = connection.execute(
        "SELECT title || char(10) || substr(text, 1, ?) FROM documents WHERE id = ?", (READ_CHARACTERS, document_id)
    ).fetchone()
    text = normalize(start)
    fits = [_best_fit(text, word) for word in words if word in text]
    return sum(fits) / len(fits) if fits else INSIDE_A_WORD


def _best_fit(text: str, word: str) -> float:
    best, at = 0.0, -1
    for _ in range(OCCURRENCES):
        if best == 1.0 or (at := text.find(word, at + 1)) < 0:
            break
        before = "".join(itertools.takewhile(has_han, text[max(at - CONTEXT, 0) : at][::-1]))[::-1]
        edges = {0, *itertools.accumulate(map(len, segment(before + text[at : at + len(word) + CONTEXT])))}
        start, end = len(before), len(before) + len(word)
        if start in edges and end in edges:
            return 1.0
        best = max(best, ACCIDENTAL if edges.intersection(range(start + 1, end)) else INSIDE_A_WORD)
    return best
