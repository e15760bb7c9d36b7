import pytest
from loopback import article, page

from topiccrawl.extraction.html.markup import parse
from topiccrawl.extraction.html.page import read_page
from topiccrawl.policy.refusals import refusal_by_redirect, refusal_in, warning_kind


def kind_of(html, url="http://a.test/news/1"):
    refusal = refusal_in(read_page(url, parse(html)))
    return refusal and warning_kind(refusal)


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<title>Just a moment...</title><script src=/c.js></script>", "challenge"),
        (page("a.test", ["Please verify that you are a human to go on."]), "challenge"),
        (page("提示", ["您的访问过于频繁，请稍后再试。"]), "challenge"),
        (page("示例网", ["请拖动下方滑块完成拼图"]), "challenge"),
        ("<title>Sign in - Example</title><form><input type=password></form><a href=/join>Join</a>", "login"),
        (page("提示信息", ["抱歉，您需要登录后才能查看本帖。"]), "login"),
        (page("Example", ["You must be logged in to view this page."], navigation=["/", "/news"]), "login"),
        (article("volcano", "/a").replace("</article>", "<p>Sign in to continue.</p></article>"), None),
        (page("Ash falls", ["Ash fell on the town today.", "Log in to comment."]), None),
        (page("快讯", ["火山今天凌晨喷发，附近居民已经撤离。", "登录后查看评论"]), None),
        (page("How a captcha works", ["It shows a puzzle that people solve easily."]), None),
        (page("Login", links={f"/{n}": f"A thread about logins, number {n}" for n in range(30)}), None),
    ],
)
def test_a_notice_is_a_refusal_and_a_page_that_mentions_one_is_not(html, kind):
    assert kind_of(html) == kind


def test_the_login_page_at_its_own_url_is_no_refusal():
    assert kind_of(page("Log in"), "http://a.test/login") is None


@pytest.mark.parametrize(
    ("target", "refused"),
    [
        ("/accounts/login/?next=/a", True),
        ("/users/sign_in", True),
        ("/member.php?mod=logging&action=login", True),
        ("/index.php?title=Special:UserLogin&returnto=A", True),
        ("/antispider/?from=a", True),
        ("/guides/login-free-charging", False),
        ("/news/how-to-verify", False),
    ],
)
def test_a_redirect_to_a_login_or_a_verification_is_a_refusal(target, refused):
    assert bool(refusal_by_redirect("http://a.test/a", f"http://a.test{target}")) == refused
