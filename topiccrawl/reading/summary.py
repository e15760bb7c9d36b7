"""The few whole sentences that best say what a page tells about the topic."""

import re
from collections.abc import Callable, Iterator

MAX_SUMMARY = 300
_MAX_SENTENCES = 3
_READ = 20_000  # characters: a summary comes from the start of a very long text

_END = re.compile(r"[。！？]++[”’」』）\"]*+|[.!?][”’\")]?(?= [^a-z])|[!?](?=[\u4e00-\u9fff])")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Gov|Sen|Rep|Gen|No|vs|e\.g|i\.e|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_WHOLE = re.compile(r"[。！？.!?…][”’」』）\")]*$")


def summarize(title: str, text: str, weigh: Callable[[str], float]) -> str:
    """At most 300 characters, in the page's order. `weigh` gives the topic's weight in a sentence."""
    sentences = list(dict.fromkeys(_sentences(text[:_READ])))
    whole = [sentence for sentence in sentences if _WHOLE.search(sentence[-6:]) and len(sentence.encode()) >= 24]
    fitting = [sentence for sentence in whole if len(sentence) <= MAX_SUMMARY and sentence != title]
    if not fitting:
        return _shorten(whole[0] if whole else " ".join(sentences))
    weights = [weigh(sentence) for sentence in fitting]
    heaviest = max(weights) or 1
    headline = _pairs(title)

    def worth(number: int) -> float:
        sentence = fitting[number]
        echo = sum(pair in sentence for pair in headline) / (len(headline) or 1)
        fullness = min(1, len(sentence.encode()) / 90)
        return float((weights[number] / heaviest) ** 0.5 + echo + 0.9 / (1 + number)) * fullness

    chosen: list[int] = []
    room = MAX_SUMMARY + 1
    for number in sorted(range(len(fitting)), key=worth, reverse=True)[: 2 * _MAX_SENTENCES]:
        if len(fitting[number]) < room and len(chosen) < _MAX_SENTENCES:
            chosen.append(number)
            room -= len(fitting[number]) + 1
    picked = (fitting[number] for number in sorted(chosen))
    return "".join(sentence + " " * sentence.rstrip("”’")[-1].isascii() for sentence in picked).rstrip()


def _sentences(text: str) -> Iterator[str]:
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            if not _ABBREVIATION.search(line, max(0, end.end() - 6), end.end()):
                yield line[start : end.end()].strip()
                start = end.end()
        if rest := line[start:].strip():
            yield rest


def _pairs(title: str) -> set[str]:
    """The title's Latin words and pairs of Han characters."""
    return {*re.findall(r"[A-Za-z]{4,}", title), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", title)}


def _shorten(text: str) -> str:
    """For a text with no whole sentence that fits: its start, cut at a pause."""
    if len(text) <= MAX_SUMMARY:
        return text
    cut = max(text.rfind(mark, 0, MAX_SUMMARY) for mark in " ，；、")
    return text[: cut if cut > MAX_SUMMARY / 2 else MAX_SUMMARY - 1] + "…"
