"""Finding templates: among all the stored pages, or in a sample of one site's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from webgather.documents.addresses import host_of
from webgather.ingest.parallel import in_parallel
from webgather.ingest.templates.finding import HTML, counts_by, newest_urls, pages_of_host
from webgather.ingest.templates.folder import TemplateFolder
from webgather.ingest.templates.samples import SAMPLE_PAGES, laid_out, spread, stored_documents
from webgather.profiles.knowledge import Knowledge, knowledge_files
from webgather.records.capture import Capture
from webgather.settings.model import Settings
from webgather.store.clauses import AnyOf, Boolean, Clause, Term
from webgather.store.interface import Store
from webgather.templates.clustering import Cluster, Clusters
from webgather.templates.layout import layout_of
from webgather.templates.library import Templates
from webgather.templates.making import new_template, with_samples
from webgather.templates.template import Layout, Template

MIN_PAGES = 3  # of a cluster that is kept as a template
MAX_TEMPLATES = 50  # of a host, besides the labelled ones
HOST_SAMPLE_PAGES = 24


class Group(Struct, frozen=True):
    id: str
    host: str
    urls: list[str]


class _Seen(NamedTuple):
    url: str
    layout: Layout
    template: str  # the one that it follows now


def cluster_all(settings: Settings, store: Store) -> list[Group]:
    """Cluster every site afresh and save its templates. Labelled ones keep their pages, and all their ids."""
    folder = TemplateFolder(settings.data)
    known = folder.load().by_id
    clusters: dict[str, Clusters] = defaultdict(Clusters)
    labelled: dict[str, list[str]] = defaultdict(list)
    followed: dict[str, str] = {}
    captures = (capture for capture, _ in store.all_captures())
    for batch in in_parallel(
        _look_at, captures, knowledge_files(settings), lambda capture: len(capture.body)
    ):
        for url, layout, template_id in filter(None, batch):
            if template_id in known and known[template_id].rules:
                labelled[template_id].append(url)
            else:
                clusters[host_of(url)].add(url, layout)
                followed[url] = template_id
    groups = [Group(name, known[name].host, urls) for name, urls in labelled.items()]
    for group in groups:
        samples = list(stored_documents(store, spread(group.urls, SAMPLE_PAGES)))
        with folder.lock():
            folder.save(with_samples(folder.get(group.id), samples))
    for host, found in clusters.items():
        groups += _replace_templates(store, folder, host, found.largest_first(), followed)
    return sorted(groups, key=lambda group: (group.host, -len(group.urls), group.id))


def loose_pages(templates: Templates, host: str = "") -> Clause:
    """The pages that were described without any of these templates."""
    ids = tuple(template.id for template in templates.of_host(host)) if host else tuple(templates.by_id)
    pages = pages_of_host(host) if host else HTML
    return Boolean(filters=(pages,), must_not=(AnyOf("template", ids),) if ids else ())


def stored_hosts(store: Store) -> list[str]:
    return list(counts_by(store, "site", HTML))


def found_templates(store: Store, folder: TemplateFolder, host: str) -> list[Template]:
    """Save the new templates that a sample of a host's loose pages shows."""
    templates = folder.load(host)
    urls = spread(newest_urls(store, loose_pages(templates, host)), HOST_SAMPLE_PAGES)
    pages = {page.url: page for page in stored_documents(store, urls) if not templates.template_of(page)}
    clusters = Clusters()
    for page in pages.values():
        clusters.add(page.url, layout_of(page))
    new = [
        new_template(host, cluster.layouts, [pages[url] for url in cluster.urls])
        for cluster in clusters.largest_first()
        if len(cluster.urls) >= MIN_PAGES
    ]
    if not new:
        return []
    with folder.lock():
        present = folder.load(host).by_id
        automatic = [template for template in present.values() if not template.rules]
        if len(automatic) + len(new) > MAX_TEMPLATES:  # earlier designs of the site make room
            unused = [old for old in automatic if not store.count(Term("template", old.id))]
            folder.remove(old.id for old in unused)
            new = new[: max(0, MAX_TEMPLATES - len(automatic) + len(unused))]
        new = [template for template in new if template.id not in present]
        for template in new:
            folder.save(template)
    return new


def _look_at(capture: Capture, knowledge: Knowledge) -> _Seen | None:
    if not (document := laid_out(capture)):
        return None
    template = knowledge.templates.template_of(document)
    return _Seen(document.url, layout_of(document), template.id if template else "")


def _replace_templates(
    store: Store, folder: TemplateFolder, host: str, clusters: list[Cluster], followed: dict[str, str]
) -> Iterator[Group]:
    with folder.lock():
        present = folder.load(host).by_id
        unclaimed = {name: template for name, template in present.items() if not template.rules}
        for rank, cluster in enumerate(clusters):
            is_kept = len(cluster.urls) >= MIN_PAGES and rank < MAX_TEMPLATES
            samples = list(stored_documents(store, spread(cluster.urls, SAMPLE_PAGES))) if is_kept else []
            template = new_template(host, cluster.layouts, samples)
            earlier = Counter(followed[url] for url in cluster.urls if followed[url] in unclaimed)
            if is_kept and earlier:
                ancestor = unclaimed.pop(earlier.most_common(1)[0][0])
                template = replace(template, id=ancestor.id, found_at=ancestor.found_at)
            while template.id in present and not (is_kept and earlier):
                template = replace(template, id=f"{template.id}x")
            if is_kept:
                folder.save(template)
            yield Group(template.id, host, cluster.urls)
        folder.remove(unclaimed)
