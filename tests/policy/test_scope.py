import pytest

from topiccrawl.options import Options
from topiccrawl.policy.scope import Scope
from topiccrawl.records import Entry, Reason, Role


def scope(seed="https://www.example.co.uk/", **arguments):
    return Scope(Options.parse({"seed": seed, **arguments}))


@pytest.mark.parametrize(
    ("seed", "name", "inside", "outside"),
    [
        ("www.example.co.uk", "site", "news.example.co.uk", "other.co.uk"),
        ("a.github.io", "site", "x.a.github.io", "b.github.io"),
        ("127.0.0.1:81", "site", "127.0.0.1:82", "127.0.0.2"),
        ("www.example.org", "host", "www.example.org", "example.org"),
        ("www.example.org", "Gov.cn， *.example.net", "www.gov.cn", "notgov.cn"),
        ("www.example.org", "gov.cn", "www.example.org", "news.example.org"),
    ],
)
def test_scope_takes_in_the_right_hosts(seed, name, inside, outside):
    limits = scope(seed, scope=name)
    assert limits.covers(f"http://{inside}/")
    assert not limits.covers(f"http://{outside}/")


@pytest.mark.parametrize(
    ("path", "entry", "reason"),
    [
        ("news/a", {"depth": 2, "tunnel": 1, "redirects": 10}, None),
        ("shop/a", {}, Reason.DENIED),
        ("news/print", {}, Reason.DENIED),
        ("news/a", {"depth": 3}, Reason.TOO_DEEP),
        ("news/a", {"tunnel": 2}, Reason.TUNNEL),
        ("shop/print", {"role": Role.SEED}, None),
        ("news/a", {"role": Role.SEED, "redirects": 11}, Reason.TOO_MANY_REDIRECTS),
    ],
)
def test_each_limit_has_its_reason_and_seeds_are_exempt(path, entry, reason):
    limits = scope(allow="/news/", deny="print", max_depth=2, tunnel=1)
    assert limits.refusal(Entry(f"https://example.co.uk/{path}", **entry)) is reason
