"""Puts a build into a folder so that, wherever the process dies, the folder loads as the old build or the new.

`datasets` finds the files through the card, and we find them through the manifest. Each of the two is
replaced in one rename, and at every moment lists a whole, consistent set of files:

1. Write the new files under a staging folder. Everything that needs disk space happens here.
2. Switch the manifest and the card to the staged files.
3. Rename second links of the staged files to their final names, which nothing lists any more.
4. Switch the manifest and the card to the final names, and clear away what they no longer list.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import Timeout

from dataset_builder.release.card import CARD, dataset_card, is_own_card
from dataset_builder.release.manifest import MANIFEST, Manifest
from dataset_builder.release.parquet import own_rows_hash
from dataset_builder.support.atomic import lock_for, writing_to
from dataset_builder.support.errors import InputError
from dataset_builder.support.threads import BUILDS

STAGING = ".fol-nli-staging"


class Transaction:
    """One change to a folder's build. Write files under `stage`, list them in `manifest`, and then `commit`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if os.path.lexists(folder / CARD) and not is_own_card(folder / CARD):
            raise _not_ours(folder / CARD)
        self.manifest = Manifest.load(folder) if os.path.lexists(folder / MANIFEST) else Manifest()
        self.stage = PurePosixPath(STAGING, uuid.uuid4().hex[:12])
        self.replaced: set[str] = set()
        """The configs whose files of an earlier build are cleared away."""
        self.switched = False
        """Whether the folder may already list the staged files, which must then stay."""

    def commit(self) -> None:
        """Make `manifest`, whose new files are under `stage`, the folder's build."""
        stage = self.folder / self.stage
        stage.mkdir(parents=True, exist_ok=True)
        moving = []  # The files that are not yet under their final names, each with that name.
        for file in self.manifest.files():
            final = "/".join(PurePosixPath(file.path).parts[-3:])
            if file.path != final:
                if self._rows_at(final) == file.rows_hash:
                    file.path = final
                else:
                    moving.append((file, final))

        switch = self._stage_listings(stage / "staged")
        place = []
        for number, (file, final) in enumerate(moving):
            (self.folder / final).parent.mkdir(parents=True, exist_ok=True)
            _link_or_copy(self.folder / file.path, stage / f"link-{number}")
            place.append((stage / f"link-{number}", self.folder / final))
        card_rows = {final: file.path for file, final in moving}
        for file, final in moving:
            file.path = final
        settle = self._stage_listings(stage / "final", card_rows)

        self.switched = True
        for source, target in switch + place + settle:
            os.replace(source, target)
        self._remove_unlisted()
        shutil.rmtree(self.folder / STAGING)

    def _rows_at(self, path: str) -> str | None:
        """The hash of the rows at this path, or None if nothing is there. Someone else's file is refused."""
        if not os.path.lexists(self.folder / path):
            return None
        found = own_rows_hash(self.folder / path)
        if found is None:
            raise _not_ours(self.folder / path)
        return found

    def _stage_listings(self, where: Path, elsewhere: dict[str, str] | None = None) -> list[tuple[Path, Path]]:
        """Writes the manifest and the card to `where`, and returns the renames that would put them in place.

        `elsewhere` tells where the files can be read that are not yet under their listed names.
        """
        card = dataset_card(self.manifest, lambda path: self.folder / (elsewhere or {}).get(path, path))
        where.mkdir()
        for name, text in ((MANIFEST, self.manifest.to_json()), (CARD, card)):
            with (where / name).open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        return [(where / name, self.folder / name) for name in (MANIFEST, CARD)]

    def _remove_unlisted(self) -> None:
        listed = {self.folder / file.path for file in self.manifest.files()}
        for config in self.replaced:
            for path in (self.folder / "data" / config).glob("*.parquet"):
                if path not in listed and own_rows_hash(path):
                    path.unlink()


@contextmanager
def transaction(folder: Path) -> Iterator[Transaction]:
    """Exclusive access to a folder's build. Leaving without `commit` changes nothing."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. A build needs a folder.")
    with BUILDS, _lock_among_processes(folder), writing_to(folder, folder / STAGING):
        current = Transaction(folder)
        try:
            yield current
        finally:
            if not current.switched:
                shutil.rmtree(folder / current.stage, ignore_errors=True)
                with suppress(OSError):
                    (folder / STAGING).rmdir()


def _lock_among_processes(folder: Path) -> AbstractContextManager[object]:
    try:
        return lock_for(folder).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another fol-nli process is writing to {folder}. Wait for it to finish.") from None


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Not every file system has hard links.
        shutil.copyfile(source, target)


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} was not written by fol-nli, or has been changed since, so it will not be overwritten. "
        "Move it away or choose another folder."
    )
