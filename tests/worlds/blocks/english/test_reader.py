import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lacking

from mesa_hunch.reasoning import InputError, Outcome, SatReasoner, any_of, parse, sentences
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.worlds.blocks import BlockEnglish
from mesa_hunch.worlds.blocks.english.lexicon import table
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import block_atoms, block_names

BLOCKS = ("A", "B", "C", "D", "E", "I", "red", "green", "blue")
GRAMMAR = BlockEnglish(BLOCKS, free=False)
SENTENCES = Path(__file__).with_name("sentences")


@pytest.fixture(scope="module")
def free():
    if not sentences.text_available():
        lacking("the text extra, its parser or WordNet is missing")
    return BlockEnglish(BLOCKS, free=True)


def rows(name):
    lines = (SENTENCES / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def readings(english, name):
    """What comes of each sentence in a set: the method that read it, "refused" or "misread"."""
    reasoner, found = SatReasoner(block_laws(BLOCKS)), {}
    for row in rows(name):
        reading = english.read(row["sentence"])
        if reading.formula is None:
            assert reading.reason and reading.score == 0
            found[row["sentence"]] = "refused"
            continue
        assert (reading.score == 1) == (reading.method == "grammar")
        is_right = reading.kind == row["kind"] and (
            reasoner.ask(reading.formula.iff(parse(row["formula"]))).outcome is Outcome.PROVED
        )
        found[row["sentence"]] = reading.method if is_right else "misread"
    assert found
    return found


def other_than(expected, found):
    return {sentence: result for sentence, result in found.items() if result not in expected}


@pytest.mark.parametrize(
    ("name", "expected"), [("plain", "grammar"), ("off_topic", "refused"), ("traps", "refused")]
)
def test_the_grammar_alone_reads_plain_sentences_and_refuses_the_meaningless(name, expected):
    assert other_than([expected], readings(GRAMMAR, name)) == {}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("free", ["similarity"]),
        ("too_hard", ["refused", "similarity"]),
        ("off_topic", ["refused"]),
        ("traps", ["refused"]),
    ],
)
def test_with_the_extra_free_wording_is_read_and_nothing_misread(free, name, expected):
    assert other_than(expected, readings(free, name)) == {}


@pytest.mark.parametrize(
    ("sentence", "formula", "kind"),
    [
        ("B is on A", "on(B,A)", "statement"),
        ("nothing is on C", "~covered(C)", "statement"),
        ("A is under B or C", "on(B,A) | on(C,A)", "statement"),
        ("put D on the table", "on(D,Table)", "command"),
        ("Is a block on A?", "covered(A)", "question"),
    ],
)
def test_plain_forms_need_no_extra(sentence, formula, kind):
    assert GRAMMAR.read(sentence) == (parse(formula), kind, 1.0, "grammar", None)


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("The red block is perched on the blue block", "on(red,blue)"),
        ("The blue block is perched on the red block", "on(blue,red)"),
        ("The red block is not perched on the blue block", "~on(red,blue)"),
        ("The red block is wedged under the blue block", "on(blue,red)"),
    ],
)
def test_similarity_is_guarded_against_swaps_negation_and_under(free, sentence, formula):
    reading = free.read(sentence)
    assert (reading.formula, reading.method) == (parse(formula), "similarity")
    assert 0 < reading.score < 1
    assert GRAMMAR.read(sentence).formula is None


@pytest.mark.parametrize(
    "sentence",
    [
        "A is not just on B",
        "Remove the red block on the blue block",
        "A is all but on B",
        "A is anything but clear",
        "Can A be on B?",
        "Say A is on B",
        "It was true that A is on B",
        "I do not know that A is on B",
        "A is on B or C or D is clear",
        "A doesn't have nothing on it",
        "A is on the table and B is on it",
        "A is not the only block on B",
        "A is on B and no other block is on B",
        "Nothing else is on B",
        "A is on B even if C is clear",
        "A is above B but not on B",
        "A is slightly above B",
        "A is untruly on B",
        "The alleged A is on B",
        "A is not resting on B gently",
        "A was placed on B and then moved to C",
        "I saw A on B",
        "A is not seen on B",
        "A must be on B",
        "We need not put A on B",
        "Put A on B?",
        "Do not put A and B on C",
        "Do not put nothing on A",
        "I do not want A off B",
        "Put A on B, then take A off B",
        "Free A from B",
        "Nothing is on A and so is B",
        "All blocks are not clear",
        "If A is on B then it is not clear",
        "In the goal state A is on B",
        "Wrong, A is on B",
        "A is on B, no",
        "A is nto on B",
        "Find what is on A",
        "C is on B before",
        "The block A under it is B",
        "A C is stuck beneath A",
    ],
)
def test_what_could_mean_the_opposite_is_not_understood(free, sentence):
    assert free.read(sentence).formula is None


@pytest.mark.parametrize(
    ("sentence", "formula", "kind"),
    [
        ("OK class, in this picture A is on B", "on(A,B)", "statement"),
        ("We have A on B", "on(A,B)", "statement"),
        ("I've just taken A off B", "~on(A,B)", "statement"),
        ("Are you sure A is on B", "on(A,B)", "question"),
        ("Goal: A is on B", "on(A,B)", "command"),
        ("Avoid putting A on B", "~on(A,B)", "command"),
        ("Don't forget to put A on B", "on(A,B)", "command"),
        ("A isnot ontop of the tabel", "~on(A,Table)", "statement"),
        ("The block that A is on is B", "on(A,B)", "statement"),
        ("The block that A supports is B", "on(B,A)", "statement"),
        ("A is on the table, but B isn't", "on(A,Table) & ~on(B,Table)", "statement"),
        ("A is not on B, it's on C", "~on(A,B) & on(A,C)", "statement"),
        ("Clear B and then put A on it", "on(A,B)", "command"),
    ],
)
def test_frames_slips_and_descriptions_keep_the_meaning_and_kind(free, sentence, formula, kind):
    assert free.read(sentence)[:2] == (parse(formula), kind)


@pytest.mark.parametrize(
    ("sentence", "formula", "kind"),
    [
        ("Pay attention: A is on B", "on(A,B)", "statement"),
        ("A, as you probably noticed, is on B", "on(A,B)", "statement"),
        ("A is on B. Can you see it?", "on(A,B)", "statement"),
        ("I forget, is A on B?", "on(A,B)", "question"),
        ("Move E off of A and put it on the table", "on(E,Table)", "command"),
        ("Put A on the table and B on top of it", "on(A,Table) & on(B,A)", "command"),
        ("There is a block on A, namely C", "on(C,A)", "statement"),
        ("From bottom to top: A, B, C", "on(B,A) & on(C,B)", "statement"),
        ("From top to bottom: A, B, C", "on(B,C) & on(A,B)", "statement"),
        ("Stack A and B, with A on top", "on(A,B)", "command"),
        ("Stack A and B, with A at the bottom", "on(B,A)", "command"),
        ("can u put d on b thx", "on(D,B)", "command"),
    ],
)
def test_remarks_pronouns_and_towers_are_read(free, sentence, formula, kind):
    assert free.read(sentence)[:2] == (parse(formula), kind)


def test_an_unlisted_remark_lowers_the_score_and_cannot_follow_a_statement(free):
    assert 0 < free.read("Hedgehogs, put A on B").score < free.read("Class, put A on B").score
    assert free.read("A is on B, hedgehogs").formula is None


def test_no_block_is_taken_for_a_tag_of_the_grammar(free):
    english = BlockEnglish(["IT", "TOP", "C"], free=True)
    assert english.read("Not block IT but block TOP is on C").formula is parse(
        "on(TOP,C) & ~on(IT,C)"
    )


def test_all_blocks_are_those_of_the_world():
    english = BlockEnglish(["A", "B"], free=False)
    assert english.formula("Every block is clear") is parse("~covered(A) & ~covered(B)")


def test_a_frame_never_swallows_a_block(free):
    english = BlockEnglish(["robot", "A", "B", "C"], free=True)
    assert english.read("Robot, put A on B").formula is None
    assert free.read("Robot, put A on B").formula is parse("on(A,B)")


def test_without_the_extra_the_default_is_the_grammar(monkeypatch):
    monkeypatch.setattr(sentences, "text_available", lambda: False)
    english = BlockEnglish(BLOCKS)
    assert "'perched'" in english.read("A is perched on B").reason
    assert english.read("A is on B").score == 1


@pytest.mark.parametrize(
    "blocks", [BLOCKS, block_names(100)[24:60], ("a", "b1", "top", "one", "box", "big-red", "7")]
)
def test_worded_formulas_are_read_back(blocks):
    english, atoms, rng = BlockEnglish(blocks, False), block_atoms(blocks), np.random.default_rng(0)
    for _ in range(40):
        first = rng.integers(len(atoms))
        near = rng.random() < 0.5
        places = (first + np.arange(4)) % len(atoms) if near else rng.permutation(len(atoms))
        chosen = places[: rng.integers(1, 5)]
        formula = any_of(labelled(atoms[place], rng.random() < 0.7) for place in chosen)
        sentence = english.sentence(formula, rng)
        assert english.read(sentence)[:3] == (formula, "statement", 1), sentence


def test_wording_varies_and_takes_only_clauses():
    rng = np.random.default_rng(0)
    assert len({GRAMMAR.sentence(parse("on(A,B)"), rng) for _ in range(40)}) > 5
    with pytest.raises(InputError, match="cannot word"):
        GRAMMAR.sentence(parse("on(A,B) & on(B,C)"), rng)


def test_text_may_be_a_formula_or_english():
    assert GRAMMAR.formula("AonB") is GRAMMAR.formula("A is on B") is parse("on(A,B)")
    for text, cause in [
        ("on(A,B) &", "column 10"),
        ("Z is on A", "no block 'Z'"),
        ("Where is A?", "yes or no"),
        ("A on B or C or " * 30 + "A is clear", "more than one way"),
        ("A is on B and " * 100, "1 to 200 words"),
    ]:
        with pytest.raises(InputError, match=cause):
            GRAMMAR.formula(text)


ONE_PHRASE_A_TAG = sorted(
    {tags: " ".join(words) for words, tags in table("plain")[1].items()}.values()
)
PIECES = [*ONE_PHRASE_A_TAG, *["A", "B", "C", "is", "on", "or", "and", "not"] * 8]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_text_gets_a_reading_or_a_reason(text):
    reading = GRAMMAR.read(text)
    assert reading.reason or set(reading.formula.atoms) <= set(block_atoms(BLOCKS))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "ok", "have", "a tower", ":", "?"]), max_size=8))
def test_any_words_get_a_free_reading_or_a_reason(free, words):
    reading = free.read(" ".join(words))
    assert reading.reason or set(reading.formula.atoms) <= set(block_atoms(BLOCKS))
