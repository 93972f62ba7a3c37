"""The data folder's own redis-server, shared by its commands and stopped with the last of them.

File locks say who is there, because the kernel frees them however a process ends:

    users.lock   shared, by every command that needs Redis
    server.lock  by the server, so that two never write one file; it holds the server's process id
    keeper.lock  by the keeper, which stops the server if the last command is killed
    start.lock   by the command that is starting one of those two
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from webgather.errors import DiskFull, Unavailable, UserError
from webgather.frontier import keeper
from webgather.frontier.redis_program import redis_program
from webgather.settings.folder import prepare_folder
from webgather.settings.model import Settings

# A Unix socket's path has 108 bytes on Linux and 104 on macOS.
MAX_SOCKET_PATH_BYTES = 100

# What Redis logs of files that it will never load. A file that it may not open is no damage.
DAMAGE = re.compile(
    "Bad file format|Unexpected end of file|Unknown command|is not the last file|AOF MANIFEST FILE ERROR"
    "|Error reading the RDB|RDB ERROR DETECTED|Internal error in RDB|Unexpected EOF reading RDB"
    "|AOF file .* length. stat: No such file|append log file .* doesn't exist"
)


def redis_folder(settings: Settings) -> Path:
    return settings.data.resolve() / "redis"


def socket_path(folder: Path) -> Path:
    path = folder / "socket"
    if len(os.fsencode(path)) <= MAX_SOCKET_PATH_BYTES:
        return path
    # Not TMPDIR, which can be as long, and can differ between two commands on one folder.
    short = Path(f"/tmp/webgather-{os.getuid()}")
    short.mkdir(mode=0o700, exist_ok=True)
    status = short.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise UserError(
            f"{short} is open to other users. Remove it, or use a data folder with a shorter path."
        )
    return short / hashlib.sha256(os.fsencode(folder)).hexdigest()[:32]


class PrivateRedis:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = redis_folder(settings)
        self.socket = socket_path(self.folder)

    def __enter__(self) -> Self:
        prepare_folder(self.settings.data)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._users = self._open("users.lock")
        self._server = self._open("server.lock")
        fcntl.flock(self._users, fcntl.LOCK_SH)
        return self

    def __exit__(self, *_: object) -> None:
        with self._users, self._server:
            fcntl.flock(self._users, fcntl.LOCK_UN)
            if keeper.try_lock(self._users):
                keeper.stop_server(self._server, str(self.socket))
            else:
                # Others are still at work, or the keeper is stopping the server and this waits for it.
                fcntl.flock(self._users, fcntl.LOCK_SH)

    def ensure_running(self) -> None:
        """Return once the server has loaded its data, starting it and its keeper if need be."""
        if self._users.closed:
            raise Unavailable("The private Redis was closed.")
        with self._open("start.lock") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            with self._open("keeper.lock") as lock:
                if keeper.try_lock(lock):
                    command = [
                        sys.executable,
                        "-I",
                        "-S",
                        keeper.__file__,
                        str(lock.fileno()),
                        str(self.socket),
                    ]
                    self._spawn(command, lock, subprocess.DEVNULL)
            while not self._answers():
                with self._open("server.lock") as lock:
                    if keeper.try_lock(lock):
                        self._start_server(lock)
                time.sleep(0.005)

    def _answers(self) -> bool:
        # A server that cannot write answers MISCONF, and can still be read.
        return keeper.ask(str(self.socket), b"PING").startswith((b"+PONG", b"-MISCONF", b"-BUSY"))

    def _start_server(self, lock: IO[str]) -> None:
        options = {
            "port": "0",
            "unixsocket": str(self.socket),
            "unixsocketperm": "600",
            "appendonly": "yes",
            "save": "",
            "loglevel": "warning",
        }
        command = [redis_program(self.settings.conda_channel)]
        command += [part for name, value in options.items() for part in (f"--{name}", value)]
        # Not in the data folder: when that disk is full, this is where the server says so.
        with tempfile.TemporaryFile("a+", errors="replace") as log:
            server = self._spawn(command, lock, log)
            lock.truncate(0)
            with suppress(OSError):  # a full disk must not keep the data from being read
                os.write(lock.fileno(), str(server.pid).encode())
            while server.returncode is None:
                if self._answers():
                    return
                time.sleep(0.005)
            log.seek(0)
            self._recover(server.returncode, log.read())

    def _recover(self, status: int, log: str) -> None:
        """After a start that failed: return if another is worth trying."""
        if "No space left" in log or "quota exceeded" in log:
            raise DiskFull(f"The disk of {self.folder} is full. Make room, and run the command again.")
        files = list(self.folder.glob("appendonly*"))
        if files and DAMAGE.search(log):
            damaged = self.folder / "damaged"
            shutil.rmtree(damaged, ignore_errors=True)
            damaged.mkdir()
            for file in files:
                file.rename(damaged / file.name)
            print(
                f"Redis's file was damaged, and is now in {damaged}. The frontier is rebuilt.",
                file=sys.stderr,
            )
        elif status != -9:
            last_words = log.strip().rpartition("\n")[2].rpartition(" # ")[2] or f"exit status {status}"
            raise Unavailable(f"redis-server did not start ({last_words}). Set redis_url to use another.")

    def _spawn(self, command: list[str], lock: IO[str], output: IO[str] | int) -> subprocess.Popen[bytes]:
        """Start a process that inherits a lock. It has a session of its own, so Ctrl-C does not reach it."""
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock.fileno()],
            start_new_session=True,
            restore_signals=False,  # so that a limit on file size is an error to Redis, and not its end
        )
        threading.Thread(target=process.wait, daemon=True).start()
        return process

    def _open(self, name: str) -> IO[str]:
        return (self.folder / name).open("a+")
