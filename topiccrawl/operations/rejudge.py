"""Scores stored and archived pages again, and settles which documents are kept."""

import json
import sqlite3
from itertools import groupby

from topiccrawl.crawling.reading import Reading, item_fields, page_fields, read_file, read_html
from topiccrawl.errors import UnreadableError
from topiccrawl.extraction.formats import Format, format_of
from topiccrawl.extraction.summary import summarize
from topiccrawl.options import Options
from topiccrawl.process_pool import ProcessDiedError, ProcessPool
from topiccrawl.records import Document, Kind, Outcome, Page, Reason, State, Verdict
from topiccrawl.relevance.scorers import load_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.archive import Archive
from topiccrawl.store.documents import DocumentWriter
from topiccrawl.store.index import index_document

_JUDGED = """
SELECT url_id, url, anchor, read_as, fingerprint, fetched_at
FROM outcomes CROSS JOIN frontier ON frontier.id = url_id
WHERE read_as IN ('kept', 'off-topic', 'list', 'duplicate', 'part') ORDER BY outcomes.id"""
# Each address of each document, with what it is to that document.
_MEMBERS = """
CREATE TEMP TABLE members AS
SELECT document_id, relation, frontier.id AS url_id FROM (
    SELECT id AS document_id, url, 'kept' AS relation FROM documents
    UNION ALL SELECT document_id, url, 'duplicate' FROM copies
    UNION ALL SELECT document_id, url, 'part' FROM parts WHERE url NOT IN (SELECT url FROM documents)
) JOIN frontier USING (url)"""


def topic_key(topic: Topic, options: Options) -> str:
    """Names what decides a score, in the `verdicts` table."""
    return json.dumps([sorted(topic.keywords.items()), sorted(topic.exclude.items()), options.scorer])


class Judge:
    """Scores every page, stores those that are kept for the first time, and then settles each document."""

    def __init__(self, connection: sqlite3.Connection, topic: Topic, options: Options, workers: ProcessPool) -> None:
        self._db = connection
        self._topic, self._threshold, self._key = topic, options.threshold, topic_key(topic, options)
        self._scorer = load_scorer(options.scorer, topic)
        self._archive = Archive(connection)
        self._workers = workers
        # Learning from added documents would trim the others, and going back would not give the first result.
        self._documents = DocumentWriter(connection, learn_blocks=False)

    def run(self, key_before: str) -> int:
        self._db.execute(
            """INSERT OR REPLACE INTO verdicts SELECT ?, url_id, fingerprint, score, terms FROM outcomes
            WHERE score IS NOT NULL""",
            (key_before,),
        )
        unsaved = sum(not self._judge(row) for row in self._db.execute(_JUDGED).fetchall())
        self._settle()
        return unsaved

    def _judge(self, row: sqlite3.Row) -> bool:
        """Returns False if too little of the page was saved."""
        stored = self._stored(row["url"])
        remembered = self._db.execute(
            "SELECT score, terms FROM verdicts WHERE topic = ? AND url_id = ? AND fingerprint IS ?",
            (self._key, row["url_id"], row["fingerprint"]),
        ).fetchone()
        reading = None if remembered else self._read(row)
        page = reading.page if reading else stored
        verdict = self._scorer.score(page) if page and not remembered else None
        if remembered:
            verdict = Verdict(remembered[0], json.loads(remembered[1]))
        on_topic = verdict is not None and verdict.score >= self._threshold
        self._db.execute(
            "UPDATE outcomes SET score = ?, terms = ?, on_topic = ? WHERE url_id = ?",
            (verdict and verdict.score, verdict and json.dumps(verdict.terms, ensure_ascii=False), on_topic, row[0]),
        )
        is_list = row["read_as"] == Reason.LIST
        if not (verdict and on_topic) or stored or (is_list and self._threshold):
            return verdict is not None or is_list
        if not reading:
            reading = self._read(row)
        if reading and not reading.page.noindex:
            self._keep(reading, verdict.score, row["fetched_at"])
        return reading is not None

    def _stored(self, url: str) -> Page | None:
        row = self._db.execute(
            """SELECT title, text, section FROM documents WHERE url = ?1 OR id IN
            (SELECT document_id FROM copies WHERE url = ?1 UNION SELECT document_id FROM parts WHERE url = ?1)""",
            (url,),
        ).fetchone()
        return Page(url, Kind.DOCUMENT, row["title"], row["text"], section=row["section"]) if row else None

    def _read(self, row: sqlite3.Row) -> Reading | None:
        answer = self._archive.read(row["url"])
        found = answer and answer.status < 300 and format_of(answer.media_type, answer.body)
        if not (answer and found):
            return None
        try:
            if found is not Format.HTML:
                return self._workers.call_and_wait(read_file, answer, found, row["anchor"])
            reading = read_html(answer)
        except (UnreadableError, ProcessDiedError, MemoryError):
            return None
        return reading if reading.page.kind in (Kind.DOCUMENT, Kind.LIST) else None

    def _keep(self, reading: Reading, score: float, fetched_at: str) -> None:
        page, fields = reading.page, item_fields(reading, self._topic)
        if fields["text"]:
            fields |= page_fields(page) | {"score": score, "fetched_at": fetched_at}
            self._documents.keep(Outcome(page.url, State.DONE, Reason.KEPT), Document(page.url, **fields))

    def _settle(self) -> None:
        """A document is kept if any of its addresses is on topic."""
        execute = self._db.execute
        execute(_MEMBERS)
        members = execute(
            """SELECT document_id, relation, url_id, score, on_topic, read_as, fingerprint IS NULL AS is_list
            FROM members JOIN outcomes USING (url_id) ORDER BY document_id"""
        ).fetchall()
        for document_id, group in groupby(members, lambda member: member[0]):
            own = [member for member in group if member["read_as"] != Reason.NOINDEX]
            kept = any(member["on_topic"] and not (member["is_list"] and self._threshold) for member in own)
            scores = [member["score"] or 0 for member in own if member["relation"] != Reason.DUPLICATE]
            url, title, text, was_kept = execute(
                "SELECT url, title, text, kept FROM documents WHERE id = ?", (document_id,)
            ).fetchone()
            execute(
                """UPDATE documents SET kept = ?, score = coalesce(?, score), summary = coalesce(?, summary)
                WHERE id = ?""",
                (
                    kept,
                    max(scores, default=None),
                    summarize(title, text, self._topic.weigh) if kept else None,
                    document_id,
                ),
            )
            if kept != was_kept:
                index_document(self._db, document_id)
            for member in own:
                in_it = kept and (member["on_topic"] or member["relation"] != Reason.DUPLICATE)
                reason = member["relation"] if in_it else Reason.LIST if member["is_list"] else Reason.OFF_TOPIC
                self._set_reason(member["url_id"], reason, url if in_it and reason != Reason.KEPT else "")

    def _set_reason(self, url_id: int, reason: str, detail: str) -> None:
        """A URL whose revisit has failed stays failed."""
        done = self._db.execute(
            """UPDATE frontier SET reason = ?1 WHERE id = ?2
            AND reason = (SELECT read_as FROM outcomes WHERE url_id = ?2)""",
            (reason, url_id),
        ).rowcount
        self._db.execute(
            "UPDATE outcomes SET read_as = ?, detail = iif(?, ?, detail) WHERE url_id = ?",
            (reason, done, detail, url_id),
        )
