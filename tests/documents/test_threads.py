import pytest

from tests.support.captures import main_texts, parsed, texts

MESSAGES = [
    "请问图书馆寒假期间开放吗？我想在假期里借几本书。",
    "开放的，春节那一周闭馆。",
    "谢谢分享",
    "多谢，我下周去。",
]
DISCUZ = """<table class=plhin><tr><td class=pls><div class="pls favatar"><a href=/u{n}>用户{n}</a>
    <table><th>主题<th>帖子<td>积分</table><p>中级会员<dl><dt>积分<dd>230<dt>注册时间<dd>2019-3-1</dl>
    <p>威望<p>金钱<p>贡献<p>精华<p>好友<p>听众<p>发消息</div>
    <td class=plc><div>{n}#</div><div class=authi><em>发表于 2023-1-1{n} 10:20:00</em></div>
    <table><tr><td class=t_f>{message}</table>
    <div class=sign>书山有路勤为径，学海无涯苦作舟。</div></table>"""
PHPBB = """<div class=post><dl class=postprofile><dt><a href=/u{n}>user{n}</a><dd>Posts: 12
    <dd>Joined: Fri Mar 01, 2019 9:00 am<dd>Location: Leeds</dl>
    <div class=postbody><p class=author>by <a href=/u{n}>user{n}</a> » Jan 1{n}, 2023 10:20 am</p>
    <div class=content>{message}</div></div></div>"""


@pytest.mark.parametrize("post", [DISCUZ, PHPBB], ids=["Discuz", "phpBB"])
@pytest.mark.parametrize("count", [1, len(MESSAGES)])
def test_a_thread_is_its_messages_and_has_the_date_of_the_first(post, count):
    posts = "".join(post.format(n=n, message=message) for n, message in enumerate(MESSAGES[:count]))
    document = parsed(f"<title>寒假开放吗 - 论坛</title><div class=content><h1>寒假开放吗</h1>{posts}</div>")
    assert main_texts(document) == MESSAGES[:count]
    assert document.published_at.isoformat() == "2023-01-10T10:20:00+08:00"
    assert {"中级会员", "Location: Leeds"} & set(texts(document))
