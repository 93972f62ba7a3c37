import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from webgather.errors import DiskFull, Unavailable, UserError
from webgather.frontier import keeper
from webgather.frontier.connection import connect, has_frontier
from webgather.frontier.private_redis import redis_folder
from webgather.settings.file import load_settings

COMMAND = """
import sys
from webgather.frontier.connection import connect
from webgather.settings.file import load_settings
with connect(load_settings()) as keyspace:
    keyspace.set_meta("mark", "kept")
    print(flush=True)
    sys.stdin.read()
"""


def is_held(settings, lock):
    with (redis_folder(settings) / lock).open() as file:
        return not keeper.try_lock(file)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def server_pid(keyspace):
    return keyspace.redis.info("server")["process_id"]


def test_commands_share_one_server_that_stops_with_the_last_and_keeps_its_data(tmp_path):
    settings = load_settings(tmp_path / ("很长的 folder " * 12))
    assert not has_frontier(settings)
    with connect(settings) as first:
        with connect(settings) as second:
            assert server_pid(first) == server_pid(second)
            second.set_meta("mark", "kept")
        assert first.redis.config_get("port") == {"port": "0"}
    assert not is_held(settings, "server.lock")
    with connect(settings) as later:
        assert later.meta("mark") == "kept"
    wait_for(lambda: not is_held(settings, "keeper.lock"))


def test_the_server_stops_when_its_last_command_is_killed(settings):
    with subprocess.Popen(
        [sys.executable, "-c", COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as command:
        command.stdout.readline()
        assert is_held(settings, "server.lock")
        command.kill()
    wait_for(lambda: not is_held(settings, "server.lock") and not is_held(settings, "keeper.lock"))
    with connect(settings) as keyspace:
        assert keyspace.meta("mark") == "kept"


def test_a_killed_server_comes_back_with_its_data(settings):
    with connect(settings) as keyspace:
        keyspace.set_meta("mark", "kept")
        os.kill(server_pid(keyspace), signal.SIGKILL)
        wait_for(lambda: not is_held(settings, "server.lock"))
        assert keyspace.meta("mark") == "kept"


@pytest.mark.parametrize(
    ("pattern", "content"),
    [
        ("*.aof", b"garbage\n" * 10),
        ("*.aof", b"*1\r\n$4\r\nHSFT\r\n"),
        ("*.aof", None),
        ("*.manifest", b""),
        ("*.manifest", bytes(2000)),
        ("*.rdb", b"REDIS0009\xfa\x09redis"),
        ("*.rdb", b"*2\r\n"),
    ],
    ids=[
        "garbage",
        "one bit",
        "missing",
        "empty manifest",
        "zeroed manifest",
        "cut base",
        "cut base of commands",
    ],
)
def test_a_damaged_file_is_set_aside(settings, capsys, pattern, content):
    with connect(settings) as keyspace:
        keyspace.set_meta("mark", "lost")
    if content != b"garbage\n" * 10 and not (redis_folder(settings) / "appendonlydir").exists():
        pytest.skip("Redis 6 has one file")
    for file in redis_folder(settings).rglob(pattern):
        file.unlink() if content is None else file.write_bytes(content)
    with connect(settings) as keyspace:
        assert keyspace.meta("mark") == ""
    assert "damaged" in capsys.readouterr().err


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_when_its_file_cannot_grow_writes_are_refused_reads_go_on_and_then_it_recovers(settings):
    def can_write():
        try:
            keyspace.set_meta("mark", "kept" * 100)
        except DiskFull:
            return False
        return True

    with connect(settings) as keyspace:
        pid, unlimited = server_pid(keyspace), resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (2000, unlimited))
        wait_for(lambda: not can_write())
        assert keyspace.run("progress")["hosts"] == 0
        with pytest.raises(DiskFull):
            keyspace.run("begin")
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        wait_for(can_write)


def test_data_of_a_newer_format_is_refused(keyspace):
    keyspace.set_meta("format", "99")
    with pytest.raises(UserError, match="Upgrade"), connect(load_settings()):
        pass


@pytest.mark.parametrize(
    "url",
    [
        "unix://:hunter2@{tmp}/none",
        "{server}?username=nobody&password=hunter2",
        "hunter2",
        "redis://:hunter2/@x",
    ],
)
def test_a_redis_that_cannot_be_used_is_one_line_without_the_password(
    url, redis_server, tmp_path, monkeypatch
):
    monkeypatch.setenv("WEBGATHER_REDIS_URL", url.format(tmp=tmp_path, server=redis_server))
    with pytest.raises((Unavailable, UserError)) as raised, connect(load_settings()):
        pass
    message = str(raised.value)
    assert "redis_url" in message and "hunter2" not in message and "\n" not in message


def test_with_no_redis_and_no_channel_the_cure_is_named(configure, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    settings = configure(f'conda_channel = "{(tmp_path / "mirror").as_uri()}"')
    with pytest.raises(UserError, match="conda_channel"), connect(settings):
        pass
