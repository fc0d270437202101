"""What the tests of the guessers share."""

from functools import cache
from itertools import combinations

import numpy as np
from support import legal_supports, truth

from mesa_hunch.reasoning import Atom, Laws, any_of, parse
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.reasoning.logic.random_formulas import random_formulas
from mesa_hunch.worlds.blocks.clues import vague_clue
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of

LETTERS = [Atom(name) for name in "pqrstu"]
TWENTY = block_laws(block_names(20))


def fitted(kind, beliefs, laws=None, weights=None, **options):
    guesser = make_guesser(kind, laws or Laws(), **options)
    guesser.fit([parse(each) if isinstance(each, str) else each for each in beliefs], weights)
    return guesser


def chance(guesser, question):
    answer, confidence = guesser.guess(parse(question) if isinstance(question, str) else question)
    return confidence if answer else 1 - confidence


def counted(states, beliefs, question):
    fitting = [state for state in states if all(truth(belief, state) for belief in beliefs)]
    return np.mean([truth(question, state) for state in fitting])


@cache
def legal(blocks):
    return list(map(state_of, legal_supports(blocks)))


def random_case(blocks, beliefs, seed):
    rng, names = np.random.default_rng(seed), block_names(blocks)
    laws, state = block_laws(names), state_of(random_supports(names, rng))
    held = [
        labelled(each, truth(each, state)) for each in random_formulas(laws.atoms, beliefs, rng)
    ]
    return laws, held, random_formulas(laws.atoms, 30, rng)


def exactly_one(atoms):
    return [any_of(atoms), *(~one | ~other for one, other in combinations(atoms, 2))]


def vague_case(blocks, clues, seed):
    """The laws, some true clues, and what each block rests on."""
    rng, names = np.random.default_rng(seed), block_names(blocks)
    supports = random_supports(names, rng)
    told = dict.fromkeys(vague_clue(supports, rng) for _ in range(clues))
    return block_laws(names), list(told), supports
