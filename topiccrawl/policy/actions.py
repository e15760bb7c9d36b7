"""Knows the links that act on a site, such as logout and delete.

A link has a sign of an action if it carries a per-user token, or if a command ends its path, stands in its query, or is
its label. A command is a verb, alone or with what it acts on: `delete`, `cancel-order`, but not `remove-old-rust`.
With credentials, any sign is enough. Without, it must be sure: a token, or a command that is told what to act on.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from topiccrawl.policy.url_words import WORDS, Name, UrlWords, name_of, words_of

VERSION = 2  # raise it when the rule changes, so that a resumed crawl checks its waiting URLs again
LONGEST_COMMAND = 32  # characters
LONGEST_IDENTIFIER = 4  # words, as in remove_item_from_cart
SHORTEST_TOKEN = 32  # characters of a parameter that is only called `token`; a shorter one is an id or a symbol

_VERBS = WORDS["whole_commands"] | WORDS["verbs"] | WORDS["section_verbs"] | WORDS["weak_verbs"]
_ALSO_NOUNS = WORDS["section_verbs"] | WORDS["weak_verbs"]
_HARMLESS = tuple(WORDS["reading"] | WORDS["contents"] | WORDS["useless"] | WORDS["ambiguous_useless"])
_VERB, _OBJECT = ("|".join(sorted(words, key=lambda word: (-len(word), word))) for words in (_VERBS, WORDS["objects"]))
_COMMAND = re.compile(rf"(?:(?:{_OBJECT})s?){{0,2}}?({_VERB})(?:(?:{_OBJECT})s?|{_VERB}|\d+){{0,4}}")


class Sign(IntEnum):
    """How much a link looks like an action."""

    NONE = 0
    POSSIBLE = 1
    SURE = 2


def acts(url: str, label: str = "", *, logged_in: bool) -> bool:
    """Whether the crawler must leave this absolute URL alone. `label` is the text of the link to it."""
    return max(_sign_in_url(url), _sign_in_label(label, url)) >= (Sign.POSSIBLE if logged_in else Sign.SURE)


def is_command(label: str) -> bool:
    """Whether a link's text is that of a button."""
    return bool(_verb_of_label(label))


@lru_cache(maxsize=16384)
def _sign_in_url(url: str) -> Sign:
    words = words_of(url)
    if words.special_page in WORDS["acting_special_pages"] or _has_token(words):
        return Sign.SURE
    return max(_sign_in_path(words), *_signs_in_query(words), Sign.NONE)


def _has_token(url: UrlWords) -> bool:
    folders = (segment.joined for segment in url.segments[:-1] if segment.joined != "nonce")
    names = {*folders, *(name for name, value in url.parameters if value)}
    if any(name in WORDS["token_parameters"] or name.startswith(("csrf", "xsrf")) for name in names - {"csrf"}):
        return True
    tokens = (name == "csrf" or (name == "token" and len(value) >= SHORTEST_TOKEN) for name, value in url.parameters)
    return any(tokens) and not _only_reads(url)  # a download's signature is called `token` too


def _sign_in_path(url: UrlWords) -> Sign:
    """The path's end is its last name. Ids may follow it, and after a verb that is no noun, so may one other name."""
    names = [segment for segment in url.segments if not (segment.is_id or segment.joined in ("id", "up", "down"))]
    if not names:
        return Sign.NONE
    last, folders = names[-1], {name.joined for name in names[:-1]}
    is_program = last.extension in WORDS["script_extensions"]
    if not (verb := _verb_of(last, any_object=is_program or _is_identifier(last))):
        before = _verb_of(names[-2]) if folders else ""
        return Sign.POSSIBLE if before and before not in _ALSO_NOUNS else Sign.NONE
    is_at_top = _is_at_top(names) and not url.segments[0].is_id
    is_given_id = bool(url.parameters) and (is_program or (url.has_id and verb in WORDS["section_verbs"]))
    if verb == last.joined and verb in _ALSO_NOUNS and is_at_top and not is_given_id:
        return Sign.NONE  # a section's name
    if "wiki" in folders and last.text[:1].isupper():
        return Sign.POSSIBLE  # an article's title
    fills_cart = not WORDS["carts"].isdisjoint((*folders, *last.words)) and url.has_id
    is_told = url.has_id or last.extension in ("do", "action") or verb in WORDS["whole_commands"]
    is_file = url.is_static and not url.segments[-1].is_id
    return Sign.SURE if fills_cart else _sign_of(verb, is_told=is_told and not is_file)


def _signs_in_query(url: UrlWords) -> Iterator[Sign]:
    is_cart = any(segment.joined in WORDS["carts"] for segment in url.segments[-1:])
    for name, value in url.parameters:
        if name in WORDS["command_parameters"]:
            command = name_of(value)
            if verb := _verb_of(command, any_object=True):
                yield Sign.SURE if is_cart else _sign_of(verb, is_told=True)
            elif command.joined and not command.is_id and not _is_harmless(command):
                yield Sign.POSSIBLE  # no list has every verb
        elif name in WORDS["module_parameters"]:
            if (verb := _verb_of(name_of(value))) and (verb not in _ALSO_NOUNS or verb != value.lower()):
                yield _sign_of(verb, is_told=url.has_id or verb in WORDS["whole_commands"])
            elif verb and url.has_id and not _only_reads(url):
                yield Sign.POSSIBLE
        elif value not in ("0", "false", "no") and (verb := _verb_of(name_of(name))):
            yield Sign.SURE if is_cart else _sign_of(verb, is_told=verb not in _ALSO_NOUNS)


def _sign_in_label(label: str, url: str) -> Sign:
    if not (verb := _verb_of_label(label)):
        return Sign.NONE
    words = words_of(url)
    is_page = words.is_static or _only_reads(words)
    is_section = (_is_at_top(words.segments) and not words.parameters) or words.path.lower().startswith(f"/{verb}")
    is_entry = any(
        name in ("id", "title") and value.lower() == label.strip().lower() for name, value in words.parameters
    )
    if is_entry or (verb in _ALSO_NOUNS and (is_page or is_section)):
        return Sign.NONE  # the name of a wiki's page, or of a section
    is_its_title = label.strip() == words.path.rpartition("/")[2]
    if verb in WORDS["whole_commands"] and not is_its_title:
        return Sign.SURE if words.segments or words.parameters else Sign.NONE
    names = [segment.joined for segment in words.segments]
    is_repeated = verb in names and name_of(label).joined not in names  # as by "Delete this post" on /delete/my-post
    return _sign_of(verb, is_told=(is_repeated or (bool(words.parameters) and words.has_id)) and not is_page)


def _is_at_top(path: Sequence[Name]) -> bool:
    """Whether a path's last name stands where a site has its sections."""
    return all(folder.joined in WORDS["top_folders"] for folder in path[:-1])


def _sign_of(verb: str, *, is_told: bool) -> Sign:
    return Sign.SURE if is_told and verb not in WORDS["weak_verbs"] else Sign.POSSIBLE


@lru_cache(maxsize=16384)
def _verb_of_label(label: str) -> str:
    """A count may follow it, as in `Like (12)`. Any one word may follow a verb that is no noun: `Delete invoice`."""
    if len(label) > LONGEST_COMMAND:
        return ""
    name = name_of(label)
    is_pair = len(name.words) == 2 and name.words[0] in WORDS["verbs"]
    return _verb_of(name) or (name.words[0] if is_pair else "")


def _verb_of(name: Name, *, any_object: bool = False) -> str:
    """The verb of a command, or nothing. In a program's own name for something, the object may be any word."""
    if len(name.joined) <= LONGEST_COMMAND and (command := _COMMAND.fullmatch(name.joined)):
        return command[1]
    if any_object and len(name.words) <= LONGEST_IDENTIFIER and WORDS["reading"].isdisjoint(name.words):
        candidates = (*name.words, *("".join(name.words[-count:]) for count in (2, 3)))
        return next((word for word in candidates if word in _VERBS), "")
    return ""


def _is_identifier(name: Name) -> bool:
    """Whether it is written as a function's name that begins with a verb, such as `cancel_trip`, and not as a slug."""
    is_title = "_" in name.text and name.text[0].isupper()
    return name.text.isidentifier() and not is_title and not WORDS["verbs"].isdisjoint(name.words[:1])


def _is_harmless(command: Name) -> bool:
    """Whether a command's value says that it shows something, or names what is shown."""
    return command.joined.startswith(_HARMLESS) or not WORDS["reading"].isdisjoint(command.words)


def _only_reads(url: UrlWords) -> bool:
    names = (*url.segments[-1:], *(name_of(value) for _, value in url.parameters))
    is_file = url.path.rpartition(".")[2].lower() in WORDS["file_extensions"]
    return is_file or any(name.joined != "index" and name.joined.startswith(tuple(WORDS["reading"])) for name in names)
