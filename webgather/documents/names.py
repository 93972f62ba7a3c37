"""Titles for files, whose own are often missing or useless."""

import re
from collections.abc import Sequence

from webgather.documents.addresses import readable_path
from webgather.documents.lines import one_line
from webgather.documents.wanted import DOCUMENT_SUFFIXES, TEXT_SUFFIXES, suffix_of
from webgather.records.capture import Capture
from webgather.records.document import Block

MAX_FIRST_LINE_CHARACTERS = 100

# What programs and templates leave as a title, and what links say when they say nothing.
_USELESS = re.compile(
    r"""microsoft\ (?:word|powerpoint|excel).* | 新建\ ?(?:microsoft|doc|xls|ppt|wps|文本).*
    | .*\.(?:docx?|pdf|xlsx?|pptx?|wps|tex|dvi|indd|cdr|tmp|rtf|txt)
    | [a-z]:\\.* | https?://.* | [\W\d_]* | [\da-f_-]{16,} | [a-z]{1,3}[\d_-]{6,} | .*\ufffd.* | .
    | [\W_]*+ (?: untitled(?:\ document)? | (?:no\ )?title | (?:word\ )?document | doc | book | sheet | slide
        | (?:powerpoint\ )?(?:presentation|演示文稿|簡報) | file | pdf | index | default | attachment
        | view | download(?:\ pdf|\ file)? | (?:click\ )?here | read\ more | full\ text
        | [无無未]?[标標命][题題名] | 文[档檔件] | 工作[簿表] | 幻灯片 | 投影片
        | (?:[请請]?[点點][击擊此])? (?:[这這][里裡]|此[处處])?
          (?:下[载載]|查看|附[件表录錄][一二三四五六七八九十]{0,2}|全文|[预預][览覽]|[详詳]情
            |[档檔]案|文件|(?:pdf|word)[版档檔]?)*+
      ) (?:[\W\d_]|(?<=[\W\d])(?:pdf|docx?|xlsx?|[km]b)\b)*+""",
    re.I | re.X,
)


def file_name(capture: Capture) -> str:
    return one_line(capture.file_name or readable_path(capture.url).rstrip("/").rpartition("/")[2])


def file_title(capture: Capture, own_title: str, blocks: Sequence[Block]) -> str:
    """The first that says something of: the file's own title, the link text, its name, its first line."""
    candidates = [one_line(own_title), _stem(one_line(capture.link_text)), _stem(_telling_name(capture))]
    candidates += [block.text for block in blocks[:3] if len(block.text) <= MAX_FIRST_LINE_CHARACTERS]
    useful = (text for text in (candidate[:300] for candidate in candidates) if not _USELESS.fullmatch(text))
    return next(useful, file_name(capture) or capture.url)


def name_blocks(capture: Capture, *, main: bool = False) -> tuple[Block, ...]:
    """What a file is called, which its text may never say. On an FTP server its folders name it too."""
    name = one_line(readable_path(capture.url)) if capture.source == "ftp" else _telling_name(capture)
    names = dict.fromkeys((name, one_line(capture.link_text)))
    return tuple(Block(text, main=main) for text in names if text)


def _telling_name(capture: Capture) -> str:
    """A download script's name is not the file's."""
    name = file_name(capture)
    return "" if suffix_of(name) in ("jsp", "php", "asp", "aspx", "ashx", "do", "action", "cgi") else name


def _stem(name: str) -> str:
    suffix = suffix_of(name)
    return name[: -len(suffix) - 1] if suffix in DOCUMENT_SUFFIXES | TEXT_SUFFIXES else name
