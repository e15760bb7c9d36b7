"""Explains why a page was kept, or why it is missing."""

import sqlite3
from dataclasses import dataclass, field, replace
from enum import StrEnum

from topiccrawl.errors import ArgumentError, Message
from topiccrawl.options import Options, typed_url
from topiccrawl.policy.retries import RETRIED_NEXT_RUN
from topiccrawl.policy.scope import Scope
from topiccrawl.records import Entry, Reason, State
from topiccrawl.relevance.topic import RELATED, Topic
from topiccrawl.store.job_state import read_job
from topiccrawl.store.marks import MarkInbox, MarkTable
from topiccrawl.store.url_history import UrlHistory, other_addresses, read_history
from topiccrawl.urls import is_media

NEVER_SEEN = "never-seen"
LONGEST_PATH = 200


class Case(StrEnum):
    """The code of an explanation that a URL's reason or state alone does not give."""

    UNREAD_TYPE = "unread-type"
    LACKS_REQUIRED = "lacks-required"
    NOT_SAVED = "not-saved"
    DEPTH_LIMIT = "depth-limit"
    MARKED_YES = "marked-yes"
    MARKED_NO = "marked-no"


_RETRIED = " The next run tries it again."
_RENDERED = " It was rendered in a browser."
_MESSAGES: dict[str, str] = {
    Case.UNREAD_TYPE: "Its extension is that of a file type that is not read, so links to it are neither followed "
    "nor recorded.",
    Case.LACKS_REQUIRED: "It is off-topic, because it has none of the required terms: {terms}.",
    Case.NOT_SAVED: "It was off-topic when it was fetched, and was not saved, so `rescore` cannot keep it.",
    Case.MARKED_YES: "It is marked as wanted, which wins over its score.",
    Case.MARKED_NO: "It is marked as not wanted, which wins over its score.",
    Case.DEPTH_LIMIT: "It is at depth {depth}, which is deeper than Scrapy's DEPTH_LIMIT setting allowed.",
    Reason.KEPT: "It was kept: it scored {score}, and the threshold is {threshold}.",
    Reason.OFF_TOPIC: "It is off-topic: it scored {score}, and the threshold is {threshold}.",
    Reason.LIST: "It is a list of links, so it was followed but not kept.",
    Reason.FEED: "It is a sitemap or a feed, so it was followed but not kept.",
    Reason.POSTPONED: "It was waiting when a refresh began. A run without refresh takes it up again.",
    Reason.REDIRECT: "It redirects to {detail}.",
    Reason.DUPLICATE: "It is a duplicate of {detail}, which was kept.",
    Reason.PART: "It is a further page of {detail}, and its text is in that document.",
    Reason.NOINDEX: "It asks not to be indexed (noindex).",
    Reason.NEEDS_JAVASCRIPT: "It needs JavaScript: {detail}. The next run with a browser takes it up.",
    Reason.OUT_OF_SCOPE: "It is out of scope, which is {scope}. A wider scope takes it in.",
    Reason.DENIED: "The allow or the deny pattern rules it out.",
    Reason.TOO_DEEP: "It is deeper than max_depth, which is {max_depth}.",
    Reason.TUNNEL: "It lies behind more than {tunnel} off-topic pages in a row. A higher tunnel admits it.",
    Reason.TOO_MANY_REDIRECTS: "It is at the end of too long a chain of redirects.",
    Reason.ROBOTS: "It was not requested, because the site's robots.txt forbids it.",
    Reason.NOFOLLOW: "The page that links to it says nofollow, so it was not requested. It can be given as a seed.",
    Reason.REFUSED: "The site refused it: {detail}.",
    Reason.ACTION: "It was not requested, because it seems to act on the site, as a link to log out or delete does. "
    "If it is only a page, give it as a seed.",
    Reason.USELESS: "It was not requested, because it looks like a form or another view of a page, such as edit, "
    "history, print or login. An allow pattern that matches it takes it in.",
    Reason.TRAP: "It looks like part of a trap: pages like it had stopped bringing new text. "
    "The next run tries such pages again.",
    State.WAITING: "It is still waiting. Resume the crawl, with a higher max_pages if the budget is spent.",
    State.ACTIVE: "It is being fetched, or is waiting for the crawl to resume.",
    State.FAILED: "It could not be fetched: {detail}.",
    State.SKIPPED: "It was not requested: {detail}.",
    State.DONE: "It was not kept: {detail}.",
    NEVER_SEEN: "It was never seen. A link to it may be on a page that was not fetched or could not be read, "
    "or be made by a script or a form. It can be given as a seed.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One URL on the path from a seed, with the anchor of the link that led to it."""

    url: str
    anchor: str
    state: str
    reason: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """What became of a URL. `state` is `never-seen` if the crawl does not know it."""

    url: str
    state: str
    reason: str | None
    message: str
    detail: str = ""
    status: int | None = None
    score: float | None = None
    rendered: bool = False
    mark: bool | None = None  # the user's verdict
    terms: dict[str, int] = field(default_factory=dict)  # occurrences; "-" starts an excluded term, "+" a required one
    related: dict[str, int] = field(default_factory=dict)  # the same for learned words and parts of keywords
    path: list[Step] = field(default_factory=list)  # from the seed to the URL
    addresses: list[str] = field(default_factory=list)  # its near-duplicates and further pages
    target: "Explanation | None" = None  # what became of the URL that it redirects to


def explain(connection: sqlite3.Connection, typed: str, hops: int = 10) -> Explanation:
    """What became of a URL that a person typed: its scheme, `www.` and a last slash may differ from the crawl's."""
    try:
        url = typed_url(typed.strip())
    except ValueError as error:
        raise ArgumentError({"url": error.args[0]}) from None
    job = read_job(connection)
    options = job.options or Options.model_validate({})
    found = next(filter(None, (read_history(connection, spelling) for spelling in _spellings(url))), None)
    if found is None:
        reason = Scope(options, job.homes or ()).refusal(Entry(url=url))
        code: str = reason or NEVER_SEEN
        if is_media(url):
            reason, code = Reason.UNWANTED_TYPE, Case.UNREAD_TYPE
        message = Message(_MESSAGES[code].format(**_limits(options)), code, **_limits(options))
        return Explanation(url=url, state=NEVER_SEEN, reason=reason, message=message)
    is_retried = found.state == State.FAILED and (
        found.reason in RETRIED_NEXT_RUN or found.url in (job.retry_urls or ())
    )
    mark = MarkTable(connection).verdicts(MarkInbox.beside(connection).waiting()).get(found.url)
    explanation = Explanation(
        url=found.url,
        state=found.state,
        reason=found.reason,
        message=_message(found, options, job.topic, mark=mark, is_retried=is_retried),
        detail=found.detail,
        status=found.status,
        score=found.score,
        rendered=found.rendered,
        mark=mark,
        terms={term: count for term, count in found.terms.items() if not term.startswith(RELATED)},
        related={term[1:]: count for term, count in found.terms.items() if term.startswith(RELATED)},
        path=_path(connection, found),
        addresses=other_addresses(connection, found.url),
    )
    if found.reason == Reason.REDIRECT and hops and found.detail != found.url:
        return replace(explanation, target=explain(connection, found.detail, hops - 1))
    return explanation


def _limits(options: Options) -> dict[str, object]:
    return {name: getattr(options, name) for name in ("threshold", "scope", "max_depth", "tunnel")}


def _code(found: UrlHistory, options: Options, topic: Topic | None) -> str:
    if found.reason == Reason.OFF_TOPIC and found.score == 0 and topic and topic.lacks_required(found.terms):
        return Case.LACKS_REQUIRED
    if not found.has_document:
        if found.reason == Reason.OFF_TOPIC and (found.score is None or found.score >= options.threshold):
            return Case.NOT_SAVED
        if found.reason == Reason.TOO_DEEP and (options.max_depth is None or found.depth <= options.max_depth):
            return Case.DEPTH_LIMIT
    return found.reason if found.reason and found.state not in (State.WAITING, State.ACTIVE) else found.state


def _message(
    found: UrlHistory, options: Options, topic: Topic | None, *, mark: bool | None, is_retried: bool
) -> Message:
    code = _code(found, options, topic)
    if mark is not None and found.reason in (Reason.KEPT, Reason.OFF_TOPIC):
        code = Case.MARKED_YES if mark else Case.MARKED_NO
    score = "" if found.score is None else f"{found.score:.2f}"
    is_near = code == Reason.OFF_TOPIC and bool(score) and float(score) >= options.threshold
    values = _limits(options) | {
        "score": score,
        "detail": found.detail or found.reason,
        "depth": found.depth,
        "terms": ", ".join(topic.require) if topic else "",
    }
    text = _MESSAGES.get(code, _MESSAGES[found.state]).format(**values | {"score": "just under " * is_near + score})
    kept_earlier, gone = found.has_document and found.reason != Reason.KEPT, (found.gone_at or "")[:10]
    if kept_earlier:
        text = f"It was kept on an earlier visit{gone and f', and has been gone since {gone}'}. {text}"
    text += _RETRIED * is_retried + _RENDERED * found.rendered
    return Message(text, code, **values, is_near=is_near, kept_earlier=kept_earlier, gone=gone, is_retried=is_retried)


def _spellings(url: str) -> list[str]:
    scheme, _, rest = url.partition("://")
    hosts = (rest, rest.removeprefix("www.") if rest.startswith("www.") else f"www.{rest}")
    paths = [path for host in hosts for path in (host, host.removesuffix("/") if host.endswith("/") else f"{host}/")]
    return [f"{each}://{path}" for path in paths for each in (scheme, "http" if scheme == "https" else "https")]


def _path(connection: sqlite3.Connection, page: UrlHistory | None) -> list[Step]:
    steps: dict[str, Step] = {}
    while page and page.url not in steps and len(steps) < LONGEST_PATH:
        steps[page.url] = Step(url=page.url, anchor=page.anchor, state=page.state, reason=page.reason)
        page = read_history(connection, page.parent_url)
    return list(reversed(steps.values()))
