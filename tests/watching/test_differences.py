"""What counts as a change, and how it is shown."""

from datetime import datetime

import pytest

from topiccrawl.schedules import checked_schedule, next_time
from topiccrawl.store.differences import Version, difference
from topiccrawl.watching.redlines import redline


def differs(one, other):
    old = Version("2025-03-01T08:00:00Z", "T", f"Lead\n{one}", one, None)
    return any(difference(old, Version("2025-03-09T08:00:00Z", "T", f"Lead\n{other}", other, None)))


@pytest.mark.parametrize(
    "lines",
    [
        ("来源：本站 浏览次数：998", "来源：本站 浏览次数：1.2万"),
        ("1,204 views · 3 comments", "1.3k views · 4 comments"),
        ("This page has been accessed 12 times.", "This page has been accessed 57 times."),
        ("ann wrote 5 hours ago:", "ann wrote a day ago:"),
        ("发表于 3天前", "发表于 2025-02-26"),
        ("今天是2025年3月1日 星期六", "今天是2025年3月9日 星期日"),
        ("Retrieved 2025-03-01 08:00", "Retrieved 2025-03-09 08:01"),
        ("Page generated in 0.023 seconds.", "Page generated in 0.4 seconds."),
    ],
)
def test_counters_clocks_and_ages_are_no_change(lines):
    assert not differs(*lines)


@pytest.mark.parametrize(
    "lines",
    [
        ("The agency received 4,000 comments on the rule.", "The agency received 5,000 comments on the rule."),
        ("请于开标3天前提交。", "请于开标5天前提交。"),
        ("截止日期：2025-04-01", "截止日期：2025-04-09"),
        ("Price 100 · 12 views", "Price 120 · 13 views"),
        ("Free plan: 100 views", "Free plan: 50 views"),
        ("下载 10元", "下载 20元"),
    ],
)
def test_figures_are_a_change(lines):
    assert differs(*lines)


def test_an_address_changes_unless_only_its_signature_does():
    def with_picture(query):
        return Version("2025-03-01T08:00:00Z", "T", "x", f"![](http://a.example/map.png?{query})", None)

    assert not any(difference(with_picture("Expires=1&Signature=a"), with_picture("Expires=2&Signature=b")))
    assert any(difference(with_picture("id=1"), with_picture("id=2")))


def test_a_redline_is_by_word_and_in_chinese_by_character():
    assert list(redline(["补贴8000元", "It is open."], ["补助6000元", "It is opened."])) == [
        [("", "补"), ("del", "贴8000"), ("ins", "助6000"), ("", "元")],
        [("", "It is "), ("del", "open"), ("ins", "opened"), ("", ".")],
    ]


@pytest.mark.parametrize(
    ("typed", "due"), [("6 Hours", "03-07 15:00"), ("１d", "03-08 09:00"), ("0 7 * * MON-FRI", "03-10 07:00")]
)
def test_a_schedule_is_an_interval_or_a_cron_expression(typed, due):
    assert f"{next_time(checked_schedule(typed), datetime(2025, 3, 7, 9).astimezone()):%m-%d %H:%M}" == due


@pytest.mark.parametrize("typed", ["0h", "6", "often", "0 0 31 2 *", "61 * * * *"])
def test_any_other_schedule_is_refused(typed):
    with pytest.raises(ValueError, match="no interval"):
        checked_schedule(typed)
