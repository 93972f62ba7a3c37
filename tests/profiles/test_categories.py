import gzip
import json
import random

import pytest

from webgather.errors import UserError
from webgather.profiles.categories.model import model_text
from webgather.profiles.categories.subject import subject_of_text
from webgather.profiles.categories.training import example_of, train
from webgather.profiles.knowledge import Knowledge, load_knowledge

FOOTBALL = "主队前锋在下半场打进点球，球队以二比一获胜，球迷欢呼。"


def knowledge_with(**files):
    return Knowledge.from_files({f"categories/{id}.toml": text for id, text in files.items()})


@pytest.mark.parametrize(
    ("category", "title", "text"),
    [
        ("sports", "", FOOTBALL),
        ("sports", "", "The striker scored twice and the referee gave a penalty in the semi-final."),
        ("finance", "", "央行宣佈降息，股市大盤反彈，投資者信心回升。"),
        ("finance", "", "The central bank cut interest rates as inflation eased."),
        ("health", "", "医生提醒，高血压患者应按时用药，定期体检。"),
        ("technology", "", "Install the kernel module, then restart the database server."),
        ("technology", "地震台网升级", "地震观测站用人工智能识别地震，观测数据使地震预警更快了。"),
        ("politics", "地震灾区救援展开", "地震造成多人遇难，省政府已派部队救灾。"),
        ("admissions", "2025年硕士研究生招生简章", "欢迎报考我校，复试安排另行通知。"),
        ("lectures", "讲座：足球与社会", "主讲人：李教授。地点：报告厅。" + FOOTBALL),
        ("jobs", "Vacancy: laboratory technician", "Applicants should send a CV and a cover letter."),
        ("procurement", "实验设备公开招标公告", "项目编号 A12，欢迎投标人参加。"),
        ("teaching", "关于春季学期选课的通知", "请各学院提醒学生核对学分。"),
        ("library", "寒假闭馆通知", "图书馆闭馆期间，读者可在网上续借。"),
        (None, "关于我们", "这个页面还在建设之中，请过几天再来看看。"),
        (None, "Thanks", "We thank everyone who wrote to us last week, and hope to answer soon."),
        (None, "", "那块石头像足球，比足球还圆。"),
    ],
)
def test_a_page_gets_the_category_that_fits_or_none(profile_of, category, title, text):
    assert profile_of(text, title=title).category == category


def test_a_choice_is_explained_by_words_and_rules_that_add_up_to_its_score():
    knowledge = knowledge_with()
    choice = knowledge.categories.choose(subject_of_text("招生简章", "欢迎考生报考。", knowledge.segmenter))
    assert {"rule: 招生简章 in the title", "考生"} <= choice.evidence.keys()
    assert sum(choice.evidence.values()) == pytest.approx(choice.score)


def test_every_built_in_category_has_three_names_and_both_languages():
    categories = knowledge_with().categories
    promised = "sports finance property home education technology fashion politics games entertainment health"
    assert set(promised.split()) <= categories.defined.keys()
    for category in categories.defined.values():
        assert all((category.names.en, category.names.zh_hans, category.names.zh_hant))
        assert {word.isascii() for word in category.representatives} == {True, False}
    assert [categories.name("sports", locale) for locale in ("en", "zh_Hant")] == ["Sports", "體育"]
    assert categories.name("自定", "en") == "自定"


def test_the_users_file_extends_replaces_or_disables_a_built_in_one(profile_of):
    words = '[representatives]\nstrong = "毽球、藤球，sepak takraw"'

    def categories(file):
        knowledge = knowledge_with(sports=file)
        return [profile_of(text, knowledge=knowledge).category for text in (FOOTBALL, "毽球与Sepak Takraw")]

    assert categories(words) == ["sports", "sports"]
    assert categories(f"replace = true\n{words}") == [None, "sports"]
    assert categories("enabled = false") == [None, None]


def test_a_rule_can_file_pages_by_their_address_with_an_exception(profile_of):
    knowledge = knowledge_with(alumni='needs_rule = true\n[[rules]]\nurl = "/xyh/"\nunless = ["球迷"]')
    url = "https://www.example.edu.cn/xyh/1.html"
    assert profile_of("欢迎回来。", url=url, knowledge=knowledge).category == "alumni"
    assert profile_of("欢迎回来。", knowledge=knowledge).category is None
    assert profile_of(FOOTBALL, url=url, knowledge=knowledge).category == "sports"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[names", "not valid TOML"), ("[representatives]\nstorng = 'a'", "storng"), ("[[rules]]", "no title")],
)
def test_a_faulty_category_file_is_named_with_its_fault(text, cause):
    with pytest.raises(UserError, match=f"mine.toml.*{cause}"):
        knowledge_with(mine=text).categories.name("mine", "en")


def examples(words_by_category, count=10):
    shuffler = random.Random(1)
    rows = [
        {"category": category, "text": "，".join(shuffler.sample(words.split(), 5))}
        for category, words in words_by_category.items()
        for _ in range(count)
    ]
    return "\n".join(json.dumps(row) for row in rows)


def test_training_learns_the_users_categories_and_leaves_other_pages_alone(
    webgather, tmp_path, settings, profile_of
):
    file = tmp_path / "examples.jsonl"
    words = {
        "茶": "龙井 普洱 茶叶 茶壶 冲泡 红茶 绿茶 茶园",
        "birds": "heron egret nest beak wing feather owl gull",
    }
    file.write_text(examples(words) + '\nnot json\n{"text": "no label"}')
    done = webgather("categories", "train", file)
    assert "accuracy: 1.000" in done.stdout
    assert "examples.jsonl:22: no `category`" in done.stderr
    assert "龙井" in json.loads((settings.data / "categories/trained.json").read_text())["words"]
    knowledge = load_knowledge(settings)
    texts = ["用茶壺沖泡龍井", "An owl left a feather in the nest.", FOOTBALL, "明天再说"]
    assert [profile_of(text, knowledge=knowledge).category for text in texts] == [
        "茶",
        "birds",
        "sports",
        None,
    ]
    listed = json.loads(webgather("categories", "list", "--json").stdout)
    assert {category["id"] for category in listed if category["trained"]} == set(words)


def test_the_reported_accuracy_is_of_unseen_examples(webgather, tmp_path):
    file = tmp_path / "noise.jsonl"
    file.write_text(examples(dict.fromkeys("ab", " ".join(f"w{number}" for number in range(300))), 40))
    assert json.loads(webgather("categories", "train", file, "--json").stdout)["accuracy"] < 0.7


def test_a_word_that_every_category_uses_is_no_evidence():
    choose = trained_on(
        {name: [f"notice {name} item{name}{number}" for number in range(10)] for name in ("tea", "birds")}
    )
    assert choose("notice") is None
    choice = choose("notice " * 50 + "tea")
    assert choice.category == "tea" and choice.reasons()[0][0] == "tea"


def trained_on(texts_by_category):
    plain = knowledge_with()
    rows = ({"category": name, "text": text} for name, texts in texts_by_category.items() for text in texts)
    model = train(example_of(row, plain) for row in rows).model
    knowledge = Knowledge.from_files({"categories/trained.json": model_text(model)})
    return lambda text: knowledge.categories.choose(subject_of_text("", text, knowledge.segmenter))


TEA = "oolong jasmine teapot kettle infusion steeping leaves harvest aroma porcelain pouring brewed"
BIRDS = "heron egret nest beak wing feather owl gull plumage perch flock talon"


def tea_or_birds():
    shuffler = random.Random(1)
    return trained_on(
        {
            name: [" ".join(shuffler.sample(words.split(), 7)) for _ in range(20)]
            for name, words in (("tea", TEA), ("birds", BIRDS))
        }
    )


def filler(count):
    return " ".join(f"x{number}y" for number in range(count))


def test_a_page_that_only_touches_on_a_trained_category_gets_none():
    choose = tea_or_birds()
    assert choose(f"heron gull beak flock owl nest {filler(100)}").category == "birds"
    assert choose(f"heron {filler(100)}") is None


def test_a_page_on_a_built_in_subject_that_no_example_was_on_keeps_that_category():
    choose = tea_or_birds()
    football = "striker referee goalkeeper football midfielder league"
    assert choose(f"heron gull beak {filler(46)}").category == "birds"
    assert choose(f"heron gull beak {filler(40)} {football}").category == "sports"


def test_a_few_examples_in_the_other_language_are_enough_for_its_pages():
    shuffler = random.Random(1)
    choose = trained_on(
        {
            name: [" ".join(shuffler.sample(words.split(), 7)) for _ in range(60)] + chinese
            for name, words, chinese in (
                ("tea", TEA, ["龙井茶园的绿茶", "普洱与红茶的冲泡"]),
                ("birds", BIRDS, ["白鹭在湿地筑巢", "猫头鹰的羽毛"]),
            )
        }
    )
    assert choose("清晨，我们沿着小路走到湖边，看见一只白鹭站在浅水里，很久都没有离开。").category == "birds"


def test_a_lone_example_in_the_other_language_does_not_claim_that_languages_pages():
    shuffler = random.Random(1)
    words = {
        "茶": "龙井 普洱 茶叶 茶壶 冲泡 红茶 绿茶 茶园",
        "安全": "消防 演练 疏散 隐患 灭火器 值班 巡查 警报",
    }
    texts = {
        name: ["，".join(shuffler.sample(own.split(), 5)) for _ in range(20)] for name, own in words.items()
    }
    texts["安全"].append("Fire drill. All buildings will be cleared at ten on Monday.")
    choice = trained_on(texts)(
        "The football team won the league final on Monday after a goal by the striker."
    )
    assert choice.category == "sports"


def test_a_trained_category_can_be_shown_and_disabled(webgather, tmp_path, settings, profile_of):
    (file := tmp_path / "examples.jsonl").write_text(examples({"Green Tea": TEA, "birds": BIRDS}))
    webgather("categories", "train", file)
    assert profile_of(TEA, knowledge=load_knowledge(settings)).category == "Green Tea"
    (settings.data / "categories/Green Tea.toml").write_text("enabled = false")
    assert "enabled = false" in webgather("categories", "show", "Green Tea").stdout
    assert profile_of(TEA, knowledge=load_knowledge(settings)).category is None


def test_an_examples_text_is_read_as_import_reads_it_or_else_reported(webgather, tmp_path):
    rows = [
        {"category": "tea", "title": "Note", "content": TEA},
        {"category": "tea", "title": "Note", "text": TEA.split()[1:]},
        {"category": "birds", "title": "Note", "body": BIRDS},
        {"category": "birds", "title": "Heron and egret"},
        {"category": "birds", "title": "Note", "正文": BIRDS},
    ]
    (file := tmp_path / "examples.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = webgather("categories", "train", file, "--json")
    assert json.loads(done.stdout)["examples"] == {"tea": 2, "birds": 2}
    assert "examples.jsonl:5: no `text`. If that is `正文`" in done.stderr


def test_examples_in_a_gzip_that_is_cut_short_are_refused(webgather, tmp_path):
    file = tmp_path / "examples.jsonl.gz"
    file.write_bytes(gzip.compress(examples({"tea": TEA, "birds": BIRDS}).encode())[:-20])
    done = webgather("categories", "train", file, check=False)
    assert done.returncode == 1 and "examples.jsonl.gz: the gzip is damaged or cut short" in done.stderr


def test_examples_that_are_all_alike_ask_nothing_more_of_other_categories():
    notices = [f"water supply shut off for pipe repairs in hall{number}" for number in range(200)]
    choose = trained_on({"water": notices, "birds": ["heron egret nest", "owl gull beak", "heron owl wing"]})
    assert choose(f"heron owl {filler(30)}").category == "birds"


def test_a_page_may_be_much_shorter_or_longer_than_the_examples():
    choose = tea_or_birds()
    assert [choose(text).category for text in ("oolong teapot", f"{TEA} " * 20)] == ["tea", "tea"]


@pytest.mark.parametrize(
    ("text", "category"),
    [("electoral", "votes"), ("排球", "balls"), ("footballers", "balls"), ("选民", "votes")],
)
def test_a_word_that_no_example_had_is_judged_by_its_kin(text, category):
    votes = "elections elected elector electing electorate 选举 选票 选区 竞选 当选"
    balls = "football footwork footballer footfall footing 篮球 足球 网球 棒球 球场"
    choose = trained_on({"votes": votes.split(), "balls": balls.split()})
    assert (choose(text).category, list(choose(text).evidence)) == (category, [text])


def test_a_category_with_few_examples_is_not_drowned_by_one_with_many():
    shuffler = random.Random(1)

    def text(own):
        words = [f"{shuffler.randrange(60)}{own}" for _ in range(4)]
        return " ".join(shuffler.sample(words + [f"{shuffler.randrange(300)}all" for _ in range(20)], 24))

    choose = trained_on({"many": [text("x") for _ in range(150)], "few": [text("y") for _ in range(15)]})
    for category, own in (("many", "x"), ("few", "y")):
        choices = [choose(text(own)) for _ in range(100)]
        assert sum(choice is not None and choice.category == category for choice in choices) >= 60


def test_a_bias_never_chooses_a_category_that_the_words_do_not_speak_for():
    model = """{"categories": ["tea", "birds"], "least_score": 0.3, "unknown_idf": 4, "biases": [9, 0],
        "words": {"heron": [3, -1, 1]}}"""
    knowledge = Knowledge.from_files({"categories/trained.json": model})
    assert knowledge.categories.choose(subject_of_text("", "heron", knowledge.segmenter)).category == "birds"


def test_the_same_words_in_another_order_are_one_example():
    words = [f"word{number}" for number in range(12)]
    with pytest.raises(UserError, match="different examples"):
        trained_on({"a": [" ".join(words), " ".join(reversed(words))], "b": ["heron", "egret"]})


def test_an_example_whose_accents_are_apart_has_the_words_that_a_page_would():
    apart, joined = (
        example_of({"category": "trips", "title": city, "text": f"Nach {city}"}, knowledge_with())
        for city in ("Mu\u0308nchen", "München")
    )
    assert apart == joined and "munchen" in apart.features.counts


def test_a_model_of_whole_words_without_biases_is_read():
    model = """{"categories": ["tea", "birds"], "least_score": 0.3, "unknown_idf": 4,
        "words": {"oolong": [3, 1, -1], "heron": [3, -1, 1]}}"""
    knowledge = Knowledge.from_files({"categories/trained.json": model})
    choice = knowledge.categories.choose(subject_of_text("", "heron lake", knowledge.segmenter))
    assert (choice.category, choice.evidence) == ("birds", {"heron": pytest.approx(0.6)})


def test_a_category_can_be_renamed_in_the_models_file():
    plain = knowledge_with()
    rows = [
        {"category": name, "text": word}
        for name, words in (("a", TEA), ("b", BIRDS))
        for word in words.split()
    ]
    stored = json.loads(model_text(train(example_of(row, plain) for row in rows).model))
    edited = Knowledge.from_files(
        {"categories/trained.json": json.dumps({**stored, "categories": ["tea", "b"]})}
    )
    assert edited.categories.choose(subject_of_text("", TEA, plain.segmenter)).category == "tea"


def test_too_few_examples_are_refused_and_nothing_is_saved(webgather, tmp_path, settings):
    file = tmp_path / "one.jsonl"
    file.write_text(examples({"a": "q w e r t y u1 i1 o1 p1"}))
    assert "needs 2 to 200 categories" in webgather("categories", "train", file, check=False).stderr
    assert not settings.data.exists()
