"""The features that links are ranked by, and the weights that they start from."""

import numpy as np
from numpy.typing import NDArray

from topiccrawl.relevance.evidence import BESTS, MEANS, Records
from topiccrawl.relevance.experience import DOUBT, Experience
from topiccrawl.relevance.tallies import Slots

# Each weight is the score that a unit of the feature is expected to add, before anything is learned.
LINK_PRIOR = {
    "parent": 0.04,  # the mean score of the pages that link here
    "trace": 0.08,  # the root of their best score, so that a faint trace of the topic counts
    "parent_title": 0.08,  # keywords in their titles
    "good_parents": 0.16,  # the log of how many are on topic
    "bad_parents": -0.10,  # and off topic
    "anchor": 0.35,  # keywords in the anchor
    "url": 0.35,  # in the URL
    "context": 0.12,  # in the words around the anchor
    "nearby": 0.10,  # at the links before and after it
    "anchor_words": 0.20,  # how pages that hold the anchor's words have scored
    "best_anchor_word": 0.25,
    "context_words": 0.15,
    "block_words": 0.10,  # the same for all anchors of its list or paragraph
    "like_anchors": 0.10,  # how links with a word of its anchor have scored
    "cited_with": 0.25,  # how the links beside it had scored, when it was seen
    "siblings": 0.15,  # how they have scored since
    "folder": 0.15,  # how its folder has scored, against its host
    "family": 0.10,  # and the files there whose names start alike
    "place": 0.10,  # menus and scripts count against it; pagers and frames for it
    "depth": 0.0,  # of its path
    "new_folder": 0.0,
}
HOST_PRIOR = {"host": 0.7, "tried_host": 0.0}

# Added to the weights while nothing on topic turns up: look for hubs and for parts of the web not yet seen.
WHEN_LOST = {"depth": -0.2, "new_folder": 0.15, "tried_host": -0.15}


def sibling_slots(records: Records, experience: Experience) -> Slots:
    mixed = (records["parent"] * np.uint32(0x9E3779B1)) + records["block"]
    return np.where(records["parent"] > 0, experience.groups.slots(mixed), np.uint32(0))


def link_features(records: Records, experience: Experience) -> NDArray[np.float32]:
    """A row for each record, in the order of LINK_PRIOR."""
    usual, groups = experience.usual, experience.groups
    columns = dict(zip(MEANS, records["means"].astype(np.float32).T, strict=True))
    columns |= zip(BESTS, records["bests"].T, strict=True)
    in_links = records["in_links"].astype(np.float32)
    terms = np.ascontiguousarray(records["terms"].T, np.uint32)
    words = experience.words.lift(terms, usual, DOUBT)
    host, folder, family = records["homes"].T
    host_means = experience.host_means(host)
    columns |= {
        "good_parents": np.log1p(in_links * columns["parent"]),
        "bad_parents": np.log1p(in_links * (1 - columns["parent"])),
        "url": records["url"],
        "anchor_words": words.sum(axis=0) / np.maximum((terms > 0).sum(axis=0), 1),
        "best_anchor_word": words.max(axis=0),
        "like_anchors": experience.anchors.lift(terms, usual, 1).max(axis=0),
        "siblings": groups.lift(sibling_slots(records, experience), usual, DOUBT),
        "folder": groups.lift(folder, host_means, DOUBT),
        "family": groups.lift(family, host_means, DOUBT),
        "depth": records["depth"] / 5,
        "new_folder": 1 / (1 + groups.counts(folder)),
    }
    return np.array([columns[name] for name in LINK_PRIOR], np.float32).T
