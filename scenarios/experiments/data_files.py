"""The data files that a comparison has read, so that no edit of one mixes its results."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import tomli_w

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import Digests, noting_reads, read_text
from ...reasoning.files.writing import write_whole
from ..loading.files import read_toml


class DataFiles:
    """The digests that a comparison's folder keeps. It has none if no data file was read."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "data_files.toml"
        self._saved: Digests = read_toml(self._path) if self._path.is_file() else {}

    def changed(self, read: Digests) -> list[str]:
        """The files that have been edited, and those just `read` that hold something new."""
        with noting_reads() as today:
            for name in self._saved:
                # One that is gone may only have moved with its project.
                with suppress(InputError):
                    read_text(name)
        edited = [name for name, digest in today.items() if self._saved.get(name) != digest]
        known = set(self._saved.values())
        new = [name for name, digest in read.items() if known and digest not in known]
        return sorted({*edited, *new})

    def add(self, read: Digests) -> None:
        """Keep these digests too, unless one contradicts an earlier run's."""
        for name, digest in read.items():
            if self._saved.get(name, digest) != digest:
                cause = "the file changed during the comparison"
                raise InputError(f"{cause}: restore it and resume, or start a new one", name)
        if read.keys() - self._saved.keys():
            self._saved |= read
            write_whole(self._path, tomli_w.dumps(self._saved))
