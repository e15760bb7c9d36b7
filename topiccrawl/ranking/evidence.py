"""Packs what is known about a waiting URL into a few bytes, and updates it for each new link to that URL."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiccrawl.ranking.hashed_statistics import Slots
from topiccrawl.ranking.link_statistics import DOUBT, LinkStatistics
from topiccrawl.records import Link, Page, Place
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.hashing import code_points, hash_terms
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import origin_of

MEANS = (
    "parent",
    "parent_title",
    "context",
    "context_words",
    "nearby",
    "block_words",
    "cited_with",
    "place",
    "vouched",
    "away",
    "feed",
    "fresh",
)
BESTS = ("anchor", "best_parent")
ANCHOR_TERMS = 6
RECORD = np.dtype(
    [
        ("in_links", "<f2"),
        ("means", "<f2", len(MEANS)),  # over the in-links
        ("bests", "<f2", len(BESTS)),
        ("url", "<f2"),
        ("depth", "u1"),
        ("terms", "<u2", ANCHOR_TERMS),  # slots of the first anchor's words
        ("parent", "<u4"),  # the slot of a good parent, and the link's block there
        ("block", "<u2"),
        ("homes", "<u4", 3),  # slots of the host, the folder and the family of file names
    ]
)
Records = NDArray[np.void]

MOST_CHARACTERS = 300  # of an anchor, a context or a URL
NEARBY_LINKS = 3  # on each side
EARLY_FEEDS = 20  # of one page: few enough for one update of priorities to take their head start back
PLACES = {Place.NAVIGATION: -0.35, Place.SCRIPT: -1.0, Place.PAGER: 0.3, Place.FRAME: 0.3}

_BLANK = bytes(RECORD.itemsize)
_URL = re.compile(r"(?:[^/]*//)?([^/]*)((?:[^?]*/)?)([^-_.?]*)([^?]*)")
_NO_DIGITS = str.maketrans("", "", "0123456789")


class _Lines(NamedTuple):
    """Short texts, read in one pass."""

    keywords: NDArray[np.float64]  # for each text, from -1 to 1
    term_lines: NDArray[np.intp]  # for each term, the text that it is in
    terms: Slots
    sizes: NDArray[np.intp]  # for each text, the number of terms


class EvidenceReader:
    """Reads links against the topic and the crawl's link statistics."""

    def __init__(self, topic: Topic, link_statistics: LinkStatistics) -> None:
        self._topic, self._link_statistics = topic, link_statistics
        self._shares = np.array(topic.shares)

    def unpack(self, urls: Sequence[str], evidence: Sequence[bytes]) -> Records:
        """A record for each URL. One with no evidence, or that of another format, gets what the URL itself tells."""
        new = [index for index, each in enumerate(evidence) if len(each) != len(_BLANK)]
        if not new:
            return np.frombuffer(bytearray().join(evidence), RECORD)
        records = np.frombuffer(bytearray().join([e if len(e) == len(_BLANK) else _BLANK for e in evidence]), RECORD)
        homes: list[str] = []
        depths = []
        for index in new:
            host, folder, start, rest = _URL.match(urls[index]).groups()  # type: ignore[union-attr]
            depths.append(min(5, folder.count("/") - (start in ("", "index"))) if folder else 0)
            folder = host + folder.translate(_NO_DIGITS)  # folders that differ only by date count as one
            homes += (host, folder, f"{folder} {start.translate(_NO_DIGITS)} {rest[-4:] if '.' in rest else ''}")
        records["homes"][new] = self._link_statistics.slots(homes).reshape(-1, 3)
        records["depth"][new] = depths
        addresses = _joined([unquote(urls[index][:MOST_CHARACTERS]).partition("//")[2] for index in new])
        records["url"][new] = self._keywords(addresses, _breaks(code_points(addresses)))
        return records

    def add_links(self, records: Records, page: Page, score: float, links: Sequence[Link]) -> None:
        """Adds to each record what one link of the page tells."""
        anchors, contexts = self._read([link.anchor for link in links]), self._read([link.context for link in links])
        blocks = np.array([link.block for link in links]).astype(np.uint16)
        keywords = np.maximum(anchors.keywords, contexts.keywords)
        window = np.full(2 * NEARBY_LINKS + 1, 1 / (2 * NEARBY_LINKS + 1))
        home = origin_of(page.url)
        means: dict[str, ArrayLike] = {
            "vouched": [score * (link.place is not Place.NAVIGATION) for link in links],
            "away": [not link.url.startswith(home) for link in links],
            "feed": _early_feeds(links),
            "fresh": [link.fresh for link in links],
            "parent": score,
            "parent_title": min(1.0, self._topic.weigh(page.title) / max(self._topic.weights)),
            "context": contexts.keywords,
            "context_words": self._topicality(contexts),
            "nearby": np.convolve(keywords, window)[NEARBY_LINKS:-NEARBY_LINKS],
            "block_words": (np.bincount(blocks, self._topicality(anchors)) / (np.bincount(blocks) + 1))[blocks],
            "cited_with": self._fetched_siblings(page, blocks),
            "place": [PLACES.get(link.place, 0.0) for link in links],
        }
        seen = np.empty((len(links), len(MEANS)), np.float32)
        for column, name in enumerate(MEANS):
            seen[:, column] = means[name]
        earlier, count = records["means"].astype(np.float32), records["in_links"].astype(np.float32) + 1
        anchor, best_parent = records["bests"].astype(np.float32).T
        adopted = score**0.5 >= best_parent - 0.1
        records["parent"][adopted] = self._link_statistics.slots([page.url])
        records["block"][adopted] = blocks[adopted]
        records["in_links"] = count
        records["means"] = earlier + (seen - earlier) / count[:, None]
        said = anchors.keywords * (0.6 + 0.4 / np.sqrt(np.maximum(anchors.sizes, 1)))  # best if it is all of the anchor
        records["bests"][:, 0] = np.where(np.abs(said) > np.abs(anchor), said, anchor)
        records["bests"][:, 1] = np.maximum(best_parent, score**0.5)
        unnamed = records["terms"][:, 0] == 0
        records["terms"][unnamed] = _spread(anchors)[unnamed]

    def _read(self, texts: list[str]) -> _Lines:
        text = _joined(texts)
        codes = code_points(text)
        breaks = _breaks(codes)
        offsets, hashes = hash_terms(codes)
        lines = breaks.searchsorted(offsets)
        slots = self._link_statistics.words.slots(hashes)
        return _Lines(self._keywords(text, breaks), lines, slots, np.bincount(lines, minlength=len(texts)))

    def _keywords(self, text: str, breaks: NDArray[np.intp]) -> NDArray[np.float64]:
        """For each line, 0.6 for one keyword, and nearer 1 for each further one. Excluded terms take away."""
        matches = self._topic.matcher.find(text)
        if not matches:
            return np.zeros(len(breaks) + 1)
        numbers, starts, _ = np.array(matches).T
        lines, numbers = np.divmod(
            np.unique(breaks.searchsorted(starts) * len(self._shares) + numbers), len(self._shares)
        )
        weights = np.bincount(lines, self._shares[numbers], len(breaks) + 1)
        return np.asarray(np.sign(weights) * (1 - 0.4 ** np.abs(weights)))

    def _topicality(self, lines: _Lines) -> NDArray[np.float64]:
        """For each text, how much better than usual the pages with its words have scored."""
        lifts = self._link_statistics.words.lift(lines.terms, self._link_statistics.usual, DOUBT)
        return np.bincount(lines.term_lines, lifts, len(lines.sizes)) / (lines.sizes + 2)

    def _fetched_siblings(self, page: Page, blocks: NDArray[np.uint16]) -> NDArray[np.float64]:
        """For each block, how much better than usual those of its links have scored that are fetched already."""
        groups = self._link_statistics.groups
        slots = self._link_statistics.slots([link.url for link in page.links])
        every = np.array([link.block for link in page.links]).astype(np.uint16)
        size = int(blocks.max()) + 1
        lifts = np.bincount(every, 2 * groups.lift(slots, self._link_statistics.usual, 1), size)
        return np.asarray(lifts[blocks] / (np.bincount(every, groups.counts(slots) > 0, size)[blocks] + DOUBT))


def pack(records: Records) -> list[bytes]:
    packed: list[bytes] = records.view(f"V{RECORD.itemsize}").tolist()
    return packed


def _early_feeds(links: Sequence[Link]) -> NDArray[np.bool_]:
    """For each link, whether it is one of the newest feeds and sitemaps, which get an early look."""
    feeds = [index for index, link in enumerate(links) if link.place is Place.FEED]
    early = np.zeros(len(links), np.bool_)
    early[sorted(feeds, key=lambda index: -links[index].fresh)[:EARLY_FEEDS]] = True
    return early


def _joined(texts: list[str]) -> str:
    return normalize("\n".join([text[:MOST_CHARACTERS].replace("\n", " ") for text in texts]))


def _breaks(codes: NDArray[np.uint32]) -> NDArray[np.intp]:
    return np.flatnonzero(codes == ord("\n"))


def _spread(lines: _Lines) -> NDArray[np.uint16]:
    """For each text, a row of its terms: all of them, or some from all along it."""
    order = np.argsort(lines.term_lines, kind="stable")
    rows = lines.term_lines[order]
    places = np.arange(len(rows)) - (np.cumsum(lines.sizes) - lines.sizes)[rows]
    table = np.zeros((len(lines.sizes), ANCHOR_TERMS), np.uint16)
    table[rows, places * ANCHOR_TERMS // np.maximum(lines.sizes[rows], ANCHOR_TERMS)] = lines.terms[order]
    return table
