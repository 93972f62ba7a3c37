"""The worker processes of one command: how many, starting them, replacing the dead, stopping them."""

import math
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import msgspec

from webgather.crawl.orders import Orders
from webgather.crawl.processes import worker_process
from webgather.errors import UserError
from webgather.frontier.records import Run
from webgather.ingest.parallel import usable_cores
from webgather.settings.model import Settings

PAGES_A_SECOND = 150  # what one worker is sure to manage
CORES_A_WORKER = 2
STOP_SECONDS = 6
# A worker that dies this often within a minute will not be cured by starting it again.
MAX_DEATHS, DEATHS_SECONDS = 10, 60

Post = tuple[str | None, int]  # a scope, and a worker's number within it


def plan(settings: Settings, run: Run, workers: int | None, hosts: int) -> list[Post]:
    """One crew for all scopes, unless some named scope asks for workers of its own."""
    delay_seconds = settings.pace.delay_seconds if run.delay_seconds is None else run.delay_seconds
    connections = hosts * (run.per_host or settings.pace.per_host)
    useful = connections / max(delay_seconds * PAGES_A_SECOND, 2)
    size = (
        workers or settings.crawl.workers or max(1, min(usable_cores() // CORES_A_WORKER, math.ceil(useful)))
    )
    sizes: dict[str | None, int] = {None: size}
    if any(scope.workers for scope in settings.scopes.values()):
        sizes = {"": size, **{name: scope.workers or 1 for name, scope in settings.scopes.items()}}
    return [(scope, number) for scope, count in sizes.items() for number in range(count)]


class Crew:
    def __init__(self, settings: Settings, run: Run, waits: bool, say: Callable[[str], None]) -> None:
        self._environment = {
            "WEBGATHER_DATA": bytes(settings.data),
            "WEBGATHER_CONFIG": bytes(settings.config),
        }
        self._run, self._waits, self._say = run, waits, say
        self._processes: dict[Post, subprocess.Popen[bytes]] = {}
        self._done: set[Post] = set()
        self._deaths: list[float] = []

    def staff(self, posts: list[Post]) -> bool:
        """See that each post has a worker, and say whether any is still at work.

        Raises UserError for what stopped a worker and would stop the next one too.
        """
        self._stop([post for post in self._processes if post not in posts])
        for post, process in list(self._processes.items()):
            if process.poll() is not None:
                self._account_for(post)
        for post in posts:
            if post not in self._processes and post not in self._done:
                self._start(post, upkeep=post == posts[0])
        return bool(self._processes)

    def dismiss(self) -> None:
        self._stop(list(self._processes))

    def _start(self, post: Post, upkeep: bool) -> None:
        process = self._processes[post] = worker_process()
        assert process.stdin
        orders = Orders(self._run, post[0], self._waits, upkeep, self._environment, supervised=True)
        with suppress(BrokenPipeError):
            process.stdin.write(msgspec.json.encode(orders) + b"\n")
        threading.Thread(target=self._relay, args=(process,), daemon=True).start()

    def _relay(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stderr
        with process.stderr as lines:
            for line in lines:
                self._say(line.decode(errors="replace").rstrip())

    def _account_for(self, post: Post) -> None:
        process = self._processes.pop(post)
        assert process.stdin and process.stdout
        with process.stdin, process.stdout:
            cause = process.stdout.read() if process.returncode == 0 else b""
        if cause:
            raise UserError(cause.decode(errors="replace").strip())
        if process.returncode == 0 and not self._waits:
            self._done.add(post)
            return
        self._deaths = [*(at for at in self._deaths if monotonic() - at < DEATHS_SECONDS), monotonic()]
        if len(self._deaths) >= MAX_DEATHS:
            raise UserError("The workers keep dying. Their messages above, or the system's log, may say why.")
        self._say(f"A worker ended with status {process.returncode}. Another takes its place.")

    def _stop(self, posts: list[Post]) -> None:
        leaving = [self._processes.pop(post) for post in posts]
        for process in leaving:
            assert process.stdin
            process.stdin.close()
        deadline = monotonic() + STOP_SECONDS
        for process in leaving:
            with process, suppress(subprocess.TimeoutExpired):
                try:
                    process.wait(max(0, deadline - monotonic()))
                finally:
                    process.kill()
