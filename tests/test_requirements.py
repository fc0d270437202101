"""The declared requirements admit no release that is known not to work."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
EXTRAS = [PROJECT["optional-dependencies"][name] for name in ("live", "text", "cluster")]
NEEDED = {
    requirement.name: requirement.specifier
    for group in (PROJECT["dependencies"], *EXTRAS)
    for requirement in map(Requirement, group)
}


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("typer", "0.15.3"),  # Crashes on --help with the current click.
        ("filelock", "3.23"),  # Raises where the file system has no flock.
        ("nltk", "3.9"),  # Cannot be imported until WordNet is there.
    ],
)
def test_a_broken_release_is_ruled_out(name, version):
    assert version not in NEEDED[name]


def test_everything_that_users_install_has_a_lower_bound():
    assert [name for name, versions in NEEDED.items() if "0" in versions] == []
