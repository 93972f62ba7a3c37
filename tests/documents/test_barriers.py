import pytest

from tests.support.captures import parsed
from webgather.documents.refusals import CHALLENGE, ERROR, LOGIN, NEEDS_JAVASCRIPT, NOINDEX, NOT_FOUND

FORM = "<form>用户名<input name=u>密码<input type=password><button>登录</button></form>"
TEXT = "<p>" + "遇到这种情况时，请先检查网络连接，再联系信息中心。" * 12


@pytest.mark.parametrize(
    ("markup", "refusal"),
    [
        (f'<meta name=robots content="NOINDEX,follow">{TEXT}', NOINDEX),
        (f'<meta name=robots content=all><meta name=webgather content="none">{TEXT}', NOINDEX),
        (f"<title>统一身份认证</title>{FORM}<p>忘记密码请联系信息中心。", LOGIN),
        (f"<title>某某大学</title>{FORM}", LOGIN),
        ("<title>提示</title><p>请先登录后查看。", LOGIN),
        (
            "<title>Just a moment...</title><p>Checking your browser before accessing the site.",
            CHALLENGE,
        ),
        ("<title>附件下载</title><p>请输入验证码下载附件<input name=code><img src=code.jsp>", CHALLENGE),
        ("<title>网站防火墙</title><p>您的请求带有不合法参数，已被网站管理员设置拦截！", CHALLENGE),
        ("<title>Access Denied</title><p>You don't have permission to access this page.", CHALLENGE),
        ("<title>404 Not Found</title><h1>Not Found</h1><hr>nginx", NOT_FOUND),
        ("<title>某某大学</title><p>对不起，您访问的页面不存在或已被删除！<a href=/>返回首页</a>", NOT_FOUND),
        ("<title>The Daily</title><p>Sorry, the page you are looking for could not be found.", NOT_FOUND),
        ("<title>The Daily</title><p>Sorry, the page you requested was not found.", NOT_FOUND),
        ("<title>提示信息</title><p>系统提示：您访问的页面未找到，5秒后自动跳转到首页", NOT_FOUND),
        ("<title>提示信息</title><p>无效的文章参数(02)", NOT_FOUND),
        ("<title>提示信息 - 某某论坛</title><p>抱歉，指定的主题不存在或已被删除或正在被审核", NOT_FOUND),
        ("<title>某某大学</title><p>该文章已被撤销或删除，无法访问！", NOT_FOUND),
        ("<title>某某大学</title><p>您当前ip并非校内地址，该信息仅允许校内地址访问", LOGIN),
        ("<title>某某论坛</title><p>抱歉，您尚未登录，没有权限访问该版块", LOGIN),
        (f"<title>登录</title><meta name=robots content=noindex>{FORM}", LOGIN),
        ("<title>某某大学</title><p>参数错误！", NOT_FOUND),
        ("<h2>该内容已被发布者删除</h2>", NOT_FOUND),
        (
            "<title>某某市政府</title><h2>很抱歉，您访问的页面不存在！</h2>"
            + "<p>请检查网址是否正确，或返回首页。" * 6,
            NOT_FOUND,
        ),
        (
            "<title>Page not found – Blog</title><p>It looks like nothing was found at this location.",
            NOT_FOUND,
        ),
        ("<h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。", CHALLENGE),
        (f"<title>用户登录 - 教务管理系统</title><h1>教务管理系统</h1>{FORM}<p>请使用学号和密码。", LOGIN),
        ("<title>某某大学</title><p>页面不存在（错误代码：404）", NOT_FOUND),
        ("<title>某某大学</title><p>请先登录【点击登录】", LOGIN),
        (f"<title>统一身份认证</title><meta name=PubDate content=2023-10-08>{FORM}{TEXT}", LOGIN),
        ("<title>某某大学</title><p>页面不存在（404）请返回首页", NOT_FOUND),
        ("<title>Members</title><p>Please log in to continue, or register.", LOGIN),
        ("<title>Members</title><p>Please log in to view this page.", LOGIN),
        ("<title>系统提示</title><p>请联系管理员（标识码：K3X9A）", ERROR),
        ("<title>某某大学</title><p>网站正在升级维护，请稍后访问。", ERROR),
        ("<title>Database Error</title><h1>Error establishing a database connection</h1>", ERROR),
        ("<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1><hr>nginx", ERROR),
        ("<title>门户</title><div id=app></div><script src=app.js></script>", NEEDS_JAVASCRIPT),
    ],
)
def test_a_page_in_the_way_is_refused(markup, refusal):
    assert parsed(markup).refusal == refusal


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>404 Not Found</title>{TEXT}",
        f"<title>如何登录校园网</title>{FORM}{TEXT}",
        f"<title>停水通知</title><div class=login>{FORM}</div><h1>停水通知</h1><p>明天上午停水。",
        "<title>关于统一身份认证系统升级的通知</title><p>今晚十点暂停登录。",
        f"<title>统一身份认证升级通知</title><div class=side>{FORM}</div><p>今晚十点暂停服务。",
        "<title>停水通知</title><p>明天上午停水。<p>请提前储水。<form><p>验证码<input></form>",
        "<title>关于选课暂停的通知</title><p>系统正在维护，下午恢复。",
        f"<title>邮箱如何登录</title><h1>邮箱如何登录</h1><p>发布时间：2023-10-08{TEXT}{FORM}",
        "<title>成绩查询</title><p>各位同学：<p>请登录“教务管理系统”查询本学期成绩。",
        "<title>Exams</title><p>Please log in to the student portal, where the timetable is now.",
        f"<title>停机通知-统一身份认证平台</title><h1>停机通知</h1><p>今晚十点停机。</p>{FORM}",
        "<title>温馨提示</title><p>明天降温，请注意保暖。",
        "<title>学位论文库</title><p>仅限校内访问。",
        "<title>验证码识别研究取得进展</title><p>论文已发表。",
        "<title>网站防火墙采购公告</title><p>详见附件。",
        "<title>Access denied errors</title><p>Check the user's grants.",
        "<title>Captcha</title><h1>Captcha</h1><p>A test that tells people from programs.",
        "<title>404 教室改造完成</title><p>下周起恢复使用。",
        "<title>Loading data</title><p>Loading is quick.<script src=a.js></script>",
        "<title>图片新闻</title><img src=a.jpg><script src=a.js></script>",
    ],
)
def test_a_page_that_only_speaks_of_such_things_is_kept(markup):
    assert parsed(markup).refusal == ""
