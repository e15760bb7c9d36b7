"""What the caller of a server may give for a new crawl: no file, no Python path, and maybe no private address."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from pydantic.fields import FieldInfo

from topiccrawl.cookies import cookies_in
from topiccrawl.errors import ArgumentError, Code, Message, validation_message
from topiccrawl.job import RunSettings
from topiccrawl.options import NO_ENGINE, SEARCH_URL, Options, Trait, arguments_with
from topiccrawl.policy.networks import is_allowed
from topiccrawl.relevance.encoder import is_installed
from topiccrawl.relevance.scorers import BUILT_IN
from topiccrawl.urls import host_of

NOT_OFFERED = (*arguments_with(Trait.LOCAL), "refresh")  # files, and what no new crawl can do


class RunSettingsForm(BaseModel):
    """The settings that a crawl is resumed with."""

    concurrency: int | None = Field(default=None, ge=1, description="requests at once, over all hosts")
    delay: float = Field(default=1.0, ge=0, allow_inf_nan=False, description="seconds between requests to one host")


def offered_fields() -> dict[str, FieldInfo]:
    """All that a caller may give for a new crawl."""
    fields = Options.model_fields | RunSettingsForm.model_fields
    return {name: field for name, field in fields.items() if name not in NOT_OFFERED}


def offers_meaning() -> bool:
    """Whether the scorer `semantic` is installed."""
    return is_installed()


def crawl_schema() -> dict[str, Any]:
    """The JSON schema of a new crawl."""
    schema = Options.model_json_schema(ref_template="{model}")
    properties = {name: value for name, value in schema["properties"].items() if name not in NOT_OFFERED}
    for value in properties.values():
        value.update(schema["$defs"].get(value.pop("$ref", ""), {}) | value)
    return {"type": "object", "properties": properties | RunSettingsForm.model_json_schema()["properties"]}


def checked_crawl(given: Mapping[str, object], *, allow_private: bool) -> tuple[Options, RunSettings]:
    """Raises ArgumentError with every mistake. No file and no Python path can be named."""
    barred = [*NOT_OFFERED, *["search_url"] * (not allow_private)]
    problems = {name: "it cannot be given here" for name in barred if name in given}
    problems |= _scorer_problems(given)
    try:
        form = RunSettingsForm.model_validate(
            {name: given[name] for name in RunSettingsForm.model_fields if name in given}
        )
    except ValidationError as error:
        problems |= {str(entry["loc"][0]): validation_message(entry) for entry in error.errors()}
    try:
        options = Options.parse(
            {k: v for k, v in given.items() if k not in problems and k not in RunSettingsForm.model_fields}
        )
    except ArgumentError as error:
        raise ArgumentError(problems | error.problems) from None
    if not options.has_start:
        problems["seed"] = Message("give a start URL, or a query", Code.NO_START)
    if options.query and not (options.search_url or os.environ.get(SEARCH_URL)):
        problems["search_url"] = NO_ENGINE
    problems |= _address_problems(options, allow_private=allow_private)
    if problems:
        raise ArgumentError(problems)
    return options, RunSettings(concurrency=form.concurrency, delay=form.delay)


def edit_problems(given: Mapping[str, object], *, allow_private: bool) -> dict[str, str]:
    """What a server's caller cannot change a crawl to. Mistakes that anyone can make are not among them."""
    problems = _scorer_problems(given)
    with suppress(ArgumentError):
        seeds = Options.parse({"seed": given.get("seed") or "", "job": "edit"})
        problems |= _address_problems(seeds, allow_private=allow_private)
    return problems


def _scorer_problems(given: Mapping[str, object]) -> dict[str, str]:
    return {} if str(given.get("scorer", "default")) in BUILT_IN else {"scorer": f"use one of {', '.join(BUILT_IN)}"}


def check_cookies(upload: bytes) -> None:
    """Raises ArgumentError unless an uploaded file is a cookies.txt that can be used."""
    try:
        cookies_in(upload.decode("utf-8-sig", "surrogateescape"), time.time())
    except ValueError as error:
        raise ArgumentError({"cookies_file": Message(str(error), Code.COOKIES)}) from None


def _address_problems(options: Options, *, allow_private: bool) -> dict[str, str]:
    problems: dict[str, str] = {}
    for name, urls in (("seed", options.seed), ("examples", options.examples)):
        if not allow_private and any(map(_is_private, urls)):
            problems[name] = Message(
                "this server does not crawl private addresses; --allow-private would let it", Code.PRIVATE
            )
    if options.logins:
        problems["seed"] = Message(
            "a password is never stored, so it cannot be given here; use `topiccrawl crawl`", Code.PASSWORD
        )
    return problems


def _is_private(url: str) -> bool:
    """A name that resolves to a private address is refused by the crawl itself."""
    host = host_of(url)
    try:
        return not is_allowed(ip_address(host), (), ())
    except ValueError:
        return f".{host}".rstrip(".").endswith(".localhost")
