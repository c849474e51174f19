"""Downloads go to a local server, which holds a stand-in with the real corpus's ids."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from amr2text.corpus import little_prince
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.errors import UserError

BOOK = b"# A header\n\n" + b"".join(
    b"# ::id lpp_1943.%d\n# ::snt Page %d .\n(p / page :mod %d)\n\n" % (n, n, n) for n in range(1, 301)
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(BOOK)))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.body, server.requests = 200, BOOK, 0
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(little_prince, "URL", f"http://127.0.0.1:{server.server_port}/book.txt")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Accept the stand-in as the corpus, and give the path where a user would save it."""
    monkeypatch.setattr(little_prince, "SHA256", hashlib.sha256(BOOK).hexdigest())
    return tmp_path / little_prince.NAME


def test_it_is_fetched_once_and_cut_by_the_official_split(located, server, copy):
    sources = located("little-prince")
    assert located("little-prince") == sources
    assert server.requests == 1
    for split, numbers in [("dev", range(1, 146)), ("test", range(146, 289)), ("train", range(289, 301))]:
        assert [row["id"] for row in examples(sources[split])] == [f"lpp_1943.{n}" for n in numbers]


def test_our_damaged_copy_is_fetched_again(located, copy):
    [path] = located("little-prince")["dev"].files
    path.write_bytes(BOOK[:100])
    located("little-prince")
    assert path.read_bytes() == BOOK


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(404, BOOK, "404"), (200, BOOK.upper(), "wrong SHA-256"), (200, BOOK[:100], "IncompleteRead")],
    ids=["not found", "another file", "cut short"],
)
def test_a_failed_download_keeps_nothing_and_says_how_to_work_offline(
    located, cache, server, copy, status, body, cause
):
    server.status, server.body = status, body
    with pytest.raises(UserError, match=rf"(?s){cause}.*To work offline.*AMR2TEXT_DOWNLOADS"):
        located("little-prince")
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize(
    "saved", [BOOK, b"\xef\xbb\xbf" + BOOK.replace(b"\n", b"\r\n")], ids=["as is", "Windows"]
)
def test_a_users_copy_is_read_in_place(located, cache, server, copy, saved):
    copy.write_bytes(saved)
    assert located("little-prince", downloads=copy.parent)["train"].files == [copy]
    assert server.requests == 0
    assert not cache.exists()


def test_a_users_other_file_is_refused_and_left_alone(located, server, copy):
    copy.write_bytes(BOOK + b"# my note\n")
    with pytest.raises(UserError, match=r"not version 3\.0"):
        located("little-prince", downloads=copy.parent)
    assert copy.read_bytes() == BOOK + b"# my note\n"
    assert server.requests == 0


def test_a_folder_without_the_file_is_named(located, server, copy):
    with pytest.raises(UserError, match=f"downloads: there is no file {copy}"):
        located("little-prince", downloads=copy.parent)
    assert server.requests == 0


@pytest.mark.data
def test_the_real_file_gives_the_published_splits(located, data):
    sources = located("little-prince", downloads=data / "little-prince")
    for split, count in [("train", 1274), ("dev", 145), ("test", 143)]:
        rows = list(examples(sources[split]))
        assert len(rows) == count
        assert rows == list(examples(Source(split=split, files=[data / "little-prince" / f"{split}.txt"])))
