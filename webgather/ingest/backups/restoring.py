"""Filling an empty data folder and store from a backup."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from webgather.errors import UserError
from webgather.frontier.connection import connect, has_frontier
from webgather.frontier.control import forget
from webgather.ingest.backups.archive import DATA, SETTINGS, SETTINGS_FILE, Backup, Manifest, open_backup
from webgather.ingest.backups.portable import settled
from webgather.ingest.parallel import in_parallel
from webgather.ingest.pipeline import entry_of
from webgather.profiles.knowledge import Knowledge, knowledge_files
from webgather.records.page import Page
from webgather.settings.file import load_settings
from webgather.settings.folder import prepare_folder, replace_file
from webgather.settings.model import Settings
from webgather.store.interface import Record, Store, Withdrawal
from webgather.store.opening import open_store

UNFINISHED = ".restoring"  # holds the id of the backup, which may then be restored again


def restore(
    path: Path, settings: Settings, on_progress: Callable[[int], None] = lambda pages: None
) -> Manifest:
    marker = settings.data / UNFINISHED
    with open_backup(path) as backup:
        files = _destinations(backup, settings)
        text = settled(backup.zipped.read(SETTINGS_FILE).decode(), settings.config)
        if not (marker.exists() and marker.read_text() == backup.manifest.id):
            _check_empty(backup, files, settings)
        prepare_folder(settings.data)
        replace_file(marker, backup.manifest.id.encode())
        for name, destination in files.items():
            if not destination.exists():
                replace_file(destination, backup.zipped.read(name))
        replace_file(settings.config, text.encode())
        settings = load_settings(settings.data, settings.config)
        with open_store(settings) as store:
            _add_pages(backup, store, knowledge_files(settings), on_progress)
    if has_frontier(settings):
        with connect(settings) as keyspace:
            forget(keyspace)  # the next crawl rebuilds it from the restored visits and links
    marker.unlink()
    return backup.manifest


def _destinations(backup: Backup, settings: Settings) -> dict[str, Path]:
    return {
        name: folder / path
        for prefix, folder in ((SETTINGS, settings.config.parent), (DATA, settings.data))
        for name, path in backup.files(prefix).items()
        if name != SETTINGS_FILE
    }


def _check_empty(backup: Backup, files: dict[str, Path], settings: Settings) -> None:
    with open_store(settings) as store:
        if next(store.all_records(), None):
            where = f"The namespace {settings.namespace}" if settings.elasticsearch_url else settings.data
            raise UserError(f"{where} has pages, and restore never overwrites. Restore into an empty one.")
    for name, path in files.items():
        if path.exists() and path.read_bytes() != backup.zipped.read(name):
            raise UserError(f"{path} exists, and restore never overwrites. Restore into an empty folder.")


def _add_pages(
    backup: Backup, store: Store, files: dict[str, str], on_progress: Callable[[int], None]
) -> None:
    restored = 0
    for batch in in_parallel(_page, backup.records(), files, lambda record: len(record.capture.body)):
        # After a failed restore, a crawl may have stored something newer.
        urls = [page.capture.url for page, _ in batch]
        visits, gone = store.visits(urls), store.withdrawals(urls)
        fresh = [
            (page, withdrawal)
            for url, (page, withdrawal) in zip(urls, batch, strict=True)
            if url not in gone and visits.get(url, page.visit).last_visit_at <= page.visit.last_visit_at
        ]
        store.write([page for page, _ in fresh])
        alike = defaultdict(list)
        for withdrawal in filter(None, (withdrawal for _, withdrawal in fresh)):
            alike[withdrawal.reason, withdrawal.at].append(withdrawal.url)
        for (reason, at), withdrawn in alike.items():
            store.withdraw(withdrawn, reason, at)
        restored += len(batch)
        on_progress(restored)
    store.flush()


def _page(record: Record, knowledge: Knowledge) -> tuple[Page, Withdrawal | None]:
    entry = entry_of(record.profile, knowledge)
    return Page(record.capture, record.visit, record.links, entry), record.withdrawal
