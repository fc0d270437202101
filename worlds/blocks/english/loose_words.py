"""The word lists that widen the similarity matcher, and those that hold it back."""

from __future__ import annotations

from .words import FILLER, PLAIN, STRESS, lexicon

_SEEN = "found/seen/spotted/observed"


def _done(verbs: str) -> str:
    """Someone's report of a move, such as "I have just put"."""
    doers = ("i/we/he/she/they/someone/somebody", "the robot/arm/agent")
    helpers = ("", "has/have/just/already", "has/have just/already/now")
    return ",".join(f"{doer} {helper} {verbs}" for doer in doers for helper in helpers)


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
        "occupies/occupying the top of, occupies the space/spot/position above,"
        "in contact with the top of",
        "ON TABLE": "touching/touches/touch the table, in/makes contact with the table,"
        "in/makes direct contact with the table,"
        "at table/ground/floor level",
        "UNDER": "one level/step/block/position/place below/under/beneath, on the underside of",
        "CLEAR": "unobstructed/unblocked/unoccupied/unburdened/topmost/uppermost,"
        "free/clear of blocks/obstructions, free/clear of any/other blocks, the uppermost block,"
        "has a/an empty/clear/free/bare top/surface, is the top of its/a/the tower/stack/pile",
        "COVERED": "buried/blocked/obstructed/hidden/capped, weighed/pinned/held down",
        "COVERED WITH": "buried/hidden under/beneath/underneath",
        "COVER": "top/cap/caps",
        "IS COVER": "is/are blocking",
        "SUPPORT": "underlies, props/propping up, serves/acts/serving/acting as the/a"
        " base/support/foundation of/for, is/forms/provides the/a base/support/foundation of/for,"
        "supports/takes/holds the weight of, provides/gives/lends support for/to",
        "SUPPORTED": "propped up, supported from below/underneath",
        "REST": "resides/reside/lives/teeters/teetering/wobbles/wobbling/rides/riding/comes,"
        "sitting/resting/lying/right/over there, continues/continue to sit/rest/lie/stand",
        "PLACED": f"left/kept/stored/propped/{_SEEN}, end/ended/ends/wound up, stationed/landed",
        "IS": f"happens/happen/proves/continues to be, turns/turned out to be, is known to be,"
        f"can be {_SEEN}",
        "HAS BEEN PLACED": "was/were/got placed/put/moved/stacked/set/laid/dropped",
        "THERE IS": "i/we/you have, i/we/you have got, we/you find/see, we/you will/can find/see",
        "IS THERE": "do i/we/you have, do/can you see",
        "THE": "the space/spot above/on, the space/spot on top of",
        "TAKEN": "was/were/got taken/removed/unstacked/lifted, come/fallen",
        "TO": "over/across to",
        "TO ON": "over/across onto",
        "PUT": "add/pop/plop/plonk, go put/place/stack/move",
        "NOT": "nowhere, somewhere/anywhere other than",
        "IS NOT": "can not possibly be",
        "BOTTOM": "is/forms the bottom/base/foundation of a/its/the tower/stack/pile,"
        "the bottom/lowest block",
        "IS PLACED": "to end up",
        "SHOULD": "belongs/belong/must, has/have to, is/are to",
        "DONE PUT": _done("placed/put/stacked/moved/set/left/laid/dropped"),
        "DONE TAKE": _done("took/taken/removed/lifted/unstacked"),
        "TAKE": "knock, go get",
        "WITH": "using",
        "ENSURE": "leave",
        FILLER: "at this/that point/moment/time, for now, these days, presently,"
        "of course, whatsoever, from above",
        STRESS: "flat/upright/straight/just/squarely/very/again/quite, for sure/certain,"
        "without doubt, without a doubt",
    }
)
LOOSE = {**VAGUE, **_FREE, **PLAIN}

# An adverb or adjective is passed over if it shares a sense with one of these. Any other might
# weaken, deny or date the claim, as "nearly", "untruly" and "former" do.
HARMLESS_ADVERBS = """
    firmly securely safely steadily stably solidly snugly tightly neatly tidily nicely evenly flatly
    gently softly lightly carefully cautiously slowly quickly quietly calmly comfortably happily
    proudly peacefully precariously delicately perfectly precisely exactly properly simply kindly
    obviously plainly visibly absolutely totally entirely surely undoubtedly truly centrally
    physically literally
    """.split()  # noqa: SIM905
HARMLESS_ADJECTIVES = """
    big small little large tiny huge tall short wide heavy light dark bright shiny wooden plastic
    metal square round flat solid smooth nice lovely same single toy
    """.split()  # noqa: SIM905

# WordNet counts these as ways to put or to lie, but nothing comes to rest by them.
NOT_RESTING = "lean hover hang float base face look border focus point aim".split()  # noqa: SIM905
