"""What a supervisor and a worker are told when they start."""

import uuid

from msgspec import Struct

from webgather.frontier.records import Run


class Effort(Struct, frozen=True):
    """The options that last for one command. None leaves a matter to the settings."""

    max_pages: int | None = None
    workers: int | None = None
    delay_seconds: float | None = None
    per_host: int | None = None

    def new_run(self, revisit: bool) -> Run:
        return Run(uuid.uuid4().hex, self.max_pages, self.delay_seconds, self.per_host, revisit)


class Orders(Struct, frozen=True):
    run: Run
    scope: str | None = None  # None for all of them, and "" for that of [crawl]
    waits: bool = False  # for more, when nothing is left
    upkeep: bool = False  # one worker of a data folder also runs the upkeep passes
    environment: dict[str, bytes] = {}  # variables to set, since its process may start before they are known
    supervised: bool = False
