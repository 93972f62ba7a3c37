"""Noticing that a redesign has stopped a labelled template from matching."""

from webgather.ingest.templates.finding import newest_urls, pages_of_host
from webgather.ingest.templates.folder import TemplateFolder
from webgather.settings.model import Settings
from webgather.store.interface import Store
from webgather.templates.library import Templates
from webgather.templates.making import address_shape
from webgather.templates.template import Template

CANDIDATES = 200
RECENT_PAGES = 10


def warnings(settings: Settings, store: Store) -> list[str]:
    """A line for each labelled template that misses most of the newest pages at addresses like its own."""
    templates = TemplateFolder(settings.data).load()
    return [line for template in templates.by_id.values() if (line := warning(store, template, templates))]


def warning(store: Store, template: Template, templates: Templates) -> str:
    if not (template.rules and (labelled_at := template.labelled_at)):
        return ""
    newest = newest_urls(store, pages_of_host(template.host), CANDIDATES)
    visits = store.visits([url for url in newest if address_shape(url) in template.addresses])
    changed = [url for url in newest if url in visits and visits[url].changed_at > labelled_at]
    # A layout that the site already had, or that has since been labelled itself, is no redesign.
    others = {
        other.id
        for other in templates.of_host(template.host)
        if other is not template and (other.rules or (other.found_at and other.found_at < labelled_at))
    }
    recent = [page for page in store.profiles(changed[:RECENT_PAGES]).values() if page.template not in others]
    missed = [
        page.url for page in recent if 2 * len(page.fields.keys() & template.rules) <= len(template.rules)
    ]
    if 2 * len(missed) <= len(recent) or (len(missed) == 1 and missed[0] not in template.examples):
        return ""
    return (
        f"The template {template.id} no longer matches {len(missed)} of the {len(recent)} newest pages "
        f"of its kind, so they get automatic extraction. If the site was redesigned, label {missed[0]}"
    )
