"""Bylines, disclaimers and appeals that stand among an article's paragraphs."""

import re

from topiccrawl.reading.body import is_prose
from topiccrawl.reading.dates import parse_date
from topiccrawl.reading.layout import Line

_CREDIT = re.compile(
    r"\W{0,2}(?:原标题|原標題|(?:文章|本文|图片|资料)?[来來]源|作者"
    r"|(?:责任|責任|本文|值班)?(?:编辑|編輯)|责编|校对|审核|监制"
    r"|(?:发布|发表|更新)(?:时间|日期)|浏览(?:次数|量)|字号|字体|关键[词字]|标签|[上下]一篇|分享到?|频道|专题) ?[:：|｜/】]"
    r"|(?:read more|read also|also read|related|see also|tags|photo|image|credit|source|filed under):"
    r"|\W{0,2}(?:advertisement|share this(?: \w+)?|loading|广告|分享|收藏|打印|关闭|返回顶部|[上下]一页.*|.{0,12}加载中)\W{0,3}$"
    r"|\W?(?:责任)?编辑 \w{2,4}(?: |\W?$)|(?:A[-+] ?){2}$|(?:简介|评论|更多)\W{0,2}$|\d{5,}$"
    r"|(?:\d{1,2} ){1,12}[上下]一[页頁]",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"^\W{0,2}(?:免责|免責|版权|特别|郑重|\w{2,4})?[声聲]明[:：】]|不代表.{0,12}(?:观点|立场)|不构成.{0,6}投资建议"
    r"|未经.{0,12}(?:授权|许可|允许).{0,10}转载|转载请.{0,4}(?:注明|联系)|如有侵权|(?:扫描|长按|识别).{0,8}二维码|扫码关注"
    r"|(?:欢迎|请)关注.{0,16}(?:公众号|微信)|点击(?:进入|查看|下载)|^海量资讯"
    r"|^(?:sign up|subscribe) (?:for|to) |^follow (?:us|\w+ \w+) on |^click here",
    re.IGNORECASE,
)
_FILE_ADDRESS = re.compile(r"(?:https?:)?//\S{1,500}\.(?:jpe?g|png|gif|webp)", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[\d年月日/ -]{8,12} \d\d:\d\d(?::\d\d)?")
_RELATED = re.compile(
    r"\W{0,2}(?:(?:相关|相關|推荐|热门|延伸)(?:阅读|閱讀|新闻|文章|推荐|链接|报道)|猜你喜欢"
    r"|related (?:articles|posts|stories)"
    r"|you (?:may|might) also like)\W{0,2}",
    re.IGNORECASE,
)


def without_clutter(lines: list[Line]) -> list[Line]:
    """The article's own lines; all of them if it has nothing else."""
    kept: list[Line] = []
    remaining = total = sum(line.size for line in lines)
    begun = False
    seen: set[str] = set()  # galleries repeat one caption under every picture
    for line in lines:
        if remaining < total / 4 and _RELATED.fullmatch(line.text):
            break
        remaining -= line.size
        if _FILE_ADDRESS.fullmatch(line.text) or (line.size > 45 and line.tag != "pre" and line.text in seen):
            continue
        seen.add(line.text)
        if len(line.text) < 100 and (_CREDIT.match(line.text) or _RELATED.fullmatch(line.text)):
            continue
        if len(line.text) < 250 and line.size < total / 2 and _NOTICE.search(line.text):
            continue
        if (
            not begun
            and len(line.text) < 60
            and "。" not in line.text
            and line.text[-1] != "."
            and parse_date(line.text)
        ):
            continue
        begun = begun or is_prose(line)
        kept.append(line)
    return kept or lines
