import pytest

from tests.support.captures import parsed
from webgather.profiles.knowledge import load_knowledge
from webgather.profiles.watch import found_words, matching_sentence
from webgather.records.document import Block

CHINESE = "图书馆在寒假期间照常开放。读者可以凭校园卡借阅图书，每次最多十本。阅览室的座位需要提前一天预约。"
ENGLISH = (
    "The library stays open in the winter holiday. Readers can borrow up to ten books with a campus card. "
    "Seats in the reading room are booked a day ahead."
)


def paragraph(number):
    return f"Paragraph {number} opens here. Then " + "it goes on and on " * 20 + "to its end."


def tagged_blocks():
    return [
        Block("Home", main=False, anchors=("Home",)),
        Block("Heading", "h2"),
        Block("See the rules before Friday.", anchors=("the rules",), stressed=("Friday",)),
        Block("An item", "li"),
        Block("A column", "th"),
        Block("A cell", "td"),
    ]


def test_a_short_document_keeps_all_its_text_in_the_first_two_levels(profile_of):
    assert profile_of(*tagged_blocks(), paragraph(1), title="Title").descriptor == {
        "level1": ["Title", "Heading", "the rules"],
        "level2": ["Friday", "See the rules before Friday.", "An item", "A column", "A cell", paragraph(1)],
        "level5": ["Home"],
    }


def test_a_long_document_is_levelled_by_tags_and_cut_by_the_30_word_rule(profile_of):
    profile = profile_of(*tagged_blocks(), paragraph(1), paragraph(2), "Short. But whole.", title="Title")
    assert profile.descriptor == {
        "level1": ["Title", "Heading", "the rules"],
        "level2": ["Friday", "An item", "A column"],
        "level3": ["A cell"],
        "level4": [
            "See the rules before Friday.",
            paragraph(1),
            "Paragraph 2 opens here.",
            "Short. But whole.",
        ],
        "level5": ["Home"],
    }
    assert paragraph(2) in profile.text
    assert profile.body == "Home\n" + profile.text


def test_keywords_are_nouns_in_the_pages_own_script_and_spelling(profile_of):
    profile = profile_of(
        "我們非常高興地宣佈，實驗室的 PostgreSQL 數據庫已經在 2024 年遷移。數據庫由實驗室維護。"
    )
    assert set(profile.keywords[:3]) == {"數據庫", "實驗室", "PostgreSQL"}
    assert not {"我們", "非常", "已經", "2024", "的"} & set(profile.keywords)


def test_english_keywords_leave_out_general_words_and_repeated_plurals(profile_of):
    text = "Indexes make rows quickly available. The index is used by the planner, but indexes cost more."
    assert profile_of(text).keywords[0] == "indexes"
    assert not {"index", "make", "used", "the", "quickly"} & set(profile_of(text).keywords)


@pytest.mark.parametrize(("raised", "other"), [("熊猫", "海豚"), ("海豚", "熊猫")])
def test_a_higher_level_raises_a_keyword(profile_of, raised, other):
    text = f"{other}和{raised}"
    assert profile_of(text, title=raised).keywords[0] == raised
    assert profile_of(Block(text, stressed=(raised,))).keywords[0] == raised
    assert profile_of(text, Block(f"{other} " * 9, main=False), title=raised).keywords == (raised, other)


def test_the_summary_is_whole_sentences_without_the_byline(profile_of):
    profile = profile_of(
        Block("寒假安排", "h1"), "来源：图书馆 2024-01-05", CHINESE, "另行通知的事项以后再说。" * 30
    )
    assert profile.summary.startswith(CHINESE)
    assert profile.summary.endswith("。")
    assert len(profile.summary) < 140


def test_a_sentence_that_goes_on_over_several_lines_is_summarised_whole(profile_of):
    lines = ["根据通知精神，现将放假安排通知如下：", "1.元旦放假一天；", "2.春节放假八天。"]
    assert profile_of("各单位：", *lines).summary == "".join(lines)
    assert profile_of(lines[0], "元旦放假一天", "请各单位安排好值班。").summary == "请各单位安排好值班。"


def test_a_name_or_a_heading_that_is_padded_to_line_up_is_closed_up(profile_of):
    profile = profile_of("1 张 伟 男 汉族", "李晓明 王 芳", "第 3 名 张三", title="公 示", author="刘 洋")
    assert profile.text == "1 张伟 男 汉族\n李晓明 王芳\n第 3 名 张三"
    assert (profile.title, profile.author) == ("公示", "刘洋")
    assert found_words(profile.text, ["张 伟"]) == ("张 伟",)


def test_a_page_without_sentences_is_summarised_by_its_description_or_its_beginning(profile_of):
    assert profile_of("招生", "就业", description="学校首页").summary == "学校首页"
    assert profile_of("招生", "就业").summary == "招生 就业"
    assert len(profile_of("长" * 5000).summary) < 140


@pytest.mark.parametrize("blocks", [(CHINESE, ENGLISH), (CHINESE + ENGLISH,)])
def test_a_bilingual_page_has_a_part_for_each_language(profile_of, blocks):
    chinese, english = profile_of(*blocks, title="寒假开放").parts
    assert (chinese.language, chinese.descriptor) == ("zh", {"level1": ["寒假开放"], "level2": [CHINESE]})
    assert (english.language, english.descriptor) == ("en", {"level2": [ENGLISH]})
    assert "阅览室" in chinese.keywords
    assert "library" in english.keywords


@pytest.mark.parametrize(
    "extra",
    [
        "支持 Docker、Kubernetes、PostgreSQL、Redis、Nginx 和 Visual Studio Code。",
        Block("for name in the_list: print(name)  # one of the names in the list " * 20, "pre"),
        Block(ENGLISH, main=False),
    ],
)
def test_terms_code_or_a_footer_do_not_make_a_chinese_page_bilingual(profile_of, extra):
    profile = profile_of(CHINESE, extra)
    assert (profile.language, profile.parts) == ("zh", ())


def test_a_page_with_no_text_is_described_by_its_title(profile_of):
    profile = profile_of(title="招生简章.pdf")
    assert (profile.language, profile.text, profile.fingerprint) == ("zh", "", "")
    assert "招生简章" in profile.keywords


def test_watch_words_match_in_either_script_and_only_as_whole_english_words(profile_of, configure):
    knowledge = load_knowledge(configure('[focus]\nwatch_words = ["台风", "AI", "flood", "地震"]'))
    profile = profile_of("今天放假。颱風即將登陸！", "Send an email about Floods.", knowledge=knowledge)
    assert profile.watch_words == ("台风", "flood")
    assert matching_sentence(profile.body, "台风") == "颱風即將登陸！"
    assert matching_sentence(profile.body, "AI") == ""


def test_a_very_long_matching_sentence_is_cut_around_the_word():
    sentence = matching_sentence("前" * 5000 + "地震" + "后" * 5000, "地震")
    assert "前地震后" in sentence
    assert len(sentence) < 310


@pytest.mark.parametrize("declared", ["", 'lang="en"'])
def test_chinese_text_is_zh_whatever_the_page_declares(profile_of, declared):
    document = parsed(f"<html {declared}><title>Library</title><p>图书馆将于下周一起延长开放时间。")
    assert profile_of(*document.blocks, title=document.title).language == "zh"
