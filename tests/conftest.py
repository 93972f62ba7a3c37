"""Fixtures that every folder of tests can use."""

import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from webgather.settings.file import load_settings

pytest_plugins = [
    "tests.support.website",
    "tests.support.services",
    "tests.support.redis",
    "tests.support.tls",
]

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")

# A script's background job ignores Ctrl-C, and so would the commands that tests send it to.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a crawl's timers."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """This test's own data folder, and none of the developer's settings or proxies."""
    for variable in list(os.environ):
        ours = variable.startswith("WEBGATHER_") and not variable.startswith("WEBGATHER_TEST_")
        if ours or variable.lower().endswith("_proxy"):
            monkeypatch.delenv(variable)
    monkeypatch.setenv("WEBGATHER_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def configure(data):
    """Write the settings file, and return the settings."""

    def write(toml=""):
        data.mkdir(exist_ok=True)
        (data / "webgather.toml").write_text(toml, encoding="utf-8")
        return load_settings()

    return write


@pytest.fixture
def settings(data):
    return load_settings()


@pytest.fixture
def webgather():
    """Run the command as a user does. It must succeed, unless `check=False`."""

    def run(*arguments, check=True, input=None, timeout=120):
        command = [sys.executable, "-m", "webgather", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, input=input, timeout=timeout)
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run
