import os
import shutil
import socket
from datetime import UTC, datetime
from urllib.parse import quote

from pyftpdlib.handlers import FTPHandler

from tests.support.crawls import page
from tests.support.ftp_server import FtpServer, put, start_vsftpd
from tests.support.services import program
from webgather.documents.addresses import readable_path

LONG_AGO = datetime(2001, 9, 9, tzinfo=UTC)


def plant(root):
    """Returns the paths that are to be found."""
    put(root, "pub/文档/图书馆.txt", "寒假期间图书馆照常开放。")
    put(root, "pub/招生办公室/研究生简章.txt", "今年的研究生招生工作已经开始。", "gbk")
    put(root, "pub/會議資料/校慶說明.txt", "歡迎各位校友返校參加校慶活動。", "big5")
    put(root, "pub/old/deep/100% a#b?.txt", "Forgotten lore.")
    put(root, "pub/damaged.pdf", b"%PDF-1.4 and no more")
    put(root, "pub/huge.txt", b"enormous " * 2000)
    os.utime(put(root, "pub/linux/kernel.iso", bytes(4321)), (LONG_AGO.timestamp(),) * 2)
    put(root, "secret/keys.txt", "Not under the seed.")
    (root / "pub/linux/top").symlink_to("..")
    (root / "pub/linux/self").symlink_to(root / "pub/linux")
    (root / "pub/linux/latest.iso").symlink_to("kernel.iso")
    return {
        "/pub/文档/图书馆.txt",
        "/pub/招生办公室/研究生简章.txt",
        "/pub/會議資料/校慶說明.txt",
        "/pub/old/deep/100% a#b?.txt",
        "/pub/damaged.pdf",
        "/pub/huge.txt",
        "/pub/linux/kernel.iso",
        "/pub/linux/latest.iso",
    }


def paths(urls, server_url=""):
    return {readable_path(url) for url in urls if url.startswith(server_url)}


def test_a_tree_is_walked_and_refresh_fetches_only_changes(on_either_store, crawls, tmp_path, found, store):
    root = tmp_path / "ftp"
    planted = plant(root)
    for number in range(150):
        put(root, f"pub/linux/patch-{number}.gz")
    server = crawls.enter_context(FtpServer(root))
    crawls.configure('[crawl]\nexclude = ["*/patch-*0.gz"]\n[fetch]\nmax_body_bytes = 17000')
    crawls.run("crawl", f"{server.url}/pub/")

    assert paths(found("source:ftp -patch")) == planted
    assert paths(found("照常开放")) == {"/pub/文档/图书馆.txt"}
    assert paths(found("招生工作")) == paths(found("办公室")) == {"/pub/招生办公室/研究生简章.txt"}
    assert paths(found("校友")) == paths(found("會議資料")) == {"/pub/會議資料/校慶說明.txt"}
    assert paths(found("kernel filetype:iso before:2002-01-01")) == {"/pub/linux/kernel.iso"}
    assert paths(found("size:4KB..5KB")) == {"/pub/linux/kernel.iso", "/pub/linux/latest.iso"}
    assert not found("enormous")
    with store() as opened:
        profiles = {profile.url: profile for profile in opened.all_profiles()}
    kernel = profiles[f"{server.url}/pub/linux/kernel.iso"]
    assert (kernel.size, kernel.updated_at, kernel.restricted) == (4321, LONG_AGO, True)
    assert len(profiles) == len(planted) + 135
    assert (len(server.asked("RETR")), len(server.asked("USER"))) == (5, 1)
    assert len(server.commands) < 100

    server.commands.clear()
    shutil.move(root / "pub/old", tmp_path)
    (root / "pub/huge.txt").unlink()
    put(root, "pub/new/notes.txt", "Fresh notes.")
    os.utime(put(root, "pub/文档/图书馆.txt", "暑假期间闭馆。"), (LONG_AGO.timestamp(),) * 2)
    crawls.run("refresh", "--all")

    gone = {"/pub/old/deep/100% a#b?.txt", "/pub/huge.txt"}
    assert paths(found("source:ftp -patch")) == planted - gone | {"/pub/new/notes.txt"}
    assert found("闭馆") and found("fresh") and not found("照常开放")
    assert sorted(server.asked("RETR")) == ["/pub/new/notes.txt", "/pub/文档/图书馆.txt"]


def test_a_folder_that_comes_back_is_found_again_even_after_redis_is_lost(crawls, tmp_path, found):
    root = tmp_path / "ftp"
    put(root, "pub/stays.txt", "Always here.")
    put(root, "pub/old/deep/lore.txt", "Forgotten words.")
    server = crawls.enter_context(FtpServer(root))
    crawls.run("crawl", f"{server.url}/pub/")
    shutil.move(root / "pub/old", tmp_path)
    crawls.run("refresh", "--all")
    assert not found("forgotten")

    shutil.move(tmp_path / "old", root / "pub")
    crawls.run("refresh", "--all")
    assert found("forgotten")

    shutil.rmtree(crawls.data / "redis")
    server.commands.clear()
    crawls.run("refresh", "--all")
    assert server.asked("MLSD") and not server.asked("RETR")


def test_servers_of_every_habit_give_the_same_files(crawls, tmp_path, found):
    root = tmp_path / "ftp"
    planted = plant(root)
    cuts = ["RETR", "LIST"]

    def cut_once(verb):
        def method(handler, path):
            if verb not in cuts:
                getattr(FTPHandler, f"ftp_{verb}")(handler, path)
                return
            cuts.remove(verb)
            handler.respond("150 Here it comes.")
            handler.close()

        return method

    def start(**options):
        return crawls.enter_context(FtpServer(root, **options))

    old = start(without=("MLSD", "MLST", "EPSV"), masquerade_address="127.0.0.9")
    breaking = start(without=("MLSD",), ftp_RETR=cut_once("RETR"), ftp_LIST=cut_once("LIST"))
    deaf = crawls.enter_context(socket.socket())
    deaf.bind(("127.0.0.1", 0))
    walled = start(ftp_EPSV=lambda handler, _: handler.respond(f"229 (|||{deaf.getsockname()[1]}|)"))
    guarded, locked, typed = start(login=("li", "s3cret")), start(login=("li", "s3cret")), start()
    vsftpd = start_vsftpd(crawls, program("vsftpd"), root, tmp_path / "vsftpd.conf")
    crawls.configure(f'[sites."{guarded.url}"]\nusername = "li"\npassword = "s3cret"')
    whole = [old.url, breaking.url, walled.url, guarded.url, vsftpd]
    seeds = [f"{url}/pub" for url in [*whole, locked.url]]
    seeds += [f"{typed.url}/pub/招生办公室/", f"{typed.url}/secret/keys.txt", f"{typed.url}/nowhere/"]
    messages = crawls.run("crawl", *seeds, "--workers", 1)

    profiles = crawls.profiles()
    assert {url: paths(profiles, f"{url}/") for url in whole} == dict.fromkeys(whole, planted)
    assert paths(profiles, f"{typed.url}/") == {"/pub/招生办公室/研究生简章.txt", "/secret/keys.txt"}
    assert len(found("校友")) == len(whole) and not cuts
    assert {profiles[f"{url}/pub/linux/latest.iso"].size for url in whole} == {4321}
    assert {profiles[f"{url}/pub/linux/kernel.iso"].updated_at for url in whole} == {LONG_AGO}
    assert f"{locked.url}/pub: login needed or refused" in messages and locked.asked("USER") == ["anonymous"]
    assert "/nowhere/: missing or forbidden" in messages


def test_a_server_with_neither_pwd_nor_size_gives_its_folders_and_a_seeded_file(crawls, tmp_path):
    root = tmp_path / "ftp"
    planted = {"/pub/a.txt", "/pub/old/b.txt", "/README.txt"}
    for path in planted:
        put(root, path[1:], "Some words.")
    server = crawls.enter_context(FtpServer(root, without=("PWD", "SIZE", "MDTM", "MLSD", "MLST", "FEAT")))
    crawls.run("crawl", f"{server.url}/pub/", f"{server.url}/README.txt")
    assert paths(crawls.profiles()) == planted


def test_links_reach_no_private_server_no_other_folder_and_no_second_command(crawls, tmp_path):
    root = tmp_path / "ftp"
    put(root, "pub/fine.iso")
    put(root, "pub/two\nDELE lines.txt", "Never asked for.")
    put(root, "keys.txt", "Not under the seed.")
    server, unnamed = (crawls.enter_context(FtpServer(root)) for _ in range(2))
    hostile = ["a%0D%0ADELE%20fine.iso", "..%2Fkeys.txt", quote("..\\keys.txt")]
    site = crawls.site(
        {"/": page("Links", f"{unnamed.url}/pub/", *(f"{server.url}/pub/{a}" for a in hostile))}
    )
    messages = crawls.run("crawl", site.url, f"{server.url}/pub/", "--allow", unnamed.url, "--workers", 1)

    assert paths(crawls.profiles(), "ftp:") == {"/pub/fine.iso"}
    assert not [line for line in server.commands if "DELE" in line or "keys" in line]
    assert not unnamed.commands and "private address" in messages
