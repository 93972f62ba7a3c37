import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgather.text.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["他说：“明天开会。”", "大家都同意！", "真的吗？"],
        ["会议改期了!", "详见 www.example.edu.cn 的通知。"],
        ["Dr. Li paid 3.5 yuan, e.g. for tea. ", "J. K. Wang did not! ", "Why?"],
        ["It is on Jan. 5 in Rm. 201. ", "All are welcome."],
        ["1. Open the file. ", "Then close it."],
        ["标题\n", "正文没有句号"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert list(sentences("".join(expected))) == [sentence.strip() for sentence in expected]


@given(st.text("好aA1 .。!?”\n"))
def test_splitting_loses_nothing(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
