"""A crawl's arguments: one typed model for `-a`, the command line and topic files."""

import difflib
import hashlib
import json
import re
import time
import tomllib
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError

from topiccrawl.cookies import Cookie, cookies_in
from topiccrawl.errors import ArgumentError, Code, Message, as_message, validation_message
from topiccrawl.own_fields import parse_fields
from topiccrawl.text.keywords import parse_keywords
from topiccrawl.text.normalize import normalize
from topiccrawl.urls import host_of, login_of, origin_of, resolve, resolve_route, without_login

JOB_NAME = re.compile(r"[\w-][\w.-]{0,99}")
NAMED_SCOPES = ("site", "host", "web")
NAMING_ARGUMENTS = ("keywords", "exclude", "examples", "scorer")  # a job's name depends on these even if left out
TOPIC_ARGUMENTS = (*NAMING_ARGUMENTS, "require")
# These say where the arguments and the crawl are, so they are not stored with it.
LOCATIONS = {"seed_file", "topic_file", "job", "db"}
SEARCH_URL = "TOPICCRAWL_SEARCH_URL"
NO_ENGINE = Message(
    f"a query needs a search engine, and none is built in. Give search_url, or set {SEARCH_URL}, to a SearXNG "
    "instance, or to any search page with {query} in its URL",
    Code.NO_ENGINE,
)
MAX_FILE_BYTES = 20_000_000
MAX_COUNT = 1_000_000_000

_BETWEEN_URLS = re.compile(r"\s+|[,，;；、](?=\s|$|[a-z]{2,10}://)", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_DOMAIN = re.compile(r"[a-z0-9_.:-]+")
_MISTAKES = {
    **dict.fromkeys(("keywords", "exclude", "require"), Code.TERMS),
    **dict.fromkeys(("allow", "deny"), Code.PATTERN),
    "scope": Code.SCOPE,
    "fields": Code.FIELDS,
    "job": Code.NAME,
}
_MISTAKEN_NAMES = {"topic": "keywords", "url": "seed", "start_url": "seed", "start_urls": "seed", "depth": "max_depth"}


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


def _with_scheme(typed: str) -> str:
    return typed if _SCHEME.match(typed) else f"https://{typed.removeprefix('//')}"


def typed_url(typed: str) -> str:
    """A URL as a person types it, in the form that the crawl knows it by."""
    url = resolve_route(_with_scheme(typed))
    if url is None or not _DOMAIN.fullmatch(host_of(url)):
        shown = without_login(typed[:1000])[:200]
        raise ValueError(Message(f"{shown!r} is not an http or https URL", Code.NOT_URL, typed=shown))
    return url


def _joined(value: object) -> str:
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _typed_urls(value: object) -> list[str]:
    return [word for quoted in _BETWEEN_URLS.split(_joined(value)) if (word := quoted.strip("\"'"))]


def _urls(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(typed_url, _typed_urls(value))))


def logins_in(value: object) -> dict[str, str]:
    """The Authorization header for each origin whose typed URL has a `user:password@`."""
    typed = (_with_scheme(word).partition("#")[0] for word in _typed_urls(value) if "@" in word)
    return {origin_of(url): login for word in typed if (url := resolve(word)) and (login := login_of(word))}


def search_urls(value: object) -> tuple[str, ...]:
    """Search engines' URLs, whose placeholders stay as they are."""
    urls = (typed_url(word) for word in _joined(value).split())
    return tuple(dict.fromkeys(re.sub("%7B(query|page)%7D", r"{\1}", url) for url in urls))


def _terms(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{term}^{weight}" for term, weight in value.items()]
    typed = _joined(value).strip()
    if typed:
        parse_keywords(typed)
    return typed


def _scope(value: object) -> str:
    words: list[str] = re.findall(r"[^\s,，、;；]+", _joined(value).lower())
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
    return value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _none_if_blank(value: object) -> object:
    return None if _lower(value) in ("", "none") else value


Urls = Annotated[tuple[str, ...], BeforeValidator(_urls)]
Terms = Annotated[str, BeforeValidator(_terms)]
Pattern = Annotated[str, AfterValidator(_pattern)]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
File = Annotated[Annotated[Path, AfterValidator(Path.expanduser)] | None, BeforeValidator(_none_if_blank)]


class Options(BaseModel):
    """The arguments of a crawl. `model_fields_set` tells which of them were given."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: Urls = Field((), description="start URLs, separated by white space")
    seed_file: File = Field(None, description="a UTF-8 file with one start URL a line")
    keywords: Terms = Field("", description="the topic, such as 'battery^2, electric car'; inferred if left out")
    exclude: Terms = Field("", description="terms that count against a page")
    require: Terms = Field("", description="terms of which a kept page must hold at least one")
    examples: Urls = Field((), description="URLs of pages like those wanted")
    topic_file: File = Field(None, description="a TOML file with any of these arguments")
    threshold: float = Field(0.5, ge=0, le=1, description="the least score, from 0 to 1, of a kept page")
    scorer: str = Field("default", description="default, keywords, classic, or the dotted path of your own")
    strategy: Annotated[Strategy, BeforeValidator(_lower)] = Field(Strategy.BEST, description="best, bfs or dfs")
    scope: Annotated[str, BeforeValidator(_scope)] = Field("site", description="site, host, web, or a list of domains")
    allow: Pattern = Field("", description="follow only URLs in which this regular expression is found")
    deny: Pattern = Field("", description="follow no URL in which this regular expression is found")
    max_pages: Count = Field(1000, description="distinct URLs to request, over all runs; 0 is no limit")
    max_depth: Annotated[Count | None, BeforeValidator(_none_if_blank)] = Field(
        None, description="links to follow from a seed; 0 is the seeds alone"
    )
    tunnel: Count = Field(3, description="off-topic pages in a row whose links are still followed")
    cookies_file: Annotated[File, AfterValidator(lambda path: path and path.absolute())] = Field(
        None, description="a cookies.txt from a browser in which you have logged in"
    )
    query: Annotated[str, AfterValidator(str.strip)] = Field(
        "", max_length=500, description="take start URLs from search engines' hits for these words"
    )
    search_url: Annotated[tuple[str, ...], BeforeValidator(search_urls)] = Field(
        (), description="SearXNG instances, or search pages with {query} in their URL"
    )
    refresh: bool = Field(False, description="1 revisits the crawl for what is new, with a new budget")
    archive: Annotated[Archiving, BeforeValidator(_lower)] = Field(
        Archiving.NONE, description="none, kept or all: the responses to save as WARC"
    )
    render: Annotated[Rendering, BeforeValidator(_lower)] = Field(
        Rendering.AUTO, description="auto uses a browser where a page needs one; or never, always"
    )
    fields: Annotated[dict[str, str], BeforeValidator(parse_fields, json_schema_input_type=str | dict[str, str])] = (
        Field({}, description="own fields by CSS selector, such as 'price=.price; sku=[itemprop=sku]::attr(content)'")
    )
    job: Annotated[str | None, AfterValidator(_job)] = Field(None, description="the crawl's name")
    db: File = Field(None, description="the crawl's SQLite file; by default crawls/JOB.db")

    _first_format: int = PrivateAttr(2)  # of the crawl, when it began
    _logins: dict[str, str] = PrivateAttr(default_factory=dict)

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Checks arguments as typed, and reads the files that they name."""
        options = cls._checked({name: value for name, value in given.items() if not name.startswith("_")})
        in_file = _read_topic_file(options.topic_file) if options.topic_file else {}
        if in_file:
            options = cls._checked(in_file | options.model_dump(exclude_unset=True))
        typed = [_joined((in_file | dict(given)).get(name, "")) for name in ("seed", "examples", "search_url")]
        if options.seed_file:
            seeds, lines = _read_seed_file(options.seed_file)
            options = options.model_copy(update={"seed": tuple(dict.fromkeys((*options.seed, *seeds)))})
            typed += lines
        options._logins = logins_in(typed)
        options.read_cookies()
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
            return cookies_in(_read("cookies_file", self.cookies_file), time.time())
        except ValueError as error:
            raise ArgumentError({"cookies_file": Message(f"{self.cookies_file}: {error}", Code.COOKIES)}) from None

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
        require = [{"require": self._meaning("require")}] if self.require else []
        identity = json.dumps([_without_routes(self.seed), *map(self._meaning, NAMING_ARGUMENTS), *query, *require])
        urls = self.seed or self.examples
        host = re.sub(r"[^\w.-]", "_", host_of(urls[0]) if urls else self.query[:30]).lstrip(".")[:80]
        return f"{host}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"

    def to_json(self) -> str:
        """What is stored with the crawl."""
        stored = self.model_dump(mode="json", exclude=LOCATIONS | {"refresh"})
        return json.dumps(stored | {"first_format": self._first_format}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Stored arguments. What format 1 called the `default` scorer is now `keywords`."""
        stored = json.loads(text)
        if "first_format" not in stored and stored.get("scorer", "default") == "default":
            stored["scorer"] = "keywords"
        first_format = stored.pop("first_format", 1)
        options = cls.model_validate(stored)
        options._first_format = first_format
        return options

    def resuming(self, before: Self) -> Self:
        """These arguments over a crawl's stored ones: seeds add up, and the topic must be the same."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        if (before._first_format, before.scorer, self.scorer) == (1, "keywords", "default"):
            given.pop("scorer", None)  # the command that began the crawl still resumes it
        for name in TOPIC_ARGUMENTS:
            if given.pop(name, None) and self._meaning(name) != before._meaning(name):
                was = _joined(getattr(before, name)).replace("\n", ", ") or "(none)"
                rescore = "topiccrawl rescore --keywords" if name == "examples" else f"topiccrawl rescore --{name}"
                advice = f"Leave it out to resume, give another job or db for a new crawl, or use `{rescore}`"
                raise ArgumentError({name: f"this crawl has another topic, with {name}={was}. {advice}"})
        return before.model_copy(update=given | {"seed": tuple(dict.fromkeys(before.seed + self.seed))})

    def _meaning(self, name: str) -> object:
        """A topic argument, apart from its order and spelling."""
        value = getattr(self, name)
        if name in ("keywords", "exclude", "require") and value:
            return sorted((normalize(term), weight) for term, weight in parse_keywords(value).items())
        return _without_routes(value) if name == "examples" else value


def _without_routes(urls: tuple[str, ...]) -> list[str]:
    """The first release dropped a URL's route, and its commands must still name and resume their crawls."""
    return sorted({url.partition("#")[0] for url in urls})


def _problem(entry: Mapping[str, Any]) -> str:
    if entry["type"] == "value_error":
        error = entry["ctx"]["error"]
        code = _MISTAKES.get(entry["loc"][0])
        return Message(str(error), code) if code else as_message(error.args[0] if len(error.args) == 1 else error)
    if entry["type"] != "extra_forbidden":
        return validation_message(entry, f"{entry['msg'].removeprefix('Input ')}, not {entry['input']!r:.200}")
    name = str(entry["loc"][0]).lower()
    if str(entry["loc"][0]).isupper() and "_" in name and name not in Options.model_fields:
        return "it looks like a setting, not an argument; give it with -s, or in Python in settings={...}"
    close = difflib.get_close_matches(_MISTAKEN_NAMES.get(name, name), Options.model_fields, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(Options.model_fields)}"
    return f"no such argument; {advice}"


def _read(argument: str, path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ArgumentError({argument: f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB"})
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise ArgumentError({argument: f"cannot read {path}: {error.strerror}"}) from None
    except UnicodeDecodeError:
        raise ArgumentError({argument: f"{path} is not UTF-8 text; save it as UTF-8"}) from None


def _read_seed_file(path: Path) -> tuple[list[str], list[str]]:
    """The file's URLs, and its lines without their comments."""
    seeds: list[str] = []
    lines: list[str] = []
    for number, line in enumerate(_read("seed_file", path).splitlines(), 1):
        lines.append(re.split(r"(?:^|\s)#", line, maxsplit=1)[0])
        try:
            urls = _urls(lines[-1])
        except ValueError as error:
            raise ArgumentError({"seed_file": f"{path}, line {number}: {error}"}) from None
        # A heading or a note would otherwise pass for a host's name.
        if "://" not in line and any("." not in host_of(url) and host_of(url) != "localhost" for url in urls):
            advice = "start a comment with #"
            raise ArgumentError({"seed_file": f"{path}, line {number}: {line[:200]!r} is not a URL; {advice}"})
        seeds += urls
    if not seeds:
        raise ArgumentError({"seed_file": f"{path} holds no URL"})
    return seeds, lines


def _read_topic_file(path: Path) -> dict[str, object]:
    try:
        table = tomllib.loads(_read("topic_file", path))
    except tomllib.TOMLDecodeError as error:
        raise ArgumentError({"topic_file": f"{path} is not valid TOML: {error}"}) from None
    given = {name.lower().replace("-", "_"): value for name, value in table.items()}
    for name, value in given.items():
        if isinstance(value, dict) and name != "fields":
            raise ArgumentError({"topic_file": f"{path}: {name} is a table; write each argument as name = value"})
        if name in ("seed_file", "cookies_file", "db"):
            given[name] = path.parent / Path(str(value)).expanduser()
    if isinstance(fields := given.get("fields"), dict):
        _refuse_arguments_among(fields, path)
    return given


def _refuse_arguments_among(fields: Mapping[str, object], path: Path) -> None:
    """TOML puts every line below `[fields]` into that table, and plain words pass for a selector of tags."""
    for name, value in fields.items():
        is_selector = isinstance(value, str) and "://" not in value and re.search(r"[.#\[]\w|::", value)
        if name.lower().replace("-", "_") in Options.model_fields and not is_selector:
            advice = "move the argument above [fields], or give the field another name"
            raise ArgumentError({"topic_file": f"{path}: {name} is an argument, but stands among the fields; {advice}"})
