import pytest

from tests.templates.news_sites import article, gather, one_line, portal, table
from webgather.errors import UserError
from webgather.ingest.templates.applying import apply_templates
from webgather.ingest.templates.clustering import cluster_all
from webgather.ingest.templates.folder import TemplateFolder
from webgather.ingest.templates.health import warnings
from webgather.ingest.templates.labelling import label
from webgather.ingest.templates.sharing import accept_offers, exported, import_file
from webgather.ingest.templates.upkeep import TemplateUpkeep
from webgather.store.opening import open_store

APPEAL = "喜欢这篇报道的读者，可以把它推荐给家人和朋友，也欢迎来信提出意见，我们会认真阅读每一封来信。"


def with_appeal(story):
    """A closing line that only other pages can show to be no part of the article."""
    return one_line(story).replace("</div>", f"<p>{APPEAL}</p></div>")


def url(number, host="a.example"):
    return f"http://{host}{article(number).path}"


def profile(store, number, host="a.example"):
    return store.profiles([url(number, host)])[url(number, host)]


@pytest.fixture
def store(settings):
    with open_store(settings) as store:
        yield store


def test_with_no_labels_the_frame_leaves_new_pages_at_once_and_earlier_ones_by_the_end(either_store):
    with open_store(either_store) as store:
        upkeep = TemplateUpkeep(either_store, store)
        gather(either_store, store, with_appeal, range(14))
        assert upkeep.step(is_idle=False)
        gather(either_store, store, with_appeal, [14])
        assert APPEAL in profile(store, 0).text
        assert APPEAL not in profile(store, 14).text
        upkeep.finish()
        store.flush()
        profiles = list(store.all_profiles())
    assert len({each.template for each in profiles}) == 1
    assert all(APPEAL in each.body and APPEAL not in each.text for each in profiles)


def test_clustering_again_keeps_ids_and_labels(settings, store):
    gather(settings, store, portal, range(5))
    gather(settings, store, table, range(5, 9))
    first = cluster_all(settings, store)
    label(store, TemplateFolder(settings.data), url(0), article(0).values)
    assert cluster_all(settings, store) == first
    assert TemplateFolder(settings.data).get(first[0].id).rules


def test_a_redesign_is_reported_until_it_is_labelled(settings, store):
    folder = TemplateFolder(settings.data)
    gather(settings, store, portal, range(5))
    label(store, folder, url(0), article(0).values)
    assert warnings(settings, store) == []
    gather(settings, store, portal, range(5, 7))
    assert warnings(settings, store) == []
    gather(settings, store, table, range(7))
    assert "no longer matches 7 of the 7" in warnings(settings, store)[0]
    label(store, folder, url(0), article(0).values)
    apply_templates(settings, store, ["a.example"])
    assert warnings(settings, store) == []
    assert profile(store, 6).fields == article(6).values


def test_a_shared_template_is_offered_only_to_sites_with_its_layout(settings, store, tmp_path):
    folder = TemplateFolder(settings.data)
    for host, layout in (("a.example", portal), ("b.example", portal), ("c.example", table)):
        gather(settings, store, layout, range(4), host)
    cluster_all(settings, store)
    template, _ = label(store, folder, url(0), article(0).values)
    (tmp_path / "shared.json").write_text(exported([template]), encoding="utf-8")
    label(store, folder, url(0), {"author": ""})
    with pytest.raises(UserError, match="labelled here with other rules"):
        import_file(folder, tmp_path / "shared.json")
    folder.remove([template.id])
    import_file(folder, tmp_path / "shared.json")
    assert [taker.host for taker, _ in accept_offers(store, folder, ["b.example", "c.example"])] == [
        "b.example"
    ]
