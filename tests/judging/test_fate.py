import pytest

from topiccrawl.judging.fate import Standard, decide_fate
from topiccrawl.records import Kind, Page, Reason, Verdict
from topiccrawl.relevance.topic import Topic

URL, LIST = "http://a.test/", {"kind": Kind.LIST}


@pytest.mark.parametrize(
    ("score", "page", "standard", "reason", "on_topic"),
    [
        (0.5, {}, {}, Reason.KEPT, True),
        (0.4, {}, {}, Reason.OFF_TOPIC, False),
        (0.0, {"series": URL}, {}, Reason.KEPT, True),
        (0.9, {"noindex": True}, {}, Reason.NOINDEX, True),
        (0.9, {"noindex": True}, {"obeys_robots": False}, Reason.KEPT, True),
        (0.9, {}, {"marks": {URL: False}}, Reason.OFF_TOPIC, False),
        (0.9, LIST, {}, Reason.LIST, True),
        (0.0, LIST, {"threshold": 0.0}, Reason.KEPT, True),
        (0.9, LIST | {"feed": True}, {"threshold": 0.0}, Reason.FEED, False),
    ],
)
def test_a_pages_fate(score, page, standard, reason, on_topic):
    standard = Standard(**{"topic": Topic({"owl": 1}, {}), "threshold": 0.5} | standard)
    fate = decide_fate(Page(URL, **{"kind": Kind.DOCUMENT} | page), Verdict(score), standard, is_part=True)
    assert (fate.reason, fate.on_topic) == (reason, on_topic)
