"""F1 of the body text against gold files: python benchmarks/body_text.py SET.jsonl.xz ...

A gold file has one {"html", "text"} a line. Its even lines are for tuning the rules, and its odd lines are held out.
F1 is over runs of four tokens (a word, or one Han character). A page that is not a document counts as empty.
"""

import json
import lzma
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from topiccrawl.extraction.html.article import read_article
from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.page import read_page
from topiccrawl.records import Kind

RUN = 4
TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


def body_text(html: str) -> str:
    markup = parse(html)
    page = read_page("https://example.org/page", markup)
    return read_article(page, markup).text if page.kind is Kind.DOCUMENT else ""


def runs(text: str) -> Counter[tuple[str, ...]]:
    tokens = TOKEN.findall(text)
    return Counter(tuple(tokens[start : start + RUN]) for start in range(max(len(tokens) - RUN + 1, bool(tokens))))


def scores(cases: list[dict[str, str]]) -> str:
    pairs = [(runs(body_text(case["html"])), runs(case["text"])) for case in cases]
    precision = mean([(found & gold).total() / found.total() for found, gold in pairs if found] or [0])
    recall = mean([(found & gold).total() / gold.total() for found, gold in pairs if gold] or [0])
    f1 = 2 * precision * recall / (precision + recall or 1)
    return f"F1 {f1:.3f} (precision {precision:.3f}, recall {recall:.3f}, {len(cases)} pages)"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sys.exit(__doc__)):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            cases = [json.loads(line) for line in file]
        print(f"{path.name.split('.')[0]}: tuning {scores(cases[::2])}; held out {scores(cases[1::2])}")
