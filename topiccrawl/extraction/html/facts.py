"""Finds the table of facts that stands above a notice's text: its number, its issuer, whether it is in force."""

import re

from topiccrawl.extraction.html.layout import Line
from topiccrawl.extraction.html.markup import Markup

REACH = 40  # lines above the text
LONGEST_FACT = 400  # bytes
FEWEST_LABELS = 2

# The labels of China's open government catalogue, whose characters are often spaced out, and their English kin.
_LABELS = """索引号 发文字号 发文文号 文号 文件编号 发文机关 发布机构 发文单位 成文日期
    发文日期 发布日期 实施日期 施行日期 生效日期
    废止日期 失效日期 有效性 时效性 效力状态 文件状态 有效期 主题分类 公开方式 统一编号 主题词"""
_LABEL = re.compile(
    "|".join(" ?".join(label) for label in _LABELS.split())
    + r"|\b(?:(?:document|reference|docket|notice) (?:number|no)|status|effective(?: date)?|in force|issued(?: by)?"
    r"|supersede[sd]|expir(?:es|y date))\b",
    re.IGNORECASE,
)


def fact_lines(markup: Markup) -> list[Line]:
    """The lines of the smallest box above the main text that has all such labels, if it has little else."""
    lines, start = markup.layout.lines, markup.span.start
    labels = {
        number: len(_LABEL.findall(line.text))
        for number in range(max(start - REACH, 0), min(start, len(lines)))
        if not (line := lines[number]).linked and line.size <= LONGEST_FACT and _LABEL.match(line.text)
        if line.text != markup.title and (not line.boilerplate or line.tag in ("tr", "dt") or not line.text.isascii())
    }
    if sum(labels.values()) < FEWEST_LABELS:
        return []
    first, last = min(labels), max(labels)
    around = (box for box in markup.layout.boxes if box.start <= first and last < box.end and box.tag != "tr")
    box = next(around, None)
    own = lines[box.start : box.end] if box and box.end <= start else [lines[number] for number in labels]
    return [line for line in own if line.size <= LONGEST_FACT and 2 * line.linked <= line.size]
