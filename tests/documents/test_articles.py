import pytest

from tests.support.captures import main_texts, parsed, texts

MENU = "<div>" + "".join(f'<a href="/{n}">学校栏目{n}</a> | ' for n in range(8)) + "</div>"
FOOT = "<div>版权所有 某某大学 京ICP备0000号</div>"
PARAGRAPHS = [
    f"第{n}段：学校今天召开了新学期工作会议，部署了教学、科研和招生等各项工作。" for n in "一二三四"
]
BODY = "<div>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS) + "</div>"
ENTRIES = "".join(
    f'<li><a href="/n{n}">关于开展第{n}次校园安全检查的通知</a> 2023-10-{n + 10}</li>' for n in range(12)
)


def page(middle, title="新学期工作会议召开_新闻_某某大学", head=""):
    return parsed(f"<title>{title}</title>{head}{MENU}<div>{middle}</div>{FOOT}")


def test_all_visible_text_becomes_blocks_with_their_levels():
    document = parsed(
        "<h2>招<b>生</b>办</h2><script>x</script><ul id=u class='a b'><li><p>见<a href=/a>简\n章</a></ul>"
        "<table><tr><th>A<td>one<br>two&nbsp; words</table><pre>x = 1\n  y = <b>2</b></pre>"
        f"<p style='display:none'>hidden</p><p>soft\xadly\u200b</p>{BODY * 3}"
    )
    assert [(block.tag, block.text, block.anchors, block.stressed) for block in document.blocks[:8]] == [
        ("h2", "招生办", (), ("生",)),
        ("li", "见简章", ("简章",), ()),
        ("th", "A", (), ()),
        ("td", "one", (), ()),
        ("td", "two words", (), ()),
        ("pre", "x = 1", (), ()),
        ("pre", "y = 2", (), ("2",)),
        ("p", "softly", (), ()),
    ]
    assert document.blocks[1].path == "body/ul#u.a.b/li/p"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a href=/a>botany</a><a href=/b>zoology</a>", "botany zoology"),
        ("<span>Speaker</span><span>Feynman</span>", "Speaker Feynman"),
        ("Marie Curie<sup>1,2</sup>", "Marie Curie 1,2"),
        ("2023-10-09<i class=eye></i>123", "2023-10-09 123"),
        ("<span>20</span><i></i><span>23</span> <span>Py</span><span>thon</span>", "2023 Python"),
        (
            "<a href=/a>Py</a><a href=/a>thon</a> Java<b>Script</b> 5 km<sup>2</sup>",
            "Python JavaScript 5 km2",
        ),
        ("<span>m</span><span>RNA</span> <span>Na</span><span>Cl</span>", "mRNA NaCl"),
        ("<pre><span>get</span><span>Name</span></pre>", "getName"),
    ],
)
def test_words_in_elements_side_by_side_are_parted_only_where_a_reader_sees_two(markup, text):
    assert texts(parsed(markup)) == [text]


def test_an_article_that_a_script_would_reveal_is_read():
    assert main_texts(page(f'<div style="visibility: hidden">{BODY}</div>')) == PARAGRAPHS


@pytest.mark.parametrize(
    "disclaimer",
    [
        "<div>免责声明：" + "以上内容由各单位自行提供，其真实性由提供者负责。" * 12 + "</div>",
        "<div><h4>免责声明</h4>"
        + "<p>以上内容由各单位自行提供，其真实性由提供者负责，请读者自行核实。</p>" * 6
        + "</div>",
        "<div>"
        + "<p>本网站所载内容仅供参考，未经许可不得转载，本网站不承担任何法律责任。</p>" * 6
        + "</div>",
        '<div class="footer">' + "<p>以上内容由各单位自行提供，其真实性由提供者负责。</p>" * 12 + "</div>",
    ],
)
def test_a_two_line_notice_outweighs_a_long_disclaimer(disclaimer):
    notice = ["明天上午停水。", "请提前储水"]
    document = page(f"<h1>停水通知</h1><div><p>{notice[0]}<p>{notice[1]}</div>{disclaimer}", "停水通知")
    assert main_texts(document) == notice


def test_paragraphs_each_in_their_own_div_are_all_kept_in_order():
    wrapped = "".join(f'<div class="c{n}"><div>{text}</div></div>' for n, text in enumerate(PARAGRAPHS))
    assert main_texts(page(f"<h1>新学期工作会议召开</h1>{wrapped}")) == PARAGRAPHS


def test_bylines_related_links_and_comments_are_not_the_text():
    comments = '<div id="comments">' + "<p>写得很好，我也有同样的感受，希望学校越办越好。</p>" * 30 + "</div>"
    byline = "<div>发布时间：2023-10-08 作者：王小明 来源：校办</div>"
    document = page(
        f"<h1>新学期工作会议召开</h1>{byline}{BODY}<p>责任编辑：李四</p><ul>{ENTRIES}</ul>{comments}"
    )
    assert (main_texts(document), document.author) == (PARAGRAPHS, "王小明")
    assert "责任编辑：李四" in texts(document)


@pytest.mark.parametrize(
    "entries",
    [
        f"<ul>{ENTRIES}</ul>",
        "<table>" + ENTRIES.replace("<li>", "<tr><td>").replace("</a>", "</a><td>") + "</table>",
    ],
)
def test_a_lists_text_is_its_entries_and_it_has_no_date(entries):
    document = page(f"<h2>通知公告</h2>{entries}", "通知公告_某某大学")
    assert [text[:4] for text in main_texts(document) if not text.isascii()] == ["关于开展"] * 12
    assert document.published_at is None


def test_a_notice_with_many_attachments_keeps_all_its_paragraphs():
    files = "".join(f"<p><a href=/{n}.doc>附件{n}：专业技术职务任职资格评审材料表.doc</a>" for n in range(25))
    text = BODY.replace("</div>", f"{files}</div>")
    assert main_texts(page(f"<h1>新学期工作会议召开</h1><p>发布时间：2023-10-08</p>{text}")) == PARAGRAPHS


def test_a_notice_that_is_a_picture_has_its_own_date_and_not_the_list_beside_it():
    beside = f"<div><h3>最新动态</h3><ul>{ENTRIES}</ul></div>"
    document = page(f"<h1>新学期校历</h1><p>发布时间：2023-10-08</p><img src=a.jpg>{beside}", "新学期校历")
    assert (main_texts(document), document.published_at.day) == (["新学期校历"], 8)


def test_a_list_under_a_column_heading_for_dates_is_no_notice():
    document = page(f"<div><h2>通知公告</h2><p>标题 发布时间</div><ul>{ENTRIES}</ul>", "通知公告_某某大学")
    assert sum(text.startswith("关于开展") for text in main_texts(document)) == 12


def test_questions_that_open_their_answers_are_text():
    panels = "".join(f'<div><h4><a href="#q{n}">问题{n}</a></h4><p>{PARAGRAPHS[n]}</div>' for n in range(4))
    assert (
        main_texts(page(f"<h1>常见问题</h1>{panels}<p>其他问题请来电咨询。", "常见问题"))[1:8:2] == PARAGRAPHS
    )


@pytest.mark.parametrize("section", ["<section id={}>", "<div class=section id={}>"])
def test_a_section_of_sphinx_is_not_furniture_for_its_id(section):
    end = "</section>" if section.startswith("<section") else "</div>"
    parts = "".join(
        f"{section.format(word)}<h2>{word}</h2><p>This part tells how {word} works.{end}"
        for word in ("setup", "login", "comments", "testing", "export")
    )
    assert len(main_texts(page(f"{section.format('usage')}<h1>Usage</h1>{parts}{end}", "Usage"))) == 10


def test_a_manuals_section_is_not_furniture_for_what_it_is_about():
    sections = "".join(
        f'<div id="SQL-{word.upper()}"><h2>{word}</h2><p>This part tells how a {word} is written.</p></div>'
        for word in ("query", "share", "comment", "table")
    )
    assert len(main_texts(page(f"<h1>Syntax</h1>{sections}", "Syntax"))) == 8


@pytest.mark.parametrize(
    ("title", "shown", "expected"),
    [
        ("新学期工作会议召开_新闻_某某大学", "", "新学期工作会议召开"),
        ("标题_栏目_某某大学", "<h1>标题</h1>", "标题"),
        ("放假通知-某某理工大学信息工程学院", "", "放假通知"),
        ("中国-东盟教育论坛举行_新闻_某某大学", "", "中国-东盟教育论坛举行"),
        ("中国-东盟教育论坛举行-某某大学", "<div>中国-东盟教育论坛举行</div>", "中国-东盟教育论坛举行"),
        ("2023-2024学年校历 - 某某大学", "", "2023-2024学年校历"),
        (
            "COVID-19 - what we know | The Daily",
            "<h1>COVID-19 - what we know</h1>",
            "COVID-19 - what we know",
        ),
        ("The Daily | Rivers rise after a week of rain", "", "Rivers rise after a week of rain"),
        (
            "某某大学",
            "<h1>某某大学</h1>" + MENU * 6 + "<h3>新学期工作会议召开</h3><p>时间：2023-10-08",
            "新学期工作会议召开",
        ),
        ("某某大学新闻网", "<h1>校运会开幕</h1>", "校运会开幕"),
        ("首页_某某大学", "", "某某大学"),
        ("宿舍报修 - 某某论坛 - Powered by Discuz!", "", "宿舍报修"),
        (
            "关于印发课后服务办法的通知_某某市政府",
            "<h1>关于印发课后服务<br>办法的通知</h1>",
            "关于印发课后服务办法的通知",
        ),
        (
            "某某市政府",
            "<h1>关于印发<br>课后服务办法的通知</h1><p>时间：2023-10-08",
            "关于印发课后服务办法的通知",
        ),
        (
            "关于开展基金项目申...-某某大学",
            "<h1>关于开展基金项目申报的通知</h1>",
            "关于开展基金项目申报的通知",
        ),
        ("某某大学计算机科学与技术学院", "<h2>国庆放假通知</h2><p>发布时间：2023-10-08", "国庆放假通知"),
        ("某某大学新闻网", "<h2>学术报告：图神经网络</h2><p>发布时间：2023-10-08", "学术报告：图神经网络"),
        (
            "学院新闻-某某大学",
            "<h2>学院新闻</h2><h3>教学工作会议召开</h3><p>时间：2023-10-08",
            "教学工作会议召开",
        ),
        ("王小明-某某大学", "<h2>王小明</h2><h3>教授、博士生导师</h3><p>时间：2023-10-08", "王小明"),
        ("某某大学物理学院", "<h3>学术讲座</h3><p>时间：2023-10-08", "某某大学物理学院"),
        ("放假通知-某某大学", "<h1>放假通知</h1><h3>校办发〔2024〕12号</h3><p>时间：2023-10-08", "放假通知"),
        (
            "某某大学",
            "<b>教学工作会议召开</b><h3>来源：教务处</h3><p>发布时间：2023-10-08",
            "教学工作会议召开",
        ),
        ("pg_dump", "", "pg_dump"),
    ],
)
def test_the_headline_is_whole_and_without_the_sites_name(title, shown, expected):
    assert page(shown + BODY, title).title == expected


@pytest.mark.parametrize(
    ("under", "expected"),
    [
        ("2023年10月8日 下午3:05", "2023-10-08T15:05:00+08:00"),
        ("民國112年10月8日", "2023-10-08T00:00:00+08:00"),
        ("5分鐘前", "2024-03-05T11:55:00+08:00"),
        ("来源：教务处，时间：2023-10-08", "2023-10-08T00:00:00+08:00"),
        ('<time datetime="2023-10-08T15:05+08:00">2023年10月8日</time>', "2023-10-08T15:05:00+08:00"),
        ("发布时间：2023-10-08 来源：<a href=/x>某某市人力资源和社会保障局</a>", "2023-10-08T00:00:00+08:00"),
        ("作者：张三，李四 时间：2023-10-08", "2023-10-08T00:00:00+08:00"),
        ("发布时间：2023-10-08 截止日期：2023-11-01", "2023-10-08T00:00:00+08:00"),
        ("讲座时间：2023-11-01</p><p>发布日期：2023-10-08", "2023-10-08T00:00:00+08:00"),
    ],
)
def test_the_date_is_the_one_under_the_headline(under, expected):
    headline = "关于2023年12月1日停电的通知"
    document = page(f"<div>2024年3月5日 星期二</div><h1>{headline}</h1><p>{under}</p>{BODY}", headline)
    assert document.published_at.isoformat() == expected


@pytest.mark.parametrize("order", ["{facts}{headline}", "{headline}{facts}"])
def test_an_official_document_is_dated_by_its_publication_and_not_its_signing(order):
    facts = "<table><tr><td>成文日期：<td>2023-09-28<td>发文日期：<td>2023-09-29"
    facts += "<td>发布日期：<td>2023-10-08</table>"
    document = page(order.format(facts=facts, headline="<h1>新学期工作会议召开</h1>") + BODY)
    assert document.published_at.isoformat() == "2023-10-08T00:00:00+08:00"


@pytest.mark.parametrize(
    ("above", "day"),
    [("<p>发布时间：2023-10-08</p>", 8), ("<article><p>2023-10-08</p>", 8), ("<p>2024年3月5日</p>", None)],
)
def test_a_date_above_the_headline_needs_a_label_or_a_place_in_the_article(above, day):
    found = page(f"{above}<h1>新学期工作会议召开</h1>{BODY}").published_at
    assert (found and found.day) == day


def test_a_teachers_page_is_not_dated_by_her_birth():
    assert page(f"<h1>王小明</h1><p>出生年月：1981年3月</p>{BODY}", "王小明").published_at is None


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("作者： 审核： 时间：2023-10-08", ""),
        ("作者： 见习编辑：李四", ""),
        ("作者： 文章来源：教务处", ""),
        ("<span>作者：王小明</span><span>编辑：李四</span>", "王小明"),
        ("<span>作者：王小明</span><span>文章来源：教务处</span>", "王小明"),
        ("作者：王\u3000明\u3000时间：2023-10-08", "王 明"),
        ("<span>发布者：王小明</span><span>发布时间：2023-10-08</span>", "王小明"),
        ("发布者：李四 作者：王小明", "王小明"),
        ("本网讯（通讯员 王小明）", "王小明"),
        ("作者： 访问量：23", ""),
        ("正 文：各位老师", ""),
        ("Founded in 2005 by John Smith", ""),
        ("作者： 供稿单位：教务处", ""),
        ("文：王小明 图：李四", "王小明"),
        ("記者王小明／台北報導", "王小明"),
        ("By José García · March 5, 2024", "José García"),
        ("By Jane Smith March 5, 2024", "Jane Smith"),
        ("Posted on March 5, 2024 by <a href=/a>Jane O’Neil</a>", "Jane O’Neil"),
    ],
)
def test_the_author_is_a_name_and_never_a_label_or_the_sites_software(byline, author):
    head = '<meta name=generator content="Forum X3"><meta name=author content="Forum Team">'
    assert page(f"<h1>新学期工作会议召开</h1><p>{byline}</p>{BODY}", head=head).author == author


def test_a_notice_without_a_byline_is_dated_by_its_signature():
    document = page(
        f"<div>2024年3月5日 星期二</div><h1>通知</h1>{BODY}<p>教务处<p>二〇二三年十月八日", "通知"
    )
    assert document.published_at.isoformat() == "2023-10-08T00:00:00+08:00"


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="ArticleTitle" content="会议召开"><meta name="PubDate" content="2023-10-08 15:05">'
        '<meta name="Author" content="王小明">',
        '<script type="application/ld+json">{"@graph": [{"headline": "会议召开",'
        '"author": [{"name": "王小明"}],'
        '"datePublished": "2023-10-08T15:05:00+08:00"}]}</script>',
    ],
)
def test_what_a_page_declares_is_used(head):
    document = page(BODY, "某某市人民政府", head)
    assert (document.title, document.author) == ("会议召开", "王小明")
    assert document.published_at.isoformat() == "2023-10-08T15:05:00+08:00"


def test_an_author_may_be_declared_elsewhere_in_the_graph():
    graph = '[{"headline": "会议召开", "author": {"@id": "#a"}}, {"@id": "#a", "name": "王小明"}]'
    head = f'<script type="application/ld+json">{{"@graph": {graph}}}</script>'
    assert page(BODY, head=head).author == "王小明"


def test_only_the_texts_own_pictures_are_kept():
    pictures = '<img src="/wait.gif" data-src="/hall.jpg"><img src="/dot.png" width=12>'
    document = page(f'<img src="/top.jpg"><h1>新学期工作会议召开</h1>{BODY}{pictures}{BODY}')
    assert document.images == ("http://www.example.edu.cn/hall.jpg",)
