"""Pages that a server sends in place of the one asked for.

Refusing a real page is the worse mistake. So a barrier must have next to nothing to say,
and say it in a barrier's own words.
"""

import re

from webgather.documents import refusals
from webgather.documents.tree import Tree
from webgather.records.document import Block, Link

MAX_BARRIER_BYTES = 700
MAX_NOTICE_BYTES = 200
MAX_STUB_BYTES = 120
MAX_TRIFLE_BYTES = 20

_PASSWORD = "input[type=password i]"
_MISSING = (
    r"(?:[页頁]面|网页|網頁|文章|内容|內容|信息|文[件档檔]|[资資]源|[链鏈]接|主[题題]|帖子)"
    r"(?:可能)?(?:已[经經]?)?"
    r"(?:不存在|未找到|找不到|[没沒]有?找到|无法找到|(?:被\w{0,3})?(?:[删刪]除|撤[销銷])|走丢)[了啦]?"
    r"|(?:找不到|[无無]法找到|未找到|[没沒]有找到)(?:[该該此]|[您你]\w{1,6}的|[对對][应應]的)?"
    r"(?:[页頁]面?|网页|網頁|文[件章]|[栏欄]目)"
    r"|(?:page|file|article) (?:you [a-z' ]{0,30} )?(?:was |is )?not found"
    r"|page (?:[a-z' ]{0,30} )?(?:does not|doesn't) exist"
    r"|[无無]效的(?:文章|[栏欄]目|[页頁]面)[参參][数數](?:[(（]\d+[)）])?|[访訪][问問]地址[无無]效"
    r"|[参參][数數](?:错误|錯誤|有[误誤]|不正[确確])|非法[参參][数數]"
    r"|page (?:[a-z' ]{0,30} )?(?:cannot|can['’]t|could not|couldn['’]t) be found"
)
_BLOCKED = (
    r"just a moment|attention required|checking (?:your browser|if the site)|access denied|403 forbidden"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|are you a (?:robot|human)|security check|captcha"
    r"|making sure you['’]re not a bot|[当當]前[环環]境[异異]常"
    r"|(?:request|you) (?:has|have|was) (?:been )?(?:blocked|rejected)|request rejected|too many requests"
    r"|(?:安全|人机|人機|[访訪][问問]|滑[动動块])[验驗][证證]|(?:[请請][输輸]入)?[验驗][证證][码碼]"
    r"|(?:网站|網站|web ?应用)防火[墙牆]"
    r"|(?:[访訪][问問]|[请請]求)(?:已?被(?:[拦攔]截|拒[绝絕]|阻[断斷止]|禁止)|[过過][于於][频頻]繁|受限)"
    r"|禁止[访訪][问問]|由[于於]您.{0,40}您的[访訪][问問]被阻[断斷]"
)
_MEMBERS_ONLY = (  # but "log in to the portal, where…" is a notice
    r"[请請]先?登[录錄入陆](?:[后後]\w{0,6})?|please (?:log|sign) ?in"
    r"(?: to [a-z ]{1,30}+(?!, wh))?|login required"
    r"|[还還尚]?[未没沒]有?登[录錄入陆]|登[录錄入陆]已?(?:超[时時]|[过過]期|失效)"
    r"|(?:[无無]|[没沒]有)[权權]限?(?:[访訪][问問]|查看|[浏瀏][览覽])(?:[该該此本]\w{1,3})?"
    r"|(?:[当當]前的?)? ?ip\w{0,6}校[内內]地址"
    r"|(?:本[网網]?站|信息|[内內]容|[页頁]面)[仅僅](?:限|允[许許])校[内內]\w{0,4}[访訪][问問]"
    r"|[内內]容受密[码碼]保[护護]|(?:content|post) is password.protected"
)
_BROKEN = (
    r"(?:50\d\W{0,3})?(?:bad gateway|service (?:temporarily )?unavailable|internal server error)"
    r"|error establishing a database connection"
    r"|(?:\w{1,12}警告：)?(?:[连連]接[数數][据據][库庫]|(?:建立)?[数數][据據][库庫][连連]接[时時]?)(?:失[败敗]|出[错錯]|错误|錯誤)"
    r"|(?:本?[网網]?站点?|系[统統]|服[务務]器)(?:繁?忙|正在(?:升[级級])?[维維][护護]中?|(?:升[级級])?[维維][护護]中)"
)
_SORRY = re.compile("(?:很|非常)?抱歉|[对對]不起|sorry|oops", re.I)
_APOLOGY = rf"(?:{_SORRY.pattern}|error|错误|錯誤|(?:系[统統]|[温溫]馨)?提示|http|404|\W){{0,9}}"
_YOURS = (
    r"(?:[您你](?:所?[访訪][问問]|要\w{1,2}|[请請]求|查看|查找)?的|指定的|[该該此您你]"
    r"|the |this |that |your )?"
)
_END = r"$|或|[^\w\s:：?？]| [-|(]| or "
_WHERE_TO_LOG_IN = r"[“\"「『《【（][^”\"」』》】）]{1,80}+.\w"  # as in the notice 请登录“教务系统”查询


def _statement(words: str) -> re.Pattern[str]:
    """A line that says these words and no more, as opposed to one that is about them."""
    return re.compile(rf"{_APOLOGY}{_YOURS}(?:{words})(?:{_END})", re.I)


_STATEMENTS = {
    refusals.NOT_FOUND: _statement(rf"{_MISSING}|404(?: error|错误|錯誤)?$|not found"),
    refusals.CHALLENGE: _statement(
        rf"(?:please |[请請](?:完成|[进進]行))?(?:{_BLOCKED})"
        r"(?:[后後]?(?:下[载載]|[继繼][续續])\w{0,4})?"
    ),
    refusals.LOGIN: _statement(f"(?:{_MEMBERS_ONLY})(?!{_WHERE_TO_LOG_IN})"),
    refusals.ERROR: _statement(_BROKEN),
}
# What a CMS calls the page on which it puts any message of its own.
_MESSAGE_TITLE = re.compile(
    r"(?:(?:系[统統]|错误|錯誤|[访訪][问問])提示|提示信息|出[错錯][了啦]\W?)(?:$| ?[-_|])"
)
_NOTICE_TITLE = re.compile(r"通[知告]|公告|[说說]明|notice", re.I)  # it may well announce an outage
_LOGIN_TITLE = re.compile(
    r"(?:登[录錄入陆]|身份[认認][证證])(?:[页頁]面?|系[统統]|平[台臺]|中心)?$"
    r"|^(?:log|sign)[ -]?[io]n\b|\blog ?in$",
    re.I,
)
_ABOUT_THE_REQUEST = re.compile(
    r"[您你请請]|返回|[试試]{2}|即可[继繼][续續]|[拦攔]截"
    r"|\b(?:you|your|please|requested|connection|nothing was found|nginx|apache)\b",
    re.I,
)
_MOVING_ON = re.compile(r"跳[转轉]|[转轉][向到]|重定向|[进進]入|redirect|moved|frames|框架", re.I)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|needs?|without|[启啟]用|[开開][启啟]|支持) ?javascript"
    r"|^(?:loading|(?:正在)?加[载載]中?)\W*$",
    re.I,
)


def barrier_of(
    tree: Tree,
    title: str,
    full_title: str,
    blocks: tuple[Block, ...],
    links: tuple[Link, ...],
    is_article: bool,
) -> str:
    """The refusal, or nothing for a page in its own right. An article has a byline with a date."""
    if not is_article and _LOGIN_TITLE.search(title) and tree.select_one(_PASSWORD):
        return refusals.LOGIN
    said, size = [], 0
    for block in blocks:
        if block.main and block.text != title:
            size += len(block.text.encode())
            if size > MAX_BARRIER_BYTES or block.tag == "pre":
                return ""
            said.append(block.text)
    is_stub = size < MAX_STUB_BYTES and len(links) < 10 and "。" not in "".join(said)
    is_so_titled = size < MAX_NOTICE_BYTES and _LOGIN_TITLE.search(re.split(" ?[-_|]", full_title)[0])
    if (is_stub or is_so_titled) and tree.select_one(_PASSWORD):
        return refusals.LOGIN
    opening = said[:2]
    if size >= MAX_NOTICE_BYTES:  # so much advice may still follow an apology
        opening = [line for line in said[:1] if _SORRY.match(line) and not is_article]
    for refusal, statement in _STATEMENTS.items():
        if refusal == refusals.ERROR and _NOTICE_TITLE.search(title):
            continue
        if any(map(statement.match, opening)):
            return refusal
        if statement.match(title) and (
            size < MAX_TRIFLE_BYTES or _SORRY.match(title) or _ABOUT_THE_REQUEST.search(" ".join(said))
        ):
            return refusal
    return refusals.ERROR if _MESSAGE_TITLE.match(title) else _empty_shell(tree, blocks, links)


def _empty_shell(tree: Tree, blocks: tuple[Block, ...], links: tuple[Link, ...]) -> str:
    shown = " ".join(block.text for block in blocks[:20])
    if len(blocks) > 20 or len(shown.encode()) > MAX_NOTICE_BYTES:
        return ""
    if any(link.kind == "redirect" for link in links) and (
        len(shown.encode()) < MAX_TRIFLE_BYTES or _MOVING_ON.search(shown)
    ):
        return refusals.REDIRECT
    waits = _ASKS_FOR_SCRIPTS.search(shown) if shown else not tree.select_one("img")
    return refusals.NEEDS_JAVASCRIPT if waits and not links and tree.select_one("script") else ""
