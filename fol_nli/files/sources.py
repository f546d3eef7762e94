"""Where a table's bytes come from and go to: a file, a gzipped file, or a stream."""

import atexit
import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from dataset_builder.support.atomic import writing_to
from dataset_builder.support.errors import InputError

STANDARD_INPUT = Path("-")

ByteSource = Callable[[], AbstractContextManager[Any]]
"""Opens the bytes from their start, as often as it is called."""


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    return (path.with_suffix("") if is_gzip_name(path) else path).suffix.lower()


def byte_source(path: Path) -> ByteSource:
    if path == STANDARD_INPUT:
        stored = _spooled(sys.stdin.buffer)
    elif path.is_fifo():
        with path.open("rb") as pipe:
            stored = _spooled(pipe)
    elif path.is_file():
        stored = path
    else:
        raise InputError(f"{path} is not a regular file." if path.exists() else f"There is no file {path}.")
    with stored.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return partial(_unzipped, stored, path) if is_gzip else partial(stored.open, "rb")


def _spooled(stream: IO[bytes]) -> Path:
    """A temporary copy of the stream. A table is read more than once, which a stream does not allow."""
    folder = tempfile.mkdtemp(prefix="fol-nli-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with writing_to(folder), Path(folder, "input").open("wb") as file:
        shutil.copyfileobj(stream, file)
    return Path(folder, "input")


@contextmanager
def _unzipped(stored: Path, name: Path) -> Iterator[gzip.GzipFile]:
    try:
        with gzip.open(stored) as file:
            yield file
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is not a whole gzip file: {error}.") from None
