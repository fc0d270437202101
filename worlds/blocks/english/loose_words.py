"""The word lists that widen the similarity matcher, and those that hold it back."""

from __future__ import annotations

from itertools import product

from .words import FILLER, PLAIN, STRESS, lexicon

_SEEN = "found/seen/spotted/observed"
_BASE = "base/support/foundation/platform/pedestal"
_PUT = "placed/put/moved/stacked/set/laid/dropped"
_PUTTING = "putting/placing/stacking/moving"
_TOWER = "tower/stack/pile/column"


def _direction(start: str, end: str, onward: str) -> str:
    """The ways to say in which order a tower is listed, such as "from the bottom up"."""
    forms = (f"{start} to {end}", f"{start} to the {end}", f"{start} {onward}", f"{start} first")
    reading = "reading/going/listed from"
    openings = ("", "from", "from the", reading, f"{reading} the")
    listed = ",".join(f"{opening} {form}" for opening in openings for form in forms)
    in_order = f"in order from the {start}, in this/that order from the {start}"
    return f"{listed}, {in_order}, starting from/at the {start}, going {onward}"


def _done(*verbs: str) -> str:
    """Someone's report of a move, such as "I have just put"."""
    doers = ("i/we/he/she/they/someone/somebody", "the robot/arm/agent")
    helpers = ("", "has/have/just/already", "has/have just/already/now")
    return ",".join(map(" ".join, product(doers, helpers, verbs)))


# Phrases that usually mean the plain one, but not always. Each lowers the score.
VAGUE = lexicon(
    {
        "ON": "above/over",
        "UNDER": "below",
        "IS": "seems/appears/looks to be, seem/appear to be",
        "CLEAR": "empty/bare/exposed/vacant/open/accessible",
        "COVERED": "occupied",
        "REST": "starts/start/begins/begin, starts/start out",
        "REST ON": "starts/start off on",
        "NOTHING": "i/we do/can not see anything",
    }
)
_FREE = lexicon(
    {
        "ON": "the next block above, one level/step/block/position/place above, on the surface of,"
        "touching/touches/touch the top of,"
        "occupies/occupying the top of, occupies the space/spot/position above/on,"
        "occupies the space/spot/position on top of,"
        "in contact with the top of, in/at top of, at the top of, in the top of, on top off,"
        "on the up of,"
        "above/over/upon of",
        "ON TABLE": "in the table, touching/touches/touch the table,"
        "in/makes contact with the table,"
        "in/makes direct contact with the table,"
        "at table/ground/floor level",
        "UNDER": "one level/step/block/position/place below/under/beneath, on the underside of,"
        "under the weight of,"
        "under/underneath/below/beneath of",
        "CLEAR": "unobstructed/unblocked/unoccupied/unburdened/topmost/uppermost,"
        "free/clear of blocks/obstructions, free/clear of any/other blocks, the uppermost block,"
        "has a/an empty/clear/free/bare top/surface, is the top of its/a/the tower/stack/pile",
        "COVERED": "buried/blocked/obstructed/hidden/capped, weighed/pinned/held down",
        "COVERED WITH": "buried/hidden under/beneath/underneath",
        "COVER": "top/cap/caps",
        "IS COVER": "is/are blocking",
        "SUPPORT": "underlies, props/propping up, serves/acts/serving/acting as the/a"
        f" {_BASE} of/for, is/forms/provides the/a {_BASE} of/for,"
        "supports/supporting/takes/taking/holds/holding/bearing/carrying the weight/load of,"
        "provides/gives/lends support for/to",
        "SUPPORTED": "propped up, supported from below/underneath",
        "REST": "weighing/pressing/bearing down,"
        "exist/stay/remain/resides/reside/lives/teeters/teetering/wobbles/wobbling/rides/riding/comes,"
        "sitting/resting/lying/right/over there, sitting pretty,"
        "continues/continue to sit/rest/lie/stand",
        "PLACED": f"locate/confirmed/left/kept/stored/propped/stuck/secured/detected/{_SEEN},"
        "found/made its way, tucked in, end/ended/ends/wound up, stationed/landed",
        "IS": "is/are finding itself, finds itself, happens/happen/proves/continues to be,"
        "turns/turned out to be, is known to be,"
        f"can be {_SEEN}",
        "HAS BEEN PLACED": f"was/were/got/gets {_PUT}",
        "THERE IS": "i/we/you have, i/we/you have got, we/you find/see, we/you will/can find/see",
        "IS THERE": "do i/we/you have, do/can you see",
        "THE": "this/these/those/my/our/your, the space/spot above/on, the space/spot on top of",
        "TAKEN": "was/were/got taken/removed/unstacked/lifted, come/fallen",
        "TO": "over/across to",
        "TO ON": "over/across onto",
        "PUT": "add/adding/pop/plop/plonk, go put/place/stack/move",
        "NOT ON TABLE": "nowhere near the table",
        "NOT": "under/in no circumstances, on no account, nowhere, somewhere/anywhere other than",
        "IS NOT": "can not possibly be, no/not is",
        "BOTTOM": "is/forms the bottom/base/foundation of a/its/the tower/stack/pile,"
        "the bottom/lowest block",
        "IS PLACED": "to end up",
        "SHOULD": "belongs/belong/must, has/have to, is/are to",
        "DONE PUT": _done(f"{_PUT}/left", f"finished {_PUTTING}"),
        "DONE TAKE": _done("took/taken/removed/lifted/unstacked"),
        "ASK DONE PUT": "have/did you/we put/placed/place/moved/move/stacked/stack,"
        "have/did you/we already put/placed/place/moved/move/stacked/stack",
        "ASK DONE TAKE": "have/did you/we taken/take/removed/remove",
        "NOTHING": "no any block/blocks, no thing",
        "SOMETHING": "a single thing/block, a thing, stuff",
        "FALSE": "there is no way, there is no way that, no way, it is false/wrong to say that,"
        "it would be false/wrong/incorrect to say that",
        "TAKE": "knock, go get/grab/take/pick/fetch, get rid of",
        "WITH": "using",
        "FREE": f"the top of the {_TOWER}",
        "SHOULD NOT PLACED": f"must never be {_PUT}",
        "SHOULD IS NOT": "is/are not allowed, is/are not allowed to be",
        "SO": "same as, the same as, just like, along with, together with",
        "THEN": "once/when that is done, after that, afterwards/next",
        "AND PUT": f"after {_PUTTING}",
        "FORBID PUT": f"stop {_PUTTING}",
        "SHOULD IS PLACED": f"needs/need {_PUTTING}",
        "ENSURE": "leave",
        FILLER: "at this/that point/moment/time, for now, these days, presently,"
        "of course, whatsoever, under any circumstances, none other than, where it is,"
        "where it should be, where it belongs, where i/we/you left/put it, ever, where it was,"
        "anywhere, from above",
        STRESS: "most definitely/certainly, flat/upright/straight/just/squarely/very/again/quite,"
        "for sure/certain,"
        "without doubt, without a doubt",
    }
)
# The grammar lacks most of these tags, so a sentence with one is read only if `rewrites` clears it.
_BUILT = lexicon(
    {
        "COLON": ":",
        "QUERY": "?",
        "THAT": "that/this block/one/cube, the latter",
        "IT": "they/he/she",
        "IT IS ON": "its on, its on top of",
        "TO": "- >",
        "IT IS UNDER": "its under",
        "IT IS CLEAR": "its clear",
        "IT IS NOT": "its not",
        "UNLIKE": "unlike",
        "OUT": "out from under/underneath/beneath",
        "NAMELY": "namely/specifically, that is to say",
        "SEVERAL": "two/three/four/2/3/4 blocks/cubes",
        "RESPECTIVELY": "respectively",
        "FIND": "find/choose/select",
        "USE": "use",
        "YOU": "you",
        "DID": "did",
        "BASE": "base/foundation/location, resting place",
        "ASBASE": f"as/for a/the/its {_BASE}",
        "BASEFOR": f"as a/the {_BASE} for/of, a/the {_BASE} for/of",
        "TOWER": f"a/the/one/this/our/my {_TOWER}, a/the/one {_TOWER} of/from, tower,"
        f"in/into a/one/the {_TOWER}, the order, in order, in this/that/the order,"
        f"the {_TOWER} reads/goes/runs, the {_TOWER} consists of, form/forms/make a {_TOWER}",
        "ENSURE TOWER": f"build/create/construct/make a/the/this {_TOWER},"
        f"build/make me/us a {_TOWER},"
        f"build/create/construct/make a/the/this {_TOWER} of/from",
        "UPWARD": _direction("bottom/base/table/ground", "top", "up/upwards/upward"),
        "DOWNWARD": _direction("top", "bottom/base/table", "down/downwards/downward"),
        "MIDDLE": "in the middle",
        "BETWEEN": "between, in between, sandwiched between",
    }
)
LOOSE = {**VAGUE, **_FREE, **_BUILT, **PLAIN}

# WordNet has these as adjectives, but before a block they may relate it to something else.
PLACE_WORDS = "next like unlike round about nearest closest adjacent left".split()  # noqa: SIM905

# WordNet counts these as ways to put or to lie, but nothing comes to rest by them.
NOT_RESTING = "lean hover hang float base face look border focus point aim".split()  # noqa: SIM905
