import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.sentences import sentence_similarities, sentence_similarity
from mesa_hunch.reasoning.sentences.logic.forms import Mode, logic_forms, show_form
from mesa_hunch.reasoning.sentences.logic.relations import semantic_relations
from mesa_hunch.reasoning.sentences.words.parsing import MAX_CHARACTERS, Word, parse_sentences

pytestmark = pytest.mark.usefixtures("text")


def shown(sentence, mode=Mode.FULL):
    return show_form(logic_forms(*parse_sentences([sentence]))[mode])


def relations(sentence):
    (words,) = parse_sentences([sentence])
    return {f"{name} {words[a].lemma} {words[b].lemma}" for name, a, b in semantic_relations(words)}


def test_table_1():
    """Blanco and Moldovan (2013). The parse is written out, as spaCy takes "dances" for a noun."""
    words = (
        Word("A", "a", "DET", "DT", "det", 1),
        Word("woman", "woman", "NOUN", "NN", "nsubj", 2),
        Word("dances", "dance", "VERB", "VBZ", "ROOT", 2),
        Word("in", "in", "ADP", "IN", "prep", 2),
        Word("the", "the", "DET", "DT", "det", 5),
        Word("rain", "rain", "NOUN", "NN", "pobj", 3),
        Word("outside", "outside", "ADV", "RB", "advmod", 2),
    )
    semrels = "woman_N(x1) & dance_V(x2) & AGENT_SR(x2,x1) & rain_N(x3) & LOCATION_SR(x2,x3)"
    assert {mode: show_form(form) for mode, form in logic_forms(words).items()} == {
        "Basic": "woman_N(x1) & dance_V(x2) & rain_N(x3) & outside_M(x4)",
        "SemRels": semrels,
        "Full": f"{semrels} & outside_M(x4)",
    }
    assert shown("A woman is dancing in the rain") == semrels


def test_the_forms_of_table_2_come_from_its_sentences():
    assert shown("A woman plays an electric guitar") == (
        "woman_N(x1) & play_V(x2) & AGENT_SR(x2,x1) & electric_M(x3) & guitar_N(x4)"
        " & instrument_NE(x4) & VALUE_SR(x4,x3) & THEME_SR(x2,x4)"
    )
    assert shown("A man is cutting a potato") == (
        "man_N(x1) & cut_V(x2) & AGENT_SR(x2,x1) & potato_N(x3) & THEME_SR(x2,x3)"
    )


def test_semrels_falls_back_to_basic():
    assert shown("The guitar.", Mode.SEMRELS) == "guitar_N(x1) & instrument_NE(x1)"


def test_other_concepts_are_left_out_of_basic():
    assert shown("She did not sing.") == "she_O(x1) & not_O(x2) & sing_V(x3) & AGENT_SR(x3,x1)"
    assert shown("She did not sing.", Mode.BASIC) == "sing_V(x3)"


def test_a_name_has_one_entity_type():
    assert shown("Barack Obama flew to Paris.", Mode.BASIC) == (
        "barack_N(x1) & obama_N(x2) & person_NE(x2) & fly_V(x3) & paris_N(x4) & gpe_NE(x4)"
    )


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The mice were chased by a cat.", {"AGENT chase cat", "THEME chase mouse"}),
        ("A car stolen by thieves", {"AGENT steal thief", "THEME steal car"}),
        ("A man and a woman are singing.", {"AGENT sing man", "AGENT sing woman"}),
        ("The boy who cried was tired.", {"AGENT cry boy", "VALUE boy tired"}),
        (
            "The girl sat and smiled happily.",
            {"AGENT sit girl", "AGENT smile girl", "MANNER smile happily"},
        ),
        ("The book is on the table.", {"LOCATION book table"}),
        (
            "He gave Mary two apples.",
            {"AGENT give he", "RECIPIENT give mary", "THEME give apple", "QUANTITY apple two"},
        ),
        ("They left on Monday.", {"AGENT leave they", "TIME leave monday"}),
    ],
)
def test_relations(sentence, expected):
    assert relations(sentence) == expected


def test_similarity_follows_roles_and_not_word_order():
    active = "A dog is chasing a boy."
    assert sentence_similarity(active, "A boy is being chased by a dog.") == 1
    assert 0 < sentence_similarity(active, "A boy is chasing a dog.") < 1
    assert sentence_similarity(active, "Prices fell.") == 0


def test_a_batch_scores_as_its_pairs_do(scored_pairs):
    pairs = [pair[:2] for pair in scored_pairs] * 2
    assert list(sentence_similarities(pairs)) == [sentence_similarity(b, a) for a, b in pairs]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [("", "empty"), (" \t\n\x00\udcff", "empty"), ("a" * (MAX_CHARACTERS + 1), "limit is 2,000")],
)
def test_refusals(sentence, cause):
    with pytest.raises(InputError, match=cause):
        sentence_similarity(sentence, "A cat sleeps.")
