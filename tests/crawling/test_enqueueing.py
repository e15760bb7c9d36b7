from topiccrawl.crawling.enqueueing import merged
from topiccrawl.records import Entry, Reason, Role


def test_a_url_met_again_keeps_the_best_of_both_paths():
    deep = Entry("http://a.test/", Reason.TOO_DEEP, Role.PART, depth=5, tunnel=0, parent_url="deep", evidence=b"old")
    near = Entry("http://a.test/", depth=1, tunnel=2, parent_url="near", anchor="owls", evidence=b"new")
    assert merged(deep, near) == near._replace(role=Role.PART, tunnel=0)
    assert merged(near, deep).parent_url == "near"
