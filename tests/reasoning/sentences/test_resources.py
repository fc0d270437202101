import subprocess
import sys
import zipfile

import pytest

from mesa_hunch.reasoning.sentences import resources, text_available
from mesa_hunch.reasoning.sentences.words.wordnet import WordNet


def test_importing_is_light():
    code = (
        "import sys, mesa_hunch.reasoning.sentences, mesa_hunch.ui.cli;"
        "print(*{'spacy', 'nltk', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ""


@pytest.mark.parametrize("command", [("sentences", "A cat.", "A dog."), ("fetch-text",)])
def test_without_the_extra_the_error_says_what_to_install(hunch, monkeypatch, command):
    monkeypatch.setattr(resources, "_installed", lambda module: False)
    assert not text_available()
    done = hunch(*command)
    assert done.code == 2
    assert "pip install '.[text]'" in done.err


@pytest.fixture
def downloads(text, monkeypatch, tmp_path):
    """A machine with neither the parser nor WordNet, whose downloaders only take note."""
    import nltk

    asked = []
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setattr(resources, "SYSTEM_WORDNET", tmp_path / "absent")
    monkeypatch.setattr(resources, "_installed", lambda module: module != resources.PARSER)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", asked.append)
    monkeypatch.setattr(subprocess, "run", lambda command, check: asked.append(command[1:]))
    return asked


def test_a_failed_fetch_says_what_is_still_missing(hunch, downloads):
    assert not text_available()
    assert "run `hunch fetch-text`" in hunch("sentences", "A cat.", "A dog.").err
    done = hunch("fetch-text")
    assert downloads == [["-m", "spacy", "download", "en_core_web_sm"], "wordnet"]
    assert done.code == 2
    assert "could not fetch the English parser or WordNet" in done.err


def test_nltks_archive_is_found_and_not_fetched_again(hunch, downloads, monkeypatch, tmp_path):
    files = {
        f"{kind}.{pos}": "" for kind in ("data", "index") for pos in ("noun", "verb", "adj", "adv")
    }
    files |= {f"{pos}.exc": "" for pos in ("noun", "verb", "adj", "adv")} | {"cntlist.rev": ""}
    files["index.noun"] = "  1 A licence\ncat n 1 0 1 0 00000000  \n"
    files["data.noun"] = "00000000 05 n 01 cat 0 000 | a small feline\n"
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"wordnet/{name}", content)
    monkeypatch.setattr(resources, "_installed", lambda module: True)
    assert (hunch("fetch-text").code, downloads) == (0, [])
    tiny = WordNet(resources.wordnet_folder())
    assert tiny.describe(*tiny.senses("cat", "n")).split() == ["cat", "a", "small", "feline"]
