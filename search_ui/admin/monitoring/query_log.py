"""What people search for and how long they wait. A search only joins a queue; the writing is done later."""

import math
import re
import threading
from collections import Counter, defaultdict, deque
from datetime import date, datetime, timedelta
from itertools import accumulate

from msgspec import Struct
from prometheus_client import Counter as Total
from prometheus_client import Histogram

from search_ui.admin.monitoring.database import database
from webgather.profiles.privacy import mask_ids
from webgather.search.records import Request
from webgather.settings.model import Settings

MAX_WAITING = 100_000
MAX_QUERY_CHARACTERS = 100
STEP = 1.1  # each class of latency is this much wider than the last

# People search for their own e-mail addresses, IP addresses and mobile numbers.
_PERSONAL = re.compile(r"[\w.+-]+[@＠][\w.-]+|(?<!\d)(?:\d{1,3}(?:\.\d{1,3}){3}|(?:86)?1[3-9]\d{9})(?!\d)")


class Asked(Struct, frozen=True):
    query: str
    searches: int
    results: int  # the last time


class Day(Struct, frozen=True):
    day: str
    searches: int
    median_ms: int
    p95_ms: int


class QueryLog:
    def __init__(self) -> None:
        self.seconds = Histogram("webgather_search_seconds", "Time taken by a search.", registry=None)
        self.fruitless = Total("webgather_fruitless_searches", "Searches with no result.", registry=None)
        self._waiting: deque[tuple[Request, int, float]] = deque(maxlen=MAX_WAITING)
        self._writing = threading.Lock()

    def add(self, request: Request, results: int, seconds: float) -> None:
        self._waiting.append((request, results, seconds))

    def write(self, settings: Settings, today: date | None = None) -> None:
        """Save the searches that wait, and delete what has expired."""
        with self._writing:
            searches = [self._waiting.popleft() for _ in range(len(self._waiting))]
            for _, results, seconds in searches:
                self.seconds.observe(seconds)
                self.fruitless.inc(not results)
            _save(settings, searches, today or datetime.now().astimezone().date())


def _save(settings: Settings, searches: list[tuple[Request, int, float]], today: date) -> None:
    kept_days = settings.monitoring.query_log_days
    searches = searches if kept_days else []
    latencies = Counter(_rounded_ms(seconds) for *_, seconds in searches)
    asked = [(_impersonal(request.query), results) for request, results, _ in searches if _is_plain(request)]
    counts = Counter(query for query, _ in asked)
    with database(settings) as db:
        db.executemany(
            "INSERT INTO latencies VALUES (?1, ?2, ?3)"
            " ON CONFLICT (day, milliseconds) DO UPDATE SET searches = searches + ?3",
            [(str(today), *each) for each in latencies.items()],
        )
        db.executemany(
            "INSERT INTO daily_queries VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT (day, query) DO UPDATE SET searches = searches + ?3, results = ?4",
            [(str(today), query, counts[query], results) for query, results in dict(asked).items()],
        )
        for table in ("latencies", "daily_queries"):
            db.execute(f"DELETE FROM {table} WHERE day <= ?", (str(today - timedelta(kept_days)),))


def commonest(settings: Settings, limit: int, fruitless: bool = False) -> list[Asked]:
    sql = f"SELECT * FROM queries {'WHERE results = 0' * fruitless} ORDER BY searches DESC LIMIT ?"
    with database(settings) as db:
        return [Asked(*row) for row in db.execute(sql, (limit,))]


def days(settings: Settings) -> list[Day]:
    """The latest first."""
    classes: dict[str, dict[int, int]] = defaultdict(dict)
    with database(settings) as db:
        for day, milliseconds, searches in db.execute("SELECT * FROM latencies ORDER BY 1 DESC, 2"):
            classes[day][milliseconds] = searches
    return [
        Day(day, sum(counts.values()), _percentile(counts, 0.5), _percentile(counts, 0.95))
        for day, counts in classes.items()
    ]


def _percentile(counts: dict[int, int], share: float) -> int:
    wanted = share * sum(counts.values())
    return next(ms for ms, seen in zip(counts, accumulate(counts.values()), strict=True) if seen >= wanted)


def _is_plain(request: Request) -> bool:
    """Turning a page or adding a filter is not asking again."""
    narrowed = (request.source, request.category, request.language, request.site, request.filetype)
    dated = (request.year, request.after, request.before)
    return bool(request.query.strip()) and request.page == 1 and not any((request.within, *narrowed, *dated))


def _impersonal(query: str) -> str:
    # Masked before the final cut, which could leave half of an address unrecognised.
    words = " ".join(query.split())[: 3 * MAX_QUERY_CHARACTERS]
    return _PERSONAL.sub("***", mask_ids(words))[:MAX_QUERY_CHARACTERS]


def _rounded_ms(seconds: float) -> int:
    return round(STEP ** round(math.log(max(1, 1000 * seconds), STEP)))
