"""Edits a stored crawl's topic, seeds and scope, and goes back to an earlier topic."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topiccrawl.errors import ArgumentError, Code, CrawlError, Message
from topiccrawl.job import EarlierTopic, JobState
from topiccrawl.judging.marking import Moved, apply_marks_unless_in_use, apply_waiting_marks, only_in
from topiccrawl.judging.rescore import rescore
from topiccrawl.options import NAMED_SCOPES, Keep, Options, Trait, arguments_with
from topiccrawl.relevance.scorers import check_scorer
from topiccrawl.relevance.topic import Topic
from topiccrawl.store.database import open_for_writing, storage_errors
from topiccrawl.store.job_state import read_job, update_job
from topiccrawl.store.judged_pages import kept_titles
from topiccrawl.text.keywords import format_keywords, parse_keywords

# `ignore` is the learned words that are struck. The examples' terms were taken when they were fetched.
OF_TOPIC = (*(name for name in arguments_with(Trait.JUDGES) if name != "examples"), "ignore")
EDITABLE = (*OF_TOPIC, "scope", "seed")
_TERMS = ("keywords", "require", "exclude", "ignore")


@dataclass(frozen=True, slots=True, kw_only=True)
class Rescored:
    """What an edit did to the kept documents."""

    came_in: list[Moved]
    went_out: list[Moved]
    unsaved: int  # pages that could not be judged again, or not be kept, because nothing of them was saved


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """What is to change in a crawl."""

    values: dict[str, Any]  # those that differ from the stored ones
    earlier: EarlierTopic | None
    has_more_to_fetch: bool

    def __bool__(self) -> bool:
        return bool(self.values or self.earlier)


def typed_topic(job: JobState) -> dict[str, Any]:
    """The topic and the scope as they would be typed, and the `earlier` ones, the oldest first."""
    earlier = [_typed(version.topic, version.options) for version in job.earlier_topics]
    return _typed(job.topic, job.options or Options.model_validate({})) | {"earlier": earlier}


def checked_values(given: Mapping[str, object], refused: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The values in their stored form. Raises ArgumentError with every mistake, and with what is `refused`."""
    problems = {
        name: f"it cannot be changed; choose from {', '.join(EDITABLE)}" for name in given if name not in EDITABLE
    }
    problems |= refused or {}
    values = {}
    for name in given.keys() - problems.keys():
        argument = "exclude" if name == "ignore" else name  # struck words are typed as excluded ones are
        try:
            options = Options.parse({argument: "" if given[name] is None else given[name], "job": "edit"})
            values[name] = getattr(options, argument)
        except ArgumentError as error:
            problems[name] = error.problems[argument]
    if values.get("keywords") == "" and not (values.get("about") or values.get("keep") == Keep.ALL):
        problems["keywords"] = Message("give at least one keyword", Code.TERMS)
    if problems:
        raise ArgumentError(problems)
    return values


def plan_edit(job: JobState, values: Mapping[str, Any], version: int | None) -> Edit:
    """The edit that goes back to an earlier `version`, with its scope, and then applies `values`. Seeds add up."""
    if job.topic is None or (options := job.options) is None:
        raise CrawlError(Message("the crawl has no topic yet; wait for its first pages", Code.TOO_EARLY))
    if version is not None and not 0 <= version < max(job.topic_version, 1):
        raise ArgumentError({"version": "there is no such earlier topic"})
    earlier = job.earlier_topics[version] if version is not None and job.earlier_topics else None
    before = _typed(earlier.topic, earlier.options) if earlier else _typed(job.topic, options)
    before |= {"scope": options.scope, "seed": options.seed}
    scope = values.get("scope", earlier.options.scope if earlier and not job.shared_job else options.scope)
    new = {**values, "scope": scope, "seed": tuple(dict.fromkeys((*options.seed, *values.get("seed", ()))))}
    changed = {name: value for name, value in new.items() if _meaning(name, value) != _meaning(name, before[name])}
    if changed.get("about") and "keywords" in values and "keywords" not in changed and not before["about"]:
        changed["keywords"] = values["keywords"]  # the sentence joins them
    if job.shared_job and changed.keys() - OF_TOPIC:
        raise CrawlError(
            Message("this file is collected from a job on Redis; give seeds and scope to a worker", Code.SHARED)
        )
    if "scorer" in changed:
        check_scorer(changed["scorer"])
    return Edit(values=changed, earlier=earlier, has_more_to_fetch="seed" in changed or _is_wider(scope, options.scope))


def apply_edit(path: Path, edit: Edit) -> Rescored:
    """Changes a crawl that is not running, whole or not at all. What it replaces joins the earlier topics."""
    with open_for_writing(path) as connection, storage_errors(path):
        apply_waiting_marks(connection)
        job, before = read_job(connection), kept_titles(connection)
        assert job.topic
        assert job.options
        of_topic = {name: value for name, value in edit.values.items() if name in OF_TOPIC}
        unsaved = rescore(connection, of_topic, edit.earlier) if of_topic or edit.earlier else 0
        options = read_job(connection).options or job.options
        limits = {name: value for name, value in edit.values.items() if name not in OF_TOPIC}
        replaced = [EarlierTopic(job.topic, job.options.model_copy(update={"seed": ()}))]
        history = (*job.earlier_topics, *(replaced if edit.earlier or edit.values.keys() - {"seed"} else ()))
        update_job(connection, JobState(options=options.model_copy(update=limits), earlier_topics=history))
        connection.commit()
        after = kept_titles(connection)
    apply_marks_unless_in_use(path)
    return Rescored(came_in=only_in(after, before), went_out=only_in(before, after), unsaved=unsaved)


def _typed(topic: Topic | None, options: Options) -> dict[str, Any]:
    typed = options.model_dump(mode="json", include={*OF_TOPIC, "scope"})
    if topic is None:
        return typed | {"ignore": ""}
    return typed | {"keywords": format_keywords(topic.keywords), "ignore": ", ".join(topic.ignore)}


def _meaning(name: str, value: Any) -> object:
    return parse_keywords(value) if name in _TERMS and value else value


def _is_wider(scope: str, before: str) -> bool:
    """Whether a scope may admit a URL that the one before did not."""
    if scope == before or before == "web" or (scope, before) == ("host", "site"):
        return False
    return scope in NAMED_SCOPES or not set(scope.split(",")) <= set(before.split(","))
