"""Addresses and links, as sites really write them. One crawl serves all these tests."""

import gzip
import re
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from tests.support.crawls import page, paths, redirect
from tests.support.website import Reply
from webgather.ingest.anchors import COUNT_TOLERANCE


def pdf(text):
    stream = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def calendar(handler):
    if not (found := re.fullmatch(r"/calendar\?day=([\d-]+)", handler.path)):
        return Reply("", 404)
    day = date.fromisoformat(found[1])
    return page(f"Events on {day}", f"/calendar?day={day + timedelta(1)}", text=f"No events on {day}.")


def canonical(*targets):
    return "".join(f'<link rel="canonical" href="{target}">' for target in targets)


def endless_video(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n")
    for _ in range(500):
        handler.wfile.write(bytes(2**20))
        handler.server.megabytes_sent += 1


def university():
    pages = {
        "/gbk": Reply(
            page("招生网", "/s?k=招生", "/院系/").encode("gbk"), content_type="text/html; charset=gbk"
        ),
        "/s?k=%D5%D0%C9%FA": page("招生简章"),
        "/%E9%99%A2%E7%B3%BB/": page("院系设置"),
        "/malformed": page("Malformed", "http://[x", "/before", "http://a b.example/", "/after"),
        "/aliases": page(
            "Aliases",
            *("/one?utm_source=mail", "/one#top", "/one;jsessionid=0123456789ABCDEF0123456789ABCDEF"),
            *("/one?PHPSESSID=0123456789abcdef0123456789abcdef", "/kept?z=%7e+1&utm_medium=x&a=%2F"),
        ),
        "/spokes": page("Spokes", *(f"/spoke/{number}" for number in range(500))),
        "/torn": page("Torn", head=canonical("/before", "/after")),
        "/homesick": page("Homesick", head=canonical("/")),
        "/print": page("Print", "/", head=canonical("/only-canonical")),
        "/list/index.html": page(
            "List", text='通知 <script>createPageHTML(12, 0, "index", "html");</script>'
        ),
        "/scripted": page(
            "Scripted",
            text="""<div onclick="window.open('/clicked.html')">News</div>
                <select onchange="location=this.value"><option value="/chosen.html">Department</select>""",
        ),
        "/postback": page(
            "Postback", text="""Notices <a href="javascript:__doPostBack('pager','2')">下一页</a>"""
        ),
        "/notice": page("Notice", text='<div pdfsrc="/embedded.pdf"></div>'),
        "/embedded.pdf": Reply(pdf("embedded okapi"), content_type="application/pdf"),
        "/files": page("Files", "/report.pdf", text='<a href="/download.jsp?id=7">奖学金申请办法</a>'),
        "/report.pdf": Reply(pdf("annual quokka report"), content_type="application/pdf"),
        "/download.jsp?id=7": Reply(pdf("hidden axolotl"), content_type="application/octet-stream"),
        "/media": page("Media", "/photo.jpg", "/watch", "http://elsewhere.example/a"),
        "/watch": endless_video,
        "/old": redirect("/new", 301),
        "/loop": redirect("/pool"),
        "/pool": redirect("/loop"),
        "/session": redirect("/session;jsessionid=0123456789ABCDEF0123456789ABCDEF"),
        "/gate": lambda h: (
            page("Past the gate") if "pass=1" in h.headers.get("Cookie", "") else redirect("/stamp")
        ),
        "/zipped": Reply(gzip.compress(page("Zipped").encode()), headers={"Content-Encoding": "gzip"}),
    }
    hidden = {
        "/s?k=%D5%D0%C9%FA",
        "/%E9%99%A2%E7%B3%BB/",
        "/embedded.pdf",
        "/report.pdf",
        "/download.jsp?id=7",
    }
    pages["/"] = page("Home", *(path for path in pages if path not in hidden))
    plain = ["/before", "/after", "/one", "/kept?z=%7e+1&a=%2F", "/hub", "/only-canonical", "/new", "/mapped"]
    plain += ["/clicked.html", "/chosen.html", *(f"/list/index_{number}.html" for number in range(1, 12))]
    return {
        **pages,
        **{path: page(f"Page {path}") for path in plain},
        **{f"/spoke/{number}": page(f"Spoke {number}", "/hub") for number in range(500)},
        "/session;jsessionid=0123456789ABCDEF0123456789ABCDEF": page("In session"),
        "/stamp": redirect("/gate", **{"Set-Cookie": "pass=1"}),
        "/robots.txt": lambda handler: Reply(
            f"Sitemap: {handler.server.url}/sitemap.xml.gz", 200, "text/plain"
        ),
        "/sitemap.xml.gz": lambda handler: Reply(
            gzip.compress(f"<urlset><url><loc>{handler.server.url}/mapped</loc></url></urlset>".encode()),
            content_type="application/gzip",
        ),
    }


FRONT_DOORS = {
    "meta refresh": '<html><head><meta content="0; url=/main" http-equiv="Refresh"></head></html>',
    "script": '<html><script>location.href = "/main";</script></html>',
    "frames": '<html><frameset><frame src="/main"></frameset></html>',
}


@pytest.fixture(scope="module")
def crawl(shared_crawls):
    site = shared_crawls.site(university())
    site.megabytes_sent = 0
    behind = {"/main": page("Main", "/inner"), "/inner": page("Inner")}
    doors = {name: shared_crawls.site({"/": html, **behind}) for name, html in FRONT_DOORS.items()}
    new_home = shared_crawls.site({"/": page("New home", "/inner"), **behind}, host="127.0.0.2")
    others = [
        shared_crawls.site({"/": redirect(f"{new_home.url}/", 301)}),
        shared_crawls.site({"*": lambda handler: page(f"At {handler.path}", "more/")}),
        shared_crawls.site({"/": page("Diary", "/calendar?day=2024-01-01"), "*": calendar}),
    ]
    seeds = [each.url for each in (site, *doors.values(), *others)]
    messages = shared_crawls.run("crawl", *seeds, "--workers", 1)
    profiles = shared_crawls.profiles()
    return SimpleNamespace(
        site=site,
        doors=doors,
        new_home=new_home,
        messages=messages,
        profiles=profiles,
        stored=paths(profiles, site),
    )


def test_a_gbk_pages_query_is_sent_in_gbk_and_its_path_in_utf8(crawl):
    assert {"/s?k=%D5%D0%C9%FA", "/%E9%99%A2%E7%B3%BB/"} <= crawl.stored


def test_a_malformed_link_costs_no_other(crawl):
    assert {"/before", "/after"} <= crawl.stored


def test_tracking_fragments_and_session_ids_make_no_second_page(crawl):
    assert [hit.path for hit in crawl.site.log if hit.path.startswith("/one")] == ["/one"]


def test_other_parameters_keep_their_bytes_and_order(crawl):
    assert "/kept?z=%7e+1&a=%2F" in crawl.stored


def test_traps_end_by_themselves_and_are_named(crawl):
    assert "repeating path" in crawl.messages
    assert "endless calendar" in crawl.messages


def test_a_hub_that_500_pages_link_to_is_fetched_once(crawl):
    assert len(crawl.site.requests("/hub")) == 1
    inlinks = crawl.profiles[f"{crawl.site.url}/hub"].inlinks
    assert inlinks <= 500 <= inlinks * (1 + COUNT_TOLERANCE)  # a smaller change is not written back


def test_a_wrong_canonical_link_loses_no_page(crawl):
    assert {"/", "/torn", "/homesick", "/print", "/only-canonical"} <= crawl.stored


@pytest.mark.parametrize("door", FRONT_DOORS)
def test_the_site_behind_a_front_door_is_crawled(crawl, door):
    assert paths(crawl.profiles, crawl.doors[door]) == {"/main", "/inner"}


def test_a_seeds_redirect_adds_its_target(crawl):
    assert paths(crawl.profiles, crawl.new_home) == {"/", "/inner"}


def test_links_in_scripts_and_options_are_followed(crawl):
    assert {"/clicked.html", "/chosen.html", "/list/index_1.html", "/list/index_11.html"} <= crawl.stored


def test_a_pager_that_cannot_be_followed_is_reported(crawl):
    assert re.search(r"/postback: .*pager", crawl.messages)


@pytest.mark.parametrize(
    ("path", "word"),
    [("/report.pdf", "quokka"), ("/download.jsp?id=7", "axolotl"), ("/embedded.pdf", "okapi")],
)
def test_the_text_of_a_pdf_is_read_however_it_is_offered(crawl, path, word):
    assert word in crawl.profiles[crawl.site.url + path].body


def test_a_file_is_named_by_its_link(crawl):
    assert crawl.profiles[f"{crawl.site.url}/download.jsp?id=7"].title == "奖学金申请办法"


def test_pictures_and_films_are_not_downloaded(crawl):
    assert not crawl.site.requests("/photo.jpg")
    assert crawl.site.requests("/watch") and crawl.site.megabytes_sent < 30
    assert "not a document" in crawl.messages


def test_a_moved_page_is_stored_under_its_new_address(crawl):
    assert "/new" in crawl.stored and "/old" not in crawl.stored


def test_a_loop_of_redirects_ends(crawl):
    assert len(crawl.site.requests("/loop")) < 12


def test_a_redirect_that_only_starts_a_session_leads_to_the_page(crawl):
    assert {"/session", "/gate"} <= crawl.stored


def test_compressed_pages_and_the_sitemap_of_robots_txt_are_read(crawl):
    assert {"/zipped", "/mapped"} <= crawl.stored


def test_the_summary_names_the_outside_hosts(crawl):
    assert "elsewhere.example" in crawl.messages


def test_pages_from_a_private_address_are_restricted(crawl):
    assert all(profile.restricted for profile in crawl.profiles.values())


def test_a_file_behind_a_redirect_is_named_by_the_link(crawls):
    site = crawls.site(
        {
            "/": '<title>Home</title><a href="/get?id=1">奖学金申请表</a>',
            "/get?id=1": redirect("/f1.pdf"),
            "/f1.pdf": Reply(pdf("Fill this in"), content_type="application/pdf"),
        }
    )
    crawls.run("crawl", site.url)
    assert crawls.profiles()[f"{site.url}/f1.pdf"].title == "奖学金申请表"
