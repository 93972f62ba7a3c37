"""Telling an error page from a real one, by the host's soft 404 or the copy that it would replace. No I/O.

Wording alone must be certain before it refuses a page. Beside a good copy, a hint is enough.
"""

import re
from urllib.parse import unquote

from webgather.crawl.verdicts import digest_of
from webgather.documents.barriers import MAX_BARRIER_BYTES
from webgather.records.document import Document
from webgather.records.profile import Profile

MAX_APOLOGY_CHARACTERS = 3000
MAX_HOME_DEPTH = 2  # of folders, since a department's site is often a folder of the university's
HOME_NAMES = (
    "", "index.html", "index.htm", "index.shtml", "index.php", "index.jsp", "index.aspx", "default.aspx",
    "main.htm",
)  # fmt: skip

_REGRET = re.compile(
    r"\b404\b|not found|sorry|oops|不存在|[未没沒]有?找到|找不到|抱歉|[对對]不起|出[错錯]", re.I
)
_TROUBLE = re.compile(
    r"抱歉|[对對]不起|错误|錯誤|出[错錯]|失[败敗效]|[异異]常|[维維][护護]|繁忙|稍[后後]|[过過]期|[权權]限|登[录錄入陆]"
    r"|[无無]法|不存在|未找到|找不到|[拦攔]截|拒[绝絕]|[验驗][证證]"
    r"|\b(?:sorry|error|exception|unavailable|maintenance|denied|forbidden|expired|(?:log|sign) ?in"
    r"|try again|nginx|apache|iis|it works)\b",
    re.I,
)


def is_doubtful(document: Document) -> bool:
    """Whether it is blank, a file that could not be read, or a few lines that hint at trouble."""
    if document.filetype != "html" and document.notes:
        return True
    if not (text := _main_text(document)):
        return not document.images
    return len(text.encode()) <= MAX_BARRIER_BYTES and bool(_TROUBLE.search(f"{document.title} {text}"))


def stands_in_for(stored: Profile, document: Document) -> bool:
    """Whether a doubtful document has lost what the copy had, and is not that copy with a few changes."""
    text = _main_text(document)
    if len(text) * 2 < len(stored.text):
        return True
    retitled = document.title != stored.title or not document.full_title
    return retitled and not _TROUBLE.search(f"{stored.title} {stored.text[:1000]}")


def is_replaced(stored: Profile, new: Profile) -> bool:
    return _share_within(stored.text, new.body) < 0.5


def homes_above(url: str) -> list[str]:
    """The addresses that a home page of this one's site may have."""
    steps = url.partition("?")[0].split("/")[:-1]
    folders = ["/".join(steps[:end]) for end in range(3, min(len(steps), 3 + MAX_HOME_DEPTH) + 1)]
    homes = [f"{folder}/{name}" for folder in folders for name in HOME_NAMES]
    # Another name for the same folder's page is no other page.
    return [home for home in homes if url not in homes or home.rpartition("/")[0] != url.rpartition("/")[0]]


def is_home_page(new: Profile, home: Profile, stored: Profile) -> bool:
    """Whether a page has become what it was not: its site's home page, whose news may have moved on."""

    def resembles(page: Profile) -> bool:
        return page.title == home.title and _share_within(page.text, home.body) >= 0.5

    return resembles(new) and not resembles(stored)


def _share_within(text: str, other: str) -> float:
    """How much of a text is in lines that the other has too."""
    lines, others = text.splitlines(), set(other.splitlines())
    return sum(len(line) for line in lines if line in others) / (sum(map(len, lines)) or 1)


def likeness(document: Document) -> str:
    """Equal for two pages that a reader could not tell apart.

    An apology may also repeat the address, the time or a count of visits. In any other page these
    may be all that there is to tell two real ones apart.
    """
    text = "\n".join([document.full_title, *(block.text for block in document.blocks)])
    if len(text) < MAX_APOLOGY_CHARACTERS and _REGRET.search(document.full_title + _main_text(document)):
        path = "/" + document.url.split("/", 3)[3]
        for echo in (path, path.partition("?")[0]):
            text = text.replace(echo, "").replace(unquote(echo), "")
        text = re.sub(r"\d+", "", text)
    return digest_of(text.encode())


def _main_text(document: Document) -> str:
    return " ".join([block.text for block in document.blocks if block.main])
