"""Summarises a page with the few complete sentences that say the most about the topic."""

import re
from collections.abc import Callable, Iterator

MAX_SUMMARY = 300
_MAX_SENTENCES = 3
_MAX_INPUT = 20_000  # characters: only the start of a very long text is summarised
_LEAD_WEIGHT = 0.9  # the first sentence of a news story says the most, so it counts almost as much as the topic
_UNRELATED_LEAD_WEIGHT = 0.1  # a first sentence with no word of the headline or the topic is often an advert
_WEAK_SHARE = 0.6  # lowers the score of a sentence that is unclear without its context
_REPEAT_SHARE = 0.7  # sentences on one subject share some words, but a reworded sentence shares most of them
_LONGEST_QUOTE = 100  # characters: a longer quotation is split, because it would fill the summary
_QUOTES = (("“", "”"), ("（", "）"), ("《", "》"), ("「", "」"))

_LEAD_IN = re.compile(r"^[>▲△■●◆•·|）)\s]*+(?:【?(?:导语|导读|摘要|简介|核心提示|内容提要)[】:：|｜] ?)?")
_CAPTION_OR_NOTE = re.compile(r"^(?:图为|[上下]图|以[上下][为是]|编者[注按])|(?:资料图|供图|摄)\W{0,2}$")
_WEAK = re.compile(
    rf"{_CAPTION_OR_NOTE.pattern}|[?？]$|^(?:但|不过|然而|而且|此外|另外|除此之外|因此|所以|其中|同时|对此|那么|[他她它]们?)"
    r"|^(?:But|And|However|Also|So|He|She|They|It|That)\b"
)
_END = re.compile(r"[。！？]++[”’」』）\"]*+|[.!?][”’\")]?(?= [^a-z])|[!?](?=[\u4e00-\u9fff])")
_ABBREVIATION = re.compile(
    r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Gov|Sen|Rep|Gen|No|vs|e\.g|i\.e|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_COMPLETE = re.compile(r"[。！？.!?…][”’」』）\")]*$")


def summarize(title: str, text: str, weigh: Callable[[str], float]) -> str:
    """Returns at most 300 characters, in page order. `weigh` returns the weight of the topic in a sentence."""
    sentences = list(dict.fromkeys(_LEAD_IN.sub("", sentence) for sentence in _sentences(text[:_MAX_INPUT])))
    whole = [sentence for sentence in sentences if _COMPLETE.search(sentence[-6:]) and len(sentence.encode()) >= 24]
    fitting = [sentence for sentence in whole if len(sentence) <= MAX_SUMMARY and sentence != title]
    if not fitting:
        return _shorten(whole[0] if whole else " ".join(sentences))
    weights = [weigh(sentence) for sentence in fitting]
    heaviest = max(weights) or 1
    headline = _terms(title)

    def score(number: int) -> float:
        sentence = fitting[number]
        overlap = sum(term in sentence for term in headline) / (len(headline) or 1)
        length_factor = min(1, len(sentence.encode()) / 90)
        weak_factor = _WEAK_SHARE if _WEAK.search(sentence) else 1
        lead = (_LEAD_WEIGHT if overlap or weights[number] or not headline else _UNRELATED_LEAD_WEIGHT) / (1 + number)
        return float((weights[number] / heaviest) ** 0.5 + overlap + lead) * length_factor * weak_factor

    chosen: list[int] = []
    room = MAX_SUMMARY + 1
    for number in sorted(range(len(fitting)), key=score, reverse=True)[: 2 * _MAX_SENTENCES]:
        if len(fitting[number]) < room and len(chosen) < _MAX_SENTENCES:
            if any(_repeats(fitting[number], fitting[other]) for other in chosen):
                continue
            if chosen and _CAPTION_OR_NOTE.search(fitting[number]):
                continue
            chosen.append(number)
            room -= len(fitting[number]) + 1
    picked = (fitting[number] for number in sorted(chosen))
    return "".join(sentence + " " * sentence.rstrip("”’")[-1].isascii() for sentence in picked).rstrip()


def _repeats(sentence: str, other: str) -> bool:
    """Whether most terms of the shorter sentence are also in the longer one."""
    shorter, longer = sorted((sentence, other), key=len)
    terms = _terms(shorter)
    return sum(term in longer for term in terms) > _REPEAT_SHARE * len(terms)


def _is_in_quotes(line: str, start: int, end: int) -> bool:
    """Whether a short quotation or bracket that opens in the sentence closes after `end`."""
    start = max(start, end - _LONGEST_QUOTE)
    return any(
        line.rfind(opening, start, end) > line.rfind(closing, start, end)
        and closing in line[end : end + _LONGEST_QUOTE]
        for opening, closing in _QUOTES
    )


def _sentences(text: str) -> Iterator[str]:
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            stop = end.end()
            if not _ABBREVIATION.search(line, max(0, stop - 6), stop) and not _is_in_quotes(line, start, stop):
                yield line[start : end.end()].strip()
                start = end.end()
        if rest := line[start:].strip():
            yield rest


def _terms(text: str) -> set[str]:
    """Returns the Latin words and the Han character bigrams of a text."""
    return {*re.findall(r"[A-Za-z]{4,}", text), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)}


def _shorten(text: str) -> str:
    """Returns the start of a text, cut at a space or a punctuation mark. Used when no complete sentence fits."""
    if len(text) <= MAX_SUMMARY:
        return text
    cut = max(text.rfind(mark, 0, MAX_SUMMARY) for mark in " ，；、")
    return text[: cut if cut > MAX_SUMMARY / 2 else MAX_SUMMARY - 1] + "…"
