"""Local copies and downloads, from a server on the loopback address."""

import gzip
import hashlib
import io
import tarfile
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from contractive.data import fetch
from contractive.data.fetch import Published
from contractive.data.sources import DataError

CONTENT = b"a,b\n1,2\n" * 1000
PACKED = gzip.compress(CONTENT)
FAULTS = ["forbidden", "cut", "corrupt", "slow"]
REQUESTS = Counter()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CONTRACTIVE_DATA", "mirror")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "PAUSES", (0, 0))
    monkeypatch.setattr("pooch.downloaders.DEFAULT_TIMEOUT", 0.3)
    Path("mirror/toy").mkdir(parents=True)


@pytest.fixture(scope="module")
def server():
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = gzip.compress(b"something else") if self.path == "/corrupt" else PACKED
            REQUESTS[self.path] += 1
            busy = self.path == "/busy" and REQUESTS[self.path] <= 2
            self.send_response(503 if busy else 403 if self.path == "/forbidden" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:20] if self.path in {"/cut", "/slow"} else body)
            if self.path == "/slow":
                finished.wait(10)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever).start()
        yield f"http://127.0.0.1:{http.server_port}/"
        finished.set()
        http.shutdown()


def published(urls=(), name="toy.gz", member=None):
    return Published("toy", name, hashlib.sha256(CONTENT).hexdigest(), urls, member)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_next_source_is_tried_and_the_download_is_kept(fault, server):
    assert published([server + fault, server + "good"]).read() == CONTENT
    assert list(Path("data/toy").iterdir()) == [Path("data/toy/toy.gz")]
    assert published().read() == CONTENT


def test_a_busy_server_is_asked_again_and_one_that_refuses_is_not(server):
    REQUESTS.clear()
    assert published([server + "forbidden", server + "busy"]).read() == CONTENT
    assert REQUESTS == {"/forbidden": 1, "/busy": 3}


def test_when_all_fail_the_message_lists_them_and_nothing_is_kept(server):
    with pytest.raises(DataError) as error:
        published([server + fault for fault in FAULTS]).read()
    for part in [
        *FAULTS,
        "HTTP 403",
        "SHA-256",
        "Cannot get toy.gz",
        f"Put the file at {Path.cwd()}/mirror/toy/toy.gz",
    ]:
        assert part in str(error.value)
    assert not list(Path("data/toy").iterdir())


@pytest.mark.parametrize(
    ("name", "content"), [("toy.gz", gzip.compress(CONTENT, 1)), ("toy", CONTENT)]
)
def test_the_mirror_comes_first_however_it_is_packed(name, content, server):
    Path("mirror/toy", name).write_bytes(content)
    assert published([server + "good"]).read() == CONTENT
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PACKED[:30], "cut short"),
        (b"<html>", "damaged"),
        (gzip.compress(b"other"), "another SHA-256"),
    ],
)
def test_a_bad_local_file_is_named_and_left_alone(content, cause, server):
    path = Path("mirror/toy/toy.gz")
    path.write_bytes(content)
    with pytest.raises(DataError, match=f"{path} .*{cause}"):
        published([server + "good"]).read()
    assert path.read_bytes() == content


def test_an_archive_and_its_bare_csv_are_the_same():
    with tarfile.open("all.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("toy/toy.csv")
        member.size = len(CONTENT)
        archive.addfile(member, io.BytesIO(CONTENT))
    Path("mirror/toy/toy.csv").write_bytes(b"\xef\xbb\xbf" + CONTENT.replace(b"\n", b"\r\n"))
    file = published(name="toy.tar.gz", member="toy/toy.csv")
    assert file.read() == file.read(Path("all.tar.gz")) == CONTENT
    with pytest.raises(DataError, match=r"all\.tar\.gz .*other\.csv"):
        published(name="toy.tar.gz", member="other.csv").read(Path("all.tar.gz"))
