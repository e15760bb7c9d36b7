"""Makes keywords of a sentence or a question, in Chinese or English."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise

from topiccrawl.text.function_words import FUNCTION_WORDS
from topiccrawl.text.keywords import parse_keywords
from topiccrawl.text.normalize import HAN, has_han, normalize
from topiccrawl.text.tokens import stem
from topiccrawl.text.words import segment

MOST_KEYWORDS = 12
PART, ASPECT = 0.6, 0.3  # the weights of a phrase's word, and of a word that says what about the subject is asked
SETTING = 0.15
SENTENCE_WORDS, SENTENCE_CHARACTERS = 5, 9

_CLAUSE = re.compile(rf"[{HAN}]+|[^\W{HAN}][^{HAN},;:!?。、()\"“”]*")
# What is quoted or in capitals is a name, though its words be function words.
_NAME = re.compile(
    r'["“「《]\s*(\w[^"“”「」《》,;^]{0,40}?)\s*["”」》]'
    r"|\b([A-Z]{2,}(?: [A-Z]{2,})+|(?:AND|OR|NOT|IN|WITH|IT|WHO|US))\b"
)
# A name that only says where the subject is looked for, as in "logging in Python". All pages of its site may hold it.
_SETTING = re.compile(
    r"(?<=\s)in ((?:[A-Z][\w+#]*+(?:\.\w++)* ?){1,3})[\d.]*+(?![\w -])|在 ?([A-Za-z][\w+# ]{0,30}?)[中里上]"
)
_HOW_IT_WORKS = re.compile(r"(\bhow\b[^.?!]{1,200}?) works?\b")
_WORD = re.compile(r"\w(?:[\w+#]|[-.'’]\w)*")


def topic_keywords(typed: str, about: str = "") -> dict[str, float]:
    """The typed keywords, with a sentence among them taken apart, and then the words of `about`."""
    keywords = parse_keywords(typed) if typed else {}
    if any(is_sentence(word) for word, weight in keywords.items() if weight == 1):
        own = {word: weight for word, weight in keywords.items() if weight != 1 or not _holds_filler(word)}
        keywords = sentence_keywords("。".join(word for word in keywords if word not in own)) | own or keywords
    known, top = set(map(normalize, keywords)), max(keywords.values(), default=1 / PART) * PART
    more = {word: round(weight * top, 2) for word, weight in sentence_keywords(about).items() if word not in known}
    return keywords | more


def sentence_of(typed: str, about: str) -> str:
    """The subject as it was put in a sentence, in either argument. Empty if it was not."""
    is_typed = typed and any(map(is_sentence, parse_keywords(typed)))
    return " ".join(filter(None, (typed * bool(is_typed or about), about)))


def is_sentence(keyword: str) -> bool:
    """A long name, such as Bank of the United States, is none."""
    if has_han(keyword):
        return len(keyword) >= SENTENCE_CHARACTERS and _holds_filler(keyword)
    words = keyword.split()
    is_name = all(word[0].isupper() or word in FUNCTION_WORDS for word in words)
    return (len(words) >= SENTENCE_WORDS or keyword.endswith("?")) and not is_name and _holds_filler(keyword)


def sentence_keywords(sentence: str) -> dict[str, float]:
    """The words of the subject, and with a low weight the name of its setting."""
    if setting := _SETTING.search(sentence):
        before, after = sentence[: setting.start()], sentence[setting.end() :]
        if not all(map(_is_everyday, _keywords_in(before if setting[1] else after))):
            return _keywords_in(f"{before},{after}") | {normalize(setting[1] or setting[2]).strip(): SETTING}
    return _keywords_in(sentence)


def _keywords_in(sentence: str) -> dict[str, float]:
    """Words that stand side by side make a phrase. An everyday word counts only in one."""
    found: dict[str, float] = {}
    everyday: dict[str, float] = {}
    for name in _NAME.finditer(sentence) if not sentence.isupper() else ():
        found[normalize(name[1] or name[2])] = 1.0
    rest = normalize(_NAME.sub(",", sentence) if found else sentence)
    for clause in _CLAUSE.findall(_HOW_IT_WORKS.sub(r"\1", rest)):
        is_aspect = False
        for is_filler, group in groupby(_words(clause), _is_filler):
            run = list(group)
            if is_filler:  # in "船舶的设计与建造", ships are the subject
                is_aspect = bool(found) and (is_aspect or "的" in run)
                continue
            for word, weight in _weighted(run):
                chosen = everyday if _is_everyday(word) else found
                chosen[word] = max(
                    chosen.get(word, 0), min(weight, PART if len(run) > 1 else ASPECT) if is_aspect else weight
                )
    best = sorted((found or everyday).items(), key=lambda item: -item[1])[:MOST_KEYWORDS]
    return {word: round(weight / best[0][1], 2) for word, weight in best}


def _weighted(run: list[str]) -> list[tuple[str, float]]:
    if len(run) == 1:
        return [(run[0], 1.0)]
    if has_han(run[0]):  # a Chinese compound begins with its subject
        words = [(word, ASPECT if at else 1.0) for at, word in enumerate(run)]
        return [(one + other, 1.0) for one, other in pairwise(run)] + words
    words = [(word, PART) for word in run if not word.isdigit()]
    return [(f"{one} {other}", 1.0) for one, other in pairwise(run)] + words


def _words(clause: str) -> list[str]:
    if has_han(clause):  # the dictionary has compounds such as 口腔疾病
        return [part for word in segment(clause) for part in _halves(word)]
    return [word.removesuffix("'s") for word in _WORD.findall(clause)]


def _halves(word: str) -> tuple[str, ...]:
    return (word[:-2], word[-2:]) if len(word) >= 4 and _is_everyday(word[-2:]) else (word,)


def _holds_filler(text: str) -> bool:
    words = (word for clause in _CLAUSE.findall(normalize(text)) for word in _words(clause))
    return any(word in FUNCTION_WORDS or word in _list("asking") for word in words)


def _is_filler(word: str) -> bool:
    return (
        word in FUNCTION_WORDS
        or word in _list("asking")
        or (len(word) == 1 and has_han(word) and word in _list("lone"))
    )


def _is_everyday(word: str) -> bool:
    return stem(word) in _everyday_stems() or (len(word) == 1 and not word.isalpha())


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, _list("everyday")))


@cache
def _list(name: str) -> frozenset[str]:
    return frozenset(tomllib.loads(files(__package__).joinpath("sentence_words.toml").read_text("utf-8"))[name].split())
