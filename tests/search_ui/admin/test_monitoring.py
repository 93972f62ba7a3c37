"""The query log, the endpoints for machines, backups and the organisations."""

import io
import time
from contextlib import closing
from datetime import date
from types import SimpleNamespace
from zipfile import ZipFile

from prometheus_client.parser import text_string_to_metric_families
from pytest import approx, raises

from search_ui.admin.monitoring import query_log
from search_ui.admin.monitoring.history import History, Reading
from search_ui.admin.monitoring.logbook import keeping_log, latest_entries, note
from search_ui.admin.monitoring.query_log import Asked, QueryLog
from tests.support.campus import ID_NUMBER
from tests.support.console import Visitor, words
from tests.support.crawls import page, until
from webgather.errors import UserError
from webgather.search.records import Request

OUTSIDER = "203.0.113.9"


def test_queries_are_counted_with_nothing_about_who_asked(console, gathered, data):
    visitor = Visitor(console.app, OUTSIDER)
    for query in ("botany", " botany ", "zzzqqq", f"ann@example.org 13900000000 {ID_NUMBER}"):
        visitor.get("/", q=query)
    visitor.get("/", q="botany", page=2)
    shown = words(console.get("/admin/queries"))
    assert "Results botany 2 1" in shown and "zzzqqq 1 0" in shown.partition("no result")[2]
    assert query_log.days(gathered)[0].searches == 5
    kept = (data / ".console" / "monitoring.db").read_bytes()
    assert not any(trace.encode() in kept for trace in (OUTSIDER, "ann@", "13900000000", ID_NUMBER))


def test_damaged_statistics_are_named_with_their_cure(settings):
    query_log.days(settings)
    (settings.data / ".console" / "monitoring.db").write_text("no database " * 99)
    with raises(UserError, match=r"monitoring\.db is damaged.*may be deleted"):
        query_log.days(settings)


def test_queries_expire_day_by_day(configure, data):
    settings, log = configure("[monitoring]\nquery_log_days = 2"), QueryLog()
    for day, queries in enumerate([["forgotten", "kept", "kept"], ["kept"], ["kept"]], 1):
        for query in queries:
            log.add(Request(query), day, 0.01)
        log.write(settings, date(2026, 5, day))
    assert query_log.commonest(settings, 9) == [Asked("kept", 2, 3)]
    assert b"forgotten" not in (data / ".console" / "monitoring.db").read_bytes()
    log.add(Request("kept"), 1, 0.01)
    log.write(configure("[monitoring]\nquery_log_days = 0"), date(2026, 5, 3))
    assert query_log.commonest(settings, 9) == query_log.days(settings) == []


def test_latency_is_told_as_a_median_and_a_tail(settings):
    log = QueryLog()
    for milliseconds in range(1, 201):
        log.add(Request("a"), 1, milliseconds / 1000)
    log.write(settings)
    (day,) = query_log.days(settings)
    assert (day.median_ms, day.p95_ms) == approx((100, 190), rel=0.06)


def test_the_charts_outlive_a_restart(settings):
    history, now = History(), int(time.time())
    for hours in (30, 20, 10):
        history.add(settings, Reading(now - hours * 3600, hours, 0, 0, 0))
    assert [reading.documents for reading in History().over(settings, 86400)] == [20, 10]


def test_health_is_public_and_metrics_need_the_token_even_with_redis_down(
    console, visit, configure, monkeypatch
):
    def metrics(token):
        return visit("/metrics", headers={"Authorization": f"Bearer {token}"})

    def samples():
        families = text_string_to_metric_families(metrics("sesame").text)
        return {
            (each.name, *each.labels.values()): each.value for family in families for each in family.samples
        }

    console.get("/", q="zzzqqq")
    assert visit("/metrics").status_code == metrics("").status_code == 401
    settings = '[access]\nrequire_login = true\n[monitoring]\nmetrics_token = "sesame"'
    configure(settings)
    assert metrics("open").status_code == 401 and console.get("/metrics").status_code == 200
    found = samples()
    assert found["webgather_documents",] > 20 and found["webgather_up", "redis"] == 1
    assert found["webgather_search_seconds_count",] == found["webgather_fruitless_searches_total",] == 1

    monkeypatch.setenv("WEBGATHER_REDIS_URL", f"unix://{configure(settings).data}/no-redis")
    configure(f"{settings}\n")
    assert samples()["webgather_up", "redis"] == 0 and visit("/healthz", OUTSIDER).json == {"status": "ok"}
    assert (
        "cannot be reached" in words(console.get("/admin")) and console.get("/admin/pace").status_code == 200
    )


def test_the_overview_says_that_the_disk_is_full_in_the_readers_language(console, monkeypatch):
    monkeypatch.setattr("webgather.ingest.status.disk_usage", lambda _: SimpleNamespace(free=0))
    until(lambda: "disk has 0 MB free" in words(console.get("/admin")))
    assert "磁盘仅剩 0 MB" in words(console.get("/admin", ui="zh-Hans"))


def test_crawled_text_cannot_forge_an_entry_of_the_log(configure):
    with keeping_log(settings := configure()):
        note("A title\n2026-01-01 00:00:00 ERROR \x1b[2J")
    assert [entry[2:] for entry in latest_entries(settings)] == [
        ["INFO", "A title\n2026-01-01 00:00:00 ERROR \ufffd[2J"]
    ]


def test_a_backup_is_downloaded_without_the_query_log_or_the_session_key(console):
    console.get("/admin/queries")
    console.post("/admin/backup")
    until(lambda: "Download" in words(console.get("/admin/upkeep")))
    with closing(ZipFile(io.BytesIO(console.get("/admin/backup").data))) as backup:
        names = " ".join(backup.namelist())
    assert "organisations.db" in names and "console" not in names
    console.post("/admin/backup/delete")
    assert console.get("/admin/backup").status_code == 404


def test_organisations_are_uploaded_probed_and_removed(console, configure, website):
    configure('[crawl]\nprivate_networks = ["127.0.0.0/8"]')
    site = website({"/": page("北方学院")})
    console.post("/admin/organisations/remove", domain="example.edu.cn")
    table = f"域名,名称,网站,负责人\nnorth.test,北方学院,{site.url}/,李老师\n,无名,,\n".encode("gbk")
    shown = words(console.post("/admin/organisations", files=(io.BytesIO(table), "名单.csv")))
    assert "名单.csv: 1 added, 0 updated, 1 unreadable. 名单.csv" in shown
    assert "李老师" in shown and "示例大学" not in shown
    console.post("/admin/organisations/probe")
    until(lambda: "1 of 1 organisations have a website" in words(console.get("/admin/organisations")))
