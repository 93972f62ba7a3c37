"""HTTP and HTTPS, through the guarded client."""

import re
from datetime import UTC, datetime
from functools import partial

from multidict import MultiMapping
from scrapy import Request

from webgather.crawl.errand import Errand
from webgather.crawl.failures import BROKEN_ANSWER, FetchFailed
from webgather.crawl.handlers.base import Handler
from webgather.crawl.reply import Reply, file_name, text_header
from webgather.crawl.verdicts import digest_of, past_grace
from webgather.documents.wanted import wanted

MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 §2.5

_DOCUMENT_END = re.compile(rb"</html>|%%EOF", re.I)


class HttpHandler(Handler):
    async def fetch(self, request: Request, errand: Errand) -> Reply:
        is_robots = errand.lease.kind == "robots"
        reply = await self.worker.client.get(
            request.url,
            trusted=errand.trusted and errand.is_own(request.url),
            method=request.method,
            # What a middleware of the user's own may have added.
            headers={**errand.headers, **dict(request.headers.to_tuple_list())},
            wanted=None if is_robots else partial(_is_wanted, request.url),
            keep_bytes=MAX_ROBOTS_BYTES if is_robots else None,
        )
        if reply.unfinished and not (_DOCUMENT_END.search(reply.body[-1024:]) or _will_do(reply, errand)):
            raise FetchFailed(BROKEN_ANSWER)
        return reply

    async def close(self) -> None:
        await self.worker.client.close()


def _will_do(unfinished: Reply, errand: Errand) -> bool:
    """Some servers never send a last chunk. Others have crashed, and half a page must not replace a whole."""
    previous = errand.previous
    spoils_copy = previous and unfinished.status == 200 and digest_of(unfinished.body) != previous.digest
    return errand.lease.attempts >= 2 and (not spoils_copy or past_grace(previous, datetime.now(UTC)))


def _is_wanted(url: str, headers: MultiMapping[str], head: bytes) -> bool:
    return wanted(text_header(headers, "Content-Type"), file_name(headers) or url, head)
