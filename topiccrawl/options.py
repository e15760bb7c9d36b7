"""A crawl's arguments: one typed model for `-a`, the command line and topic files."""

import difflib
import hashlib
import json
import re
import time
from collections.abc import Iterable, Mapping
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError

from topiccrawl.argument_files import read_file, read_seed_file, read_topic_file
from topiccrawl.cookies import Cookie, cookies_in
from topiccrawl.credentials import without_keys
from topiccrawl.errors import ArgumentError, Code, Message, as_message, validation_message
from topiccrawl.own_fields import parse_fields
from topiccrawl.schedules import checked_schedule
from topiccrawl.text.keywords import parse_keywords
from topiccrawl.text.normalize import has_han, normalize
from topiccrawl.typed_urls import joined, logins_in, search_urls, typed_url, typed_urls
from topiccrawl.urls import host_of

JOB_NAME = re.compile(r"[\w-][\w.-]{0,99}")
MAX_NAME_BYTES = 240  # a file's name may have 255, and the longest ending of a crawl's files is ".db.watch.lock"
NAMED_SCOPES = ("site", "host", "web")
SEARCH_URL = "TOPICCRAWL_SEARCH_URL"
NO_ENGINE = Message(
    f"a query needs a search engine, and none is built in. Give search_url, or set {SEARCH_URL}, to a SearXNG "
    "instance, or to any search page with {query} in its URL",
    Code.NO_ENGINE,
)
MAX_COUNT = 1_000_000_000

_MISTAKES = {
    **dict.fromkeys(("keywords", "exclude", "require"), Code.TERMS),
    **dict.fromkeys(("allow", "deny"), Code.PATTERN),
    "scope": Code.SCOPE,
    "fields": Code.FIELDS,
    "job": Code.NAME,
    "every": Code.SCHEDULE,
    "until_found": Code.SHARE,
}
_MISTAKEN_NAMES = {"topic": "keywords", "url": "seed", "start_url": "seed", "start_urls": "seed", "depth": "max_depth"}


class SiteSearch(StrEnum):
    """Whether a seed's own site may be sent the topic's words."""

    AUTO = "auto"
    NEVER = "never"


class Keep(StrEnum):
    """Which documents are kept."""

    TOPIC = "topic"
    ALL = "all"


class Trait(Enum):
    """What the front ends and a resumed crawl need to know of an argument."""

    LIST = auto()  # it takes several values
    TOPIC = auto()  # it cannot change when the crawl resumes
    NAMES_JOB = auto()  # a job's name depends on it, even if it is left out
    JUDGES = auto()  # a rescore can change it
    LIMIT = auto()  # when it changes, the unfetched URLs are checked again
    LOCAL = auto()  # it names a file, so a server's caller cannot give it
    UNSTORED = auto()  # it says where the crawl is, or is for one run


class Strategy(StrEnum):
    """The order in which links are followed."""

    BEST = "best"
    BFS = "bfs"
    DFS = "dfs"


class Archiving(StrEnum):
    """Which responses are saved."""

    NONE = "none"
    KEPT = "kept"
    ALL = "all"


class Rendering(StrEnum):
    """Which pages are rendered in a browser."""

    AUTO = "auto"
    NEVER = "never"
    ALWAYS = "always"


def _terms(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{term}^{weight}" for term, weight in value.items()]
    typed = joined(value).strip()
    if typed:
        parse_keywords(typed)
    return typed


def _scope(value: object) -> str:
    words: list[str] = re.findall(r"[^\s,，、;；]+", joined(value).lower())
    if len(words) == 1 and words[0] in NAMED_SCOPES:
        return words[0]
    if not words or not all("." in word or word == "localhost" for word in words):
        raise ValueError(f"{value!r} is not site, host, web or a list of domains")
    return ",".join(host_of(typed_url(word.lstrip("*."))) for word in words)


def _pattern(value: str) -> str:
    try:
        re.compile(value)
    except re.error as error:
        raise ValueError(f"{value!r} is not a regular expression: {error}") from None
    return value


def _job(value: str | None) -> str | None:
    if value is not None and not JOB_NAME.fullmatch(value):
        raise ValueError("use up to 100 letters, digits, '_', '-' and '.', and do not start with '.'")
    if value and len(value.encode()) > MAX_NAME_BYTES:
        raise ValueError(Message(f"a name may have up to {MAX_NAME_BYTES} bytes in UTF-8", Code.NAME_TOO_LONG))
    return value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _none_if_blank(value: object) -> object:
    return None if _lower(value) in ("", "none") else value


def _sentence(value: str) -> str:
    if value.strip() and not any(map(str.isalpha, value)):
        raise ValueError("give a sentence or a question, in words")
    return " ".join(value.split())


def _share(value: object) -> object:
    if not (typed := re.fullmatch(r"\s*(\d*\.?\d+)\s*([%％]?)\s*", str(value))):
        return _none_if_blank(value)
    if not 0 < (share := float(typed[1]) / (100 if typed[2] else 1)) <= 1:
        raise ValueError("give a share up to 1 or 100%, such as 0.9 or 90%")
    return share


Urls = Annotated[tuple[str, ...], BeforeValidator(typed_urls), Trait.LIST]
Terms = Annotated[str, BeforeValidator(_terms), Trait.LIST, Trait.TOPIC, Trait.JUDGES]
Pattern = Annotated[str, AfterValidator(_pattern), Trait.LIMIT]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Share = Annotated[float, Field(gt=0, le=1)]
File = Annotated[Annotated[Path, AfterValidator(Path.expanduser)] | None, BeforeValidator(_none_if_blank), Trait.LOCAL]
Location = Annotated[File, Trait.UNSTORED]
AnyCase = BeforeValidator(_lower)


class Options(BaseModel):
    """The arguments of a crawl. `model_fields_set` tells which of them were given."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: Annotated[Urls, Trait.LIMIT] = Field((), description="start URLs, separated by white space")
    seed_file: Location = Field(None, description="a UTF-8 file with one start URL a line, or a CSV with a url column")
    keywords: Annotated[Terms, Trait.NAMES_JOB] = Field(
        "", description="the topic, such as 'battery^2, electric car'; inferred if left out"
    )
    about: Annotated[str, AfterValidator(_sentence), Trait.TOPIC, Trait.JUDGES] = Field(
        "", max_length=1000, description="the subject as a sentence or a question, beside keywords or in their place"
    )
    exclude: Annotated[Terms, Trait.NAMES_JOB] = Field("", description="terms that count against a page")
    require: Terms = Field("", description="terms of which a kept page must hold at least one")
    examples: Annotated[Urls, Trait.TOPIC, Trait.NAMES_JOB, Trait.JUDGES] = Field(
        (), description="URLs of pages like those wanted"
    )
    topic_file: Location = Field(None, description="a TOML file with any of these arguments")
    threshold: Annotated[float, Trait.JUDGES] = Field(
        0.5, ge=0, le=1, description="the least score, from 0 to 1, of a kept page"
    )
    keep: Annotated[Keep, AnyCase, Trait.TOPIC, Trait.JUDGES] = Field(
        Keep.TOPIC, description="topic, or all to keep every document; then no topic is needed"
    )
    scorer: Annotated[str, Trait.TOPIC, Trait.NAMES_JOB, Trait.JUDGES] = Field(
        "default", description="default, semantic, keywords, classic, or the dotted path of your own"
    )
    strategy: Annotated[Strategy, AnyCase, Trait.LIMIT] = Field(Strategy.BEST, description="best, bfs or dfs")
    scope: Annotated[str, BeforeValidator(_scope), Trait.LIMIT] = Field(
        "site", description="site, host, web, or a list of domains"
    )
    allow: Pattern = Field("", description="follow only URLs in which this regular expression is found")
    deny: Pattern = Field("", description="follow no URL in which this regular expression is found")
    max_pages: Count = Field(1000, description="distinct URLs to request, over all runs; 0 is no limit")
    until_found: Annotated[Share | None, BeforeValidator(_share)] = Field(
        None, description="stop, within the budget, once this share of the subject is surely found, such as 0.9"
    )
    max_depth: Annotated[Count | None, BeforeValidator(_none_if_blank), Trait.LIMIT] = Field(
        None, description="links to follow from a seed; 0 is the seeds alone"
    )
    tunnel: Annotated[Count, Trait.LIMIT] = Field(
        3, description="off-topic pages in a row whose links are still followed"
    )
    cookies_file: Annotated[File, AfterValidator(lambda path: path and path.absolute())] = Field(
        None, description="a cookies.txt from a browser in which you have logged in"
    )
    query: Annotated[str, AfterValidator(str.strip)] = Field(
        "", max_length=500, description="take start URLs from search engines' hits for these words"
    )
    search_url: Annotated[tuple[str, ...], BeforeValidator(search_urls), Trait.LIST] = Field(
        (), description="SearXNG instances, or search pages with {query} in their URL"
    )
    site_search: Annotated[SiteSearch, AnyCase, Trait.LIMIT] = Field(
        SiteSearch.AUTO,
        description="auto may send the topic's words to the search of a seed's own site; never does not",
    )
    refresh: Annotated[bool, Trait.UNSTORED] = Field(
        False, description="1 revisits the crawl for what is new, with a new budget"
    )
    every: Annotated[str, AfterValidator(checked_schedule)] = Field(
        "", description="when watch and serve refresh the crawl: 6h, 1d, or a cron expression in local time"
    )
    archive: Annotated[Archiving, AnyCase] = Field(
        Archiving.NONE, description="none, kept or all: the responses to save as WARC"
    )
    render: Annotated[Rendering, AnyCase] = Field(
        Rendering.AUTO, description="auto uses a browser where a page needs one; or never, always"
    )
    fields: Annotated[
        dict[str, str], BeforeValidator(parse_fields, json_schema_input_type=str | dict[str, str]), Trait.LIST
    ] = Field({}, description="own fields by CSS selector, such as 'price=.price; sku=[itemprop=sku]::attr(content)'")
    job: Annotated[str | None, AfterValidator(_job), Trait.UNSTORED] = Field(None, description="the crawl's name")
    db: Location = Field(None, description="the crawl's SQLite file; by default crawls/JOB.db")

    _logins: dict[str, str] = PrivateAttr(default_factory=dict)

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Checks arguments as typed, and reads the files that they name."""
        options = cls._checked({name: value for name, value in given.items() if not name.startswith("_")})
        in_file = read_topic_file(options.topic_file, cls.model_fields) if options.topic_file else {}
        if in_file:
            options = cls._checked(in_file | options.model_dump(exclude_unset=True))
        typed = [joined((in_file | dict(given)).get(name, "")) for name in ("seed", "examples", "search_url")]
        if options.seed_file:
            seeds = read_seed_file(options.seed_file)
            options = options.model_copy(update={"seed": tuple(dict.fromkeys((*options.seed, *map(typed_url, seeds))))})
            typed += seeds
        options._logins = logins_in(typed)
        options.read_cookies()
        if options.keep is Keep.ALL and options.exclude:
            raise ArgumentError({"exclude": "keep=all keeps every document; leave it out, or rule URLs out with deny"})
        if not (options.has_start or options.job or options.db):
            advice = "give a start URL, such as seed=https://example.org/, or a query"
            raise ArgumentError({"seed": Message(advice, Code.NO_START)})
        return options

    @classmethod
    def _checked(cls, given: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise ArgumentError({str(entry["loc"][0]): _problem(entry) for entry in error.errors()}) from None

    @property
    def logins(self) -> Mapping[str, str]:
        """By origin, the Authorization headers for the passwords in the typed URLs. They are never stored."""
        return self._logins

    def read_cookies(self) -> list[Cookie]:
        """What `cookies_file` holds now. Only its path is stored."""
        if not self.cookies_file:
            return []
        try:
            return cookies_in(read_file("cookies_file", self.cookies_file, "surrogateescape"), time.time())
        except ValueError as error:
            raise ArgumentError({"cookies_file": Message(f"{self.cookies_file}: {error}", Code.COOKIES)}) from None

    @property
    def accept_language(self) -> str:
        """The languages to ask for, by the topic's script. With no topic, a site chooses its own."""
        if not (words := self.keywords + self.about or self.query):
            return "*"
        return "zh-CN,zh;q=0.9,en;q=0.5" if has_han(words) else "en,*;q=0.5"

    @property
    def has_start(self) -> bool:
        """Whether these arguments can start a crawl, and not only resume one."""
        return bool(self.seed or self.examples or self.query)

    @property
    def name(self) -> str:
        """The job's name: as given, or made from the seeds and the topic so that the same command resumes."""
        if self.job:
            return self.job
        if self.db and not self.has_start:
            return self.db.stem
        query = [normalize(self.query).split()] if self.query else []
        optional = (name for name in arguments_with(Trait.TOPIC) if name not in arguments_with(Trait.NAMES_JOB))
        others = [{name: self._meaning(name)} for name in optional if not self._is_default(name)]
        identity = json.dumps(
            [sorted(self.seed), *map(self._meaning, arguments_with(Trait.NAMES_JOB)), *query, *others]
        )
        urls = self.seed or self.examples
        host = re.sub(r"[^\w.-]", "_", host_of(urls[0]) if urls else self.query[:30]).lstrip(".")[:80]
        return f"{host}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"

    def stored(self) -> dict[str, Any]:
        """What is stored with the crawl, as JSON values."""
        values = self.model_dump(mode="json", exclude=set(arguments_with(Trait.UNSTORED)))
        return values | {"search_url": list(map(without_keys, self.search_url))}

    def resuming(self, before: Self) -> Self:
        """These arguments over a crawl's stored ones: seeds add up, and the topic must be the same."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        for name in arguments_with(Trait.TOPIC):
            if given.pop(name, None) and self._meaning(name) != before._meaning(name):
                was = joined(getattr(before, name)).replace("\n", ", ") or "(none)"
                rescore = "topiccrawl rescore --keywords" if name == "examples" else f"topiccrawl rescore --{name}"
                advice = f"Leave it out to resume, give another job or db for a new crawl, or use `{rescore}`"
                raise ArgumentError({name: f"this crawl has another topic, with {name}={was}. {advice}"})
        return before.model_copy(update=given | {"seed": tuple(dict.fromkeys(before.seed + self.seed))})

    def taking(self, other: Self, names: Iterable[str]) -> Self:
        """These arguments, with another's values for some."""
        return self.model_copy(update={name: getattr(other, name) for name in names})

    def _is_default(self, name: str) -> bool:
        return bool(getattr(self, name) == type(self).model_fields[name].default)

    def _meaning(self, name: str) -> object:
        """A topic argument, apart from its order and spelling."""
        value = getattr(self, name)
        if name in ("keywords", "exclude", "require") and value:
            return sorted((normalize(term), weight) for term, weight in parse_keywords(value).items())
        return sorted(value) if name == "examples" else value


def arguments_with(trait: Trait) -> list[str]:
    """The names of the arguments that have a trait."""
    return [name for name, field in Options.model_fields.items() if trait in field.metadata]


def _problem(entry: Mapping[str, Any]) -> str:
    if entry["type"] == "value_error":
        error = entry["ctx"]["error"]
        message = as_message(error.args[0] if len(error.args) == 1 else error)
        code = _MISTAKES.get(entry["loc"][0])
        return Message(str(error), code) if code and not message.code else message
    if entry["type"] != "extra_forbidden":
        return validation_message(entry, f"{entry['msg'].removeprefix('Input ')}, not {entry['input']!r:.200}")
    name = str(entry["loc"][0]).lower()
    if str(entry["loc"][0]).isupper() and "_" in name and name not in Options.model_fields:
        return "it looks like a setting, not an argument; give it with -s, or in Python in settings={...}"
    close = difflib.get_close_matches(_MISTAKEN_NAMES.get(name, name), Options.model_fields, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(Options.model_fields)}"
    return f"no such argument; {advice}"
