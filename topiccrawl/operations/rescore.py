"""Gives a stored crawl another topic or threshold, with no request. It deletes nothing."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from topiccrawl.errors import CrawlError
from topiccrawl.operations.rejudge import Judge, topic_key
from topiccrawl.options import Options
from topiccrawl.process_pool import ProcessPool
from topiccrawl.ranking.ranker import Ranker
from topiccrawl.records import Kind, Link, Page
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.database import open_for_writing, open_readonly, read_value, storage_errors, write_value
from topiccrawl.text.keywords import parse_keywords


@dataclass(frozen=True, slots=True)
class Rescored:
    """What a rescore did."""

    kept_before: int
    kept: int
    unsaved: int  # pages that could not be judged again, or not be kept, because nothing of them was saved


def rescore(path: Path, given: Mapping[str, object], *, original: bool = False) -> Rescored:
    """Applies `keywords`, `exclude`, `scorer` and `threshold` as given, or the crawl's original ones, in one step."""
    open_readonly(path).close()
    with open_for_writing(path) as connection, storage_errors(path), closing(ProcessPool(1)) as workers:
        connection.row_factory = sqlite3.Row
        stored_topic, stored_options = read_value(connection, "topic"), read_value(connection, "options")
        if not (stored_topic and stored_options):
            raise CrawlError(f"{path} has no pages to judge yet")
        first = read_value(connection, "first_topic") or json.dumps([stored_topic, stored_options])
        write_value(connection, "first_topic", first)
        before = Topic.from_json(stored_topic), Options.model_validate_json(stored_options)
        topic, options = _changed(*before, given, json.loads(first) if original else None)
        kept_before = _count_kept(connection)
        unsaved = Judge(connection, topic, options, workers).run(topic_key(*before))
        if topic != before[0] or options.scorer != before[1].scorer:
            _rank_anew(connection, Ranker(topic, options.threshold))
        write_value(connection, "topic", topic.to_json())
        write_value(connection, "options", options.to_json())
        connection.commit()
        return Rescored(kept_before, _count_kept(connection), unsaved)


def _changed(
    topic: Topic, options: Options, given: Mapping[str, object], first: list[str] | None
) -> tuple[Topic, Options]:
    if first:
        then = Options.model_validate_json(first[1])
        names = ("keywords", "exclude", "examples", "scorer", "threshold")
        topic, options = Topic.from_json(first[0]), options.model_copy(update={n: getattr(then, n) for n in names})
    typed = Options.parse({**given, "job": "rescore"})
    options = options.model_copy(update={name: getattr(typed, name) for name in given})
    if typed.keywords:
        topic = Topic(parse_keywords(typed.keywords), topic.exclude)
        options = options.model_copy(update={"examples": ()})
    if "exclude" in given:
        topic = replace(topic, exclude=parse_keywords(typed.exclude) if typed.exclude else {})
    return topic, options


def _count_kept(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM documents WHERE kept").fetchone()[0])


def _rank_anew(connection: sqlite3.Connection, ranker: Ranker) -> None:
    """What was learned was about another topic. Each waiting link starts again from its anchor and its parent."""
    connection.execute("DELETE FROM knowledge")
    connection.execute(
        """CREATE TEMP TABLE waiting AS SELECT id, url, anchor, parent_url FROM frontier
        WHERE state IN ('waiting', 'skipped') AND parent_url IS NOT NULL AND reason IS NOT 'out-of-scope'"""
    )
    rows = connection.execute("SELECT * FROM waiting ORDER BY parent_url")
    for parent, group in groupby(rows, lambda row: row["parent_url"]):
        ids, links = zip(*((row["id"], Link(row["url"], row["anchor"])) for row in group), strict=True)
        (score,) = connection.execute("SELECT total(score) FROM urls WHERE url = ?", (parent,)).fetchone()
        evidence = ranker.observe(Page(parent, Kind.LIST, links=links), score, links, [b""] * len(links))
        connection.executemany("UPDATE frontier SET evidence = ? WHERE id = ?", zip(evidence, ids, strict=True))
    write_value(connection, "limits", "")  # the next run then ranks all that waits
