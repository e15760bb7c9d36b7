import pytest

from topiccrawl.records import Reason
from topiccrawl.relevance.fate import Fate, PageFacts, decide_fate


@pytest.mark.parametrize(
    ("facts", "threshold", "reason", "on_topic"),
    [
        ({"score": 0.5}, 0.5, Reason.KEPT, True),
        ({"score": 0.4}, 0.5, Reason.OFF_TOPIC, False),
        ({"score": 0.0, "continues_article": True}, 0.5, Reason.KEPT, True),
        ({"score": 0.9, "noindex": True}, 0.5, Reason.NOINDEX, True),
        ({"score": 0.9, "is_list": True}, 0.5, Reason.LIST, True),
        ({"score": 0.0, "is_list": True}, 0.0, Reason.KEPT, True),
        ({"score": 0.9, "is_list": True, "is_feed": True}, 0.0, Reason.FEED, False),
    ],
)
def test_a_pages_fate(facts, threshold, reason, on_topic):
    assert decide_fate(PageFacts(**facts), threshold) == Fate(reason=reason, on_topic=on_topic)
