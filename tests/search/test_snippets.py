"""Snippets and marks."""

from tests.support.pages import page

FILLER = "Nothing much is said in this sentence. " * 30


def pages():
    return [
        page("long", f"A tide is named early. {FILLER}Tides follow the moon closely. {FILLER}"),
        page("markup", '<script>alert("comet")</script> & <mark>', title="<b>Comet</b>"),
        page("titled", "Body text.", title="Eclipse", summary="What happens and when."),
        page("menu", "Body text.", body="Nebula | About\nBody text."),
        *(page(f"ragged{n}", f"Aurora\f{n}", title=f"Lights\n\v{n}") for n in range(3)),
        page("unbroken", "甲" * 500 + "流星" + "乙" * 500),
    ]


def first(engine, query):
    return engine.answer(query).results[0]


def test_the_snippet_starts_at_the_sentence_with_most_of_the_query(engine):
    snippet = first(engine, "tide moon").snippet
    assert snippet.startswith("<mark>Tides</mark> follow the <mark>moon</mark> closely. Nothing")
    assert snippet.endswith("…")
    assert len(snippet) < 260


def test_a_pages_markup_stays_text(engine):
    result = first(engine, "comet")
    assert (
        result.snippet
        == "&lt;script&gt;alert(&quot;<mark>comet</mark>&quot;)&lt;/script&gt; &amp; &lt;mark&gt;"
    )
    assert result.marked_title == "&lt;b&gt;<mark>Comet</mark>&lt;/b&gt;"


def test_odd_white_space_neither_makes_a_tag_nor_moves_a_line_to_another_result(engine):
    shown = {each.id: (each.marked_title, each.snippet) for each in engine.answer("aurora").results}
    assert shown == {f"ragged{n}": (f"Lights {n}", f"<mark>Aurora</mark> {n}") for n in range(3)}


def test_a_match_in_the_title_shows_the_summary_and_one_in_a_menu_shows_the_menu(engine):
    assert first(engine, "eclipse").snippet == "What happens and when."
    assert first(engine, "nebula").snippet == "<mark>Nebula</mark> | About · Body text."


def test_a_text_without_sentences_is_cut_around_the_query(engine):
    snippet = first(engine, "流星").snippet
    assert snippet.startswith("…甲") and snippet.endswith("乙…") and "<mark>流星</mark>" in snippet


def test_marks_cover_forms_prefixes_and_either_script_but_nothing_excluded(engine):
    text = "Studies of 網絡 by a student: repair email, AI"
    marks = engine.searcher.marks("study 网络 rep* ai -email", text)
    assert [text[start:end] for start, end in marks] == ["Studies", "網絡", "repair", "AI"]
