"""Get a published file's verified content, from a local copy or the network."""

import gzip
import hashlib
import tarfile
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import pooch

from contractive.data.sources import DOWNLOADS, DataError, candidates, first_file

PAUSES = (1.0, 3.0, 9.0)  # seconds before each further try at one address
_PASSING_FAULTS = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Published:
    """A file, known by the hash of its unpacked content, which survives recompression."""

    dataset: str
    name: str
    sha256: str
    urls: Sequence[str]
    member: str | None = None  # the file wanted from a tar archive
    hashed: Callable[[bytes], bytes] = bytes  # the part of the content that `sha256` is of

    def read(self, given: Path | None = None) -> bytes:
        unpacked = Path(self.member).name if self.member else self.name.removesuffix(".gz")
        names = [self.name, unpacked, *([f"{unpacked}.gz"] if self.member else [])]
        paths = candidates(self.dataset, list(dict.fromkeys(names)), given)
        if path := first_file(paths):
            try:
                return self._content(path)
            except DataError as fault:
                raise DataError(f"{path} {fault}. Replace it or delete it.") from None

        tried = [f"{path}: no such file" for path in paths]
        for url in () if given else self.urls:
            try:
                return self._download(url)
            except DataError as fault:
                tried.append(f"{url}: {fault}")
        raise DataError(
            "\n  ".join([f"Cannot get {self.name}. Tried:", *tried])
            + f"\nPut the file at {paths[0].absolute()}"
        )

    def _download(self, url: str) -> bytes:
        folder = DOWNLOADS / self.dataset
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as unverified:
            path = Path(unverified, self.name)
            _retrieve(url, path)
            content = self._content(path)
            path.replace(folder / self.name)
        return content

    def _content(self, path: Path) -> bytes:
        try:
            content = self._unpack(path)
            digest = hashlib.sha256(self.hashed(content)).hexdigest()
        except (OSError, EOFError, KeyError, zlib.error, tarfile.TarError, BadZipFile) as fault:
            raise DataError(f"is cut short or damaged ({str(fault).splitlines()[0]})") from None
        if digest != self.sha256:
            raise DataError(f"is not the published {self.name}: its content has another SHA-256")
        return content

    def _unpack(self, path: Path) -> bytes:
        if self.member and path.name.endswith((".tar.gz", ".tgz", ".tar")):
            with tarfile.open(path) as archive:
                member = archive.extractfile(self.member)
                return member.read() if member else b""
        if path.suffix == ".gz":
            return gzip.decompress(path.read_bytes())
        if path.suffix == ".csv":  # Windows may have added a byte-order mark and carriage returns.
            return path.read_text("utf-8-sig", errors="replace").encode()
        return path.read_bytes()


def _retrieve(url: str, path: Path) -> None:
    """A busy server or a broken connection gets more tries, and a refusal does not."""
    for pause in (*PAUSES, None):
        try:
            return pooch.HTTPDownloader()(url, path, None)
        except OSError as fault:
            status = getattr(getattr(fault, "response", None), "status_code", None)
            if pause is None or fault.errno or (status and status not in _PASSING_FAULTS):
                cause = f"HTTP {status}" if status else type(fault).__name__
                raise DataError(fault.strerror or cause) from None
        time.sleep(pause)
