import json

PAGE = "<title>联赛战报</title><h1>联赛战报</h1><p>主队前锋在下半场打进点球，球队以二比一获胜，球迷欢呼。</p>"


def test_a_text_is_shown_with_its_words_tags_levels_keywords_and_category(webgather, data):
    shown = webgather("analyze", "央行宣佈降息，股市反彈。").stdout
    for expected in ("股市/n", "Level 2:", "Keywords: ", "Category: finance", "Because of: 央行 3"):
        assert expected in shown
    assert not data.exists()


def test_a_texts_first_line_is_its_title(webgather):
    shown = webgather(
        "analyze", "关于图书馆寒假开放时间的通知\n寒假期间阅览室每天上午开放，借阅图书的还书日期顺延。"
    ).stdout
    assert "Title: 关于图书馆" in shown and "Category: library" in shown


def test_an_imported_file_is_analysed_by_its_address(webgather, tmp_path):
    (file := tmp_path / "match.html").write_text(PAGE)
    webgather("import", file)
    assert "Title: 联赛战报" in webgather("analyze", file.as_uri()).stdout


def test_a_page_that_is_not_stored_is_fetched_once(webgather, website):
    site = website({"/": PAGE})
    analysis = json.loads(webgather("analyze", site.url + "/", "--json").stdout)
    assert (analysis["category"], analysis["descriptor"]["level1"]) == ("sports", ["联赛战报"])
    assert len(site.requests("/")) == 1
    assert "cannot be fetched" in webgather("analyze", site.url + "/gone", check=False).stderr


def test_a_stored_page_is_not_fetched_again(webgather, website, tmp_path):
    site = website({})
    file = tmp_path / "pages.jsonl"
    file.write_text(json.dumps({"url": site.url + "/match", "html": PAGE}))
    webgather("import", file)
    assert "Title: 联赛战报" in webgather("analyze", site.url + "/match").stdout
    assert not site.log
