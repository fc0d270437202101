"""Rewrites the tags of a freely built sentence into those of a plain one with the same meaning.

The rules are patterns over `lines`. None drops a negation or changes which block is uppermost.
"""

from __future__ import annotations

from collections.abc import Sequence

from .lines import FETCH, MARK, SIDE, VERB, as_line, as_words, pattern
from .pronouns import with_pronouns_named
from .towers import as_clauses
from .words import Word

_START = "^((?:TRUE |ASK |ENSURE )?)"
_NEXT = f"(?:(?:{MARK}|AND|THEN) )+"
_PAUSE = f"(?:{MARK}|QUERY)"
_LIST = "@(?: (?:COMMA |AND |OR )+@)*"
_LOAD = f"(?:@|NOTHING|SOMETHING) {VERB}*(?:TOP|{SIDE}(?: IT|(?! #)))"
_DESCRIBED = f"(?:WHAT|THE NOUN)(?: (?!{_PAUSE})[^ ]+)+?"
_ONE_WITH = "(?:THE NOUN|SOMETHING) (?:WITH|WHICH HAS)"
_STATE = f"(?:{SIDE} #|CLEAR|COVERED)"
_POINTING = "(?:TRUE |FIND |THERE IS |ABOUT )"
_TOWER_WITH = "TOWER (?:WITH|WHERE|(?:WHICH )?HAS|COLON|IS|COMMA)"
_PUT_IT = "(?:PUT|TAKE|GET|REST)(?: IT|(?= TO| ON| DOWN))"

# Each rule is applied in turn, as often as it fits. The comments give sentences that need them.
_RULES = (
    # Slips of grammar: "A is on top B", "on A there is not any block", "I want that you put".
    (f"(@ {VERB}*(?:NOT )?)TOP (#)", r"\1ON \2"),
    (f"(THERE IS|{SIDE} # IS) NOT SOMETHING$", r"\1 NOTHING"),
    ("^ENSURE YOU ", "ENSURE "),
    (f"(#) (?=IT IS (?:{SIDE}|CLEAR))", r"\1 COMMA "),
    # Rare but sound forms: "not a thing is", "do put", "if you moved A", "get that red block".
    ("^NOT SOMETHING IS", "NOTHING IS"),
    ("^(ENSURE @) NOT IS", r"\1 IS NOT"),
    ("^(?:(?:AND|IS) PUT|ENSURE PLACED(?= @))", "PUT"),
    (f"(^|(?:PUT|TAKE|GET|IS|ON) )WHICH (?=@(?: {SIDE}| TO| OFF|$))", r"\1"),
    # A block set out in front: "A, it is on B", "A: on B", "Look at A. B is on it".
    (f"{_START}(@) (?:{_PAUSE} )?IT (IS|HAS|REST)", r"\1\2 \3"),
    (f"{_START}((?:PUT )?@(?: IS)?) (?:COMMA|COLON) (?=(?:NOT )?{VERB}*{_STATE}$)", r"\1\2 "),
    (f"^THERE IS (@) COMMA (?={VERB}*{SIDE})", r"\1 IS "),
    ("^(@) COMMA IS WHICH", r"IS \1"),
    (f"^{_POINTING}*(@) (?:STOP|COLON|QUERY|COMMA(?= IS| PUT| TAKE)) (?=.*IT)", r"ABOUT \1 STOP "),
    (f"^{_POINTING}+(@) COMMA (?=IT)", r"ABOUT \1 STOP "),
    # Questions that the speaker answers: "Where is A? On B", "What is on A? B", "Clear: A, B".
    (f"^(?:TRUE )?WHERE (?:(@) {VERB}+|IS (@) ){_PAUSE} (?:IT IS )?", r"\1\2 IS "),
    (f"^(?:TRUE )?({_DESCRIBED}) (?:QUERY|COLON) (?:IT IS )?(#)(?: IS)?$", r"\1 IS \2"),
    (f"{_START}(?:NOUN )?({SIDE} #) (?:IS )?COLON ({_LIST}|NOTHING)$", r"\1\2 IS \3"),
    (f"{_START}(?:THE )?(?:CLEAR|FREE) (?:NOUN )?(?:COLON |IS )+({_LIST})$", r"\1\2 IS CLEAR"),
    # Apposition: "There is a block on A, namely C", "two blocks are on the table: B and D".
    (
        f"^((?:(?!NOT|IF).)*?)(?:SOMETHING|SEVERAL)((?: (?!NOT|{MARK}|AND)[^ ]+)*) "
        f"(?:{MARK} (?:NAMELY )?|{_NEXT}(?:IT|THAT|WHICH) IS )({_LIST})$",
        r"\1\3\2",
    ),
    ("^THE NOUN COMMA (@) COMMA", r"\1"),
    (f"^THERE IS ({_LIST}) ({VERB}*(?:CLEAR|FREE))$", r"\1 IS \2"),
    # Clefts and descriptions: "not A but B is", "B is the one with C on top", "it is on C that".
    (f"{_START}(?:IT IS )?NOT (@) (?:COMMA )?BUT (@)(?: WHICH)?", r"\1\3 COMMA NOT \2 COMMA"),
    (f"{_START}IT IS (@) (?:COMMA |AND )*NOT (@) (?:COMMA )?WHICH", r"\1\2 COMMA NOT \3 COMMA"),
    (f"{_START}IT IS ((?:NOT )?{SIDE} #) WHICH (@)(?: IS| REST| PLACED)+$", r"\1\3 IS \2"),
    (f"(@ IS (?:NOT )?|^IS @ ){_ONE_WITH} ({_LOAD})", r"\1HAS \2"),
    (f"^(@ IS (?:NOT )?)SOMETHING (?:WHICH IS )?(?={VERB}*ON <table>$)", r"\1"),
    (f"{_ONE_WITH} ({_LOAD}) IS (@)", r"\2 HAS \1"),
    (f"{_START}({_DESCRIBED}) (?:COMMA IT )?((?:SHOULD )?IS(?: NOT)?) (@)$", r"\1\4 \3 \2"),
    (f"^IS ({_DESCRIBED} #) (@)$", r"IS \2 \1"),
    (f"THE NOUN ({SIDE}) WHICH (@(?: IS| REST| PLACED)+)", r"THE NOUN WHICH \2 \1"),
    (f"({SIDE} @) COMMA ({SIDE}) WHICH {VERB}+(@)", r"\1 COMMA WHICH HAS \3 \2"),
    (f"(?:^|THERE IS |(?<=ENSURE )){_TOWER_WITH} (?=@ {VERB}*{SIDE} #)", ""),
    # Inversion: "under no circumstances should B be on A", "on A, B sits", "put on A block B".
    ("^NOT SHOULD YOU ", "NOT "),
    ("^NOT SHOULD (@) IS", r"\1 SHOULD IS NOT"),
    ("^NOT IS (@) ", r"\1 IS NOT "),
    (f"^({SIDE} #) (?:COMMA )?(?:THERE )?SHOULD {VERB}+(@|NOTHING)$", r"\2 SHOULD IS \1"),
    (f"^({SIDE} #) (?:COMMA )?((?:@|NOTHING)(?: IS| REST| PLACED)+)$", r"\2 \1"),
    (f"^({SIDE} #) (?:COMMA )?IT IS (@)$", r"\1 IS \2"),
    (f"^IS (?:THERE )?({SIDE} #) (@|SOMETHING)$", r"IS \2 \1"),
    ("^PUT ((?:TO )?ON #) (@)$", r"PUT \2 \1"),
    # A block as a base: "B has C for a base", "A is B's support", "use B as the base for E".
    (f"IS THE BASE (?=(?:WHICH )?@ {VERB}+ON$)", "IS THE NOUN "),
    ("HAS (#) ASBASE", r"IS ON \1"),
    ("(#) IS (@) IS (?:SUPPORT|BASE)$", r"\2 IS ON \1"),
    ("(@) IS (?:SUPPORT|BASE) IS (#)", r"\1 IS ON \2"),
    ("(?:USE|ENSURE) (@) (?:BASEFOR|TO SUPPORT) (@)", r"PUT \2 ON \1"),
    ("USE (@) TO COVER (@)", r"PUT \1 ON \2"),
    (f"^USE (@) ASBASE {_NEXT}", r"ABOUT \1 STOP "),
    # Ellipsis: "A on B on C", "B has A on top and C underneath", "put A on B, then C on top".
    (f"{_START}((?:@ {VERB}*ON @ AND )*@ {VERB}*ON) (@) (?=ON #(?: ON #)*$)", r"\1\2 \3 AND \3 "),
    (f"(HAS {_LOAD} (?:COMMA )?(?:AND|BUT)) ({_LOAD})$", r"\1 HAS \2"),
    (f"(@) AND (@) ({VERB}*{SIDE}) (#) AND (#) (?:COMMA )?RESPECTIVELY", r"\1 \3 \4 AND \2 \3 \5"),
    (f"(PUT (@) (?:TO )?ON # {_NEXT}(?:PUT )?@) TOP$", r"\1 ON \2"),
    # "A is clear, and B too", "A is clear, unlike B", "put B on top, with A under it", "E to D".
    (f"^(@ {VERB}+(?:ON <table>|CLEAR)) COMMA (?:AND )?(@)$", r"\1 SO \2"),
    (f"^(@ {VERB}+{_STATE}) (?:COMMA )?UNLIKE (@)$", r"\1 BUT \2 IS NOT"),
    (f"^PUT (@) TOP (?:COMMA |WITH |AND )+(@) {VERB}*UNDER(?: IT)?$", r"PUT \1 ON \2"),
    (f"^(@ IS NOT {VERB}*{SIDE} #) (?:COMMA |AND )*(?:NOR|NEITHER) IS IT", r"\1 AND IT IS NOT"),
    (f"^(@) {VERB}+UNDER {_NEXT}(@) {VERB}*(?:ON IT|TOP)$", r"\2 IS ON \1"),
    ("^(?:ENSURE (@ TO #)|(@ TO (?:ON #|<table>)))$", r"PUT \1\2"),
    # "That one" is the block just named: "E is on D, and that one is on the table".
    (f"(@) ({_NEXT})THAT (?=IS|REST|HAS)", r"\1 \2\1 "),
    (f"({SIDE}) WHICH( |$)(?=IS @|REST @|PUT|COMMA|AND|$)", r"\1 IT\2"),
    ("THAT", "IT"),
    # Steps that only fetch a block: "A is on B. Move it", "pick up B, lift it, and place on C".
    (f"^(@) {VERB}+ON # (?:{MARK} |HENCE )+(PUT|TAKE|GET) IT", r"\2 \1"),
    (
        f"({FETCH} (?:UP )?@) (?:COMMA )?(?:WHICH IS )?(?:REST )?ON (#) (?=COMMA|AND)",
        r"\1 FROM \2 ",
    ),
    (
        f"(?<!NOT )(?:{FETCH}|PUT(?= @ (?:OFF|FROM|UP|ON (?!#)))) (?:UP )?({_LIST})"
        f"(?: UP| DOWN| ON| OFF)?(?: (?:OFF|FROM) #)? {_NEXT}{_PUT_IT}",
        r"PUT \1",
    ),
    (f"(?<!NOT )(?:TAKE|PUT) (?:UP )?(@) (?:OFF|FROM) # {_NEXT}(?=ON|TO)", r"PUT \1 "),
    (f"^(?:{FETCH}|PUT) (@) (?:ON|TO) (@) {_NEXT}PUT IT (?:DOWN )?TOP$", r"PUT \1 ON \2"),
    # Clearing: "take the block off E", "remove whatever is on E", "get E out from under B".
    ("^(?:TAKE|GET|PUT) (@) OUT (@)$", r"TAKE \2 OFF \1"),
    ("(?:TAKE|GET|PUT) THE NOUN (?:OFF|FROM) (@)", r"CLEAR \1"),
    (
        f"(?:TAKE|GET|CLEAR) (?:OFF )?(?:WHAT|THE NOUN|SOMETHING) (?:WHICH )?{VERB}*"
        "(?:ON|COVER) (@)(?: OFF(?: IT)?)?$",
        r"CLEAR \1",
    ),
    # A reason for a command is no part of the goal: "B is clear, so put A on it".
    ("^(?:BECAUSE )?(@) IS (?:CLEAR|FREE) (?:COMMA |HENCE )+(?=PUT)", r"ABOUT \1 STOP "),
    ("^(PUT .*?) (?:COMMA )?BECAUSE (?:@|IT) IS (?:CLEAR|FREE)$", r"\1"),
    # Questions about a move: "Have you put A on B?", "Did A end up on B?"
    ("^ASK DONE PUT (@)", r"IS \1 PLACED"),
    ("^ASK DONE TAKE (@)", r"IS \1 TAKEN"),
    ("^DID (@) (?:GET )?(?=PLACED)", r"IS \1 "),
    ("COLON", "STOP"),
)


def plainer(words: Sequence[Word]) -> list[tuple[Word, ...]]:
    """The sentence rewritten, once for each way to read its pronouns."""
    line = as_clauses(as_line(words))
    for shape, replacement in _RULES:
        for _ in words:
            line, before = pattern(shape).sub(replacement, line), line
            if line == before:
                break
    # "On it" may mean on the table, but "on top of it" hardly does.
    table_too = not any(word.tag == "ON" and "top" in word.text for word in words)
    return [as_words(way, words) for way in with_pronouns_named(line, table_too)]
