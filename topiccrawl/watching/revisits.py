"""Orders a crawl's known URLs by the chance that a request shows news."""

import heapq
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from topiccrawl.extraction.html.series import split_part
from topiccrawl.frontier.priorities import REVISIT_LATER, REVISIT_LIKELY, REVISIT_SEEDS
from topiccrawl.records import Entry, Holding, LastVisit, Reason, Role
from topiccrawl.store.job_state import job_value
from topiccrawl.store.moves import MISSING
from topiccrawl.store.writer import entry_of
from topiccrawl.text.fingerprints import fingerprint

LIKELY = 0.1  # a revisit with this chance goes before the new links,
LIKELY_SHARE = 0.5  # for up to this share of the budget
PRIOR_VISITS = 8  # what a kind's chance weighs against a URL's own visits
FEWEST_DOCUMENTS = 25  # that are checked, whatever share is asked for


class Odds(NamedTuple):
    """The chance that a kind of URL shows news after one refresh's time."""

    prior: float
    least: float  # however often it has shown none, so that its turn comes


FEED = Odds(0.6, 0.5)  # or an index: one request tells of many pages
LIST = Odds(0.4, 0.15)  # that has led to kept pages, or a search
OTHER_LIST = Odds(0.12, 0.04)
FURTHER_LIST = Odds(0.02, 0.01)  # news pushes older rows onto it, and then the page before it says so
DOCUMENT = Odds(0.05, 0.04)
UNSTORED = Odds(0.3, 0.3)  # its text is wanted, and is missing or outdated
NEW_FAILURE = Odds(0.3, 0.004)  # a new link may be listed before its page is there
ALIAS = Odds(0.02, 0.01)  # a copy, a redirect, or a document that is gone
REST = Odds(0.004, 0.002)

_KNOWN = f"""
WITH led AS (
    SELECT DISTINCT iif(parent.reason = 'redirect', parent.parent_url, parent.url) AS lead
    FROM pages JOIN frontier AS child USING (url) JOIN frontier AS parent ON parent.url = child.parent_url
)
SELECT {", ".join(f"frontier.{name}" for name in Entry._fields)}, state, read_as, status, validators, fingerprint,
    outcomes.fetched_at, outcomes.score, on_topic, checks, changes,
    coalesce({job_value("refreshes")}, 0) - refresh AS missed,
    frontier.url IN led AS has_led, document.kept, document.gone_at, document.title,
    length(coalesce(parts.text, document.text)) AS size,
    EXISTS (SELECT 1 FROM copies JOIN documents AS original ON original.id = copies.document_id
        WHERE copies.url = frontier.url AND changed_at >= outcomes.fetched_at) AS is_outdated
FROM outcomes CROSS JOIN frontier ON frontier.id = url_id LEFT JOIN parts ON parts.url = frontier.url
LEFT JOIN documents AS document
    ON document.id = coalesce(parts.document_id, (SELECT id FROM documents WHERE url = frontier.url))
WHERE outcomes.fetched_at IS NOT NULL AND (state != 'skipped' OR read_as IS NOT NULL)"""


class Plan(NamedTuple):
    """The revisits, and how many of each `Holding` the budget cannot reach."""

    entries: list[Entry]
    left_out: Counter[str]


def plan_refresh(
    connection: sqlite3.Connection, budget: int, share: float | None, admits: Callable[[Entry], bool]
) -> Plan:
    """Seeds come first, and then likely revisits. The rest follow the new links.

    Every document waits, since a sitemap or a feed may yet announce its change. With a `share`, only so many do.
    """
    documents: list[Entry] = []
    others: list[tuple[float, Entry]] = []  # a heap of the best
    known: Counter[str] = Counter()
    for row in connection.execute(_KNOWN):
        holding, odds = _kind(row)
        if admits(entry := _revisit(row, holding, odds)):
            known[holding] += 1
            if holding is Holding.DOCUMENT:
                documents.append(entry)
            else:
                (heapq.heappushpop if 0 < budget <= len(others) else heapq.heappush)(others, (entry.priority, entry))
    if share is not None:
        due = max(FEWEST_DOCUMENTS, int(share * len(documents)))
        documents = heapq.nlargest(due, documents, key=lambda entry: entry.priority)
    entries = sorted([*documents, *(entry for _, entry in others)], key=lambda entry: -entry.priority)
    known.subtract(json.loads(entry.revisit)["holding"] for entry in entries)
    return Plan([_banded(entry, place, budget) for place, entry in enumerate(entries)], +known)


def _banded(entry: Entry, place: int, budget: int) -> Entry:
    if entry.role is Role.SEED:
        return entry
    is_first = entry.priority >= _log_odds(LIKELY) and not 0 < budget * LIKELY_SHARE <= place
    return entry._replace(priority=entry.priority + (REVISIT_LIKELY if is_first else REVISIT_LATER))


def _kind(row: sqlite3.Row) -> tuple[Holding, Odds]:
    read_as, role = row["read_as"], row["role"]
    is_dead = row["status"] in MISSING or row["reason"] in (Reason.NOT_FOUND, Reason.REDIRECT)
    if row["kept"] and not row["gone_at"]:
        return Holding.DOCUMENT, DOCUMENT
    if role == Role.SEED:
        return Holding.LIST, FEED
    if is_dead or not read_as:
        if row["kept"] or row["reason"] == Reason.REDIRECT:
            return Holding.OTHER, ALIAS
        return Holding.OTHER, NEW_FAILURE if role == Role.NEW and row["state"] == "failed" else REST
    if read_as == Reason.FEED or role == Role.INDEX:
        return Holding.LIST, FEED
    if role == Role.SEARCH:
        return Holding.LIST, FURTHER_LIST if row["parent_url"] and not row["redirects"] else LIST
    if read_as == Reason.LIST:
        is_further = (split_part(row["url"])[1] or 1) > 1 or row["anchor"].isdecimal()
        return Holding.LIST, FURTHER_LIST if is_further else LIST if row["has_led"] else OTHER_LIST
    if _needs_text(row):
        return Holding.OTHER, UNSTORED
    return Holding.OTHER, OTHER_LIST if row["has_led"] else ALIAS if read_as == Reason.DUPLICATE else REST


def _needs_text(row: sqlite3.Row) -> bool:
    """A rescore could not judge or keep it, as nothing of it was saved. Or its text is not the one that is stored."""
    is_unsaved = row["read_as"] == Reason.OFF_TOPIC and (row["score"] is None or row["on_topic"])
    return bool(is_unsaved or row["is_outdated"] or row["gone_at"] or row["fingerprint"] == 0)


def _revisit(row: sqlite3.Row, holding: Holding, odds: Odds) -> Entry:
    entry, is_whole = entry_of(row), not _needs_text(row)
    earlier = LastVisit.of(entry)
    last = LastVisit(
        headers=json.loads(row["validators"] or "{}") if is_whole else {},
        fingerprint=row["fingerprint"] if is_whole else None,
        reason=entry.reason or row["read_as"] or (earlier.reason if earlier else Reason.ERROR),
        holding=holding,
        fetched_at=row["fetched_at"],
        title=fingerprint(row["title"]) if row["kept"] else 0,
        size=row["size"] if row["kept"] else 0,
    )
    weight = 1 if odds is NEW_FAILURE else PRIOR_VISITS
    each_time = max((row["changes"] + weight * odds.prior) / (row["checks"] + weight), odds.least)
    chance = 1 - (1 - min(each_time, 0.99)) ** (1 + max(row["missed"], 0))
    priority = _log_odds(chance) + REVISIT_SEEDS * (entry.role is Role.SEED)
    return entry._replace(reason=None, revisit=json.dumps(last._asdict(), separators=(",", ":")), priority=priority)


def _log_odds(chance: float) -> float:
    return math.log(chance / max(1 - chance, 1e-12))
