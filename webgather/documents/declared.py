"""What a page says about itself, in `meta` tags and JSON-LD."""

import json
import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from webgather.documents.lines import one_line
from webgather.documents.tree import Tree, fallback_of

# The names under which each fact is declared, the most trusted first. `ld:` marks a JSON-LD property.
HEADLINE = ("articletitle", "ld:headline", "og:title", "twitter:title", "citation_title", "dc.title")
SITE_NAME = ("og:site_name", "sitename", "application-name")
DESCRIPTION = ("description", "og:description", "ld:description")
AUTHOR = ("ld:author", "author", "article:author", "og:article:author", "citation_author", "dc.creator")
PUBLISHED = (
    *("pubdate", "ld:datepublished", "article:published_time", "datepublished", "og:published_time"),
    *("publishdate", "publish_date", "publish-date", "firstpublishedtime", "og:release_date", "ld:pubdate"),
    *("citation_publication_date", "citation_date", "dc.date.issued", "dcterms.issued", "dc.date", "date"),
)
_READ = frozenset(
    ("robots", "webgather", "generator", *HEADLINE, *SITE_NAME, *DESCRIPTION, *AUTHOR, *PUBLISHED)
)
_META_TAG = re.compile("<meta", re.I)
_READ_PROPERTIES = {name.removeprefix("ld:"): name for name in _READ if name.startswith("ld:")}


class Declared(dict[str, str]):
    def all_of(self, names: tuple[str, ...]) -> list[str]:
        values = dict.fromkeys([self[name] for name in names if name in self])  # they often repeat each other
        return list(filter(None, map(one_line, values)))

    def first_of(self, names: tuple[str, ...]) -> str:
        return next(iter(self.all_of(names)), "")

    def forbids(self, directive: str) -> bool:
        """Whether a robots `meta`, for all crawlers or for this one, has `noindex` or `nofollow`."""
        given = self.get("robots", "").lower().replace(",", " ").replace(";", " ").split()
        return directive in given or "none" in given


def declarations(tree: Tree) -> Declared:
    declared = Declared()
    fallback = fallback_of(tree, _META_TAG)
    for node in tree.select("meta") + (fallback.select("meta") if fallback else []):
        name = node.attr("name") or node.attr("property") or node.attr("itemprop") or ""
        if (name := name.strip().lower()) in _READ and (content := node.attr("content")):
            if name in ("robots", "webgather"):
                declared["robots"] = f"{declared.get('robots', '')[:1000]},{content}"
            else:
                declared.setdefault(name, content)
    for node in tree.select('script[type="application/ld+json"]'):
        for item in _articles(node.text):
            for key, value in item.items():
                if (known := _READ_PROPERTIES.get(key.lower())) and (text := _text_of(value)):
                    declared.setdefault(known, text)
    return declared


def _articles(source: str) -> Iterator[dict[str, Any]]:
    try:
        data = json.loads(source, strict=False)
    except (ValueError, RecursionError):
        return
    if isinstance(data, dict):
        data = data.get("@graph", data)
    items = [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]
    by_id = {item["@id"]: item for item in items if isinstance(item.get("@id"), str)}
    for item in items:
        if not item.keys().isdisjoint(("headline", "datePublished", "pubDate")):
            match item.get("author"):
                case {"@id": str(elsewhere)} if elsewhere in by_id:
                    item["author"] = by_id[elsewhere]
            yield item


def _text_of(value: object) -> str:
    """A property is a string, a thing with a name, or a list of either."""
    items = value if isinstance(value, list) else [value]
    names = [item.get("name") if isinstance(item, dict) else item for item in items]
    return ", ".join(unescape(name[:1000]) for name in names if isinstance(name, str))
