"""Packs what is known about a waiting URL into a few bytes, and updates it for each new link to that URL."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiccrawl.ranking.hashed_statistics import Floats, Slots
from topiccrawl.ranking.link_statistics import LinkStatistics, hashes_of
from topiccrawl.ranking.url_shape import shape_of
from topiccrawl.records import Kind, Link, Page, Place
from topiccrawl.relevance.topic import Topic
from topiccrawl.text.hashing import code_points, hash_terms
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import origin_of

MEANS = ("parent", "parent_title", "nearby", "menu", "away")  # over the in-links
BESTS = ("anchor", "parts", "excluded", "size", "best_parent", "pager", "feed", "fresh")
OF_URL = ("url", "depth", "is_index", "has_id")
ANCHOR_TERMS = 16
RECORD = np.dtype(
    [
        ("in_links", "<f2"),
        ("means", "<f2", len(MEANS)),
        ("bests", "<f2", len(BESTS)),
        ("of_url", "<f2", len(OF_URL)),
        ("preview", "<f2", 2),  # the log-odds of its score, and how far that is trusted
        ("hits", "<f2"),  # over the site search's queries
        ("terms", "<u2", ANCHOR_TERMS),  # slots of the longest anchor's words
        ("siblings", "<u4"),  # the hash of a good parent, and of the link's block there
        ("host", "<u4"),  # these three are hashes too
        ("pattern", "<u4"),
        ("form", "<u4"),
    ]
)
Records = NDArray[np.void]

MOST_CHARACTERS = 300  # of an anchor, a context or a URL
NEARBY_LINKS = 3  # on each side
EARLY_FEEDS = 20  # of one page: few enough for one update of priorities to take their head start back

MOST_EXCERPT_TRUST = 0.9  # only a preview of a whole text is trusted more

_BLANK = bytes(RECORD.itemsize)


class PreviewScore(NamedTuple):
    """What the page scorer makes of a link's preview."""

    log_odds: float
    trust: float  # from 0 to 1: how much of the page the preview shows


class _Lines(NamedTuple):
    """Short texts, read in one pass."""

    keywords: NDArray[np.float64]  # for each text, from -1 to 1
    term_lines: NDArray[np.intp]  # for each term, the text that it is in
    terms: Slots
    sizes: NDArray[np.intp]  # for each text, the number of terms


class EvidenceReader:
    """Reads links against the topic and the crawl's link statistics."""

    def __init__(self, topic: Topic, statistics: LinkStatistics) -> None:
        self._topic, self._statistics = topic, statistics
        self._shares = np.array(topic.shares)
        self._parts = np.zeros(statistics.words.size, np.float32)
        for keyword, share in zip(topic.keywords, topic.shares, strict=False):
            slots = statistics.words.slots(hash_terms(code_points(normalize(keyword)))[1])
            self._parts[slots] = np.maximum(self._parts[slots], share / max(len(slots), 1) ** 0.5)

    def unpack(self, urls: Sequence[str], evidence: Sequence[bytes]) -> Records:
        """A record for each URL. One with no evidence gets what the URL itself tells."""
        new = [index for index, each in enumerate(evidence) if len(each) != len(_BLANK)]
        if not new:
            return np.frombuffer(bytearray().join(evidence), RECORD)
        records = np.frombuffer(bytearray().join([e if len(e) == len(_BLANK) else _BLANK for e in evidence]), RECORD)
        shapes = [shape_of(urls[index]) for index in new]
        records["host"][new] = hashes_of([shape.host for shape in shapes])
        records["pattern"][new] = hashes_of([f"{shape.folder} {shape.form}" for shape in shapes])
        records["form"][new] = hashes_of([shape.form for shape in shapes])
        addresses = [unquote(urls[index][:MOST_CHARACTERS]).partition("//")[2] for index in new]
        looks = [(shape.depth, shape.is_index, shape.has_id) for shape in shapes]
        records["of_url"][new] = np.column_stack((self._keywords(_joined(addresses)), looks))
        names = [address.rstrip("/").rpartition("/")[2].partition(".")[0] for address in addresses]
        records["terms"][new] = _spread(self._read(names))  # until an anchor has words
        return records

    def add_links(self, records: Records, page: Page, score: float, links: Sequence[Link]) -> None:
        """Adds to each record what one link of the page tells."""
        anchors = self._read([link.anchor for link in links])
        contexts = self._keywords(_joined([link.context for link in links]))
        blocks = np.array([link.block for link in links]).astype(np.uint16)
        window = np.full(2 * NEARBY_LINKS + 1, 1 / (2 * NEARBY_LINKS + 1))
        home = origin_of(page.url)
        self._count_new(records, anchors)
        means: dict[str, ArrayLike] = {
            "parent": score,
            "parent_title": min(1.0, self._topic.weigh(page.title) / max(self._topic.weights, default=1.0)),
            "nearby": np.convolve(np.maximum(anchors.keywords, contexts), window)[NEARBY_LINKS:-NEARBY_LINKS],
            "menu": [link.place in (Place.NAVIGATION, Place.SCRIPT) for link in links],
            "away": [not link.url.startswith(home) for link in links],
        }
        bests: dict[str, ArrayLike] = {
            # A keyword says most if it is all of the anchor.
            "anchor": anchors.keywords * (0.6 + 0.4 / np.sqrt(np.maximum(anchors.sizes, 1))),
            "excluded": -anchors.keywords,
            "parts": self._keyword_parts(anchors),
            "best_parent": score**0.5,
            "pager": [link.place in (Place.PAGER, Place.FRAME) and page.kind is Kind.LIST for link in links],
            "feed": _early_feeds(links),
            "fresh": [link.fresh for link in links],
            "size": [min(len(link.anchor.encode(errors="replace")) / 40, 1) for link in links],
        }
        earlier, count = records["means"].astype(np.float32), records["in_links"].astype(np.float32) + 1
        earlier_bests = records["bests"].astype(np.float32)
        adopted = score**0.5 >= earlier_bests[:, BESTS.index("best_parent")] - 0.1
        records["siblings"][adopted] = hashes_of([page.url]) + blocks[adopted] + 1
        records["in_links"] = count
        if page.feed:
            records["hits"] += [link.hit for link in links]
        records["means"] = earlier + (_table(means, MEANS, len(links)) - earlier) / count[:, None]
        records["bests"] = np.maximum(earlier_bests, _table(bests, BESTS, len(links)))
        unnamed = earlier_bests[:, BESTS.index("size")] == 0
        longer = anchors.sizes > np.where(unnamed, 0, np.count_nonzero(records["terms"], axis=1))
        records["terms"][longer] = _spread(anchors)[longer]

    def _count_new(self, records: Records, anchors: _Lines) -> None:
        """Counts the links to new URLs, and whether they have keywords."""
        statistics, new = self._statistics, records["in_links"] == 0
        said = np.maximum(np.maximum(anchors.keywords, records["of_url"][:, 0]), 0).astype(np.float32)
        of_new = new[anchors.term_lines]
        statistics.seen_words.add_each(anchors.terms[of_new], said[anchors.term_lines[of_new]])
        statistics.seen_hosts.add_each(statistics.seen_hosts.slots(records["host"][new]), said[new])

    def _read(self, texts: list[str]) -> _Lines:
        text = _joined(texts)
        codes = code_points(text)
        offsets, hashes = hash_terms(codes)
        lines = _breaks(codes).searchsorted(offsets)
        slots = self._statistics.words.slots(hashes)
        return _Lines(self._keywords(text), lines, slots, np.bincount(lines, minlength=len(texts)))

    def _keywords(self, text: str) -> NDArray[np.float64]:
        """For each line, 0.6 for one keyword, and nearer 1 for each further one. Excluded terms take away."""
        matches = self._topic.matcher.find(text)
        if not matches:
            return np.zeros(text.count("\n") + 1)
        breaks = _breaks(code_points(text))
        numbers, starts, _ = np.array(matches).T
        lines, numbers = np.divmod(
            np.unique(breaks.searchsorted(starts) * len(self._shares) + numbers), len(self._shares)
        )
        weights = np.bincount(lines, self._shares[numbers], len(breaks) + 1)
        return np.asarray(np.sign(weights) * (1 - 0.4 ** np.abs(weights)))

    def _keyword_parts(self, lines: _Lines) -> NDArray[np.float64]:
        """For each text, from 0 to 1, how much it has of the keywords' words and pairs of characters."""
        return np.asarray(1 - 0.4 ** np.bincount(lines.term_lines, self._parts[lines.terms], len(lines.sizes)))


def columns_of(records: Records) -> dict[str, Floats]:
    """The records' numbers by name."""
    table = np.concatenate((records["means"], records["bests"], records["of_url"]), axis=1).T.astype(np.float32, "C")
    odds, trust = records["preview"].T.astype(np.float32)
    previews = {"trust": trust, "preview": trust * odds, "hits": np.sqrt(records["hits"].astype(np.float32))}
    return dict(zip(MEANS + BESTS + OF_URL, table, strict=True)) | previews


def count_whole_previews(evidence: Sequence[bytes]) -> int:
    """How many of these links have a preview that is their page's whole text."""
    records = np.frombuffer(b"".join(each for each in evidence if len(each) == len(_BLANK)), RECORD)
    return int(np.count_nonzero(records["preview"][:, 1] > MOST_EXCERPT_TRUST))


def pack(records: Records) -> list[bytes]:
    packed: list[bytes] = records.view(f"V{RECORD.itemsize}").tolist()
    return packed


def _table(columns: dict[str, ArrayLike], names: Sequence[str], rows: int) -> NDArray[np.float32]:
    table = np.empty((rows, len(names)), np.float32)
    for number, name in enumerate(names):
        table[:, number] = columns[name]
    return table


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
