"""The features that links are ranked by, and their initial weights."""

import numpy as np
from numpy.typing import NDArray

from topiccrawl.ranking.evidence import BESTS, MEANS, Records
from topiccrawl.ranking.hashed_statistics import Slots
from topiccrawl.ranking.link_statistics import DOUBT, LinkStatistics

# Each weight is the score that a unit of the feature is expected to add, before anything is learned.
LINK_PRIOR = {
    "parents": 0.38,  # the mean score of the pages that link here, trusted more the more there are
    "good_parents": 0.12,  # the log of how many are on topic, and link here outside their menus
    "bad_parents": -0.08,  # the log of how many are off topic
    "parent_title": 0.03,  # keywords in their titles
    "anchor": 0.40,  # keywords in the anchor
    "section": 0.60,  # in the anchor of a link to the top of a host that is little tried
    "url": 0.45,  # in the URL
    "context": 0.15,  # in the words around the anchor
    "nearby": 0.15,  # at the links before and after it
    "anchor_words": 0.15,  # how pages that hold the anchor's words have scored
    "best_anchor_word": 0.27,
    "worst_anchor_word": 0.15,
    "context_words": 0.35,
    "block_words": 0.20,  # the same for all anchors of its list or paragraph
    "like_anchors": 0.25,  # how links with a word of its anchor have scored
    "cited_with": 0.45,  # how the links beside it had scored, when it was seen
    "siblings": 0.20,  # how they have scored since
    "folder": 0.20,  # how its folder has scored, against its host
    "family": 0.10,  # and the files there whose names start alike
    "place": 0.15,  # see PLACES
    "away": -0.05,  # it leaves its parents' host
    "good_away": -0.04,  # then their being on topic says less
    "headline": 0.05,  # a long anchor, as articles have
    "feed": 0.22,  # a feed or a sitemap is worth a look, until its siblings have had theirs
    "fresh": 0.05,  # its date in one
    "depth": 0.0,  # of its path
    "new_folder": -0.02,
}
HOST_PRIOR = {"host": 1.25, "tried_host": 0.26}

# Added to the weights while nothing on topic turns up: look for hubs and for parts of the web not yet seen.
WHEN_LOST = {"depth": -0.23, "new_folder": 0.2, "tried_host": -0.13}


def sibling_slots(records: Records, link_statistics: LinkStatistics) -> Slots:
    mixed = (records["parent"] * np.uint32(0x9E3779B1)) + records["block"]
    return np.where(records["parent"] > 0, link_statistics.groups.slots(mixed), np.uint32(0))


def link_features(records: Records, link_statistics: LinkStatistics) -> NDArray[np.float32]:
    """A row for each record, in the order of LINK_PRIOR."""
    usual, groups = link_statistics.usual, link_statistics.groups
    columns = dict(zip(MEANS, records["means"].astype(np.float32).T, strict=True))
    columns |= zip(BESTS, records["bests"].T, strict=True)
    in_links = records["in_links"].astype(np.float32)
    terms = np.ascontiguousarray(records["terms"].T, np.uint32)
    words = link_statistics.words.lift(terms, usual, DOUBT)
    host, folder, family = records["homes"].T
    host_means = link_statistics.host_means(host)
    columns |= {
        "parents": columns["parent"] * in_links / (in_links + DOUBT),
        "good_parents": np.log1p(in_links * columns["vouched"]),
        "bad_parents": np.log1p(in_links * (1 - columns["parent"])),
        "good_away": np.log1p(in_links * columns["parent"]) * columns["away"],
        "section": (columns["anchor"] > 0) * (records["depth"] <= 1) / (1 + groups.counts(host)),
        "url": records["url"],
        "headline": (terms > 0).mean(axis=0),
        "worst_anchor_word": words.min(axis=0),
        "anchor_words": words.sum(axis=0) / np.maximum((terms > 0).sum(axis=0), 1),
        "best_anchor_word": words.max(axis=0),
        "like_anchors": link_statistics.anchors.lift(terms, usual, 1).max(axis=0),
        "siblings": groups.lift(sibling_slots(records, link_statistics), usual, DOUBT),
        "folder": groups.lift(folder, host_means, DOUBT),
        "family": groups.lift(family, host_means, DOUBT),
        "depth": records["depth"] / 5,
        "new_folder": 1 / (1 + groups.counts(folder)),
    }
    return np.array([columns[name] for name in LINK_PRIOR], np.float32).T
