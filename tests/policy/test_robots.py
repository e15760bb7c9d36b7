import pytest

from topiccrawl.policy.robots import Robots

RULES = "User-agent: *\nDisallow: /\n\nUser-agent: topiccrawl\nCrawl-delay: 2.5\nDisallow: /a\nAllow: /a/open$\n"


@pytest.mark.parametrize(
    "body",
    [RULES.encode(), RULES.replace("\n", "\r\n").encode("utf-8-sig"), "# 禁止\n".encode("gbk") + RULES.encode()],
)
def test_our_own_group_and_its_longest_rule_decide(body):
    robots = Robots.from_response("topiccrawl/1.0 (a crawler)", 200, body)
    assert [robots.allows(f"http://a.test{path}") for path in ("/", "/a/x", "/a/open")] == [True, False, True]
    assert robots.delay == 2.5


def test_a_client_error_allows_all_whatever_its_body_and_a_server_error_leaves_the_rules_unknown():
    assert Robots.from_response("topiccrawl", 403, RULES.encode()).allows("http://a.test/a")
    assert Robots.from_response("topiccrawl", 503, b"") is None


@pytest.mark.parametrize("agent", ["topiccrawl/1.0 (a robot)", "Mozilla/5.0 (compatible; topiccrawl/1.0)"])
@pytest.mark.parametrize(
    ("group", "binds"),
    [("Robot", False), ("topic", False), ("topiccrawler", False), ("TopicCrawl", True), ("topiccrawl/2", True)],
)
def test_a_group_binds_only_if_it_names_the_product_token(agent, group, binds):
    body = f"User-agent: {group}\rDisallow: /\r\rUser-agent: *\rAllow: /".encode()
    assert Robots.from_response(agent, 200, body).allows("http://a.test/") != binds
