import pytest
from support import lacking

from mesa_hunch.reasoning.sentences import text_available


@pytest.fixture(scope="session")
def text():
    if not text_available():
        lacking("needs the text extra, the parser and WordNet: run `hunch fetch-text`")


@pytest.fixture(scope="session")
def scored_pairs():
    """Made-up pairs, scored by how many of subject, verb and object they share."""
    clauses = [
        (subject, verb, thing)
        for subject in ("man", "cat", "teacher")
        for verb in ("pushing", "washing")
        for thing in ("car", "potato")
    ]
    return [
        (
            "A {} is {} a {}.".format(*one),
            "The {} is {} the {}.".format(*other),
            round(5 * sum(a == b for a, b in zip(one, other, strict=True)) / 3, 2),
        )
        for place, one in enumerate(clauses)
        for other in clauses[place:]
    ]


@pytest.fixture
def write_set():
    def write(folder, name, pairs):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"STS.input.{name}.txt").write_text("".join(f"{a}\t{b}\n" for a, b, _ in pairs))
        (folder / f"STS.gs.{name}.txt").write_text("".join(f"{score}\n" for *_, score in pairs))
        return folder

    return write
