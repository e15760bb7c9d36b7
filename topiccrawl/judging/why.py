"""Explains why a page was kept, or why it is missing."""

import re
import sqlite3
from dataclasses import dataclass, field, replace
from enum import StrEnum

from topiccrawl.errors import ArgumentError, Code, Message
from topiccrawl.options import Keep, Options
from topiccrawl.policy.retries import RETRIED_NEXT_RUN
from topiccrawl.policy.scope import Scope
from topiccrawl.records import Entry, Reason, Role, State
from topiccrawl.relevance.topic import BY_WORDS, RELATED, Topic
from topiccrawl.store.job_state import read_job
from topiccrawl.store.marks import MarkInbox, MarkTable
from topiccrawl.store.url_history import UrlHistory, id_of, other_addresses, read_history
from topiccrawl.typed_urls import typed_url
from topiccrawl.urls import is_media
from topiccrawl.words import with_advice

NEVER_SEEN = "never-seen"
LONGEST_PATH = 200
KEEPABLE = frozenset({Reason.KEPT, Reason.DUPLICATE, Reason.PART, Reason.OFF_TOPIC, None})  # None: it waits
MOST_PARAMETERS = 10
_WORDS = re.compile(r"(?!localhost$)[^./:]*")
_PUNCTUATION = re.compile(r"(?:[.,;:!?)\]'\"]|%E3%80%8[12]|%EF%BC%8[19C]|%22|%3E){1,5}$", re.IGNORECASE)
_NAMING_A_URL = (Reason.REDIRECT, Reason.DUPLICATE, Reason.PART)  # their detail is in their sentence


class Case(StrEnum):
    """The code of an explanation that a URL's reason or state alone does not give."""

    UNREAD_TYPE = "unread-type"
    LACKS_REQUIRED = "lacks-required"
    NOT_SAVED = "not-saved"
    DEPTH_LIMIT = "depth-limit"
    FELL = "fell"
    KEEPS_ALL = "keeps-all"
    ATTACHED = "attached"
    MARKED_YES = "marked-yes"
    MARKED_NO = "marked-no"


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
    document_id: int | None = None  # of the kept document that it belongs to
    similar: str = ""  # for a URL that was never seen: a known one that differs only at its end
    mark: bool | None = None  # the user's verdict
    terms: dict[str, int] = field(default_factory=dict)  # occurrences; "-" starts an excluded term, "+" a required one
    related: dict[str, int] = field(default_factory=dict)  # the same for learned words and parts of keywords
    path: list[Step] = field(default_factory=list)  # from the seed to the URL
    addresses: list[str] = field(default_factory=list)  # its near-duplicates and further pages
    target: "Explanation | None" = None  # what became of the URL that it redirects to

    @property
    def may_be_marked(self) -> bool:
        """Whether a mark could keep it or hide it."""
        return self.state != NEVER_SEEN and (self.reason in KEEPABLE or self.document_id is not None)

    @property
    def end(self) -> "Explanation":
        """What became of the URL at the end of its redirects."""
        return self.target.end if self.target else self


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
        if _WORDS.fullmatch(typed.strip()):
            raise ArgumentError({"url": Message(f"{typed!r} is not a page's address", Code.NOT_URL, typed=typed)})
        shorter = (spelling for each in _shortened(url) for spelling in _spellings(each))
        similar = next((each for each in shorter if read_history(connection, each)), "")
        reason = Scope(options, job.homes).refusal(Entry(url=url))
        code: str = reason or NEVER_SEEN
        if is_media(url):
            reason, code = Reason.UNWANTED_TYPE, Case.UNREAD_TYPE
        message = Message(with_advice(f"why.{code}", **_limits(options)), code, **_limits(options))
        return Explanation(url=url, state=NEVER_SEEN, reason=reason, message=message, similar=similar)
    is_retried = found.state == State.FAILED and (found.reason in RETRIED_NEXT_RUN or found.url in job.retry_urls)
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
        document_id=id_of(connection, found.url),
        mark=mark,
        terms={term: count for term, count in found.terms.items() if not term.startswith((RELATED, BY_WORDS))},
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
    if found.reason == Reason.KEPT and options.keep is Keep.ALL:
        return Case.KEEPS_ALL
    if found.reason == Reason.KEPT and found.score is not None and found.score < options.threshold:
        return Case.ATTACHED if found.role == Role.ATTACHMENT else Case.FELL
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
    by_words = found.terms.get(BY_WORDS, -1) / 100
    is_meant = code in (Reason.KEPT, Reason.OFF_TOPIC) and by_words >= 0
    meaning = f"{by_words:.2f}" if is_meant and (by_words >= options.threshold) != (code == Reason.KEPT) else ""
    kept_earlier, gone = found.has_document and found.reason != Reason.KEPT, (found.gone_at or "")[:10]
    sentences = (
        kept_earlier and with_advice("why.gone" if gone else "why.kept_earlier", gone=gone),
        with_advice("why.near" if is_near else f"why.{code}", **values),
        meaning and with_advice("why.meaning", meaning=meaning),
        found.reason not in _NAMING_A_URL and found.detail and with_advice("why.detail", detail=found.detail),
        is_retried and with_advice("why.retried"),
        found.rendered and with_advice("why.rendered"),
    )
    text = " ".join(sentence for sentence in sentences if sentence and isinstance(sentence, str))
    values |= {"is_near": is_near, "kept_earlier": kept_earlier, "gone": gone, "is_retried": is_retried}
    return Message(text, code, **values, meaning=meaning)


def _spellings(url: str) -> list[str]:
    scheme, _, rest = url.partition("://")
    hosts = (rest, rest.removeprefix("www.") if rest.startswith("www.") else f"www.{rest}")
    paths = [path for host in hosts for path in (host, host.removesuffix("/") if host.endswith("/") else f"{host}/")]
    return [f"{each}://{path}" for path in paths for each in (scheme, "http" if scheme == "https" else "https")]


def _shortened(url: str) -> list[str]:
    """A URL without the punctuation after it, and without more and more of its parameters."""
    bare = _PUNCTUATION.sub("", url)
    address, _, query = bare.partition("?")
    pairs = query.split("&")[:MOST_PARAMETERS]
    return [bare, *(f"{address}?{'&'.join(pairs[:end])}" for end in range(len(pairs) - 1, 0, -1)), address]


def _path(connection: sqlite3.Connection, page: UrlHistory | None) -> list[Step]:
    steps: dict[str, Step] = {}
    while page and page.url not in steps and len(steps) < LONGEST_PATH:
        steps[page.url] = Step(url=page.url, anchor=page.anchor, state=page.state, reason=page.reason)
        page = read_history(connection, page.parent_url)
    return list(reversed(steps.values()))
