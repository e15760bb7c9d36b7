"""Explains why a page was kept, or why it is missing."""

import json
import sqlite3
from dataclasses import dataclass, field, replace
from typing import Any

from topiccrawl.errors import CrawlError
from topiccrawl.options import Options, typed_url
from topiccrawl.policy.scope import Scope
from topiccrawl.records import Entry, Reason, State
from topiccrawl.store.database import read_value

NEVER_SEEN = "never-seen"
LONGEST_PATH = 200

_MESSAGES: dict[str, str] = {
    Reason.KEPT: "It was kept: it scored {score}, and the threshold is {threshold}.",
    Reason.OFF_TOPIC: "It is off-topic: it scored {score}, and the threshold is {threshold}.",
    Reason.LIST: "It is a list of links, so it was followed but not kept.",
    Reason.FEED: "It is a sitemap or a feed, so it was followed but not kept.",
    Reason.POSTPONED: "It was waiting when a refresh began. A run without refresh takes it up again.",
    Reason.REDIRECT: "It redirects to {detail}.",
    Reason.DUPLICATE: "It is a duplicate of {detail}, which was kept.",
    Reason.PART: "It is a further page of {detail}, and its text is in that document.",
    Reason.NOINDEX: "It asks not to be indexed (noindex).",
    Reason.OUT_OF_SCOPE: "It is out of scope, which is {scope}. A wider scope takes it in.",
    Reason.DENIED: "The allow or the deny pattern rules it out.",
    Reason.TOO_DEEP: "It is deeper than max_depth, which is {max_depth}.",
    Reason.TUNNEL: "It lies behind more than {tunnel} off-topic pages in a row. A higher tunnel admits it.",
    Reason.TOO_MANY_REDIRECTS: "It is at the end of too long a chain of redirects.",
    Reason.ROBOTS: "It was not requested, because the site's robots.txt forbids it.",
    Reason.TRAP: "It looks like part of a trap: pages like it had stopped bringing new text.",
    State.WAITING: "It is still waiting. Resume the crawl, with a higher max_pages if the budget is spent.",
    State.ACTIVE: "It is being fetched, or is waiting for the crawl to resume.",
    State.FAILED: "It could not be fetched: {detail}.",
    State.SKIPPED: "It was not requested: {detail}.",
    State.DONE: "It was not kept: {detail}.",
    NEVER_SEEN: "It was never seen: no page that the crawl fetched links to it. It can be given as a seed.",
}


@dataclass(frozen=True, slots=True)
class Step:
    """One URL on the path from a seed, with the anchor of the link that led to it."""

    url: str
    anchor: str
    state: str
    reason: str | None


@dataclass(frozen=True, slots=True)
class Explanation:
    """What became of a URL. `state` is `never-seen` if the crawl does not know it."""

    url: str
    state: str
    reason: str | None
    message: str
    detail: str = ""
    status: int | None = None
    score: float | None = None
    terms: dict[str, int] = field(default_factory=dict)  # occurrences; an excluded term starts with "-"
    path: list[Step] = field(default_factory=list)  # from the seed to the URL
    addresses: list[str] = field(default_factory=list)  # its copies and further pages
    target: "Explanation | None" = None  # what became of the URL that it redirects to


def explain(connection: sqlite3.Connection, typed: str, hops: int = 10) -> Explanation:
    """The story of a URL as a person types it: its scheme, `www.` and a last slash may differ from the crawl's."""
    try:
        url = typed_url(typed.strip())
    except ValueError as error:
        raise CrawlError(str(error)) from None
    options = Options.model_validate_json(read_value(connection, "options") or "{}")
    row = next(filter(None, (_row(connection, spelling) for spelling in _spellings(url))), None)
    if row is None:
        reason = Scope(options, json.loads(read_value(connection, "homes") or "[]")).refusal(Entry(url))
        return Explanation(url, NEVER_SEEN, reason, _message(reason or NEVER_SEEN, options))
    score = "" if row["score"] is None else f"{row['score']:.2f}"
    key = row["reason"] if row["reason"] in _MESSAGES else row["state"]
    message = _message(key, options, score=score, detail=row["detail"] or row["reason"])
    if (kept := connection.execute("SELECT gone_at FROM pages WHERE url = ?", (row["url"],)).fetchone()) and (
        key != Reason.KEPT
    ):
        gone = f", and has been gone since {kept[0][:10]}" if kept[0] else ""
        message = f"It was kept on an earlier visit{gone}. {message}"
    elif key == Reason.OFF_TOPIC and (row["score"] is None or row["score"] >= options.threshold):
        message = "It was off-topic when it was fetched, and was not saved, so `rescore` cannot keep it."
    addresses = connection.execute("SELECT url FROM addresses WHERE page_url = ? ORDER BY 1", (row["url"],))
    explanation = Explanation(
        url=row["url"],
        state=row["state"],
        reason=row["reason"],
        message=message,
        detail=row["detail"] or "",
        status=row["status"],
        score=row["score"],
        terms=json.loads(row["terms"] or "{}"),
        path=_path(connection, row),
        addresses=[address for (address,) in addresses],
    )
    if row["reason"] == Reason.REDIRECT and hops and row["detail"] != row["url"]:
        return replace(explanation, target=explain(connection, row["detail"], hops - 1))
    return explanation


def _message(key: str, options: Options, **facts: str) -> str:
    return _MESSAGES[key].format(**dict(options), **facts)


def _spellings(url: str) -> list[str]:
    scheme, _, rest = url.partition("://")
    hosts = (rest, rest.removeprefix("www.") if rest.startswith("www.") else f"www.{rest}")
    paths = [path for host in hosts for path in (host, host.removesuffix("/") if host.endswith("/") else f"{host}/")]
    return [f"{each}://{path}" for path in paths for each in (scheme, "http" if scheme == "https" else "https")]


def _row(connection: sqlite3.Connection, url: str | None) -> Any:
    return connection.execute(
        "SELECT * FROM frontier LEFT JOIN outcomes ON url_id = frontier.id WHERE url = ?", (url,)
    ).fetchone()


def _path(connection: sqlite3.Connection, row: Any) -> list[Step]:
    steps: dict[str, Step] = {}
    while row and row["url"] not in steps and len(steps) < LONGEST_PATH:
        steps[row["url"]] = Step(row["url"], row["anchor"], row["state"], row["reason"])
        row = _row(connection, row["parent_url"])
    return list(reversed(steps.values()))
