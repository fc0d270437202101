"""The word lists that widen the similarity matcher, and those that hold it back."""

from __future__ import annotations

from .words import FILLER, PLAIN, STRESS, lexicon

_SOMEONE = "i/we/you/he/she/they/someone/somebody/robot/arm/agent"
_PUT = "placed/put/stacked/moved/set/left/laid/dropped"
_SEEN = "found/seen/spotted/observed"

# Phrases that usually mean the plain one, but not always. Each lowers the score.
VAGUE = lexicon(
    {
        "ON": "above/over",
        "UNDER": "below",
        "IS": "seems/appears/looks to be, seem/appear to be",
        "CLEAR": "empty/bare/exposed/vacant/open/accessible",
        "COVERED": "occupied",
    }
)
_FREE = lexicon(
    {
        "ON": "one level/step/block/position/place above, on the surface of,"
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
        "SUPPORT": "underlies, props/propping up, serves/acts/serving/acting as the/a"
        " base/support/foundation of/for, is/forms/provides the/a base/support/foundation of/for,"
        "supports/takes/holds the weight of, provides/gives/lends support for/to",
        "SUPPORTED": "propped up",
        "REST": "resides/reside/lives/teeters/teetering/wobbles/wobbling/rides/riding,"
        "sitting/resting/lying/right/over there, continues/continue to sit/rest/lie/stand",
        "PLACED": f"left/kept/stored/propped/{_SEEN}, end/ended/ends/wound up",
        "IS": f"happens/happen/proves/continues to be, turns/turned out to be, is known to be,"
        f"can be {_SEEN},"
        "was/were/got placed/put/moved/stacked/set/laid/dropped",
        "TAKEN": "was/were/got taken/removed/unstacked/lifted, come/fallen",
        "TO": "over/across to",
        "PUT": "mind putting/placing/stacking/moving/setting, go put/place/stack/move",
        "NOT": "nowhere, somewhere/anywhere other than",
        "IS NOT": "can not possibly be",
        "BOTTOM": "is/forms the bottom/base/foundation of a/its/the tower/stack/pile,"
        "the bottom/lowest block",
        "SHOULD": "belongs/belong/must, has/have to, is/are to",
        "TRUE": f"{_SOMEONE} {_PUT}, {_SOMEONE} has/have/just {_PUT},"
        "it is clear/obvious/certain/known that",
        "ASK": "i wonder whether/if, i want to know whether/if, i would like to know whether/if,"
        "confirm/verify whether/if",
        "ENSURE": "i/we would like, i/we want/need you, i/we would like you, let is/us,"
        "try/remember to, go ahead and, you should/must, you need/have to,"
        "see to it that, arrange for,"
        "the/your/my/our goal/task/job/aim is, the/your/my/our goal/task/job/aim is that, leave",
        FILLER: "at this/that point/moment/time, for now, these days, today/presently/again/here,"
        "of course, for sure/certain, without doubt, without a doubt,"
        "whatsoever, from above",
        STRESS: "flat/upright/straight/just/squarely/very",
        "FRAME": "will see/find, can see/find/tell/say/confirm/report",
    }
)
LOOSE = {**VAGUE, **_FREE, **PLAIN, ("no", ","): (FILLER,)}

# Words that may open or close a sentence without changing its claim. None denies or supposes.
HEDGING_FRAME = frozenset(
    "think believe seems appears looks like apparently evidently".split()  # noqa: SIM905
)
FRAME_VERBS = frozenset(
    """
    look listen note notice observe remember recall know find tell confirm report sense detect
    discover learn realize show reveal turn
    """.split()  # noqa: SIM905
)
FRAME = HEDGING_FRAME.union(
    """
    , : - — i we you it that this there the is am are do have has be as so and but then next well
    oh ok okay yes hey see saw sure certain aware out me my our your view from here what by way to
    for information record reference update fyi according sensor sensors camera observation
    """.split()  # noqa: SIM905
)

# Adverbs that weaken, deny or date a claim. Any other that ends in -ly is taken to say how.
HEDGING_ADVERBS = frozenset(
    """
    hardly scarcely barely nearly rarely partly partially virtually practically roughly mostly
    approximately loosely remotely distantly indirectly diagonally only merely falsely wrongly
    incorrectly erroneously unlikely likely improbably impossibly probably possibly potentially
    conceivably arguably presumably allegedly supposedly reportedly purportedly ostensibly reputedly
    seemingly nominally hypothetically theoretically ideally hopefully preferably optionally
    figuratively metaphorically usually normally typically generally commonly frequently
    infrequently occasionally formerly previously initially originally recently lately briefly
    eventually ultimately shortly necessarily unsuccessfully
    """.split()  # noqa: SIM905
)

# WordNet counts these as ways to put or to lie, but nothing comes to rest by them.
NOT_RESTING = ("lean", "hover", "hang", "float", "base", "face", "look", "border", "focus", "point")
NOT_THE_SAME = ("other", "wrong", "former", "fake", "false", "imaginary", "next", "opposite")
