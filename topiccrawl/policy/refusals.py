"""Recognises a refusal: a response that turns the crawler away, and so says nothing about the page."""

import re
from urllib.parse import unquote

from topiccrawl.policy.fetch_failure import FetchFailure
from topiccrawl.records import Kind, Page, Place, Reason
from topiccrawl.run_warnings import WarningKind

REFUSING_STATUSES = frozenset({401, 403, 412})

_LONGEST_NOTICE = 600  # bytes of main text; an article about logins or blocks is longer
_LONGEST_TITLED_NOTICE = 1500  # with a title that says so too, as some notices explain themselves at length
_MOST_LINKS = 20  # outside its menus; a page with more is a list, whatever else it says
_MOST_LINKS_OF_A_FORM = 5  # such as "register" and "forgotten your password?"
_PASSWORD_BOX = re.compile(rb"""<input\s[^<>]{0,500}?\btype\s?=\s?["']?password""", re.IGNORECASE)
_TITLE_PARTS = re.compile(r"\s[-–—·]\s|[|_]|(?<=[^\x00-\x7f])-")
_CHALLENGE_TITLE = re.compile(
    r"just a moment|one more step|attention required|access (?:to this page has been )?denied|security check"
    r"|(?:human|bot|security) verification|verification required|captcha|are you a (?:ro)?bot|robot check"
    r"|pardon our interruption|request (?:blocked|rejected)|too many requests|(?:403 )?forbidden|ddos-guard"
    r"|.{0,4}(?:安全|人机|人機|访问|滑动|滑块)(?:验证|驗證|检查|检测)|验证码|请输入验证码"
    r"|(?:访问|訪問|环境)(?:异常|異常|受限|被拒绝|过于频繁)|(?:禁止|拒绝)访问",
    re.IGNORECASE,
)
_CHALLENGE_TEXT = re.compile(
    r"(?:verify|verifying|confirm|prove|making sure)(?: that)? you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|unusual (?:traffic|activity) from your"
    r"|(?:complete|solve) the (?:captcha|security check|challenge below)|enable javascript and cookies to continue"
    r"|you have been (?:temporarily )?(?:blocked|rate.limited)|too many requests from your"
    r"|your (?:ip(?: address)?|request|access) (?:has been|was|is) (?:temporarily )?(?:blocked|banned|denied)"
    r"|(?:您|你|当前)[^。]{0,12}(?:访问|訪問|请求|操作)[^。，]{0,4}(?:过于频繁|過於頻繁|太频繁|过快|过高|异常|被拦截)"
    r"|[请請][^。，]{0,10}完成[^。，]{0,8}(?:验证|驗證)|完成验证后|[拖滑]动[^。，]{0,4}滑块"
    r"|[请請][输輸]入[^。，]{0,6}(?:验证码|驗證碼)[^。]{0,8}(?:继续|繼續|访问|訪問)"
    r"|(?:您|你)的 ?IP[^。，]{0,20}(?:封禁|限制|屏蔽|禁止)",
    re.IGNORECASE,
)
_LOGIN_TITLE = re.compile(
    r"(?:please |user |member |account )?(?:log|sign)[ -]?(?:in|on)(?: required| to .{1,30})?|authentication required"
    r"|(?:请先?|請先?|用户|用戶|会员|會員|账号|帐号|系统)?登[录錄入陆]|统一身份认证",
    re.IGNORECASE,
)
# Not "log in to comment", which stands below many a short article.
_LOGIN_TEXT = re.compile(
    r"(?:log|sign)(?:ged|ed)?[ -]?in (?:first )?to (?:continue|(?:view|see|read|access) (?:this|the) (?:page|content|"
    r"article|forum|topic))|(?:login|authentication) (?:is )?required|your session has (?:expired|timed out)"
    r"|登[录錄入陆]以?[后後]?(?:才能|才可以?|方可|即可|可以?|再)?(?:继续|繼續|查看|访问|訪問|浏览|瀏覽|阅读)"
    r"(?![^。，]{0,4}(?:评论|回复|附件|更多))|登[录錄]状?态?已?(?:过期|失效|超时)|^\W{0,20}[请請]先登[录錄入陆]\W{0,20}$",
    re.IGNORECASE | re.MULTILINE,
)
_MAINTENANCE_TITLE = re.compile(
    r"(?:(?:site|website|system|scheduled|down for|under|undergoing) ){0,2}maintenance(?: mode| in progress)?"
    r"|(?:service|site) (?:temporarily )?unavailable|we['’]ll be (?:right back|back soon)"
    r"|(?:网站|網站|系统|系統|站点)?(?:正在)?(?:升级)?(?:维护|維護)中|(?:网站|網站|系统|系統|站点)(?:升级)?(?:维护|維護)",
    re.IGNORECASE,
)
_MAINTENANCE_TEXT = re.compile(
    r"(?:down|offline|closed|unavailable) for (?:scheduled |planned )?maintenance"
    r"|(?:site|we|service) (?:is|are) (?:currently |temporarily )?(?:under|undergoing|performing) (?:\w+ )?maintenance"
    r"|(?:网站|網站|系统|系統|站点|本站)[^。，]{0,4}(?:(?:正在|暂时关闭)[^。，]{0,4}(?:维护|維護)|(?:维护|維護)中)",
    re.IGNORECASE,
)
_RETURN_ADDRESS = re.compile(r"[^=]*=(?:/|%2f|https?(?::|%3a))", re.IGNORECASE)
_SEGMENT = (
    r"(?:^https?://(?:{hosts})\.|/(?:{names})(?:\.\w{{2,6}})?/?(?:[?;]|$)|[?&](?:do|action|mod|act|a)=(?:{names})\b)"
)
_LOGIN_URL = re.compile(
    _SEGMENT.format(hosts="login|signin", names=r"(?:wp-|user|service)?(?:log|sign)[-_]?(?:in|on)|logging")
    + r"|(?:special|特殊):(?:userlogin|用户登录)",
    re.IGNORECASE,
)
_CHALLENGE_URL = re.compile(
    _SEGMENT.format(hosts="captcha|verify", names=r"\w{0,12}captcha|verify|antispider|blocked|access[-_]?denied"),
    re.IGNORECASE,
)

_CHALLENGE = FetchFailure(Reason.REFUSED, "a verification page came in its place")
_LOGIN = FetchFailure(Reason.REFUSED, "a login page came in its place")
_MAINTENANCE = FetchFailure(Reason.REFUSED, "a maintenance notice came in its place")
_TO_CHALLENGE = FetchFailure(Reason.REFUSED, "it redirects to a verification page")
_TO_LOGIN = FetchFailure(Reason.REFUSED, "it redirects to a login page")
_NOTICES = (
    (_CHALLENGE, _CHALLENGE_TITLE, _CHALLENGE_TEXT),
    (_LOGIN, _LOGIN_TITLE, _LOGIN_TEXT),
    (_MAINTENANCE, _MAINTENANCE_TITLE, _MAINTENANCE_TEXT),
)


def refusal_in(page: Page) -> FetchFailure | None:
    """The refusal that a page with status 200 amounts to. A login page at its own URL is none."""
    if len(page.text) > _LONGEST_TITLED_NOTICE or page.feed:
        return None
    if sum(link.place is not Place.NAVIGATION for link in page.links) > _MOST_LINKS:
        return None
    size = len(page.text.encode())
    names = [part.strip(" .…!！") for part in _TITLE_PARTS.split(page.title)]
    for refusal, title, text in _NOTICES:
        in_title = any(map(title.fullmatch, names))
        # A short document may be about its title, or quote a notice. One sign is enough only if it says little else.
        longest = _LONGEST_NOTICE / 2 if page.kind is Kind.DOCUMENT else _LONGEST_NOTICE
        in_text = (in_title or size <= longest) and bool(text.search(f"{page.title}\n{page.text}"))
        if (in_title and in_text and size <= _LONGEST_TITLED_NOTICE) or ((in_title or in_text) and size <= longest):
            return None if refusal is _LOGIN and _LOGIN_URL.search(unquote(page.url)) else refusal
    return None


def login_form_in(page: Page, html: bytes) -> FetchFailure | None:
    """The refusal that a page amounts to if it has little but a password box, whatever its words.

    Many pages hide such a box for strangers, so this is evidence only where the crawl has a login.
    """
    links = sum(link.place is not Place.NAVIGATION for link in page.links)
    if len(page.text.encode()) > _LONGEST_NOTICE / 2 or links > _MOST_LINKS_OF_A_FORM:
        return None
    # With a second box, the form changes a password.
    return _LOGIN if len(_PASSWORD_BOX.findall(html)) == 1 and not _LOGIN_URL.search(unquote(page.url)) else None


def refusal_by_redirect(url: str, target: str) -> FetchFailure | None:
    """The refusal that a redirect amounts to, if it leads from another page to a login or a verification."""
    for refusal, pattern in ((_TO_CHALLENGE, _CHALLENGE_URL), (_TO_LOGIN, _LOGIN_URL)):
        if pattern.search(unquote(target)) and not pattern.search(unquote(url)):
            return refusal
    return None


def destination_of(url: str) -> str:
    """A redirect's target, without the parameters that tell a login or a notice which page to return to."""
    address, _, query = url.partition("?")
    if found := _LOGIN_URL.search(unquote(url)) or _CHALLENGE_URL.search(unquote(url)):
        return f"{address} {found[0]}"
    return f"{address}?{'&'.join(pair for pair in query.split('&') if not _RETURN_ADDRESS.match(pair))}"


def is_refusal(failure: FetchFailure) -> bool:
    """Whether a run of such failures means that the host turns the crawler away."""
    if failure.reason is Reason.HTTP_ERROR:
        return failure.status in REFUSING_STATUSES
    return failure.reason in (Reason.REFUSED, Reason.SERVER_ERROR)


def warning_kind(failure: FetchFailure) -> WarningKind:
    """What to tell the user of a host whose requests fail like this."""
    if failure in (_LOGIN, _TO_LOGIN) or failure.status == 401:
        return WarningKind.LOGIN
    if failure in (_CHALLENGE, _TO_CHALLENGE):
        return WarningKind.CHALLENGE
    if failure == _MAINTENANCE:
        return WarningKind.MAINTENANCE
    if failure.reason is Reason.ROBOTS:
        return WarningKind.CRAWL_DELAY
    if not is_refusal(failure):
        return WarningKind.UNREACHABLE
    return WarningKind.SERVER_ERRORS if (failure.status or 0) >= 500 else WarningKind.REFUSED
