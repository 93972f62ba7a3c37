"""What the Elasticsearch store promises about its server, beyond the shared suite."""

import json
import re
import socket
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import pytest
import urllib3

from tests.support.pages import page
from tests.support.website import Reply
from webgather.errors import DiskFull, Unavailable, UserError
from webgather.ingest.export import exported
from webgather.profiles.terms import TEXT
from webgather.settings.file import load_settings
from webgather.store.clauses import Everything, Term
from webgather.store.elastic import bulk, connection, documents
from webgather.store.elastic.queries import path_of
from webgather.store.opening import open_store

CREATED = {"status": 201}
BUSY = {"status": 429, "error": {"reason": "rejected execution"}}


@pytest.fixture
def scripted(monkeypatch):
    """A server that gives the replies put in `replies`, and keeps the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self):
            server.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            status, items = server.replies.pop(0)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"items": [{"index": item} for item in items]}).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(
            "WEBGATHER_ELASTICSEARCH_URL", f"http://me:s%40cret@127.0.0.1:{server.server_port}"
        )
        monkeypatch.setattr(connection, "BACK_OFF_SECONDS", (0, 0))
        yield server
        server.shutdown()


def send(*keys):
    actions = [bulk.action("index", "pages", key, {"url": key}) for key in keys]
    return bulk.send(connection.Connection(load_settings()), actions)


def test_only_what_the_server_was_too_busy_for_is_sent_again(scripted):
    scripted.replies += [(429, []), (200, [CREATED, BUSY]), (200, [CREATED])]
    assert send("first", "second") == [CREATED, CREATED]
    headers, body = scripted.requests[-1]
    assert b"second" in body and b"first" not in body
    assert headers["Authorization"] == f"Basic {b64encode(b'me:s@cret').decode()}"
    # Version 8 refuses the media types of the version 9 client.
    assert (headers["Content-Type"], headers["Accept"]) == ("application/x-ndjson", "application/json")


@pytest.mark.parametrize(
    ("replies", "failure", "words"),
    [
        ([(200, [BUSY])] * 3, Unavailable, "rejected execution"),
        ([(200, [{"status": 400, "error": {"reason": "failed to\nparse"}}])], UserError, "failed to parse"),
        ([(200, [{"status": 429, "error": {"reason": "exceeded flood-stage watermark"}}])], DiskFull, "full"),
        ([(401, [])], UserError, "credentials"),
        ([(503, [])], Unavailable, "503"),
        ([(408, [])], Unavailable, "408"),  # an index whose shards are still starting
    ],
)
def test_a_refusal_is_one_line_with_no_password(scripted, replies, failure, words):
    scripted.replies += replies
    with pytest.raises(failure, match=words) as raised:
        send("page")
    assert "cret" not in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("http://me:secret@127.0.0.1:{port}", "does not answer at http://127.0.0.1"),
        ("http://me:secret/1@127.0.0.1:{port}", "not an address"),
        ("me:secret@127.0.0.1:{port}", "not an address"),
    ],
)
def test_a_server_that_cannot_be_reached_is_one_line_with_no_password(monkeypatch, url, words):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WEBGATHER_ELASTICSEARCH_URL", url.format(port=deaf.getsockname()[1]))
        with pytest.raises(UserError, match=words) as raised:
            open_store(load_settings())
    assert "secret" not in str(raised.value)


def test_kibana_finds_chinese_under_the_exported_names_even_after_the_index_is_lost(elasticsearch):
    settings, written = load_settings(), page("a", "研究生招生办公室", title="ＡＩ通知")
    alias = f"{elasticsearch}/{settings.namespace}-profiles"
    with open_store(settings) as store:
        store.write([written, page("b", "生活办法")])
    [index] = urllib3.request("GET", f"{alias}/_alias").json()
    urllib3.request("DELETE", f"{elasticsearch}/{index}")
    with open_store(settings) as store:
        assert store.count(Everything()) == 2

    for typed in ('text:"招生办"', "招生", "title:ai", "究"):
        [hit] = urllib3.request("GET", f"{alias}/_search", fields={"q": typed}).json()["hits"]["hits"]
        assert hit["_source"]["url"] == written.capture.url
    assert set(exported(written.entry.profile)) <= set(hit["_source"])


def test_a_withdrawal_does_not_replace_a_lost_index_with_one_that_has_no_mapping(elasticsearch):
    settings, written = load_settings(), page("a", "招生")
    with open_store(settings) as store:
        store.write([written, page("b", "生活")])
        [index] = urllib3.request("GET", f"{elasticsearch}/{settings.namespace}-profiles/_alias").json()
        urllib3.request("DELETE", f"{elasticsearch}/{index}")
        with pytest.raises(Unavailable):
            store.withdraw([written.capture.url], "gone")
    with open_store(settings) as store:
        assert store.count(Everything()) == 1


def test_a_page_past_the_servers_limits_is_found_by_its_beginning(elasticsearch, monkeypatch):
    monkeypatch.setattr(documents, "MAX_TEXT_CHARACTERS", 100)
    written = page("long" * 10_000, "first " + "and " * 50 + "last")
    with open_store(load_settings()) as store:
        store.write([written])
        store.flush()
        assert [store.count(Term(TEXT, word)) for word in ("first", "last")] == [1, 0]
        assert store.capture(written.capture.url) == written.capture


def test_a_page_with_more_links_than_the_server_takes_cites_only_some(elasticsearch, monkeypatch):
    template = json.loads(files("es_mappings").joinpath("pages.json").read_bytes())["template"]
    assert template["settings"]["mapping.nested_objects.limit"] >= documents.MAX_EDGES
    monkeypatch.setattr(documents, "MAX_EDGES", 2)
    written = page("hub", links={"a": "A", "b": "B", "c": "C"})
    with open_store(load_settings()) as store:
        store.write([written])
        store.flush()
        assert [len(store.referrers(link.url, 9)) for link in written.links] == [1, 1, 0]


def test_the_dashboard_names_only_objects_and_fields_that_exist():
    folder = files("es_mappings")
    objects = [json.loads(line) for line in (folder / "kibana.ndjson").read_bytes().splitlines()]
    mapped = json.loads((folder / "profiles.json").read_bytes())["template"]["mappings"]["properties"]
    known = {(each["type"], each["id"]) for each in objects}
    assert {(to["type"], to["id"]) for each in objects for to in each["references"]} <= known
    charted = set(re.findall(r'"sourceField":"([\w.]+)"', objects[-1]["attributes"]["panelsJSON"]))
    assert charted - set(mapped) == {"___records___", path_of("site")}


def test_a_private_ca_is_trusted_only_when_it_is_named(website, tls, certificate, monkeypatch):
    server = website({"*": Reply("{}", 401, "application/json")}, tls=tls)
    monkeypatch.setenv("WEBGATHER_ELASTICSEARCH_URL", server.url)
    monkeypatch.setenv("WEBGATHER_ELASTICSEARCH_API_KEY", "a2V5")
    with pytest.raises(Unavailable, match="elasticsearch_ca_file"):
        open_store(load_settings())
    assert server.log == []
    monkeypatch.setenv("WEBGATHER_ELASTICSEARCH_CA_FILE", str(certificate))
    with pytest.raises(UserError, match="credentials"):
        open_store(load_settings())
    assert server.log[0].headers["Authorization"] == "ApiKey a2V5"
