"""A supervised worker. Its orders come on standard input, and it stops when that is closed.

The pipe closes however the supervisor ends, even by `kill -9`. Why it cannot go on, if a person can
mend that, is its only standard output.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable

STOP_SECONDS = 5


def _stop_with_supervisor(kill_describer: Callable[[], None]) -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    kill_describer()
    os._exit(1)


def main() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # Ctrl-C is for the supervisor to act on
    causes = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)  # whatever a user's hook prints is only a message

    from webgather.crawl.describer import Describer

    describer = Describer()

    import msgspec
    from scrapy.settings import Settings as ScrapySettings

    from webgather.crawl import scrapy_settings
    from webgather.crawl.launch import run_worker
    from webgather.crawl.orders import Orders
    from webgather.errors import UserError
    from webgather.settings.file import load_settings

    if not (line := sys.stdin.buffer.readline()):
        os._exit(0)
    threading.Thread(target=_stop_with_supervisor, args=(describer.kill,), daemon=True).start()
    orders = msgspec.json.decode(line, type=Orders)
    os.environb.update({name.encode(): value for name, value in orders.environment.items()})
    project = ScrapySettings()
    project.setmodule(scrapy_settings)
    project.setdict({"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s", "EVENT_LOOP_LAG_THRESHOLD": 0})
    for statistics in ("corestats.CoreStats", "logstats.LogStats", "logcount.LogCount"):  # nobody sees them
        project["EXTENSIONS_BASE"][f"scrapy.extensions.{statistics}"] = None
    try:
        finished = run_worker(load_settings(), project, orders, describer)
    except UserError as error:
        print(error, file=causes, flush=True)
        finished = True
    describer.close()
    sys.stdout.flush()
    # Everything is closed. Freeing the dictionaries one object at a time would only take a while.
    os._exit(0 if finished else 1)


if __name__ == "__main__":
    main()
