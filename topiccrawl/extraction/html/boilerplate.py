"""Removes the boilerplate between an article's paragraphs: bylines, disclaimers and calls to action."""

import re

from topiccrawl.extraction.html.body import is_prose
from topiccrawl.extraction.html.layout import Line
from topiccrawl.extraction.html.regions import RELATED_HEADING
from topiccrawl.extraction.written_dates import parse_date

_CREDIT = re.compile(
    r"\W{0,2}(?:原标题|原標題|(?:文章|本文|图片|资料)?[来來]源|作者"
    r"|(?:责任|責任|本文|值班)?(?:编辑|編輯)|责编|校对|审核|监制"
    r"|(?:发布|发表|更新)(?:时间|日期)|浏览(?:次数|量)|字号|字体|关键[词字]|标签|[上下]一篇|分享到?)"
    r" ?[:：|｜/】]"
    r"|(?:read more|read also|also read|related|see also|tags|photo|image|credit|source|filed under):"
    r"|\W{0,2}(?:advert(?:isement)?|share this(?: \w+)?|loading|comments|(?:story|article) continues.{0,24}"
    r"|广告|分享|收藏|打印|关闭|编辑|返回顶部|[上下]一页.*|.{0,12}加载中(?:，请稍[候后])?|资料图片?)\W{0,3}$"
    r"|\W?(?:责任)?编辑 \w{2,4}(?: |\W?$)|(?:简介|评论|更多)\W{0,2}$"
    r"|图片来源[^，。]{2,16}$|(?:\d{1,2} ){1,12}[上下]一[页頁]|[\d年月日/ -]{8,12} \d\d:\d\d(?::\d\d)?$",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"^\W{0,2}(?:免责|免責|版权|特别|郑重|\w{2,4})?[声聲]明[:：】]|不代表.{0,12}(?:观点|立场)|不构成.{0,6}投资建议"
    r"|未经.{0,12}(?:授权|许可|允许).{0,10}转载|转载请.{0,4}(?:注明|联系)|(?:严禁|禁止|谢绝)转载|如有侵权"
    r"|(?:扫描|长按|识别).{0,8}二维码|扫码关注|(?:欢迎|请)关注.{0,16}(?:公众号|微信|微博)|^更多.{0,30}请关注"
    r"|点击(?:进入|查看|下载)|^(?:关注|搜索)(?:微信|公众号)"
    r"|^(?:文章|本文)来源.{0,8}[:：]|^.{0,30}[\u4e00-\u9fff]>>"
    r"|(?:^|\. )(?:sign up|subscribe) (?:for|to) |^follow (?:us|\w+ \w+|@\w+) on |^click here"
    r"|\((?:image|photo|picture|credit): [^)]{2,60}\)$",
    re.IGNORECASE,
)
_TRANSLATION = re.compile(r"(?:notice|disclaimer|statement) ?[:：]", re.IGNORECASE)  # of the notice above it
_SIGN_OFF = re.compile(
    r"[(（][\w ]{1,12}[)）]|[□■].{2,14}|(?:文|图|撰文|摄影|摄制|制图|总?策划) ?[/|｜:：].{2,20}"
    r"|\w{0,8}记者(?: \w{2,4}){1,4}|\W{0,3}(?:the )?end\W{0,3}",
    re.IGNORECASE,
)
_WRITER = re.compile(r"撰?文(?: ?[/|｜丨]| \w{2,4}$)|By [A-Z]\w+ [A-Z]")
_EDGE = 2  # lines
_LONGEST_CREDIT = 100  # characters
_LONGEST_NOTICE = 250  # characters
_LONGEST_BYLINE = 60  # characters
_GALLERY_SHARE = 0.2  # a manual repeats a smaller share of its text on purpose


def without_boilerplate(lines: list[Line]) -> list[Line]:
    """Returns the lines that are not boilerplate. If that leaves none, returns all of them."""
    kept: list[Line] = []
    remaining = total = sum(line.size for line in lines)
    begun = after_notice = False
    seen: set[str] = set()
    is_gallery = sum({line.text: line.size for line in lines}.values()) < (1 - _GALLERY_SHARE) * total
    for number, line in enumerate(lines):
        text = line.text
        if line.tag == "pre":
            remaining -= line.size
            kept.append(line)
            continue
        is_related_heading = bool(RELATED_HEADING.fullmatch(text))
        if is_related_heading and begun and (after_notice or remaining < total / 4):
            break
        remaining -= line.size
        # Amid the text, a sentence with a notice's words may be an instruction or a clause.
        is_amid = _EDGE <= number < len(lines) - 2 * _EDGE and remaining > total / 4 and text[-1] in ".。；"
        is_said = line.size >= total / 2 or is_amid or line.tag == "tr"
        after_notice = not is_said and (is_notice(line) or (after_notice and bool(_TRANSLATION.match(text))))
        is_credit = line.tag not in ("tr", "dt") and len(text) < _LONGEST_CREDIT and _CREDIT.match(text)
        if is_related_heading or after_notice or is_credit or (text in seen and _is_caption(line, is_gallery)):
            continue
        seen.add(text)
        if begun or not (_is_byline(text) or _is_lead_caption(line)):
            begun = begun or is_prose(line)
            kept.append(line)
    while begun and (kept[-1].tag[0] == "h" or _SIGN_OFF.fullmatch(kept[-1].text)) and len(kept) > 1:
        kept.pop()
    return kept or lines


def is_notice(line: Line) -> bool:
    """Whether the line is a disclaimer or a call to action, such as "Follow us on ..."."""
    return len(line.text) < _LONGEST_NOTICE and bool(_NOTICE.search(line.text))


def _is_caption(line: Line, is_gallery: bool) -> bool:
    """Whether a repeated line looks like a caption that a gallery shows under every picture."""
    if not (is_gallery or line.after_image):
        return False
    return line.tag not in ("li", "tr") and (is_prose(line) or line.size > 90 or line.tag in ("dt", "dd"))


def _is_lead_caption(line: Line) -> bool:
    """Whether a line before the first paragraph is the short caption of the first picture."""
    return line.after_image and line.tag in ("div", "p", "center") and not is_prose(line) and line.size < 90


def _is_byline(text: str) -> bool:
    if len(text) >= _LONGEST_BYLINE or "。" in text or text[-1] == ".":
        return False
    return bool(_WRITER.match(text) or parse_date(text))
