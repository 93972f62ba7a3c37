import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from webgather.errors import UserError
from webgather.settings.file import edit_settings, load_settings
from webgather.settings.folder import FORMAT_VERSION, prepare_folder
from webgather.settings.template import commented_settings


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[crawl]\nsedes = []", "no setting crawl.sedes. Did you mean crawl.seeds?"),
        ("seeds = []", "Did you mean crawl.seeds?"),
        ("[crawl]\ndepth = -1", "crawl.depth"),
        ("[crawl\n", "line 1"),
        ("[focus]\nwatch_words = [“地震”]", "in place of the “ there"),
        ('[focus]\nwatch_words = ["地震"，"台风"]', "in place of the ， there"),
        ("[focus]\nguide_words = { 招生 = 2 }", "Put Chinese words in"),
        ('[language]\ndictionaries = ["C:\\words.txt"]', "Write a path with /"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(configure, toml, message):
    with pytest.raises(UserError) as raised:
        configure(toml)
    assert message in str(raised.value) and "\n" not in str(raised.value)


def test_a_variable_overrides_the_file(configure, monkeypatch):
    monkeypatch.setenv("WEBGATHER_SERVE__PORT", "9001")
    monkeypatch.setenv("WEBGATHER_FOCUS__WATCH_WORDS", '["地震"]')
    monkeypatch.setenv("WEBGATHER_ADMIN_PASSWORD", "[not json")
    settings = configure('[serve]\nport = 9000\nhost = "::1"')
    assert (settings.serve.port, settings.serve.host, settings.focus.watch_words) == (9001, "::1", ["地震"])
    assert settings.admin_password.get_secret_value() == "[not json"
    assert "not json" not in repr(settings)


def test_an_edit_keeps_comments_and_an_invalid_one_changes_nothing(configure):
    settings = configure("# ours\n[crawl]\ndepth = 1  # shallow\n")
    with edit_settings(settings) as file:
        file["crawl"]["depth"] = 2
    with pytest.raises(UserError), edit_settings(settings) as file:
        file["crawl"]["depth"] = "deep"
    assert settings.config.read_text() == "# ours\n[crawl]\ndepth = 2  # shallow\n"


def test_edits_at_the_same_time_are_all_kept(settings):
    def add(word):
        with edit_settings(settings) as file:
            file.setdefault("focus", {}).setdefault("watch_words", []).append(word)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "abcdefgh"))
    assert sorted(load_settings().focus.watch_words) == list("abcdefgh")


def test_the_commented_file_states_the_defaults(configure, settings):
    assert configure(commented_settings()) == settings
    uncommented = configure(re.sub(r"(?m)^# (\w+ = [^…]|\[)", r"\1", commented_settings()))
    assert uncommented.model_copy(update={"scopes": {}, "sites": {}}) == settings


def test_what_a_command_saved_stays_in_its_table_when_an_example_is_uncommented(configure):
    settings = configure(commented_settings())
    with edit_settings(settings) as file:
        file["crawl"]["exclude"] = ["*/private/*"]
        file["fetch"]["max_redirects"] = 3
        file["scopes"]["south"] = {"depth": 2}
    changed = configure(settings.config.read_text(encoding="utf-8").replace("\n# [", "\n["))
    assert (changed.crawl.exclude, changed.fetch.max_redirects) == (["*/private/*"], 3)
    assert {name: scope.depth for name, scope in changed.scopes.items()} == {"north": None, "south": 2}


@pytest.mark.parametrize("pasted", ["[crawl]", "depth = 2"])
def test_a_table_or_a_setting_given_twice_is_told_with_its_cure(configure, pasted):
    with pytest.raises(UserError, match=r"line 3.*Join the two"):
        configure(f"[crawl]\ndepth = 1\n{pasted}\n")


def test_a_folder_of_a_newer_format_is_refused(data):
    prepare_folder(data)
    (data / "FORMAT").write_text(str(FORMAT_VERSION + 1))
    with pytest.raises(UserError, match="Upgrade WebGather"):
        prepare_folder(data)


def test_words_whose_accents_are_apart_are_those_that_pages_have(configure):
    settings = configure(
        """[focus]\nwatch_words = ["X"]\nguide_words = { "X" = 2 }
        [language]\nsynonyms = [["X", "Munich"]]
        [search.pins]\n"X" = []""".replace("X", "Mu\u0308nchen")
    )
    focus, (group,) = settings.focus, settings.language.synonyms
    assert [*focus.watch_words, *focus.guide_words, group[0], *settings.search.pins] == ["München"] * 4


def test_a_letter_that_normalising_would_split_stays_whole_as_in_pages(configure):
    assert configure('[focus]\nwatch_words = ["\u095b"]').focus.watch_words == ["\u095b"]
