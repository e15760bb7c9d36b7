"""Tells the user of a refresh that has news or has failed: one message for each URL."""

import hashlib
import logging
import os
import re
import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from topiccrawl.errors import Message
from topiccrawl.records import TIME_FORMAT, Change
from topiccrawl.store.database import snapshot
from topiccrawl.store.differences import replaced_runs
from topiccrawl.store.job_state import read_job
from topiccrawl.text.normalize import has_han
from topiccrawl.text.printable import printable
from topiccrawl.watching.changes import DocumentChange, Period, changes_in, count_changes, last_step, read_changes
from topiccrawl.watching.sending import Note, send
from topiccrawl.watching.watch_file import Delivery, Watch, changing_watch
from topiccrawl.words import changes_in_words, counts_in_words, local_time, text_of, warning_in_words

logger = logging.getLogger(__name__)

MOST_DOCUMENTS, MOST_SENTENCES, LONGEST_SENTENCE, MOST_TROUBLE = 50, 4, 200, 8
_SENTENCE = re.compile(r".+?(?:[。！？；]+|[.!?]+(?=\s)|$)")
# Chat services read these as a call to everyone, or as a tag, even in plain text.
_CALLS = re.compile(r"<(?=[!@#/A-Za-z])|@(?=everyone|here|all|channel|所有人|&?\d{5})", re.IGNORECASE)


def notified_urls(setting: object) -> list[str]:
    """The URLs in the setting TOPICCRAWL_NOTIFY, which is a text or a list, or else in the variable of that name."""
    text = " ".join(setting) if isinstance(setting, list | tuple) else str(setting or "")
    return text.split() or os.environ.get("TOPICCRAWL_NOTIFY", "").split()


def tell_news(path: Path, urls: Sequence[str], error: Message | None = None) -> None:
    """Sends what each URL has not been told yet. `urls` join those of the crawl's watch."""
    if not (urls or Path(f"{path}.watch").exists()):
        return
    with changing_watch(path) as watch, snapshot(path) as connection:
        language = _language(connection)
        trouble, causes = _trouble(connection, error, language), []
        for url, reach in _targets(watch, urls).items():
            key = hashlib.sha256(url.encode()).hexdigest()[:5]
            delivery = watch.deliveries.get(key) or Delivery(after_step=last_step(connection, before_refresh=True))
            note = _note(connection, path.stem, delivery, trouble, language)
            causes += [cause := send(url, note, reach)] if note else []
            if note and cause:
                stamp = text_of(language, "watch.earlier_trouble", time=local_time(_now()))
                delivery.trouble = [*delivery.trouble, *(f"{stamp} {line}" for line in trouble)][-MOST_TROUBLE:]
            else:
                delivery = Delivery(after_step=last_step(connection))
            watch.deliveries[key] = delivery
        _note_result(watch, causes)
    if causes and watch.unsent:
        logger.warning("A message could not be sent: %s. It goes with the next refresh's", watch.unsent)


def send_test(path: Path, urls: Sequence[str], language: str) -> int:
    """Sends a test message to each URL, notes the result in the watch, and returns how many URLs there are."""
    note = Note(_inert(f"topiccrawl: {path.stem}"), text_of(language, "watch.test_text"), [])
    with changing_watch(path) as watch:
        _note_result(watch, causes := [send(url, note, reach) for url, reach in _targets(watch, urls).items()])
    return len(causes)


def _targets(watch: Watch, urls: Sequence[str]) -> dict[str, str]:
    return dict.fromkeys(watch.notify, watch.notify_reach) | dict.fromkeys(urls, "any")


def _note_result(watch: Watch, causes: Sequence[str]) -> None:
    if causes:
        watch.sent_at, watch.unsent = _now(), "; ".join(dict.fromkeys(filter(None, causes)))


def _now() -> str:
    return datetime.now(UTC).strftime(TIME_FORMAT)


def _language(connection: sqlite3.Connection) -> str:
    """That of the topic, which the user wrote."""
    topic = read_job(connection).topic
    return "zh" if topic and 2 * sum(map(has_han, topic.keywords)) > len(topic.keywords) else "en"


def _trouble(connection: sqlite3.Connection, error: Message | None, language: str) -> list[str]:
    lines = [warning_in_words(warning, language) for warning in read_job(connection).warnings]
    if error:
        lines.insert(0, text_of(language, f"error.{error.code}", **error.values) if error.code else str(error))
    return lines


def _note(
    connection: sqlite3.Connection, name: str, delivery: Delivery, trouble: list[str], language: str
) -> Note | None:
    period = Period(after_step=delivery.after_step)
    counts = count_changes(connection, period)
    if not (any(counts.values()) or trouble or delivery.trouble):
        return None
    news = counts_in_words(counts, language) or text_of(language, "watch.trouble")
    checked = changes_in_words(found, language, finished=True)[1:] if (found := read_changes(connection)) else []
    return Note(
        title=_inert(text_of(language, "watch.subject", name=name, news=news)),
        lead="\n".join(map(_inert, (*trouble, *delivery.trouble, " ".join(checked)))),
        blocks=[_block(change, language) for change in islice(changes_in(connection, period), MOST_DOCUMENTS)],
        total=sum(counts.values()),
        more=text_of(language, "watch.more", count="{count}"),
    )


def _block(change: DocumentChange, language: str) -> str:
    lines = [f"[{text_of(language, f'changes.{change.change}')}] {_inert(change.title[:LONGEST_SENTENCE])}", change.url]
    if change.change is Change.CHANGED:
        before, after = (
            [found.strip() for line in side for found in _SENTENCE.findall(line)]
            for side in (change.removed, change.added)
        )
        runs = list(replaced_runs(before, after))
        for sign, side in (("-", 0), ("+", 1)):
            sentences = [(sentence, run[1 - side]) for run in runs for sentence in run[side]][:MOST_SENTENCES]
            lines += (f"{sign} {_inert(_shortened(sentence, others))}" for sentence, others in sentences)
    return "\n".join(lines)


def _shortened(sentence: str, others: Sequence[str]) -> str:
    """A long sentence is cut around the first place where it differs from the one that it replaces."""
    if len(sentence) <= LONGEST_SENTENCE:
        return sentence
    same = len(os.path.commonprefix([sentence, *others[:1]])) if others else 0
    start = max(same - LONGEST_SENTENCE // 4, 0)
    return f"{'…' * bool(start)}{sentence[start : start + LONGEST_SENTENCE]}…"


def _inert(text: str) -> str:
    return _CALLS.sub("\\g<0>\u200b", printable(text))
