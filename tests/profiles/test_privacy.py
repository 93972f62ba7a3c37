import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgather.profiles.privacy import mask_ids
from webgather.records.document import Block, Link
from webgather.store.base import Loaded

NUMBER = "11010519491231002X"  # the example in GB 11643
MASKED = "110105************"
FULL_WIDTH = "".join(chr(ord(character) + 0xFEE0) for character in NUMBER)


@pytest.mark.parametrize(
    ("written", "masked"),
    [
        (NUMBER, MASKED),
        (NUMBER.lower(), MASKED),
        (FULL_WIDTH, FULL_WIDTH[:6] + "*" * 12),
        ("110105 19491231 002X", "110105 ******** ****"),
        ("110105-1949-1231-002X", "110105-****-****-****"),
        ("1101 0519 4912 3100 2X", "1101 0*** **** **** **"),
        ("11010519491231002 X", "110105*********** *"),
        ("7 1101051949\n1231002X 85", "7 110105****\n******** 85"),
        (f"20230101{NUMBER}85", f"20230101{MASKED}85"),
        (NUMBER * 2, MASKED * 2),
    ],
)
def test_a_valid_number_is_masked_however_it_is_typed(written, masked):
    assert mask_ids(f"身份证号{written}，") == f"身份证号{masked}，"


@pytest.mark.parametrize(
    "other",
    [
        "110105194912310021",
        "202401051234567890",
        "13800138000",
        "110105\n19491231002X",  # a code, and a student number in the next cell
        "9110105 19491231 002X",
        "11 0 105 19 49 12 31 0 0 2X",
        "5" + "770105194912310022",  # valid, but of no province
    ],
)
def test_other_numbers_are_left_alone(other):
    assert mask_ids(other) == other


@pytest.mark.parametrize("lines", [[NUMBER[:10], NUMBER[10:]], list(NUMBER)])
def test_a_number_that_a_table_breaks_over_lines_or_cells_is_masked(profile_of, lines):
    profile = profile_of("1", "张三", *lines, "3000")
    assert profile.text.replace("\n", "").endswith("*" * 12 + "3000")
    assert profile.masked_ids == 1


@given(st.text("0123456789 \n-X名"), st.text("0123456789 \n-X名"))
def test_whatever_stands_beside_a_number_it_is_masked_and_the_text_keeps_its_length(before, after):
    masked = mask_ids(before + NUMBER + after)
    assert len(masked) == len(before + NUMBER + after)
    assert masked[len(before) + 6 :].startswith("*" * 12)


@given(st.from_regex(r"[1-6][1-5][0-9]{4}19[0-9]{2}0[1-9]1[0-9]{4}", fullmatch=True))
def test_exactly_the_check_digit_of_the_standard_makes_a_number_valid(start):
    weights = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2]
    right = "10X98765432"[sum(int(digit) * weight for digit, weight in zip(start, weights, strict=True)) % 11]
    assert [check for check in "0123456789X" if "*" in mask_ids(start + check)] == [right]


def test_no_field_of_a_profile_keeps_the_number(profile_of):
    profile = profile_of(
        Block(f"张三的号码是{NUMBER}，请核对。", anchors=(NUMBER,), stressed=(NUMBER[6:14],)),
        Block(f"联系人 {NUMBER}", main=False),
        title=f"公示 {NUMBER}",
        author=NUMBER,
        site_name=NUMBER,
        fields={"证件": NUMBER},
        images=(f"https://www.example.edu.cn/{NUMBER}.jpg",),
        linked_as=(NUMBER,),
    )
    assert b"19491231" not in msgspec.json.encode(profile)
    assert profile.text == f"张三的号码是{MASKED}，请核对。"
    assert profile.masked_ids == 1


def test_the_text_of_a_link_to_a_page_is_shown_masked():
    page = Loaded("http://a.cn/", None, links=(Link("http://a.cn/b", f"张三{NUMBER}"),))
    assert page.referrer_of("http://a.cn/b").anchor == f"张三{MASKED}"
