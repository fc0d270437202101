"""Our reader and measures against NLTK's, on the same database files."""

import warnings
from itertools import combinations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mesa_hunch.reasoning.sentences.features.alignment import align, join_compounds
from mesa_hunch.reasoning.sentences.features.description import Group, describe
from mesa_hunch.reasoning.sentences.features.glosses import gloss_cosines, gloss_overlap
from mesa_hunch.reasoning.sentences.features.plain import _common_subsequence
from mesa_hunch.reasoning.sentences.features.word_measures import (
    sentence_measures,
    word_measures,
)
from mesa_hunch.reasoning.sentences.resources import wordnet_folder
from mesa_hunch.reasoning.sentences.words.parsing import parse_sentences
from mesa_hunch.reasoning.sentences.words.terms import Term
from mesa_hunch.reasoning.sentences.words.wordnet import wordnet

NOUNS = ["dog", "cat", "bicycle", "bike", "guitar", "potato", "idea"]


@pytest.fixture(scope="module")
def oracle(text, tmp_path_factory):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            return None

    folder = tmp_path_factory.mktemp("wordnet")
    for file in wordnet_folder().iterdir():
        if file.is_file():
            (folder / file.name).write_bytes(file.read_bytes())
    (folder / "lexnames").write_text("".join(f"{n} file{n} 0\n" for n in range(45)))
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(nltk.data, "path", [*nltk.data.path, str(folder)])
        yield Reader(str(folder), None)


def named(synset):
    return f"{synset.offset():08d} {synset.pos().replace('s', 'a')}"


@pytest.mark.parametrize("term", ["dog n", "einstein n", "run v", "big a", "quickly r", "xqz n"])
def test_senses(oracle, term):
    synsets = oracle.synsets(*term.split())
    assert wordnet().senses(*term.split()) == list(map(named, synsets))
    for synset in synsets:
        above = {named(upper) for upper, _ in synset.hypernym_distances()}
        assert set(wordnet().ancestors(named(synset))) - {"root v"} == above
        assert wordnet().describe(named(synset)).startswith(" ".join(synset.lemma_names()).lower())


def test_base_forms(text):
    words = ["mice n", "boxes n", "ladies n", "riding v", "went v", "bigger a", "zorps n"]
    lemmas = [wordnet().base_form(*word.split()) for word in words]
    assert lemmas == ["mouse", "box", "lady", "ride", "go", "big", "zorps"]


def test_information_grows_down_the_hierarchy(text):
    chain = [wordnet().senses(noun, "n")[0] for noun in ("entity", "animal", "dog", "poodle")]
    information = list(map(wordnet().information, chain))
    assert information[0] == 0
    assert information == sorted(set(information))


@pytest.mark.parametrize(("one", "other"), list(combinations(NOUNS, 2)))
def test_measures_are_the_best_over_all_pairs_of_senses(oracle, one, other):
    information = wordnet().information
    paths, lchs, wups, resniks, lins, jcns = [], [], [], [], [], []
    for a in oracle.synsets(one, "n"):
        for b in oracle.synsets(other, "n"):
            paths.append(a.path_similarity(b))
            lchs.append(log(39 * a.path_similarity(b)) / log(39))
            # NLTK's own Wu-Palmer tries one subsumer only, and so can miss the best.
            for upper in a.common_hypernyms(b):
                depth = 1 + max(upper._shortest_hypernym_paths(False).values())
                links = sum(s._shortest_hypernym_paths(False)[upper] for s in (a, b))
                wups.append(2 * depth / (2 * depth + links))
            shared = max(information(named(upper)) for upper in a.common_hypernyms(b))
            own = information(named(a)) + information(named(b))
            resniks.append(shared / wordnet().most_information("n"))
            lins.append(2 * shared / own)
            jcns.append(1 / (1 + own - 2 * shared))
    ours = word_measures(Term(one, "n"), Term(other, "n"))
    assert [ours.path, ours.lch, ours.wup, ours.resnik, ours.lin, ours.jcn] == pytest.approx(
        list(map(max, (paths, lchs, wups, resniks, lins, jcns)))
    )


def test_lesk(text):
    guitar, violin, potato = (Term(noun, "n") for noun in ("guitar", "violin", "potato"))
    assert gloss_overlap(guitar, violin) > 5 * gloss_overlap(guitar, potato)
    assert gloss_cosines([guitar], [violin]) == pytest.approx([gloss_overlap(guitar, violin)] * 2)


def test_mihalceas_combination(text):
    dog, cat = Term("dog", "n"), Term("cat", "n")
    near, idf = word_measures(cat, dog).path, wordnet().idf
    one_way = (near * idf("dog") + 0 * idf("sleep")) / (idf("dog") + idf("sleep"))
    measures = sentence_measures(*parse_sentences(["A dog is sleeping.", "The cat."]))
    assert measures.path == pytest.approx((one_way + near) / 2)


def test_alignment_uses_each_word_once(text):
    first, _ = align(*parse_sentences(["A man and a man ride a bike.", "A man rides a bicycle."]))
    assert [match.closeness for match in first] == [1, 0, 1, 0.9]


def test_compounds_are_joined(text):
    split, whole = parse_sentences(["He plays a key-board.", "He plays a keyboard."])
    assert all(match.closeness == 1 for match in align(join_compounds(split, whole), whole)[0])


def test_the_paper_has_124_inputs_and_ours_see_numbers_and_negation(text):
    features = describe(*parse_sentences(["It rose 1,200 points.", "It never rose two."])).features
    assert [len(features[g]) for g in (Group.SCORES, Group.PROOFS, Group.WORDNET)] == [9, 108, 7]
    plain = features[Group.PLAIN]
    assert (plain["negation_differs"], plain["numbers_alone_share"]) == (1, 1)


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_longest_common_subsequence(one, other):
    def within(letters, word):
        rest = iter(word)
        return all(letter in rest for letter in letters)

    parts = (part for size in range(len(one) + 1) for part in combinations(one, size))
    assert _common_subsequence(one, other) == max(len(p) for p in parts if within(p, other))
