"""Finds the English parser and WordNet, and fetches them where they are missing."""

from __future__ import annotations

import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from importlib import invalidate_caches
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError

PARSER = "en_core_web_sm"
SYSTEM_WORDNET = Path("/usr/share/wordnet")


def text_available() -> bool:
    """Check whether sentences can be read.

    Returns:
        Whether the `text` extra, its English parser and WordNet are all installed.
    """
    # WordNet comes last, since looking for it may import NLTK, which is slow.
    return _has_extra() and _installed(PARSER) and wordnet_folder() is not None


def require_text() -> None:
    """Raise an error that says what to run, unless sentences can be read."""
    _require_extra()
    if missing := missing_data():
        raise InputError(f"cannot find {' or '.join(missing)}: run `hunch fetch-text`")


def missing_data() -> list[str]:
    """What `fetch_text` would fetch."""
    present = {"the English parser": _installed(PARSER), "WordNet": wordnet_folder() is not None}
    return [name for name, found in present.items() if not found]


def fetch_text() -> None:
    """Download whatever is missing, with spaCy's and NLTK's own downloaders."""
    _require_extra()
    if not _installed(PARSER):
        subprocess.run([sys.executable, "-m", "spacy", "download", PARSER], check=False)
        invalidate_caches()
    if wordnet_folder() is None:
        import nltk

        nltk.download("wordnet")
    if missing := missing_data():
        raise InputError(f"could not fetch {' or '.join(missing)}: see the messages above")


def wordnet_folder() -> Traversable | None:
    """The first folder that holds WordNet's database files."""
    for folder in _wordnet_places():
        if all((folder / name).is_file() for name in ("data.noun", "cntlist.rev")):
            return folder
    return None


def _wordnet_places() -> Iterator[Traversable]:
    if chosen := os.environ.get("WNSEARCHDIR"):
        yield Path(chosen)
    yield SYSTEM_WORDNET
    from nltk.data import path as nltk_folders  # Slow to import, so it is tried last.

    for folder in nltk_folders:
        yield Path(folder, "corpora", "wordnet")
        if zipfile.is_zipfile(archive := Path(folder, "corpora", "wordnet.zip")):
            yield zipfile.Path(archive, "wordnet/")


def _installed(module: str) -> bool:
    return find_spec(module) is not None


def _has_extra() -> bool:
    return _installed("spacy") and _installed("nltk")


def _require_extra() -> None:
    if not _has_extra():
        raise InputError(
            "sentences need the text extra: run `pip install '.[text]'` in a copy of mesa-hunch, "
            "then `hunch fetch-text`"
        )
