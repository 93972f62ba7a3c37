"""An outcome, as lua/settling.lua is told it."""

from collections.abc import Sequence
from typing import Any

from webgather.documents.addresses import normalise
from webgather.frontier import robots
from webgather.frontier.freshness import DAY
from webgather.frontier.keyspace import short_id
from webgather.frontier.links import LinkMemory, Source
from webgather.frontier.patterns import site_of
from webgather.frontier.records import (
    Failed,
    Fetched,
    Lease,
    Located,
    Outcome,
    Redirected,
    Returned,
    RobotsRead,
    Skipped,
    Unchanged,
)
from webgather.frontier.rules import OUTSIDE, Rules
from webgather.frontier.traps import suspect
from webgather.records.document import Link

Settlement = dict[str, Any]

MAX_SITEMAPS = 1000


def is_errand(lease: Lease) -> bool:
    """Whether it is for the host as a whole, and not for one URL."""
    return lease.kind in ("lookup", "robots")


def lease_id(lease: Lease) -> str:
    return f"@{lease.host}" if is_errand(lease) else short_id(lease.url)


def settlement_of(outcome: Outcome, rules: Rules, memory: LinkMemory) -> Settlement:
    lease = outcome.lease
    # What is not wanted today may be tomorrow: an article behind a login page, a redirect that is undone.
    again_ms = 1000 * (DAY if lease.revisit or lease.seed else 30 * DAY)
    match outcome:
        case Fetched():
            return _fetched(outcome, rules, memory)
        case Unchanged():
            return _settlement(lease, "unchanged", ttl=outcome.ttl_seconds * 1000, counts_as_page=True)
        case Redirected():
            links = _links(Source(lease.url, lease.depth), [Link(outcome.target, kind="redirect")], memory)
            return _settlement(lease, "skipped", reason="redirect", ttl=again_ms, **links)
        case Skipped():
            return _settlement(lease, "skipped", reason=outcome.reason, ttl=again_ms, retry_after=0)
        case Failed():
            return _settlement(
                lease,
                "failed",
                reason=outcome.reason,
                retry=outcome.retry,
                host_fault=outcome.host_fault,
                unasked=outcome.unasked,
                retry_after=int(min(outcome.retry_after_seconds, DAY) * 1000),
            )
        case Returned():
            return _settlement(lease, "returned")
        case Located():
            return _settlement(lease, "located", address=outcome.address, unused=True)
        case RobotsRead():
            return _robots_read(outcome, memory)


def refusal_of(lease: Lease, reason: str) -> Settlement:
    """For a lease that is not to be used after all. The host's turn is not spent."""
    if reason == robots.REFUSAL:
        return _settlement(lease, "skipped", reason=reason, ttl=DAY * 1000, unused=True)
    return _settlement(lease, "refused", reason=reason, unused=True)


def seeds_redirects(outcomes: Sequence[Outcome], rules: Rules) -> dict[str, str]:
    """The web sites outside the scope that seeds lead straight to, each with the site that leads there."""
    found = {}
    for outcome in outcomes:
        if outcome.lease.seed and isinstance(outcome, Fetched | Redirected):
            if isinstance(outcome, Redirected):
                targets = [outcome.target]
            else:
                targets = [link.url for link in outcome.links if link.kind == "redirect"]
            for target in targets:
                if target.startswith("http") and rules.judge(target)[1] == OUTSIDE:
                    found[site_of(target)] = outcome.lease.host
    return found


def _settlement(lease: Lease, result: str, **details: Any) -> Settlement:
    return {
        "id": lease_id(lease),
        "ticket": lease.ticket,
        "errand": is_errand(lease),
        "result": result,
        **details,
    }


def _links(source: Source, links: Sequence[Link], memory: LinkMemory) -> Settlement:
    return {
        "links": memory.offers(source, links),
        "children": memory.children(source, links),
        "suspicions": [],
    }


def _fetched(outcome: Fetched, rules: Rules, memory: LinkMemory) -> Settlement:
    lease, profile = outcome.lease, outcome.profile
    weight = rules.weights.of_page(profile) if profile else 0.0
    watched = bool(profile and profile.watch_words)
    source = Source(lease.url, lease.depth, weight, watched, lease.revisit, lease.kind == "sitemap")
    links = _links(source, outcome.links, memory)

    offers = [offer for offer in links["links"] if not offer.refusal]
    if offers and lease.kind == "page" and lease.url.startswith("http"):
        text = profile.body if profile else ""
        families = suspect(lease.url, text, [offer.url for offer in offers])
        for number, (suspicion, kin) in enumerate(families):
            links["suspicions"].append(suspicion)
            for offer in offers:
                offer.suspects |= (offer.url in kin) << number

    return _settlement(
        lease,
        "fetched",
        reason=outcome.refusal,
        ttl=outcome.ttl_seconds * 1000,
        guide_words=weight,
        watched=watched,
        counts_as_page=profile is not None,
        members=outcome.members,
        **links,
    )


def _robots_read(outcome: RobotsRead, memory: LinkMemory) -> Settlement:
    lease, text = outcome.lease, robots.robots_text(outcome.body)
    parsed = robots.Robots(text)
    addresses = (normalise(address, lease.url) for address in parsed.sitemaps[:MAX_SITEMAPS])
    # A sitemap lists a whole site, so it lies at depth 2: out of `--depth 1`, and behind the menus.
    sitemaps = [Link(address) for address in addresses if address]
    offers = memory.offers(Source(lease.url, 1), sitemaps)
    for offer in offers:
        offer.kind = "sitemap"
    return _settlement(
        lease,
        "robots",
        scheme=lease.url.partition(":")[0],
        text=text,
        digest=short_id(text) if text else "",
        crawl_delay=int(parsed.crawl_delay_seconds * 1000),
        links=offers,
    )
