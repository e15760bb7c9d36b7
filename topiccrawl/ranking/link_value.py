"""A link's value: the chance that it leads to a wanted page, or else to a list that shows links to such pages.

Each chance is the logistic function of a weighted sum of features. docs/ranking.md says where the weights come from.
"""

from collections.abc import Mapping

import numpy as np

from topiccrawl.ranking.evidence import Records, columns_of
from topiccrawl.ranking.hashed_statistics import Floats, HashedStatistics, Slots
from topiccrawl.ranking.link_statistics import DOCUMENTS, DOUBT, EVERY_HOST, LinkStatistics

# The chance that the page is wanted.
WANTED = {
    "constant": -4.99,
    "parts": 2.63,  # the keywords' words and pairs of characters in the anchor
    "excluded": -4.0,  # excluded terms in it
    "url": 3.11,  # keywords in the URL
    "nearby": 1.4,  # around the anchor, and at the links before and after it
    "parent": 1.29,  # the mean score of the pages that link here
    "parent_odds": 1.87,  # the log of how many do, against how many of them are off topic
    "parent_title": 0.52,  # keywords in their titles
    "mean_word": 3.2,  # how pages that hold the anchor's words have scored
    "worst_word": 2.24,
    "like_anchors": 2.07,  # how links with those words have scored
    "found": 1.44,  # the same, against all links that were seen with those words
    "seen_with": 1.98,  # how often one of the words shares an anchor with a keyword
    "hits": 2.5,  # its places among a site search's hits
    "menu": -0.73,
    "away": -0.98,  # it leaves its parents' host
    "size": 0.02,  # of the anchor: in a long one, a keyword says less
    "siblings": 0.96,  # how the links of its list or paragraph have done, against their promise
    "channel": 7.55,  # the mean score of its host, unless that host is most of the known web
}
# A preview takes the place of the evidence above, as far as it is trusted.
PREVIEW = {"trust": -1.11, "preview": 0.54}
LEARNED_FROM_RESULTS = ("siblings", "channel")  # a link's own promise is its chance without these

# The chance that the page is a list, until pages of its URL pattern have been fetched.
LIST = {
    "constant": 0.5,
    "size": -3.5,  # a long anchor is a headline
    "pager": 3.0,
    "is_index": 2.0,
    "has_id": -2.0,
    "form_lists": 0.3,  # how often names of this form were lists, in any folder
}

# The chance that a list shows promising links that are new.
YIELD = {
    "constant": -3.5,
    "novelty": 1.0,  # the log of how many new links the lists of its pattern have shown
    "density": 0.7,  # the log of how promising those were
    "host_size": 0.7,  # the log of its host's known URLs, against the largest host's
    "top": 0.7,  # an index at the top of its host
    "pager": 0.5,
    "feed": 0.5,
    "any_keyword": 3.0,  # in the anchor or the URL
    "parts": 1.0,
    "parent_odds": 1.0,
    "in_links": 0.2,
    "size": -1.0,
    "fresh": 0.3,  # a feed's or sitemap's date for it
}
LIST_WORTH = 0.4  # of a wanted page: even the best list costs a request, and is no document

# What is assumed of lists until some have been read.
USUAL_NEW_LINKS, USUAL_DENSITY = 30.0, 0.01
# A list gains next to nothing unless it shows this many times as many new links as a document does.
DOCUMENT_LINKS, LEAST_GAIN = 3.0, 0.01
MOST_LOG_ODDS = 15.0


class LinkValues:
    """The chances of some links, by their evidence and the statistics as they are now."""

    def __init__(self, records: Records, statistics: LinkStatistics) -> None:
        self._records, self._statistics = records, statistics
        self.features = columns_of(records)
        self.features |= self._of_parents() | self._of_words() | self._of_groups()

    def promise(self) -> Floats:
        return self._with_preview({name: weight for name, weight in WANTED.items() if name not in LEARNED_FROM_RESULTS})

    def wanted(self) -> Floats:
        return self._with_preview(WANTED)

    def looks_like_list(self) -> Floats:
        return self._chance(LIST)

    def is_list(self) -> Floats:
        """The record of its URL pattern. Its looks count as one page, as far as looks have been right on its host."""
        lists = self._statistics.lists
        trust = np.minimum(_mean(lists, self._records["host"], usual=1.0, doubt=1), 1)
        chance = _mean(lists, self._records["pattern"], usual=trust * self.looks_like_list(), doubt=1)
        return np.asarray(chance * (1 - self.features["trust"]))

    def ranks(self) -> Floats:
        """The log-odds of each value, less the host's bonus, which the frontier adds."""
        self.features |= self._of_lists()
        wanted = self.wanted().astype(np.float64)
        value = wanted + (1 - wanted) * self.is_list() * LIST_WORTH * self._chance(YIELD) * self.features["gain"]
        return np.asarray(np.log(value / (1 - value)) - WANTED["channel"] * self.features["channel"])

    def _with_preview(self, weights: Mapping[str, float]) -> Floats:
        return _logistic((1 - self.features["trust"]) * self._log_odds(weights) + self._log_odds(PREVIEW))

    def _chance(self, weights: Mapping[str, float]) -> Floats:
        return _logistic(self._log_odds(weights))

    def _log_odds(self, weights: Mapping[str, float]) -> Floats:
        return np.asarray(np.array(list(weights.values()), np.float32) @ np.array([self.features[n] for n in weights]))

    def _of_parents(self) -> dict[str, Floats]:
        count = self._records["in_links"].astype(np.float32)
        return {
            "constant": np.ones_like(count),
            "in_links": np.log1p(count),
            "parent_odds": np.log((1 + count) / (1 + count * (1 - self.features["parent"]))),
        }

    def _of_words(self) -> dict[str, Floats]:
        statistics = self._statistics
        terms = np.ascontiguousarray(self._records["terms"].T, np.uint32)
        size = np.maximum(np.count_nonzero(terms, axis=0), 1).astype(np.float32)
        in_pages = statistics.words.lift(terms, statistics.usual, DOUBT)
        fetched, scores = statistics.anchors.totals(terms)
        seen, with_keywords = statistics.seen_words.totals(terms)
        return {
            "mean_word": in_pages.sum(axis=0) / size,
            "worst_word": in_pages.min(axis=0),
            "like_anchors": ((scores - fetched * statistics.usual) / (fetched + 1)).sum(axis=0) / np.sqrt(size),
            "found": np.sqrt((scores / (seen + DOUBT)).sum(axis=0) / size),
            "seen_with": np.sqrt((with_keywords / (seen + DOUBT)).max(axis=0)),
        }

    def _of_groups(self) -> dict[str, Floats]:
        records, siblings, lists = self._records, self._statistics.siblings, self._statistics.lists
        of_host = _mean(siblings, records["host"], usual=1.0, doubt=0.5)
        pages, were_lists = lists.totals(lists.slots(records["form"]))
        return {
            "channel": _channel(records["host"], self._statistics),
            "siblings": np.log(_mean(siblings, records["siblings"], usual=of_host, doubt=0.5) / of_host),
            "form_lists": np.log((were_lists + 0.5) / (np.maximum(pages - were_lists, 0) + 0.5)).clip(-3, 3),
        }

    def _of_lists(self) -> dict[str, Floats]:
        """Each mean is that of the URL pattern. While that has few lists, it is the host's, or the whole crawl's."""
        records, statistics, features = self._records, self._statistics, self.features
        novelty: float | Floats = USUAL_NEW_LINKS
        density: float | Floats = USUAL_DENSITY
        for keys, lists, links in ((EVERY_HOST, 5, 300), (records["host"], 3, 100), (records["pattern"], 1, 100)):
            novelty = _mean(statistics.novelty, keys, usual=novelty, doubt=lists)
            density = _mean(statistics.yields, keys, usual=density, doubt=links)
        of_documents = _mean(statistics.novelty, DOCUMENTS, usual=0.0, doubt=0.3)
        known = statistics.seen_hosts.counts(statistics.seen_hosts.slots(records["host"]))
        return {
            "novelty": np.log(novelty),
            "gain": np.asarray((1 - DOCUMENT_LINKS * of_documents / novelty).clip(LEAST_GAIN, 1)),
            "density": np.log(density / USUAL_DENSITY),
            "host_size": np.log((known + 3) / (statistics.seen_hosts.most + 3)),
            "top": features["is_index"] * (features["depth"] <= 1),
            "any_keyword": np.maximum(features["anchor"], features["url"]),
        }


def host_bonuses(hosts: Slots, statistics: LinkStatistics) -> Floats:
    """What each host adds to the ranks of its links. It is 0 for one that has not been tried."""
    return WANTED["channel"] * _channel(hosts, statistics)


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS))))


def _channel(hosts: Slots, statistics: LinkStatistics) -> Floats:
    """On a web of one host, every link has the same host, so its record says nothing about any of them."""
    seen = statistics.seen_hosts
    share = seen.counts(seen.slots(hosts)) / (seen.count + 1)
    return np.asarray(_mean(statistics.hosts, hosts, usual=0.0, doubt=DOUBT) * (1 - share))


def _mean(table: HashedStatistics, keys: Slots, *, usual: float | Floats, doubt: float) -> Floats:
    """Each key's mean result, as if it had also had `doubt` usual results."""
    counts, sums = table.totals(table.slots(keys))
    return np.asarray((sums + doubt * usual) / (counts + doubt))
