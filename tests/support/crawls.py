"""Real crawls of loopback sites, made once and shared by a module's tests."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import psutil

from tests.support.website import Reply, Website
from webgather.settings.model import Settings
from webgather.store.opening import open_store

CHECKOUT = Path(__file__).parents[2]
QUICK = "[pace]\ndelay_seconds = 0\nretry_seconds = 0.02\n"

# For `Crawls.stand_in`: names under inside.test are this machine, and no other name exists.
RESOLVER = """
    import socket

    def getaddrinfo(host, *arguments, real=socket.getaddrinfo, **options):
        if not host.endswith("inside.test"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real("127.0.0.1", *arguments, **options)

    socket.getaddrinfo = getaddrinfo
"""


def page(title, *links, text="", head=""):
    anchors = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    words = text or f"This page is about {title}, and about nothing else."
    return f"<html><head><title>{title}</title>{head}</head><body><p>{words}</p>{anchors}</body></html>"


def redirect(target, status=302, **headers):
    return Reply("", status, headers={"Location": target, **headers})


def in_turn(*replies):
    """Answers with each reply once, and then with the last for ever."""
    waiting = list(replies)

    def answer(handler):
        reply = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return reply(handler) if callable(reply) else reply

    return answer


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Crawls(ExitStack):
    """A data folder, with the sites and the commands that belong to it."""

    def __init__(self, data):
        super().__init__()
        self.data = data
        data.mkdir(exist_ok=True)
        self.variables = {"WEBGATHER_DATA": str(data)}
        self.configure("")

    def configure(self, toml, pace=QUICK):
        draft = self.data / "draft"
        draft.write_text(f"{toml}\n{pace}", encoding="utf-8")
        draft.replace(self.data / "webgather.toml")

    def stand_in(self, code):
        """Run this first in every process of the commands: for a resolver, or a disk that fills up."""
        (self.data / "sitecustomize.py").write_text(dedent(code))
        self.variables["PYTHONPATH"] = str(self.data)

    def site(self, pages, host="127.0.0.1", tls=None):
        site = self.enter_context(Website(pages, host, tls))
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(site.shutdown)
        return site

    def start(self, *arguments, program="webgather", **options):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith("WEBGATHER_") or name.lower().endswith("_proxy"))
        }
        process = subprocess.Popen(
            [sys.executable, "-m", program, *map(str, arguments)],
            env={**inherited, **self.variables},
            cwd=CHECKOUT,
            **{"stderr": subprocess.PIPE, "text": True, **options},
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def run(self, *arguments, status=0, **options):
        """Returns the command's messages."""
        return finish(self.start(*arguments, **options), status)

    def open_store(self):
        return open_store(Settings(data=self.data, config=self.data / "webgather.toml"))

    def profiles(self):
        with self.open_store() as store:
            return {profile.url: profile for profile in store.all_profiles()}


def finish(process, status=0):
    messages = process.communicate(timeout=150)[1]
    assert process.returncode == status and "Traceback" not in messages, messages
    return messages


def paths(profiles, site):
    return {url.removeprefix(site.url) for url in profiles if url.startswith(f"{site.url}/")}


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))
