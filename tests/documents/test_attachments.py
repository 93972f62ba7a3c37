"""The files beside this were written by LibreOffice, openpyxl, xlwt and python-pptx from our own text."""

import multiprocessing
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from io import BytesIO
from pathlib import Path

import psutil
import pytest

from tests.support.captures import captured, main_texts, parsed, texts
from webgather.documents.attachments.reading import CRASHED, TOO_SLOW, ReaderProcess, read_attachment
from webgather.documents.parse import parse

FILES = Path(__file__).with_name("files")
DOWNLOAD = "http://www.example.edu.cn/download.jsp?id=7"


def attachment(name, **more):
    return captured((FILES / name).read_bytes(), "application/octet-stream", DOWNLOAD, **more)


def word_file(xml):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", xml)
    return captured(packed.getvalue(), "", DOWNLOAD, file_name="年度报告.docx")


def endless_file():
    return word_file(b"<document>" + b"<p/>" * 5_000_000 + b"</document>")


@pytest.mark.parametrize("filetype", ["pdf", "docx", "doc"])
def test_a_document_is_known_by_its_bytes_and_read_across_line_ends(filetype):
    document = parse(attachment(f"notice.{filetype}"))
    assert (document.filetype, document.title, document.notes) == (filetype, "研究生招生简章", ())
    assert texts(document)[1].startswith("今年学校") and texts(document)[1].endswith("逾期不再补报。")
    assert " ".join(texts(document)[2:]) == "Apply at the office. 计算机学院 120"


@pytest.mark.parametrize("filetype", ["xlsx", "xls"])
def test_a_workbook_gives_its_visible_rows_with_numbers_as_typed(filetype):
    document = parse(attachment(f"list.{filetype}"))
    assert (document.filetype, texts(document)) == (
        filetype,
        ["录取名单", "姓名 学号 成绩", "王小明 2023010112345 91.5"],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_workbook_that_a_site_exports_as_xml_gives_its_visible_rows(encoding):
    row = "<Table><Row><Cell><Data>{}</Data></Cell><Cell><Data>95</Data></Cell></Row></Table>"
    hidden = "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>"
    sheets = (
        f"<Worksheet>{row.format('王小明 &')}</Worksheet><Worksheet>{row.format('李四')}{hidden}</Worksheet>"
    )
    document = parsed(f'\n<?xml version="1.0"?>\n<Workbook xmlns="x">{sheets}</Workbook><p>'.encode(encoding))
    assert (document.filetype, main_texts(document)) == ("xls", ["王小明 & 95"])


@pytest.mark.parametrize(
    "body",
    [
        '<?xml version="1.0"?><?mso-application progid="Word.Document"?><w:wordDocument xmlns:w="w">'
        "<w:p><w:r><w:t>招聘</w:t></w:r></w:p><w:binData>iVBORw0KGgo</w:binData></w:wordDocument>",
        'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary="b"\r\n\r\n--b\r\n'
        "Content-Transfer-Encoding: quoted-printable\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
        "<p>=E6=8B=9B=E8=81=98\r\n--b--",
        "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n<frameset>\n"
        "--b\nContent-Type: text/html\n\n<p>招聘\n--b--",
    ],
)
def test_a_document_that_a_site_exports_as_xml_or_a_web_archive_is_read(body):
    assert main_texts(parsed(body, "application/msword")) == ["招聘"]


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("inter-national", "international"),
        ("COVID-19", None),
        ("well-known", None),
        ("long-term", None),
        ("non-lin-ear", "non-linear"),
    ],
)
def test_a_hyphen_at_the_end_of_a_pdfs_line_stays_if_it_is_the_words_own(broken, word):
    start, end = broken.rsplit("-", 1)
    lines = f"BT /F 9 Tf 9 90 Td (A long-term and {start}-) Tj 0 -11 Td ({end} case) Tj ET"
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    pdf = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R{font}>>endobj\n"
        f"4 0 obj<</Length {len(lines)}>>stream\n{lines}\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )
    assert f"and {word or broken} case" in " ".join(main_texts(parsed(pdf)))


@pytest.mark.parametrize("filetype", ["xlsx", "xls"])
def test_hidden_rows_and_columns_are_left_out_but_not_a_merged_cell_that_starts_in_one(filetype):
    assert texts(parse(attachment(f"hidden.{filetype}"))) == ["名单", "姓名 成绩", "王小明 91", "张三 77"]


@pytest.mark.parametrize("filetype", ["docx", "doc"])
def test_deletions_comments_and_hidden_text_are_left_out_and_an_upright_word_is_whole(filetype):
    assert texts(parse(attachment(f"tracked.{filetype}"))) == ["𠮷名额为十人。", "申请理由"]


def test_a_hidden_slide_is_left_out():
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for shown in (0, 1):
            archive.writestr(
                f"ppt/slides/slide{shown}.xml", f'<sld show="{shown}"><p><t>第{shown}页</t></p></sld>'
            )
    assert main_texts(parsed(packed.getvalue())) == ["第1页"]


def test_a_pdf_in_a_narrow_column_and_with_radicals_for_characters_has_whole_words():
    assert "国家奖学金的青年学生，应当向所在部门提交证明材料" in texts(parse(attachment("narrow.pdf")))[0]


def test_slides_are_read_in_order_with_their_titles():
    blocks = parse(attachment("talk.pptx")).blocks
    assert [f"{block.tag} {block.text}" for block in blocks] == [
        "h2 第1讲",
        "p 搜索引擎",
        "h2 第2讲",
        "p 搜索引擎",
    ]


@pytest.mark.parametrize(
    ("link_text", "file_name", "title"),
    [
        ("2024年招生办法.pdf", "a.pdf", "2024年招生办法"),
        ("点击下载", "报考须知.pdf", "报考须知"),
        ("附件1", "P020231008123456.pdf", "研究生招生简章"),
        *(
            (text, "1.pdf", "研究生招生简章")
            for text in ("附表一", "【下载】", "PDF版", "Download (PDF, 120KB)")
        ),
        ("文件归档办法", "1.pdf", "文件归档办法"),
    ],
)
def test_a_useless_title_gives_way(link_text, file_name, title):
    assert parse(attachment("notice.pdf", link_text=link_text, file_name=file_name)).title == title


@pytest.mark.parametrize("name", ["notice.pdf", "notice.doc", "notice.docx"])
def test_a_damaged_file_is_found_by_its_name(name):
    document = parsed((FILES / name).read_bytes()[:600], "", f"http://h/招生/{name}")
    assert (document.title, main_texts(document), document.refusal) == (name, [name], "")
    assert "damaged" in document.notes[0]


def test_a_file_that_hangs_costs_only_itself():
    with closing(ReaderProcess(max_seconds=1)) as reader:
        document = read_attachment(endless_file(), reader)
        assert (document.title, document.notes) == ("年度报告.docx", (TOO_SLOW,))
        assert read_attachment(attachment("talk.pptx"), reader).title == "第1讲"


def test_a_file_that_fills_memory_costs_only_itself():
    with closing(ReaderProcess(max_memory_bytes=200 * 2**20)) as reader:
        document = read_attachment(
            word_file(b"<document>" + b"<a/>" * 5_000_000 + b"<p><t>end</t></p></document>"), reader
        )
        assert texts(document) == ["年度报告.docx"]
        assert read_attachment(attachment("talk.pptx"), reader).title == "第1讲"


def test_a_crash_costs_only_the_file_being_read():
    others = set(psutil.Process().children())
    with closing(ReaderProcess()) as reader, ThreadPoolExecutor() as threads:
        read_attachment(attachment("talk.pptx"), reader)
        (child,) = set(psutil.Process().children()) - others
        idle_seconds = child.cpu_times().user
        reading = threads.submit(read_attachment, endless_file(), reader)
        while child.cpu_times().user < idle_seconds + 0.05:
            assert not wait([reading], timeout=0.01).done
        child.kill()
        assert reading.result().notes == (CRASHED,)
        assert read_attachment(attachment("talk.pptx"), reader).title == "第1讲"


def test_threads_and_a_pools_workers_each_get_their_own_answers():
    captures = [attachment(name) for name in ("notice.doc", "list.xls", "talk.pptx")] * 4
    with ThreadPoolExecutor(4) as threads, multiprocessing.get_context("spawn").Pool(1) as pool:
        for documents in (threads.map(parse, captures), pool.map(parse, captures)):
            assert [document.filetype for document in documents] == ["doc", "xls", "pptx"] * 4
