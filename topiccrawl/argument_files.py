"""Reads the files that a crawl's arguments name."""

import csv
import re
import tomllib
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from topiccrawl.credentials import without_login
from topiccrawl.errors import ArgumentError
from topiccrawl.typed_urls import looks_like_url, typed_url, words_in

MAX_FILE_BYTES = 20_000_000

_URL = re.compile(r'(?<![a-z])[a-z]{2,10}://[^\s<>"，；]+', re.IGNORECASE)
_TITLE_AFTER_COMMA = re.compile(r"[,;|](?:[A-Z][a-z]+|[^\x00-\x7f]+)$")
_URL_COLUMN = re.compile(r"\s*(?:urls?|links?|网址|链接)\s*", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_HEADER = re.compile(
    r"\W*(?:(?:urls?|links?|title|name|网址|链接|标题|名称)\b\W*){1,4}", re.IGNORECASE
)  # of a spreadsheet


def read_file(argument: str, path: Path, errors: str = "strict") -> str:
    """The text of the file that an argument names."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ArgumentError({argument: f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB"})
        return path.read_text("utf-8-sig", errors)
    except OSError as error:
        raise ArgumentError({argument: f"cannot read {path}: {error.strerror}"}) from None
    except UnicodeDecodeError:
        raise ArgumentError({argument: f"{path} is not UTF-8 text; save it as UTF-8"}) from None


def read_seed_file(path: Path) -> list[str]:
    """The file's URLs as they are typed, without comments and without the titles beside them."""
    lines = ["" if line.lstrip().startswith("#") else line for line in read_file("seed_file", path).splitlines()]
    try:
        separator = _table_separator(next(filter(str.strip, lines), ""))
        seeds = list(_table_seeds(lines, separator) if separator else _listed_seeds(lines))
    except ValueError as error:
        raise ArgumentError({"seed_file": f"{path}, {error}"}) from None
    if not seeds:
        raise ArgumentError({"seed_file": f"{path} holds no URL"})
    return seeds


def _table_separator(first_line: str) -> str | None:
    """What stands between the cells, if the line is the header of a table with a column of URLs."""
    for separator in "" if "://" in first_line else "\t,;":
        names = [name.strip(' "') for name in first_line.split(separator)]
        if len(names) > 1 and any(map(_URL_COLUMN.fullmatch, names)):
            return separator
    return None


def _table_seeds(lines: list[str], separator: str) -> Iterator[str]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows = (row for row in reader if "".join(row).strip())
    try:
        names = next(rows, [])
        for row in rows:
            if "".join(row[len(names) :]).strip():
                raise ValueError(f"it has more cells than the header; put quotes around a cell with {separator!r}")
            cells = (cell for name, cell in zip(names, row, strict=False) if _URL_COLUMN.fullmatch(name))
            seeds = words_in([_COMMENT.sub("", cell) for cell in cells])
            if not (seeds and all(map(looks_like_url, seeds))):
                raise ValueError("its cell in the column of URLs is not a URL; start a comment with #")
            yield from _checked(seeds)
    except csv.Error:
        raise ValueError(f"line {reader.line_num}: a cell's quotes are not closed, or text follows them") from None
    except ValueError as error:
        raise ValueError(f"line {reader.line_num}: {error}") from None


def _listed_seeds(lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        try:
            yield from _checked(_seeds_in(_COMMENT.sub("", line)))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None


def _seeds_in(line: str) -> list[str]:
    """Beside a URL with its scheme, all else is a title. Any other line must begin with an address."""
    words = words_in(line)
    seeds = [_without_closing(found[0]) for found in _URL.finditer(" ".join(words))]
    if not (seeds or _HEADER.fullmatch(line)):
        seeds = words if all(map(looks_like_url, words)) else words[:1]
        if not all(map(looks_like_url, seeds)):
            raise ValueError(f"{without_login(line[:200])!r} is not a URL; start a comment with #")
    if seeds:
        has_more = seeds[-1] not in words[-1]
        if (has_more and re.search("[,;|]", seeds[-1])) or _TITLE_AFTER_COMMA.search(seeds[-1]):
            advice = "put a space or a tab before the title, or name the columns in a first line such as url,title"
            raise ValueError(f"it is not clear where its URL ends; {advice}")
    return seeds


def _checked(seeds: list[str]) -> list[str]:
    """Raises ValueError for one that is not a URL. They stay as they are typed, since that keeps their passwords."""
    for seed in seeds:
        typed_url(seed)
    return seeds


def _without_closing(url: str) -> str:
    """Without the bracket that closes a Markdown link."""
    return url.removesuffix(")") if url.count(")") > url.count("(") else url


def read_topic_file(path: Path, arguments: Container[str]) -> dict[str, object]:
    """The arguments in a TOML file. `arguments` are all their names."""
    try:
        table = tomllib.loads(read_file("topic_file", path))
    except tomllib.TOMLDecodeError as error:
        raise ArgumentError({"topic_file": f"{path} is not valid TOML: {error}"}) from None
    given = {name.lower().replace("-", "_"): value for name, value in table.items()}
    for name, value in given.items():
        if isinstance(value, dict) and name != "fields":
            raise ArgumentError({"topic_file": f"{path}: {name} is a table; write each argument as name = value"})
        if name in ("seed_file", "cookies_file", "db"):
            given[name] = path.parent / Path(str(value)).expanduser()
    if isinstance(fields := given.get("fields"), dict):
        _refuse_arguments_among(fields, path, arguments)
    return given


def _refuse_arguments_among(fields: Mapping[str, object], path: Path, arguments: Container[str]) -> None:
    """TOML puts every line below `[fields]` into that table, and plain words pass for a selector of tags."""
    for name, value in fields.items():
        is_selector = isinstance(value, str) and "://" not in value and re.search(r"[.#\[]\w|::", value)
        if name.lower().replace("-", "_") in arguments and not is_selector:
            advice = "move the argument above [fields], or give the field another name"
            raise ArgumentError({"topic_file": f"{path}: {name} is an argument, but stands among the fields; {advice}"})
