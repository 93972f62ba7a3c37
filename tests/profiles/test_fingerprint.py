from datetime import UTC, datetime

import pytest

from webgather.profiles.fingerprint import are_duplicates
from webgather.records.document import Block

RULES = [f"第{number}条 各单位应当按照学校的有关规定，认真做好本年度的考核工作。" for number in range(12)]


@pytest.fixture
def is_copy(profile_of):
    def compare(first, second, titles=("考核通知", "考核通知")):
        one, other = profile_of(*first, title=titles[0]), profile_of(*second, title=titles[1])
        answer = are_duplicates(one.fingerprint, other.fingerprint)
        assert are_duplicates(other.fingerprint, one.fingerprint) == answer
        return answer

    return compare


def test_a_mirror_is_a_copy_whatever_its_frame_script_or_line_breaks(is_copy):
    assert is_copy(RULES, [Block("镜像站首页", main=False), *RULES])
    assert is_copy(RULES, [rule.replace("学校", "學校") for rule in RULES])
    assert is_copy(RULES, ["".join(RULES)])
    assert is_copy(["浏览次数：12", *RULES], ["浏览次数：3456", *RULES])


def test_a_print_version_is_a_copy(is_copy):
    printed = [Block("考核通知", "h1"), *RULES, "【打印本页】【关闭窗口】"]
    assert is_copy(RULES, printed)
    assert is_copy(RULES, printed, titles=("考核通知", "考核通知 - 打印版"))


def test_notices_that_differ_in_one_date_name_or_headline_are_not_copies(is_copy):
    for day in range(2, 32):
        assert not is_copy([*RULES, "2024年3月1日"], [*RULES, f"2024年3月{day}日"])
    assert not is_copy(["拟聘任张三为教授。", *RULES], ["拟聘任欧阳修为教授。", *RULES])
    assert not is_copy(RULES, RULES, titles=("2023年考核通知", "2024年考核通知"))


def test_the_same_notice_published_on_another_day_is_not_a_copy(profile_of):
    one, other = (profile_of(*RULES, published_at=datetime(year, 3, 1, tzinfo=UTC)) for year in (2023, 2024))
    assert not are_duplicates(one.fingerprint, other.fingerprint)
    assert are_duplicates(one.fingerprint, profile_of(*RULES).fingerprint)


def test_a_page_with_much_more_text_or_with_none_is_not_a_copy(is_copy):
    assert not is_copy(RULES[:9], RULES)
    assert not is_copy([], [])


def test_notices_from_one_form_with_other_attachments_are_not_copies(is_copy):
    physics, chemistry = (
        [*RULES, Block(f"附件【{name}】已下载{count}次", main=False, anchors=(name,))]
        for name, count in (("物理学院名单.xlsx", 3), ("化学学院名单.xlsx", 3))
    )
    assert not is_copy(physics, chemistry)
    assert is_copy(
        physics, [*RULES, Block("物理学院名单.xlsx 8次", main=False, anchors=("物理学院名单.xlsx",))]
    )
    assert is_copy(physics, RULES)


def test_posters_over_the_same_few_words_are_not_copies(profile_of):
    first, mirrored, second = (
        profile_of("欢迎广大师生参加！", title="学术讲座", images=(image,)).fingerprint
        for image in ("http://a.edu.cn/1.jpg", "https://b.edu.cn/1.jpg", "http://a.edu.cn/2.jpg")
    )
    assert are_duplicates(first, mirrored)
    assert not are_duplicates(first, second)
