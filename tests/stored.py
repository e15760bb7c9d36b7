"""A crawl's file that a test fills directly."""

from topiccrawl.records import Document, Entry, Outcome, Reason, State
from topiccrawl.store.database import open_readonly
from topiccrawl.store.writer import Writer


class Store:
    def __init__(self, path, connection):
        self.path, self.connection, self.writer = path, connection, Writer(connection)
        self.reader = open_readonly(path)

    def keep(self, address, paragraphs, title="Notes", score=0.9, **fields):
        url = f"http://{address}"
        document = Document(url, title, paragraphs[-1][:300], "\n".join(paragraphs), score, "2026-01-02", **fields)
        self.writer.add([Entry(url)])
        outcome = self.writer.finish(Outcome(url, State.DONE, Reason.KEPT, fetched_at="2026-01-02", document=document))
        self.connection.commit()
        return outcome

    def rows(self, query):
        return self.connection.execute(query).fetchall()
