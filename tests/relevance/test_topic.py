import pickle

from stored import stored_again

from topiccrawl.job import JobState
from topiccrawl.relevance.topic import Topic

TOPIC = Topic({"電池": 2.0, "heat pump": 1.0}, {"广告": 1.0}, inferred=True)


def test_a_topic_survives_storage_and_another_process():
    assert TOPIC.weigh("电池") == 2
    assert stored_again(topic=TOPIC).topic == TOPIC == pickle.loads(pickle.dumps(TOPIC))


def test_a_sentence_weighs_each_keyword_once():
    assert TOPIC.weigh("电池，电池和 Heat Pumps 的广告") == 3
    assert TOPIC.weigh("足球") == 0


def test_required_terms_count_for_links_like_the_best_keyword_and_an_older_topic_has_none():
    topic = Topic({"5G": 2, "6G": 1}, {"ad": 1}, require={"华为": 1})
    assert [topic.shares[number] for number, _, _ in topic.matcher.find("华为")] == [1]
    assert stored_again(topic=topic).topic == topic == pickle.loads(pickle.dumps(topic))
    assert JobState.from_stored({"topic": '{"keywords": {"5G": 1}, "exclude": {}}'}).topic.require == {}
