import pytest

from topiccrawl.crawling.joining import refuse_lower_limits
from topiccrawl.errors import ArgumentError
from topiccrawl.options import Options


def join(name, own, job):
    if name == "DEPTH_LIMIT":
        refuse_lower_limits(Options(), Options(), own_depth_limit=own, job_depth_limit=job)
    else:
        refuse_lower_limits(Options(**{name: own}), Options(**{name: job}), own_depth_limit=0, job_depth_limit=0)


@pytest.mark.parametrize(
    ("name", "strict", "wide"),
    [
        ("max_pages", 10, 200),
        ("max_pages", 200, 0),
        ("max_depth", 0, 1),
        ("max_depth", 9, None),
        ("tunnel", 0, 3),
        ("threshold", 0.9, 0.5),
        ("scope", "host", "site"),
        ("scope", "a.test", "web"),
        ("scope", "a.test", "b.test, a.test"),
        ("allow", "/news/", ""),
        ("deny", "/news/", ""),
        ("archive", "kept", "all"),
        ("DEPTH_LIMIT", 2, 0),
    ],
)
def test_a_joiner_may_repeat_or_raise_a_limit_but_not_lower_it(name, strict, wide):
    join(name, strict, strict)
    join(name, wide, strict)
    with pytest.raises(ArgumentError) as caught:
        join(name, strict, wide)
    assert list(caught.value.problems) == [name]
