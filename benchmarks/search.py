"""Query and export times on a large crawl, beside a LIKE scan: python benchmarks/search.py [DOCUMENTS].

The documents are drawn from jieba's dictionary by word frequency, 400 words each, and go through the real writer.
"""

import itertools
import random
import resource
import sys
import tempfile
import time
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from statistics import median

from topiccrawl.export.formats import export
from topiccrawl.records import Document, Entry, Outcome, Reason, State
from topiccrawl.search.hits import matching, search
from topiccrawl.store.database import open_for_writing, open_readonly
from topiccrawl.store.writer import Writer

WORDS_IN_A_DOCUMENT = 400


def vocabulary() -> list[tuple[int, str]]:
    lines = files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines()
    return sorted(((int(count), word) for word, count, _ in map(str.split, lines)), reverse=True)[:60_000]


def fill(path: Path, size: int, counted: list[tuple[int, str]], rng: random.Random) -> None:
    stream = rng.choices([word for _, word in counted], [count for count, _ in counted], k=3_000_000)
    clauses = ["".join(stream[at : at + 8]) for at in range(0, len(stream), 8)]
    with open_for_writing(path) as connection:
        writer = Writer(connection)
        for number in range(size):
            title, *body = rng.choices(clauses, k=WORDS_IN_A_DOCUMENT // 8 + 1)
            text = "\n".join("，".join(body[at : at + 5]) + "。" for at in range(0, len(body), 5))
            url = f"http://site{number % 200}.example/{number}"
            document = Document(
                url=url,
                title=title,
                summary=text[:80],
                text=text,
                score=rng.random(),
                fetched_at="2026-01-01T00:00:00Z",
            )
            writer.add([Entry(url=url)])
            writer.finish(Outcome(url=url, state=State.DONE, reason=Reason.KEPT, document=document))
            if number % 200 == 0:
                connection.commit()
        connection.commit()


def milliseconds(function, *arguments) -> float:
    start = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    rng, counted = random.Random(1), vocabulary()
    words = [word for _, word in counted if len(word) > 1]
    queries = [" ".join(rng.sample(words[:5000], count)) for count in itertools.islice(itertools.cycle((1, 1, 2)), 90)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "crawl.db")
        fill(path, size, counted, rng)
        with closing(open_readonly(path)) as connection:
            search(connection, "预热")  # loads jieba
            usual = median(milliseconds(search, connection, query) for query in queries)
            common = [word for _, word in counted[:10]] + words[:10]
            worst, word = max((milliseconds(search, connection, word), word) for word in common)
            like = "SELECT count(*) FROM pages WHERE text LIKE '%' || ? || '%'"
            scan = median(milliseconds(connection.execute, like, (query,)) for query in words[100:105])
            print(f"{size} documents, {path.stat().st_size / 1e6:.0f} MB")
            print(f"median query {usual:.0f} ms; worst common word {worst:.0f} ms ({word}); LIKE scan {scan:.0f} ms")
            for extension in ("jsonl", "csv", "xlsx"):
                before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                took = milliseconds(export, matching(connection, ""), Path(folder, f"out.{extension}"))
                grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
                print(f"export to {extension}: {took / 1000:.1f} s, peak memory up by {grown:.0f} MB")


if __name__ == "__main__":
    main()
