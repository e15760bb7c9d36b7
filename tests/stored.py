"""A crawl's file that a test fills directly, and commands that run in the test's own process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from topiccrawl.cli import main
from topiccrawl.job import JobState
from topiccrawl.records import Document, Entry, Outcome, Reason, State
from topiccrawl.store.database import open_readonly
from topiccrawl.store.writer import Writer


def run(*words, status=0):
    """Runs a `topiccrawl` command, and returns what it printed."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        assert main(list(map(str, words))) == status, printed.getvalue()
    return printed.getvalue()


def found(db, query):
    """The URLs on the first page of a search."""
    return {hit["url"] for hit in json.loads(run("search", "--db", db, "--json", query))["hits"]}


class Store:
    def __init__(self, path, connection):
        self.path, self.connection, self.writer = path, connection, Writer(connection)
        self.reader = open_readonly(path)

    def keep(self, address, paragraphs, title="Notes", score=0.9, **fields):
        url = f"http://{address}"
        document = Document(
            url=url,
            title=title,
            summary=paragraphs[-1][:300],
            text="\n".join(paragraphs),
            score=score,
            fetched_at="2026-01-02",
            **fields,
        )
        self.writer.add([Entry(url=url)])
        outcome = self.writer.finish(
            Outcome(url=url, state=State.DONE, reason=Reason.KEPT, fetched_at="2026-01-02", document=document)
        )
        self.connection.commit()
        return outcome

    def rows(self, query):
        return self.connection.execute(query).fetchall()


def stored_again(**values):
    """A job's values after they were stored and read."""
    return JobState.from_stored(JobState(**values).to_stored())
