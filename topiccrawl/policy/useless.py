"""Knows the URLs that give a form, or another view of a page that has an address of its own, such as edit and print."""

import re
from functools import lru_cache

from topiccrawl.policy.url_words import WORDS, UrlWords, name_of, words_of

_FORGE_VIEW = re.compile(
    r"/-/(?:blame|commits?|compare|edit|raw|new)/|/(?:blame|commits|raw)/(?:branch|commit|tag)/"
    r"|[^/]/[^/]+/_(?:edit|new|upload)/"
    r"|\.git/(?:blame|diff|log|patch|rawdiff|snapshot)/"
)
_ADMIN_TOOL = re.compile(r"/wp-admin/(?!admin-ajax)|/lib/exe/(?:detail|mediamanager|opensearch)\.php")
_UNIX_TIME = re.compile(r"\d{10}")


@lru_cache(maxsize=16384)
def is_useless(url: str) -> bool:
    """A guess, from an absolute URL alone."""
    words = words_of(url)
    if special := words.special_page:
        return special not in WORDS["listing_special_pages"]
    return _is_wiki_tool(words) or _path_is_useless(words) or any(_parameter_is_useless(*p) for p in words.parameters)


def _is_wiki_tool(url: UrlWords) -> bool:
    """On MediaWiki and DokuWiki, every command but the one that shows a page is a tool."""
    parameters = dict(url.parameters)
    if "action" in parameters and (("title" in parameters and url.path.endswith("/index.php")) or "/wiki/" in url.path):
        return parameters["action"] not in WORDS["reading"] and "id" not in parameters
    command, is_script = parameters.get("do", ""), url.path.endswith("/doku.php")
    if "idx" in parameters or command == "index":  # every page links to a site map of its own, and one is enough
        page = parameters.get("id", "start") if is_script else url.path.rpartition("/")[2] or "start"
        return page != "start" and (is_script or len(parameters) == 1) and not ("." in page or url.has_id)
    if is_script:
        return command not in ("", "show") or bool(parameters.get("rev"))
    is_old_revision = bool(_UNIX_TIME.fullmatch(parameters.get("rev", "")))
    return command in ("media", "recent", "admin") or command.startswith("export_") or is_old_revision


def _path_is_useless(url: UrlWords) -> bool:
    if _FORGE_VIEW.search(url.path) or _ADMIN_TOOL.search(url.path):
        return True
    if not url.segments:
        return False
    *folders, last = url.segments
    names = [folder.joined for folder in folders]
    if last.is_id and folders:
        return names[-1] in ("edit", "print", "revisions", "diff")
    of_one_page = bool(folders) and (
        (folders[-1].is_id and url.has_id) or ("wiki" in names[:-1] and last.text.islower())
    )
    is_entry = not (url.parameters or WORDS["reference_folders"].isdisjoint(names))
    if is_entry and last.extension not in WORDS["script_extensions"] and not (of_one_page and not last.extension):
        return False
    return (
        (last.joined in WORDS["useless"] and (last.joined not in ("print", "diff") or url.has_id or of_one_page))
        or (last.joined in WORDS["ambiguous_useless"] and of_one_page and not last.extension)
        or (last.joined in WORDS["useless_scripts"] and last.extension == "php")
    )


def _parameter_is_useless(name: str, value: str) -> bool:
    if name in WORDS["command_parameters"] or name in ("a", "mod", "mode", "tmpl", "view"):
        command = name_of(value).joined
        return command in WORDS["useless"] or command in ("reply", "quote", "logging", "spacecp")
    if name == "share":  # WordPress's buttons, which name a network
        return value in WORDS["networks"]
    return name in WORDS["useless_parameters"] and value not in ("0", "false", "no")
