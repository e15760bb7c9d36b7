"""Chooses an attachment's title. What a program or a download link calls every file is no title."""

import re

from topiccrawl.extraction.html.headline import MAX_TITLE
from topiccrawl.extraction.html.layout import tidy

_FIRST_LINES = 5  # a title may stand below "附件1" and a number
_EXTENSION = re.compile(
    r"\.(?:pdf|docx?|dotx?|wps|rtf|txt|md|xlsx?|et|pptx?|dps|od[tsp]|indd|cdr|ai|psd|qxd|dvi|tex|tmp)\W{0,2}$",
    re.IGNORECASE,
)
_PRINTED_BY = re.compile(r"\W*microsoft (?:office )?(?:word|excel|powerpoint)\b(?: [-–]|$)", re.IGNORECASE)
# A title of these words, digits and signs alone says nothing about its file.
_EMPTY_WORDS = re.compile(
    r"(?<![a-z])(?:untitled|anonymous|unspecified|unnamed|draft|final|copy|output|main|no|title|unknown|none|null|default|normal|blank|new|template|microsoft|ms|office|wps|word"
    r"|excel|powerpoint|document|presentation|slide|(?:work)?(?:book|sheet)|spreadsheet|layout|print|scan(?:ned)?"
    r"|download|click|here|to|the|view|open|read|full|text|file|attachment|annex|appendix|more|format|version"
    r"|pdf|docx?|xlsx?|pptx?|rtf|txt|md|[km]b?)(?![a-z])"
    r"|演示文稿|演示|[简簡][报報]|幻[灯燈]片|投影片|工作[簿表]|活[页頁]簿|表格|文字文稿|文字|文[档檔件]|新建|空白|模板"
    r"|未命名|[无無]?[标標][题題]|[点點][击擊此]|下[载載]|查看|附[件表录錄][一二三四五六七八九十]*|[全正原]文|更多|版"
    r"|[\W\d_]",
    re.IGNORECASE,
)


def choose_title(stated: str, anchor: str, lines: list[str]) -> str:
    """The title that the file states, or else the text of the link to it, or else one of its first lines."""
    own = "" if _EXTENSION.search(stated) or _PRINTED_BY.match(stated) else stated
    titles = (tidy(title)[:MAX_TITLE] for title in (own, _EXTENSION.sub("", anchor), *lines[:_FIRST_LINES]))
    return next((title for title in titles if _EMPTY_WORDS.sub("", title)), tidy(lines[0])[:MAX_TITLE])
