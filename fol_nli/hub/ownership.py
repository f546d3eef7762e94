"""Tells the files that a push of ours wrote from all others, by a list of their hashes that each push leaves."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from dataset_builder.support.errors import InputError
from dataset_builder.support.formats import read_checked

PUSHED = ".fol-nli-pushed.json"
_FILES_NAMED = 5


class _Pushed(TypedDict):
    format_version: Literal[1]
    sha256: dict[str, str]


def list_of_hashes(files: Mapping[str, Path]) -> bytes:
    """The content of the list that a push leaves in the repository."""
    content = {"format_version": 1, "sha256": {name: _hash(path) for name, path in files.items()}}
    return json.dumps(content, indent=1).encode()


def files_to_delete(api: Any, repository: str, kind: str, files: Mapping[str, Path], overwrite: bool) -> list[str]:
    """The files that an earlier push wrote, and that this one lacks. With `overwrite`, all that this one lacks.

    Without `overwrite`, it refuses a push that would replace a file which someone else wrote.
    """
    entries = api.list_repo_tree(repository, repo_type=kind, recursive=True)
    present = {entry.path: entry for entry in entries if hasattr(entry, "blob_id") and entry.path != ".gitattributes"}
    if overwrite:
        return sorted(present.keys() - files.keys() - {PUSHED})

    def downloaded(name: str) -> Path:
        return Path(api.hf_hub_download(repository, name, repo_type=kind))

    def hash_there(name: str) -> str:
        return str(present[name].lfs.sha256) if present[name].lfs else _hash(downloaded(name))

    pushed: dict[str, str] = {}
    if PUSHED in present:
        listed = read_checked(downloaded(PUSHED), TypeAdapter(_Pushed), "a list of files", 1, "Pass --overwrite.")
        pushed = listed["sha256"]
    replaced = [name for name in files if name in present]
    if others := [name for name in replaced if hash_there(name) not in (pushed.get(name), _hash(files[name]))]:
        named = ", ".join(others[:_FILES_NAMED]) + (" and more" if others[_FILES_NAMED:] else "")
        raise InputError(
            f"{repository} has its own {named}, which no push of ours is known to have written. Nothing was sent. "
            "--overwrite replaces these, and deletes every other file there."
        )
    return [name for name in pushed if name in present and name not in files and hash_there(name) == pushed[name]]


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
