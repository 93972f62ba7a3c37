"""What an answer, or the lack of one, means for the store and for the frontier. No I/O."""

import re
from datetime import datetime, timedelta

import xxhash
from msgspec import Struct
from msgspec.structs import replace

from webgather.crawl import failures
from webgather.crawl.failures import Declined, FetchFailed, Hopeless, NoSession, Unreachable
from webgather.crawl.reply import Reply, location, retry_after_seconds, robots_tags, validators
from webgather.documents import refusals
from webgather.documents.addresses import normalise
from webgather.documents.links import refresh_target
from webgather.frontier.freshness import next_visit
from webgather.frontier.records import (
    Failed,
    Fetched,
    Lease,
    Outcome,
    Redirected,
    RobotsRead,
    Skipped,
    Unchanged,
)
from webgather.records.capture import Capture, Visit
from webgather.records.document import Document, Link
from webgather.records.page import Page

# A soft 404 or a temporary redirect may be an outage in disguise, so it has to last this long.
GRACE = timedelta(days=7)

_HOST_TROUBLE = (429, 502, 503, 504)
_GATE_ADDRESS = re.compile(
    r"log[io]n|sign[-_]?in|\b(?:sso|cas|o?auth|authserver|waf)\b|captcha|challenge|verify", re.I
)


class Verdict(Struct, frozen=True):
    """What to do in the store, and the outcome with which to settle the lease afterwards."""

    outcome: Outcome
    page: Page | None = None
    touch: Visit | None = None
    withdrawal: str = ""  # the reason

    @property
    def needs_store(self) -> bool:
        return bool(self.page or self.touch or self.withdrawal)


def of_failure(lease: Lease, failure: FetchFailed) -> Verdict:
    # Failing a host keeps its addresses queued. Failing them one by one would spend them on an outage.
    if isinstance(failure, NoSession):
        return Verdict(Failed(lease, failure.reason, failure.may_pass, host_fault=True, unasked=True))
    if isinstance(failure, Declined) and not is_for_host(lease):
        return Verdict(Skipped(lease, failure.reason))
    # Each time-out holds the host for a long while, so it gets one more try and not several.
    spent = failure.reason == failures.TIMED_OUT and lease.attempts >= 1
    retry = not (spent or (is_for_host(lease) and isinstance(failure, Hopeless | Declined)))
    return Verdict(Failed(lease, failure.reason, retry, host_fault=isinstance(failure, Unreachable)))


def is_for_host(lease: Lease) -> bool:
    return lease.kind in ("lookup", "robots")


def is_passing_trouble(status: int) -> bool:
    return status >= 500 or status in (408, 425, 429)


def of_headers(lease: Lease, reply: Reply, previous: Visit | None, now: datetime) -> Verdict | None:
    """The verdict, unless there is a new body that has to be read for it."""
    status, reason = reply.status, f"HTTP {reply.status}"
    if is_passing_trouble(status):
        return Verdict(Failed(lease, reason, True, status in _HOST_TROUBLE, retry_after_seconds(reply, now)))
    if lease.kind == "robots":  # RFC 9309 §2.3.1.2 and §2.3.1.3: one that cannot be had forbids nothing
        return Verdict(RobotsRead(lease, reply.body if 200 <= status < 300 else b""))
    if location(reply):
        return _of_redirect(lease, reply, previous, now)
    if previous and (status == 304 or (status == 200 and digest_of(reply.body) == previous.digest)):
        return _of_same_page(lease, reply, previous, now)
    if status in (200, 203):
        return None if reply.body else Verdict(Failed(lease, "empty answer", retry=lease.attempts < 1))
    return Verdict(Failed(lease, reason), withdrawal=reason if status in (404, 410) else "")


def of_refusal(lease: Lease, document: Document, previous: Visit | None, now: datetime) -> Verdict | None:
    """The verdict on a page that must not take the place of what is stored."""
    if document.refusal in (refusals.CHALLENGE, refusals.ERROR):
        return Verdict(Failed(lease, document.refusal, retry=lease.attempts < 1))
    if document.refusal == refusals.NOINDEX:
        withdrawal = document.refusal
    elif document.refusal == refusals.NOT_FOUND:
        withdrawal = document.refusal if past_grace(previous, now) else ""
    elif previous and document.refusal == refusals.REDIRECT:
        gated = any(_is_gate(link.url, lease) for link in document.links)
        withdrawal = "moved" if past_grace(previous, now) and not gated else ""
    elif document.refusal == refusals.LOGIN or (previous and document.refusal == refusals.NEEDS_JAVASCRIPT):
        withdrawal = ""
    else:
        return None
    ttl_seconds = next_visit(lease, previous, now, changed=False).ttl_seconds
    return Verdict(Fetched(lease, ttl_seconds, document.links, None, document.refusal), withdrawal=withdrawal)


def of_page(lease: Lease, page: Page, refusal: str) -> Verdict:
    profile = page.entry.profile if page.entry else None
    return Verdict(Fetched(lease, page.visit.ttl_seconds, page.links, profile, refusal), page)


def new_visit(lease: Lease, reply: Reply, capture: Capture, previous: Visit | None) -> Visit:
    visit = next_visit(lease, previous, capture.fetched_at, changed=True, modified_at=capture.modified_at)
    etag, last_modified = validators(reply)
    return replace(visit, digest=digest_of(capture.body), etag=etag, last_modified=last_modified)


def as_served(document: Document, tags: set[str], refresh: str) -> Document:
    """Apply X-Robots-Tag and Refresh. A canonical address is only a link: sites get it wrong too often."""
    canonical = document.canonical
    links = () if "nofollow" in tags else document.links
    # A page that says nofollow has no links, and gains none here.
    if links and canonical not in ("", document.url) and all(link.url != canonical for link in links):
        links = (*links, Link(canonical))
    refresh = refresh_target(refresh)
    if refresh and (target := normalise(refresh, document.url)) and target != document.url:
        links = (*links, Link(target, kind="redirect"))
    barred = "noindex" in tags and document.refusal not in refusals.IN_THE_WAY
    return replace(document, links=links, refusal=refusals.NOINDEX if barred else document.refusal)


def _of_redirect(lease: Lease, reply: Reply, previous: Visit | None, now: datetime) -> Verdict:
    target = normalise(location(reply), reply.url)
    if not target:
        return Verdict(Failed(lease, "redirect to a bad address"))
    if target == lease.url:
        return Verdict(Failed(lease, failures.TOO_MANY_REDIRECTS))
    moved = not _is_gate(target, lease) and (reply.status in (301, 308) or past_grace(previous, now))
    return Verdict(Redirected(lease, target), withdrawal="moved" if moved else "")


def _of_same_page(lease: Lease, reply: Reply, previous: Visit, now: datetime) -> Verdict:
    visit = next_visit(lease, previous, now, changed=False)
    if "noindex" in robots_tags(reply):
        outcome = Fetched(lease, visit.ttl_seconds, refusal=refusals.NOINDEX)
        return Verdict(outcome, withdrawal=refusals.NOINDEX)
    if reply.status == 200:
        etag, last_modified = given = validators(reply)
        ignores = any(given) and given == (previous.etag, previous.last_modified)
        visit = replace(visit, etag=etag, last_modified=last_modified, ignores_conditions=ignores)
    return Verdict(Unchanged(lease, visit.ttl_seconds), touch=visit)


def _is_gate(target: str, lease: Lease) -> bool:
    """Whether a redirect seems to lead to a login or a challenge, and not to the page's new home."""
    return len(_GATE_ADDRESS.findall(target)) > len(_GATE_ADDRESS.findall(lease.url))


def past_grace(previous: Visit | None, now: datetime) -> bool:
    """Whether the good copy was due for a visit over a week ago, and has not been confirmed since."""
    if not previous:
        return False
    return now - previous.last_visit_at > timedelta(seconds=previous.ttl_seconds) + GRACE


def digest_of(data: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(data)
