"""Tells whether two texts are one: nothing within them differs, although a reprint may name another source."""

import re
from difflib import SequenceMatcher

from topiccrawl.text.normalize import normalize

EDGE = 4  # lines at each end that may be credits
LONGEST_CREDIT = 150  # characters
OWN_TEXT = 100  # characters; a shorter text, such as "See the attachment.", says nothing without its headline
TEMPLATE = 0.6  # the likeness of two headlines that are one form, filled in differently

_CREDIT = re.compile(
    r"\W{0,2}(?:(?:本文|文章|稿件|信息|内容)?(?:来源|转载?自|摘自|出处|原载|首发)"
    r"|原标题|原文(?:链接|地址|标题)|作者 ?:|文 ?[/|]"
    r"|(?:责任|值班)?编辑|责编|校对|审核 ?:|(?:阅读|浏览|点击)(?:量|次?数)? ?:"
    r"|本文(?:由|系|为).{0,30}(?:转载|授权|原创|发布)"
    r"|(?:source|via|credit|editor|views)s? ?:|by [a-z]+ [a-z]+$"
    r"|(?:re(?:print|publish|post)ed|syndicated) (?:from|with|by)"
    r"|(?:this (?:article|story|post) )?(?:was )?(?:originally|first) (?:published|appeared|posted)|©|copyright\b)"
)
# A credit that opens or closes a paragraph.
_DATELINE = re.compile(
    r"^[^\n,。]{0,20}(?:[电讯]|消息)(?:[ :,]|(?=\()|】)(?:\([^()\n]{0,30}\))?|^[^\n]{0,30}\([a-z ]{2,20}\) ?[-–—]+"
)
_SIGN_OFF = re.compile(r"[(【](?:来源|记者|编辑|责任编辑|完|source:)[^()【】\n]{0,30}[)】]$")
# Spaces and punctuation differ between sites. Those of a figure say something.
_UNSAID = re.compile(r"(?<!\d)[.,:]|[.,:](?!\d)|[-–—](?!\d)|[\s\"'“”‘’「」『』《》()\[\]【】。、;!?·…]")
_FIGURES = re.compile(r"\d+|[零一二三四五六七八九十百千]+(?=[批期届次号季年月轮章条])|\b(?:not|no)\b|[不未非]")


def substance(text: str) -> str:
    """What a text says: its words and figures, without the credits at its ends."""
    lines = normalize(text).split("\n")
    inner = range(EDGE, len(lines) - EDGE)
    own = [line for at, line in enumerate(lines) if at in inner or len(line) > LONGEST_CREDIT or not _is_credit(line)]
    return _UNSAID.sub("", _SIGN_OFF.sub("", _DATELINE.sub("", "\n".join(own or lines), count=1)))


def may_share_text(title: str, other: str, length: int, *, same_host: bool) -> bool:
    """Whether two headlines can stand over one text of this length. A reprint is often given another."""
    shorter, longer = sorted((normalize(each) for each in (title, other)), key=len)
    same_figures = _FIGURES.findall(shorter) == _FIGURES.findall(longer)
    if _UNSAID.sub("", shorter) in _UNSAID.sub("", longer) and (same_figures or not same_host):
        return True
    return length >= OWN_TEXT and not same_host and SequenceMatcher(None, shorter, longer).ratio() < TEMPLATE


def _is_credit(line: str) -> bool:
    """A sentence may begin with a credit's word."""
    return bool(_CREDIT.match(line)) and (line.isascii() or "," not in line or "转载" in line or "原标题" in line)
