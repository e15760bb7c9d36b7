"""The terms that the default scorer learns: words, Han characters and their pairs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from topiccrawl.relevance.vocabulary import common_words
from topiccrawl.text.function_words import FUNCTION_WORDS
from topiccrawl.text.hashing import code_points, hash_terms
from topiccrawl.text.normalize import normalize
from topiccrawl.text.tokens import UNSPACED
from topiccrawl.text.words import is_adverb, is_word

RUN_TERMS, SKETCH_SIZE = 4, 32
MOST_WORDS = 60
MOST_PAIRS = 4  # more of them in a row are a quoted phrase, not a word

_MIXER = np.uint32(0x9E3779B1)
_FIRST_HAN, _LAST_HAN = 0x4E00, 0x9FFF
_HAN = re.compile("[\u4e00-\u9fff]")
_PAIR = re.compile(f"[{UNSPACED}]{{2}}")
_TERM = re.compile(rf"{_PAIR.pattern}|[^\W\d_{UNSPACED}]{{1,30}}|.", re.DOTALL)
_PARTICLES = frozenset("的了是和也在与及或被把将这那")  # a pair with one of these mostly spans two words
_NUMERALS, _UNITS = (
    frozenset("一二两三四五六七八九十百千万亿"),
    frozenset(("公里", "分钟", "小时", "年", "元", "米", "天")),
)
_BOUND = frozenset("不者来们个就都而从用其之么")  # real words have these too, so such pairs are learned, but not shown

Hashes = NDArray[np.uint32]


def count_terms(normalized: str) -> tuple[Hashes, NDArray[np.intp]]:
    """The hashes of a text's distinct terms, in order, and how often each occurs."""
    return np.unique(_hashes(normalized), return_counts=True)


def spell_terms(normalized: str) -> dict[int, str]:
    """Each distinct term of a text by its hash, as it is first written there."""
    offsets, hashes = hash_terms(code_points(normalized))
    distinct, first = np.unique(hashes, return_index=True)
    matches = (_TERM.match(normalized, offset) for offset in offsets[first].tolist())
    spelled = {hashed: match[0] for hashed, match in zip(distinct.tolist(), matches, strict=True) if match}
    characters = "".join(set(_HAN.findall(normalized)))
    return spelled | dict(zip(character_hashes(characters).tolist(), characters, strict=True))


def character_hashes(normalized: str) -> Hashes:
    """The hash of each Han character. Most are units of meaning: 果 joins 果树 to 苹果."""
    return _character_hashes(code_points(normalized))


def _character_hashes(codes: Hashes) -> Hashes:
    return codes[(codes >= _FIRST_HAN) & (codes <= _LAST_HAN)] * _MIXER


def _hashes(normalized: str) -> Hashes:
    codes = code_points(normalized)
    return np.concatenate((hash_terms(codes)[1], _character_hashes(codes)))


def terms_in(words: Iterable[str]) -> Hashes:
    """The hashes of the terms that words consist of, as typed."""
    return count_terms(normalize("\n".join(words)))[0]


def hashes_of(terms: Collection[str]) -> Hashes:
    """The hash of each term that `spell_terms` gave."""
    offsets, hashes = hash_terms(code_points(" ".join(terms)))
    starts = np.cumsum([0, *(len(term) + 1 for term in terms)])
    found = np.zeros(len(terms), np.uint32)
    found[np.searchsorted(starts, offsets, "right") - 1] = hashes
    is_character = np.array([bool(_HAN.fullmatch(term)) for term in terms], bool)
    found[is_character] = character_hashes("".join(term for term in terms if len(term) == 1))
    return found


def sketch_of(normalized: str) -> list[int]:
    """The smallest hashes of a text's runs of terms. Near-duplicates share most of them."""
    hashes = hash_terms(code_points(normalized))[1]
    runs = hashes[RUN_TERMS - 1 :].copy()
    for at in range(RUN_TERMS - 1):
        runs = runs * _MIXER + hashes[at : at + len(runs)]
    return [int(run) for run in np.unique(runs * _MIXER)[:SKETCH_SIZE]]


def is_common(term: str) -> bool:
    """Whether a term says nothing of any subject."""
    return term in _common() or term.removesuffix("s") in _common() or not _PARTICLES.isdisjoint(term)


def join_pairs(groups: Mapping[str, int]) -> dict[str, list[str]]:
    """Words, each with its terms. Overlapping pairs of one group are joined: 美联 and 联储 give 美联储."""
    left, words = dict(groups), {}
    while left:
        word = next(iter(left))
        group, terms = left.pop(word), [word]
        alike = (
            [term for term in left if left[term] == group and _PAIR.fullmatch(term)] if _PAIR.fullmatch(word) else []
        )
        while pair := next((term for term in alike if term[0] == word[-1] or term[-1] == word[0]), ""):
            word = word + pair[1] if pair[0] == word[-1] else pair[0] + word
            terms.append(pair)
            alike.remove(pair)
            del left[pair]
        words[word] = terms
    return words


def whole_words(terms: Iterable[str], holders: Mapping[str, int]) -> dict[str, list[str]]:
    """The words that these terms spell, each with its terms. `holders` has a bit for each text that holds a term.

    A pair spans two words if it occurs only in texts with a commoner pair that overlaps it, as 房破 does with 票房.
    """
    starting, ending = defaultdict(set), defaultdict(set)
    for pair in filter(_PAIR.fullmatch, holders):
        starting[pair[0]].add(holders[pair])
        ending[pair[1]].add(holders[pair])

    def spans_words(term: str) -> bool:
        own = holders[term]
        return any(other != own and other | own == other for other in ending[term[0]] | starting[term[-1]])

    words = join_pairs({term: holders[term] for term in terms if not spans_words(term)})
    whole = ((word, pairs) for word, pairs in words.items() if len(pairs) <= MOST_PAIRS and word[0] not in _BOUND)
    return dict(islice(((word, pairs) for word, pairs in whole if not _is_fragment(word, holders)), MOST_WORDS))


def _is_fragment(word: str, holders: Mapping[str, int]) -> bool:
    """Whether an end of it belongs to a word beside it, as in 律规 of 法律规定. An unknown name is none."""
    if word[0] in _NUMERALS and (word[1] in _NUMERALS or word[1:] in _UNITS):
        return True
    if not _PAIR.match(word) or is_word(word):
        return False
    first, last = word[:2], word[-2:]
    if any(is_common(pair) or pair in FUNCTION_WORDS or (len(word) == 3 and is_adverb(pair)) for pair in (first, last)):
        return True
    beside = (
        pair
        for pair, texts in holders.items()
        for end, fits in ((first, pair[-1] == first[0]), (last, pair[0] == last[1]))
        if fits and len(pair) == 2 and 2 * (texts & holders[end]).bit_count() >= holders[end].bit_count()
        if not is_word(end)
    )
    return any(map(is_word, beside))


@cache
def _common() -> frozenset[str]:
    return frozenset(common_words())
