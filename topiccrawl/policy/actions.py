"""Knows the URLs that act on a site, such as logout and delete, and the useless ones, such as edit and print."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from topiccrawl.urls import ROUTE_MARKS

VERSION = 1  # raise it when the rules change, so that a resumed crawl checks its waiting URLs again
LONGEST_LABEL = 24  # characters
LONGEST_NAME = 4  # words of a command, as in remove_item_from_cart
SHORTEST_TOKEN = 32  # characters of a parameter that is only called `token`; a shorter one is an id or a symbol

_WORDS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(files(__package__).joinpath("action_words.toml").read_text("utf-8")).items()
}
_ALWAYS, _VERBS, _OBJECTS = _WORDS["always"], _WORDS["verbs"], _WORDS["objects"]
_ALL_VERBS = _VERBS | _WORDS["ambiguous_verbs"]
_ALL_LABELS = _WORDS["logout_labels"] | _WORDS["labels"] | _WORDS["ambiguous_labels"]
_JOINED = {
    joined: words
    for verb in _ALL_VERBS
    for noun in _OBJECTS
    for joined, words in ((verb + noun, (verb, noun)), (noun + verb, (noun, verb)))
    if joined not in _ALL_VERBS | {"watchlist", "checkoutpage", "blocklist", "banlist", "newswatch"}
}

_SCRIPTS = frozenset({"php", "asp", "aspx", "ashx", "jsp", "jspa", "jspx", "do", "action", "cgi", "pl", "cfm", "json"})
_STATIC = frozenset({"html", "htm", "shtml", "xhtml"})
_DOCUMENTS = (".pdf", ".docx", ".doc", ".wps", ".rtf", ".xlsx", ".xls", ".et", ".pptx", ".ppt", ".dps", ".txt", ".md")
_FILES = (*_DOCUMENTS, ".xml", ".rss", ".js", ".css")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]+")
_ID = re.compile(r"\d+|[0-9a-f-]{16,}")
_TITLE_AND_ID = re.compile(r"[^\d/]\.\d+/[^/]+/?$")  # as in /threads/owls.3/watch
_DATE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}/[^/]*/?$")
_FORGE_VIEW = re.compile(
    r"/-/(?:blame|commits?|compare|edit|raw|new)/|/(?:blame|commits|raw)/(?:branch|commit|tag)/"
    r"|[^/]/[^/]+/_(?:edit|new|upload)/"
    r"|\.git/(?:blame|diff|log|patch|rawdiff|snapshot)/"
)
_ADMIN_TOOL = re.compile(r"/wp-admin/(?!admin-ajax)|/lib/exe/(?:detail|mediamanager|opensearch)\.php")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class _Name(NamedTuple):
    """A path segment, or a parameter's name or value."""

    words: tuple[str, ...]  # in lower case
    joined: str
    extension: str
    is_id: bool


class _Url(NamedTuple):
    path: str
    segments: tuple[_Name, ...]
    parameters: tuple[tuple[str, str], ...]  # each name in its joined form


@lru_cache(maxsize=16384)
def acts(url: str) -> bool:
    """Whether a request for this absolute URL may change something on its site, or end the session."""
    parsed = _parse(url)
    return (
        _special_page(parsed) in _WORDS["acting_special_pages"]
        or _path_acts(parsed)
        or _fills_cart(parsed)
        or any(_parameter_acts(name, value, parsed) for name, value in parsed.parameters)
    )


def is_acting_label(anchor: str) -> bool:
    """Whether a link's text is that of a button which acts."""
    return _label(anchor) in _ALL_LABELS


def link_acts(url: str, anchor: str) -> bool:
    """Like `acts`, but the link's text counts too."""
    if acts(url):
        return True
    if (label := _label(anchor)) not in _ALL_LABELS:
        return False
    parsed = _parse(url)
    is_static = bool(parsed.segments) and parsed.segments[-1].extension in _STATIC
    values = (value for name, value in parsed.parameters if name in ("title", "id"))
    is_its_name = any(label in text.lower() for text in (parsed.path, *values)) and (is_static or not _has_id(parsed))
    if label in _WORDS["logout_labels"]:
        return bool(parsed.segments or parsed.parameters) and not is_its_name
    if is_its_name or _is_reference(parsed):
        return False
    if label in _WORDS["labels"]:
        return bool(parsed.parameters) or _has_id(parsed) or (bool(parsed.segments) and not is_static)
    return bool(parsed.parameters) and _has_id(parsed) and not is_static and not _only_reads(parsed)


@lru_cache(maxsize=16384)
def is_useless(url: str) -> bool:
    """A guess that the URL gives a form, or another view of a page that has an address of its own."""
    parsed = _parse(url)
    if special := _special_page(parsed):
        return special not in _WORDS["listing_special_pages"]
    return (
        _is_wiki_tool(parsed) or _path_is_useless(parsed) or any(_parameter_is_useless(*p) for p in parsed.parameters)
    )


def _label(anchor: str) -> str:
    return _NOT_LETTERS.sub("", anchor.lower()) if len(anchor) <= LONGEST_LABEL else ""


@lru_cache(maxsize=16384)
def _name(text: str) -> _Name:
    stem, dot, extension = text.partition(";")[0].rpartition(".")
    if not (dot and (extension := extension.lower()) in _SCRIPTS | _STATIC):
        stem, extension = text.partition(";")[0], ""
    words = tuple(word.lower() for word in _WORD.findall(stem))
    joined = "".join(words)
    return _Name(_JOINED.get(joined, words), joined, extension, bool(_ID.fullmatch(stem)))


@lru_cache(maxsize=16)
def _parse(url: str) -> _Url:
    page, _, route = url.partition("#")
    if route.startswith(ROUTE_MARKS):  # a router reads it as the path
        page = f"{page.partition('?')[0].rpartition('/')[0]}/{route.lstrip('!/')}"
    address, _, query = page.partition("?")
    path = "/" + unquote(address.partition("://")[2].partition("/")[2])
    pairs = (pair.partition("=") for pair in query.replace(";", "&").split("&") if pair)
    # A query that is a path, as in index.php?/user/logout, is a route without a name.
    parameters = tuple(
        ("route", unquote(name)) if "/" in name else (_name(unquote_plus(name)).joined, unquote_plus(value))
        for name, _, value in pairs
    )
    return _Url(path, _segments(path), parameters)


def _segments(path: str) -> tuple[_Name, ...]:
    return tuple(_name(segment) for segment in path.split("/") if segment)


def _route(name: str, value: str) -> _Url | None:
    """The path in a parameter such as `s=/user/logout`."""
    return _Url(value, _segments(value), ()) if name in _WORDS["route_parameters"] and "/" in value else None


def _has_id(url: _Url) -> bool:
    return any(segment.is_id for segment in url.segments) or any(_ID.fullmatch(value) for _, value in url.parameters)


def _follows_id(url: _Url) -> bool:
    """Whether the last segment comes after an id, or after the name of a user or of a wiki's page."""
    folders = url.segments[:-1]
    if not folders:
        return False
    is_user = len(folders) > 1 and folders[-2].joined in _WORDS["people"]
    in_wiki = any(folder.joined == "wiki" for folder in folders[:-1])
    return folders[-1].is_id or is_user or in_wiki or bool(_TITLE_AND_ID.search(url.path))


def _fills_cart(url: _Url) -> bool:
    """Whether the URL names a cart, and adds to it or empties it."""
    commands = (value for name, value in url.parameters if name in _WORDS["command_parameters"])
    names = {name.joined for name in (*url.segments, *map(_name, commands))} | {name for name, _ in url.parameters}
    return not (_WORDS["carts"].isdisjoint(names) or names.isdisjoint(("add", "additem", "addproduct", "empty")))


def _only_reads(url: _Url) -> bool:
    names = (*url.segments[-1:], *(_name(value) for _, value in url.parameters))
    return any(name.joined != "index" and name.joined.startswith(tuple(_WORDS["reading"])) for name in names)


def _is_reference(url: _Url) -> bool:
    """Whether the URL looks like that of an entry in a wiki or a manual."""
    folders = [segment.joined for segment in url.segments[:-1]]
    if url.parameters or _WORDS["reference_folders"].isdisjoint(folders) or url.segments[-1].extension in _SCRIPTS:
        return False
    is_tool_of_entry = "wiki" in folders[:-1] and url.path.rpartition("/")[2] in _ALL_VERBS | {
        "edit",
        "history",
        "diff",
    }
    return not (
        is_tool_of_entry or url.segments[-1].is_id or (url.segments[-2].is_id and not url.segments[-1].extension)
    )


def _special_page(url: _Url) -> str:
    """The name of the MediaWiki special page that the URL asks for, if any."""
    for title in (*(value for name, value in url.parameters if name == "title"), url.path):
        namespace, colon, page = title.partition(":")
        if colon and namespace.rpartition("/")[2].lower() in _WORDS["special_namespaces"]:
            return _name(page.partition("/")[0]).joined
    return ""


def _is_command(name: _Name, verbs: frozenset[str], *, any_object: bool = False) -> bool:
    """Whether the name is one of the verbs, alone or with what it acts on."""
    if name.joined in verbs:
        return True
    words = name.words
    if not 1 < len(words) <= LONGEST_NAME or verbs.isdisjoint(words):
        return False
    if any_object:
        return _WORDS["reading"].isdisjoint(words)
    return all(word in verbs or word in _OBJECTS or word.isdigit() for word in words)


def _always_acts(name: _Name, *, any_object: bool) -> bool:
    ends = {"".join(name.words[-2:]), "".join(name.words[-3:])}
    return _is_command(name, _ALWAYS, any_object=any_object) or (any_object and not ends.isdisjoint(_ALWAYS))


def _path_acts(url: _Url) -> bool:
    segments = url.segments
    if _is_reference(url):  # but a wiki or a manual has its own logout link
        return url.path.rpartition("/")[2] == "logout"
    for at, segment in enumerate(segments):
        before, is_last = segments[at - 1] if at else None, at == len(segments) - 1
        is_program = segment.extension in ("do", "action") or (segment.extension in _SCRIPTS and bool(url.parameters))
        if _always_acts(segment, any_object=is_program) or (before and before.joined + segment.joined in _ALWAYS):
            return True
        if segment.joined in _WORDS["token_parameters"] - {"nonce"} and not is_last:  # a parameter within the path
            return True
        # delete-note is a command if an id is next to it, but /3/delete-your-old-photos is a headline.
        is_beside_id = any(other.is_id for other in segments[max(at - 1, 0) : at + 2])
        deletes = is_beside_id and segment.words[:1] == ("delete",) and len(segment.words) == 2
        if deletes or _is_command(segment, _VERBS, any_object=is_program):
            if segment.extension not in _STATIC or url.parameters or _has_id(url) or before:
                return not (is_last and _DATE.search(url.path))
        elif _is_command(segment, _ALL_VERBS):
            follows_id = is_last and _follows_id(url) and not _DATE.search(url.path)
            # /watch?v=1 is a video, and /star/1.html a person; /post/like/1 and /vote.php?id=1 act.
            has_object = len(segment.words) > 1 or (before and before.joined.removesuffix("s") in _OBJECTS - {"news"})
            is_given_id = _has_id(url) and (
                has_object or (is_last and url.parameters and segment.joined not in _WORDS["shown"])
            )
            if follows_id or (is_given_id and not _DATE.search(url.path)) or segment.extension in ("do", "action"):
                return True
            if (
                is_last
                and segment.joined in ("quit", "exit", "zhuxiao")
                and (segment.extension in _SCRIPTS or has_object)
            ):
                return True
    return False


def _parameter_acts(name: str, value: str, url: _Url) -> bool:
    if name in _WORDS["command_parameters"]:
        command = _name(value)
        return _always_acts(command, any_object=True) or _is_command(command, _ALL_VERBS, any_object=len(name) > 1)
    if name in _WORDS["module_parameters"]:
        module = _name(value)  # a lone ambiguous verb is the module's name, as in m=vote
        return module.joined in _ALWAYS or _is_command(module, _ALL_VERBS if len(module.words) > 1 else _VERBS)
    if name == "mark":  # phpBB marks them as read
        return value in ("forums", "topics", "all", "read")
    if route := _route(name, value):
        return _path_acts(route._replace(parameters=tuple(pair for pair in url.parameters if pair[0] != name)))
    if name == "token":
        return len(value) >= SHORTEST_TOKEN and not (url.path.lower().endswith(_FILES) or _only_reads(url))
    if name in _WORDS["token_parameters"] or "csrf" in name or "xsrf" in name:
        return bool(value)
    is_on = value not in ("0", "false", "no")
    return is_on and (name in _ALWAYS or name in _WORDS["acting_parameters"] or _is_command(_name(name), _VERBS))


def _is_wiki_tool(url: _Url) -> bool:
    """On MediaWiki and DokuWiki, every command but the one that shows a page is a tool."""
    parameters = dict(url.parameters)
    if "action" in parameters and (("title" in parameters and url.path.endswith("/index.php")) or "/wiki/" in url.path):
        return parameters["action"] not in _WORDS["reading"] and "id" not in parameters
    command, is_script = parameters.get("do", ""), url.path.endswith("/doku.php")
    if "idx" in parameters or command == "index":  # every page links to a site map of its own, and one is enough
        page = parameters.get("id", "start") if is_script else url.path.rpartition("/")[2] or "start"
        return page != "start" and (is_script or len(parameters) == 1) and not ("." in page or _has_id(url))
    if is_script:
        return command not in ("", "show") or bool(parameters.get("rev"))
    return (
        command in ("media", "recent", "admin") or command.startswith("export_") or _is_time(parameters.get("rev", ""))
    )


def _is_time(value: str) -> bool:
    return value.isdigit() and len(value) == len("1700000000")


def _path_is_useless(url: _Url) -> bool:
    if _FORGE_VIEW.search(url.path) or _ADMIN_TOOL.search(url.path):
        return True
    if not url.segments or _is_reference(url) or _DATE.search(url.path):
        return False
    *folders, last = url.segments
    if last.is_id and folders:
        return folders[-1].joined in ("edit", "print", "revisions", "diff")
    follows_id = _follows_id(url)
    return (
        (last.joined in _WORDS["useless"] and (last.joined not in ("print", "diff") or _has_id(url) or follows_id))
        or (last.joined in _WORDS["ambiguous_useless"] and follows_id and not last.extension)
        or (last.joined in _WORDS["useless_scripts"] and last.extension == "php")
    )


def _parameter_is_useless(name: str, value: str) -> bool:
    if name in _WORDS["command_parameters"] or name in ("mod", "tmpl", "view"):
        command = _name(value).joined
        return command in _WORDS["useless"] or command in ("reply", "quote", "logging", "spacecp")
    if route := _route(name, value):
        return _path_is_useless(route)
    if name == "share":  # WordPress's buttons, which name a network
        return value in ("facebook", "twitter", "x", "email", "linkedin", "reddit", "pinterest", "tumblr", "telegram")
    return name in _WORDS["useless_parameters"] and value not in ("0", "false", "no")
