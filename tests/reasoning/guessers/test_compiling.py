"""The compiled code runs whatever the state of numba's cache."""

import importlib
import sys

import numba
import pytest

from mesa_hunch.reasoning.guessers.compiling import compiled


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Writes `answer`, which adds a constant from another file, and imports it afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    source = "from constant import N\n\ndef answer(x):\n    return x + N\n"
    (tmp_path / "to_compile.py").write_text(source)

    def loaded(constant, as_ours):
        (tmp_path / "constant.py").write_text(f"N = {constant}")
        for name in ("constant", "to_compile"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        answer = importlib.import_module("to_compile").answer
        if as_ours:
            answer.__module__ = "mesa_hunch.reasoning"
        return compiled(numba.njit, answer, "int64(int64)")

    yield loaded
    for name in ("constant", "to_compile"):
        sys.modules.pop(name, None)


def test_a_users_function_is_never_stale(load):
    assert [load(constant, as_ours=False)(0) for constant in (1, 2)] == [1, 2]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_is_replaced(load, tmp_path, ending):
    load(1, as_ours=True)
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:40])
    assert load(1, as_ours=True)(1) == 2
    assert sum(load(1, as_ours=True).stats.cache_hits.values()) == 1


def test_no_folder_need_be_writable(load, tmp_path, monkeypatch):
    # Root can write anywhere, but not into a folder that is a file.
    (tmp_path / "__pycache__").write_text("")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    assert load(1, as_ours=True)(1) == 2
    assert not list(tmp_path.rglob("*.nbi"))
