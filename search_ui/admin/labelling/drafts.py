"""Labels that are being tried, and have no effect on pages until they are saved."""

from collections import defaultdict
from datetime import UTC, datetime

from msgspec.structs import replace

from search_ui.admin.jobs import Job
from webgather.ingest.templates.applying import describe_again
from webgather.ingest.templates.finding import newest_urls, pages_of_host
from webgather.ingest.templates.folder import TemplateFolder
from webgather.profiles.knowledge import load_knowledge
from webgather.settings.model import Settings
from webgather.store.interface import Store
from webgather.templates.template import Template

AWAITED_PAGES = 30  # the newest, which are described before the answer is sent


class Drafts:
    def __init__(self, settings: Settings, store: Store, jobs: defaultdict[str, Job]) -> None:
        self._settings, self._store, self._jobs = settings, store, jobs
        self.saved = TemplateFolder(settings.data)
        self._drafts = TemplateFolder(settings.data, drafts=True)

    def draft(self, saved: Template) -> Template | None:
        """None too if the template has since been labelled elsewhere, which the draft must not undo."""
        draft = self._drafts.find(saved.id)
        is_stale = (
            draft and saved.labelled_at and not (draft.labelled_at and draft.labelled_at > saved.labelled_at)
        )
        return None if is_stale else draft

    def keep(self, draft: Template) -> None:
        self._drafts.save(draft)

    def discard(self, template: Template) -> None:
        self._drafts.remove([template.id])

    def save(self, template: Template) -> None:
        """Make it the site's template, and describe the site's stored pages again."""
        with self.saved.lock():
            self.saved.save(replace(template, labelled_at=datetime.now(UTC)))
        self.discard(template)
        newest = newest_urls(self._store, pages_of_host(template.host), AWAITED_PAGES + 1)
        describe_again(self._store, newest, load_knowledge(self._settings))
        if len(newest) > AWAITED_PAGES:
            # A run that an earlier save began has the earlier rules.
            self._jobs[template.host].close()
            self._jobs[template.host] = job = Job()
            job.start(self._settings, "templates", "apply", "--no-offers", "--", template.host)
