"""A worker's second process, which examines pages while the first goes on fetching and writing."""

import asyncio
import gc
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from select import select
from time import monotonic
from typing import TypeVar

from webgather.errors import Unreadable, UserError
from webgather.ingest.parallel import serve_parent
from webgather.pipes import LENGTH_BYTES, framed, receive
from webgather.profiles.knowledge import Knowledge
from webgather.text.lexicon import idf

BACKLOG_JOBS = 96
BACKLOG_BYTES = 4 * 2**20
BUFFER_BYTES = 2**20  # so that neither process waits while the other is busy for a moment
# While more jobs wait, answers are saved up, since each wakening of the worker costs both processes.
ANSWERS_AT_ONCE_BYTES, ANSWERS_AT_ONCE_SECONDS = 2**17, 0.1
CLOSING_SECONDS = 1
NICENESS = 3  # of the worker, whose many threads would keep interrupting the one that has the most to do

Result = TypeVar("Result")


class Describer:
    """Make it before any thread, file or connection: it is forked, so as to share the dictionary's memory."""

    def __init__(self) -> None:
        import_module("webgather.crawl.examining")  # before the fork, so that both processes share it
        Knowledge.from_files({}).segmenter.cut("")
        gc.freeze()
        self._socket, other = socket.socketpair()
        with other:
            for end in (self._socket, other):
                end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER_BYTES)
            self._process = multiprocessing.get_context("fork").Process(target=_serve, args=(other,))
            self._process.start()
        os.nice(NICENESS)
        self._unsent_files: dict[str, str] | None = None
        self._asked: deque[tuple[asyncio.Future[bytes], int]] = deque()  # each answer, and its job's size
        self._bytes = 0

    @property
    def is_behind(self) -> bool:
        """Pages fetched now would only wait, and better links may come meanwhile."""
        return len(self._asked) >= BACKLOG_JOBS or self._bytes >= BACKLOG_BYTES

    def learn(self, knowledge_files: dict[str, str]) -> None:
        self._unsent_files = knowledge_files

    async def connect(self) -> None:
        """To the event loop that is running."""
        answers, self._jobs = await asyncio.open_connection(sock=self._socket.dup(), limit=BUFFER_BYTES)
        self._listening = asyncio.ensure_future(self._listen(answers))
        await self.run(partial(_set_environment, dict(os.environb)))

    def disconnect(self) -> None:
        self._listening.cancel()
        self._jobs.close()

    async def run(self, job: Callable[[Knowledge], Result]) -> Result:
        """Return or raise what the job does there. It is a module-level function, or a partial of one."""
        message, answered = _pickled((job, self._unsent_files)), asyncio.get_running_loop().create_future()
        self._jobs.write(message)
        self._asked.append((answered, len(message)))
        self._unsent_files, self._bytes = None, self._bytes + len(message)
        answer: Result | Exception = pickle.loads(await answered)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._process.join(CLOSING_SECONDS)  # for what a hook has printed
        self.kill()
        self._process.join()

    def kill(self) -> None:
        """It ends with the worker, but only on Linux does it while a parser or a regex keeps the GIL."""
        self._process.kill()

    async def _listen(self, answers: asyncio.StreamReader) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                answer = await answers.readexactly(int.from_bytes(await answers.readexactly(LENGTH_BYTES)))
                answered, size_bytes = self._asked.popleft()
                self._bytes -= size_bytes
                if not answered.cancelled():
                    answered.set_result(answer)
        # The two die together, so that the frontier counts it against the page that may be the cause.
        print("The process that describes pages has died, and its worker ends too.", file=sys.stderr)
        os._exit(1)


def _serve(connection: socket.socket) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the worker still needs it while it stops
    serve_parent()
    idf("天网")  # loads the table while the worker imports Scrapy
    knowledge = Knowledge.from_files({})
    # Reading no further than a job's end leaves `select` to tell whether another is waiting.
    jobs, answers = connection.makefile("rb", 1), connection.makefile("wb", ANSWERS_AT_ONCE_BYTES)
    due_at = 0.0
    with suppress(EOFError, ConnectionError):
        while True:
            job, files = pickle.loads(receive(jobs))
            if files is not None:
                knowledge = knowledge.revised(files)
            answers.write(_answer(job, knowledge))
            if monotonic() > due_at or not select([connection], [], [], 0)[0]:
                answers.flush()
                due_at = monotonic() + ANSWERS_AT_ONCE_SECONDS


def _set_environment(variables: dict[bytes, bytes], _: Knowledge) -> None:
    """The worker learns its data folder after the fork, and a hook may want to open it."""
    os.environb.update(variables)


def _answer(job: Callable[[Knowledge], object], knowledge: Knowledge) -> bytes:
    try:
        return _pickled(job(knowledge))
    except (Unreadable, UserError) as error:
        return _pickled(error)
    except Exception:
        return _pickled(RuntimeError(traceback.format_exc()))


def _pickled(message: object) -> bytes:
    return framed(pickle.dumps(message))
