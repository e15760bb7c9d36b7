"""Reads the strings in JavaScript, and the sums of strings, without running it."""

import re
from collections.abc import Iterator, Mapping

UNKNOWN = "\ufffc"  # stands for a value that only running the script would give
_LONGEST_VARIABLE = 2_048  # characters, so that variables which repeat one another cannot multiply
_MOST_ADDED = 8_192  # characters that variables may add to one sum
_MOST_ARGUMENTS = 12

# The closing quote is optional, so that an unclosed string is scanned once.
STRING = r""""[^"\\\n]*+(?:\\[\s\S][^"\\\n]*+)*"?|'[^'\\\n]*+(?:\\[\s\S][^'\\\n]*+)*'?|`[^`]*+`?"""
_TOKEN = re.compile(rf"(?://|<!--)[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)|({STRING}|[\w$]++|[=!<>]==?|\S)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([\s\S]))")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "\n": "", "\r": ""}
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_ENDS = frozenset((";", ",", "var", "let", "const", "if", "else", "function", "return"))


def tokens_of(script: str) -> list[str]:
    """The strings, words and signs of a script, without its comments."""
    return list(filter(None, _TOKEN.findall(script)))


def string_value(literal: str) -> str:
    """The text that a string literal stands for."""
    text = literal[1:].removesuffix(literal[0])
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda m: _CONTROLS.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def evaluate(tokens: list[str], start: int, variables: Mapping[str, str]) -> tuple[str, int]:
    """Returns the value of a sum such as `"/a/" + id`, and the position after it. Any other term is UNKNOWN."""
    terms: list[list[str]] = [[]]
    depth, end = 0, start
    while end < len(tokens):
        token, term = tokens[end], terms[-1]
        starts_statement = term and _is_word(token) and (_is_word(term[-1]) or term[-1][0] in "\"'`)")
        if not depth and (token in _ENDS or token in _CLOSING or starts_statement):
            break
        if token in ("{", "function"):
            return UNKNOWN, end
        depth += (token in _OPENING) - (token in _CLOSING)
        if token == "+" and not depth:
            terms.append([])
        else:
            term.append(token)
        end += 1
    values = [_term_value(term, variables) for term in terms]
    is_arithmetic = len(values) > 1 and values[0].isdigit() and values[1].isdigit() and terms[0][0][0] not in "\"'"
    added = sum(map(len, values)) - sum(map(len, tokens[start:end]))
    return UNKNOWN if is_arithmetic or added > _MOST_ADDED else "".join(values), end


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] in "_$"


def _term_value(term: list[str], variables: Mapping[str, str]) -> str:
    if len(term) != 1:
        return UNKNOWN
    token = term[0]
    if token[0] in "\"'`":
        return UNKNOWN if token[0] == "`" and "${" in token else string_value(token)
    return token if token.isdigit() else variables.get(token, UNKNOWN)


def calls_of(tokens: list[str], given: Mapping[str, str] | None = None) -> Iterator[tuple[str, list[str]]]:
    """Yields the name and arguments of each call, with the variables that were set before it, and those `given`.

    An assignment counts as a call whose name ends with `=`. A name keeps its object, as in `window.open`.
    """
    variables, at = dict(given or {}), 1
    while at < len(tokens):
        sign, name = tokens[at], tokens[at - 1]
        if name in ("+", "-") and sign in ("=", name):
            variables[tokens[at - 2]] = UNKNOWN  # a counter, or a text that grows
        if sign not in ("(", "=") or not _is_word(name) or name in ("if", "for", "while", "void", "function"):
            at += 1
            continue
        if at > 2 and tokens[at - 2] == ".":
            name = f"{tokens[at - 3]}.{name}"
        is_definition = at > 1 and tokens[at - 2] == "function"
        value, at = evaluate(tokens, at + 1, variables)
        arguments = [value]
        while sign == "(" and tokens[at : at + 1] == [","] and len(arguments) < _MOST_ARGUMENTS:
            value, at = evaluate(tokens, at + 1, variables)
            arguments.append(value)
        if sign == "=":
            variables[name] = value if len(value) <= _LONGEST_VARIABLE else UNKNOWN
            yield f"{name}=", arguments
        elif not is_definition:
            yield name, arguments
        at += 1
