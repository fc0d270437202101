"""Peels off what surrounds a claim, such as "In this picture" or "Could you check whether".

A frame is matched whole and only at an edge of the sentence. None denies, supposes or looks back.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_MOST_FRAMES = 4
_LONGEST_FRAME = 12

# The patterns are over lower-case words, with contractions spelt out: "let is" is "let's".
_OUR = "(the|this|these|my|our|your|today is)"
_NOW = "( (now|just|also|already|still|all|clearly|really|do|can))*"
_SOURCE = (
    f"{_OUR}( (current|given|following|latest))? (picture|diagram|figure|image|drawing|photo|slide"
    "|screen|board|sensors?|camera|readings?|observations?|scan|data|notes|view)( (above|below))?"
)
_SETTING = (
    f"({_SOURCE}|{_OUR}( (current|given|present|following|little|simple|blocks?))* (example"
    "|exercise|problem|puzzle|task|question|lesson|scene|scenario|world|setup|set-up|state|case"
    "|situation|configuration|arrangement|layout|simulation|model|stack|tower|pile|round))"
)
_OUTSET = (
    f"(initially|to (begin|start)( with| off)?|(at|in) the( very)? (start|beginning|outset)"
    f"|in {_OUR} (initial|starting|start) (state|position|setup|configuration|arrangement))"
)
_SEE = (
    "(see|know|notice|noticed|note|observe|remember|recall|find|found|tell|say|confirm|report"
    "|sense|detect|spot|discovered|learned|realize|realise|checked and|looked and|mean|meant"
    "|just saw)"
)
_SHOW = "(shows?|reveals?|reports?|detects?|sees?|confirms?|indicates?|says?|tells? (me|us))"
_WISH = f"(i|we){_NOW} (want|need|would like|would love)"
_REQUEST = (
    "((please|kindly|just|(can|could|would|will) (you|someone|somebody)"
    f"|{_WISH}( you)? to|let (us|is)) )*"
)
_GOAL = f"({_OUR} )?((next|first|final|new|only|end) )?(goal|task|job|aim|objective|target|mission)"

# Words that may stand at either edge with no comma.
_ADVERBIAL = (
    f"(in|for) {_SETTING}|(from|on|according to|looking at|based on) {_SOURCE}"
    "|please|pls|plz|kindly|thanks|thank you|for me|for us|here|today|again|right away|at once"
    f"|(as|from what|so far as|as far as) (i|we|you){_NOW} {_SEE}|as (shown|before|expected)"
    "|by the way|for (your information|the record|reference|example|instance)|fyi|btw"
    "|(just )?so you know|from (here|my view|where i (am|stand|sit))|as (it stands|things stand)"
    "|for the (moment|time being)|at this stage|so far|as of now|in other words|basically"
    "|to (sum up|summari[sz]e|recap|finish)|for the (first|next|last) step"
)
_OPENER = (
    "ok|okay|alright|all right|so|well|oh|yes|yeah|yep|hey|hi|hello|and|but|now|then|next|sorry"
    "|after that|afterwards|lastly|second|secondly|firstly|third|first of all|meanwhile|however"
    "|in addition|additionally|besides|therefore|obviously|anyway|this time|um|hmm"
)
_APART = "[,:.;]"
_LABEL = (
    "((just )?(a|one|another|one more) )?((quick|small|last|next|first|second|new|important) )?"
    f"({{}})( \\d+| one| two| three)? {_APART}"
)
_NOTE = "hint|clue|note|fact|tip|reminder|update|correction|observation|info|news|thing|given|rule"
# Words that are harmless only when a mark sets them apart.
_ASIDE = (
    "((good (morning|afternoon) )?(robot|agent|class|everyone|everybody|students|folks|guys|kids"
    "|team|computer|teacher|sir))|good|great|nice|fine|cool|sure|look|listen|see|wait|oops"
    "|excuse me|heads up|remember|careful|to be clear|take a look|(trust|believe) me"
    "|believe it or not|i have a question|just to (check|confirm|be sure|be clear)"
    "|if you (can|could|would|please|do not mind)|when you (can|are ready)|\\d+"
    "|here is (a (hint|clue|fact|question)|what (i|we) (know|see))"
)


class _Frame(NamedTuple):
    """`tag` is the word of the grammar that the frame comes to, if any."""

    pattern: str
    tag: str = ""
    vague: bool = False


_OPENINGS = (
    _Frame(f"{_ADVERBIAL}|{_OPENER}|({_ASIDE}|no|nope) {_APART}|{_LABEL.format(_NOTE)}"),
    _Frame(_OUTSET, vague=True),
    _Frame(
        f"((i|we|you)( have)?{_NOW} {_SEE}|{_SOURCE}{_NOW} {_SHOW}|(i am|we are) (sure|certain)"
        f"|{_REQUEST}(note|notice|observe|remember|recall|(keep|bear) in mind|be aware)"
        "|you will (see|notice|find)|do not forget|(it )?turns out"
        "|the (fact|truth|thing) is|(i am|we are) telling you"
        "|it is (clear|obvious|certain|known|a fact)"
        "|it (should be noted|is worth noting)|notice how"
        "|it is important to (note|know|remember)|(the|my) answer (is|:))( that)?",
        "TRUE",
    ),
    _Frame(
        "((i|we) (think|believe|reckon|are told|am told)|i am (pretty|fairly|quite) sure"
        "|(it )?(seems|appears|looks)( to me)? (like|as if|as though)|it (seems|appears)( to me)?"
        "|apparently|evidently|(we|you) (start|begin)( out| off)? with)( that)?",
        "TRUE",
        vague=True,
    ),
    _Frame(
        f"({_REQUEST}(tell (me|us)|let (me|us) know|check|check and see|see|look to see|find out"
        "|know|confirm|verify|determine|decide|work out|figure out|say|ask|test)"
        "|do (you|we)( happen to)? (know|remember)|does any(one|body) know|any idea"
        "|i (wonder|am wondering|was wondering|am curious|am asking)|(the|my) question is)"
        " (if|whether( or not)?)"
        f"|({_REQUEST}tell (me|us)|i (wonder|was wondering)) {_APART}|{_LABEL.format('question')}"
        "|((do|would) you (think|say|believe|agree|reckon)|are (you|we) (sure|certain)"
        "|(can|could) you (confirm|verify|check)|is it (correct|right|so)"
        f"|(is it|would it be) (right|correct|true|fair) to say|does {_SOURCE} (show|say)"
        "|does it (look like|seem)|please (confirm|verify|check)"
        "|am i (right|correct)( in (thinking|saying))?)( that)?|true or false|yes or no",
        "ASK",
    ),
    _Frame(
        f"{_REQUEST}(let (us|is)|try( to| and)?|(remember|be sure|do not forget|proceed) to"
        "|go( ahead)? and|help (me|us)( to)?|see to it that|be sure|arrange for|(do|would) you mind"
        "|(start|begin|finish|continue) by|(it is )?time to|how about|why do not you"
        "|(arrange|rearrange|stack|move|put|set|build|make|get) (it|them|things|the blocks|a tower"
        "|a stack)( up)? (so|such)( that)?"
        "|(build|make|create|form|construct) a (tower|stack|pile)"
        " (with|where|in which|that has|by))"
        "|(can|could|would|will) (someone|somebody)|(what|all) (i|we) (want|need) is"
        "|(what|all) you (need|have) to do is( to)?"
        f"|{_WISH}( you to| to see| to have| to end up with| to)?"
        f"|(you|we){_NOW} (should|must|need to|have to|are to|have got to)|the robot (should|must)"
        f"|({_GOAL}( state)?|{_OUR} (next|first|last) (move|step))( now| here)?"
        f" (:|is( that| for| to| :)?)|{_LABEL.format('step|instruction|command|move')}",
        "ENSURE",
    ),
    _Frame(
        f"{_REQUEST}(avoid|(do not|never) (let|leave|keep|allow)|(try|be careful|be sure) not to)"
        "|(i|we) do not want( you to)?|you (must|should) (not|never)",
        "FORBID",
    ),
)
_CLOSINGS = (
    _Frame(f"{_ADVERBIAL}|{_APART} ({_ASIDE}|ok|okay|though|then)|though|then|instead"),
    _Frame(f"{_APART} ((i|you) (see|know|checked)|i am (sure|certain)( of it)?|(will|would) you)"),
    _Frame(f"{_OUTSET}|{_APART} (i (think|believe)|it (seems|appears)|apparently)", vague=True),
    _Frame("is (true|correct)", "TRUE"),
    _Frame("next", "ENSURE"),
    _Frame(
        f"or not|or is not it|{_APART} (correct|true or false|yes or no|(is|does|are) not (it|they)"
        "|is that (right|correct|true|so))",
        "ASK",
    ),
)


class Core(NamedTuple):
    """What is left of a sentence, and what the frames around it came to."""

    words: tuple[str, ...]
    tag: str = ""
    vague: bool = False


def cores(words: Sequence[str], is_block: Callable[[str], bool]) -> Iterator[Core]:
    """The whole sentence, then what is left as more and more frames are peeled off."""
    layer = [Core(tuple(words))]
    for _ in range(_MOST_FRAMES + 1):
        yield from layer
        layer = list(dict.fromkeys(inner for core in layer for inner in _peeled(core, is_block)))


def _peeled(core: Core, is_block: Callable[[str], bool]) -> Iterator[Core]:
    words = core.words
    for cut in range(1, len(words)):
        head, tail = words[:cut], words[cut:]
        for frames, edge, rest in ((_OPENINGS, head, tail), (_CLOSINGS, tail, head)):
            if len(edge) > _LONGEST_FRAME or any(map(is_block, edge)):
                continue
            for pattern, tag, vague in frames:
                # One frame inside another, as in "I want you to avoid", is not worked out.
                agrees = not tag or not core.tag or tag == core.tag != "FORBID"
                if agrees and re.fullmatch(f"({pattern})( {_APART})?", " ".join(edge).lower()):
                    yield Core(rest, tag or core.tag, vague or core.vague)
