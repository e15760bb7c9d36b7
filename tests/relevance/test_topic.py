import pickle

from topiccrawl.relevance.topic import Topic

TOPIC = Topic({"電池": 2.0, "heat pump": 1.0}, {"广告": 1.0}, inferred=True)


def test_a_topic_survives_storage_and_another_process():
    assert TOPIC.weigh("电池") == 2
    assert Topic.from_json(TOPIC.to_json()) == TOPIC == pickle.loads(pickle.dumps(TOPIC))


def test_a_sentence_weighs_each_keyword_once():
    assert TOPIC.weigh("电池，电池和 Heat Pumps 的广告") == 3
    assert TOPIC.weigh("足球") == 0
