"""Recognizes API reference pages, whose text is full of links and repeats itself on purpose."""

import re

from topiccrawl.extraction.html.layout import Line

# The labels that Javadoc, Doxygen, Sphinx and JSDoc give to the fields of a function's description.
_FIELD = re.compile(
    r"(?:(?P<certain>(?:type|template) parameters|throws|raises|specified by|return type|抛出)"
    r"|parameters|overrides|returns|return values|exceptions|since|see also|参数|返回|另请参阅) ?[:：]?",
    re.IGNORECASE,
)
_SIGNATURE = re.compile(r"[A-Za-z]\w\((?!e?s\))[^()]{0,200}\)")


def reference_fields(lines: list[Line]) -> list[int]:
    """Returns the numbers of the lines that label a field, such as "Parameters:". Other kinds of page have none."""
    fields = {
        number: match
        for number, line in enumerate(lines)
        if line.tag == "dt" and not (line.linked or line.boilerplate) and (match := _FIELD.fullmatch(line.text))
    }
    if not fields:
        return []
    # A shop has "Returns" too, and a product has "Parameters".
    labels = [match[0].lower() for match in fields.values()]
    is_certain = any(match["certain"] for match in fields.values()) or labels.count("parameters") > 1
    signatures = (_SIGNATURE.search(line.text) for line in lines[: max(fields)] if not line.boilerplate)
    return list(fields) if is_certain or any(signatures) else []
