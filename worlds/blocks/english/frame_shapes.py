"""The shapes of what may surround a claim, such as "In this picture" or "Could you check whether".

A shape is a pattern over lower-case words, with contractions spelt out: "let is" is "let's". Its
fixed words may set the kind of the sentence. Each "…" is any words at all, which `remarks` judges.
"""

from __future__ import annotations

from typing import NamedTuple

from .meaning import KINDS, Kind
from .remark_words import ADVERBS, FUNCTION_WORDS, INTERJECTIONS


class Frame(NamedTuple):
    """Shapes that have the same effect on the sentence."""

    shapes: tuple[str, ...]
    # The word of the grammar that the frame comes to, if any.
    tag: str = ""
    # The kinds of sentence that it can stand beside.
    kinds: frozenset[Kind] = KINDS
    # Beside these kinds, "…" may hold words that are on no list.
    lenient: frozenset[Kind] = frozenset()
    # Beside any kind, "…" may hold unlisted words for things and deeds.
    concrete: bool = False
    vague: bool = False
    # What may follow each shape.
    then: str = ""
    # Whether the rest is a question, if the frame settles that.
    asks: bool | None = None


_STATEMENT, _COMMAND = frozenset[Kind](["statement"]), frozenset[Kind](["command"])
_QUESTION = frozenset[Kind](["question"])
_PAUSE = "( [,:])?"
_MARK = "[,:.;?]"
_LOOSE_WORD = f"({'|'.join(sorted(INTERJECTIONS | ADVERBS))})"
_UNFINISHED = (FUNCTION_WORDS - {"me", "us", "you", "there"}) | {"next", "last", "first", "final"}
_COMPLETE = "".join(rf"(?<!\b{word})" for word in sorted(_UNFINISHED))
_PREPOSITION = (
    "(in|on|at|for|from|as|like|after|according to|based on|looking at"
    "|(judging|going) (by|from)|by the|so far)"
)
_KNOW = (
    "(see|know|notice|note|observe|remember|recall|reali[sz]e|understand|mention|stress|sense"
    "|emphasi[sz]e|remind (you|everyone)|point out|in mind|aware|advised|informed|turns out"
    "|swear|promise"
    "|(notic|observ|confirm|verifi|discover|learn|detect|not)ed"
    "|(not|notic|mention|remember|see|show|report|confirm)ing|found|reminder|obvious|evident|known"
    "|shows|reveals|reports|detects|sees|confirms|(?<=everyone )knows|(?<=everybody )knows)"
)
_CHECK = (
    "(know|check|see|look|find out|confirm|verify|determine|decide|work out|figure out|ask|test|say"
    "|wonder|remember|curious|idea|question|(check|wonder|ask)ing|double-check|report|query"
    "|tell( to)?( me| us)?)"
)
_GOAL = "(goal|task|job|aim|objective|target|mission|challenge|plan|assignment|request)"
_STATE = "(state|configuration|arrangement|position|result|layout)"
_YOU = "(you|we|someone|somebody|anyone|anybody|one of you|a volunteer|the (robot|arm))"
_WISH = "(want|need|would (like|love|prefer|rather have)|require|request(ing)?)"
_WITHOUT = r"without (?!put|plac|do|actually|really)\w+ing( \w+){0,3}"
_THINGS = "(it|them|things|the blocks|a tower|a stack)"
_THAT = "( that)?"

_ASKING = (
    "who knows (if|whether)",
    f"(?!(i|we) (know|see|remember|will|can))…{_CHECK} …(if|whether( or not)?)",
    "(…(tell (me|us)|wonder(ing)?)|((a|one|my|the|next|quick|last) )*question( is)?) [,:]",
    f"…(do|would|does|can|could|are|did) {_YOU} …(think|say|saying|believe|agree|reckon|sure"
    f"|certain|see|confirm|verify|check){_THAT}",
    f"(…(please|to|you|now|and|just|us) )?(confirm|verify|check|double.check){_THAT}",
    f"(could it be|is (it )?(correct|right|so|true|accurate)){_THAT}",
    "(true or false|yes or no)( ,)?",
    f"(is it|would it be) (right|correct|true|fair|safe|accurate) to (say|think|assume){_THAT}",
    f"does …(show|say|look like|seem){_THAT}|(is there (a|any)|any) chance{_THAT}",
    f"(am i|would i be) (right|correct)( (in|to) (think|say|assum)(e|ing)?)?{_THAT}",
)
_FORBIDDING = (
    "…(avoid|refrain from|(do not|never) (let|leave|keep|allow|you dare))",
    "…(try|careful|sure|care|remember) (not|never) to",
    "(i|we) (do not want|would rather you did not)( you to)?|it is (forbidden|not allowed) to",
    "…you (must|should|are) (not|never)( allowed to| to)?",
)
_REQUESTING = (
    f"…(can|could|would|will) {_YOU}( possibly| perhaps| maybe)?( …(and|to|mind|try))?",
    f"(do you )?mind|how about( we| you)?|shall we|why (do not {_YOU}|not)",
    "who (can|wants to|would like to)",
    "(would it be|is it) possible( for you)? to|are you able to|(can|could|may) i (ask|get) you to",
    "(do you think|any chance|perhaps|maybe|(let (us|is) )?see if) you (can|could)",
    r"(it would be (great|nice|good|helpful|lovely)|i would (appreciate|like|love) it"
    f"|i was (hoping|wondering))( if)? {_YOU}( could| would)?",
)
_ORDERING = (
    "…(let (us|is)|try( to| and)?|help (me|us)( to)?|see to it that|arrange for)",
    "…(remember|sure|proceed|(?<!takes )time|best|attempt|good as|please|care|have|got|turn"
    "|(do not|never) forget)( for you)? to",
    f"(?!i |we )…(be sure|make certain){_THAT}|(start|begin|proceed|continue) with|please( ,)? you",
    f"(?!.*(i|we|have|has|just) (put|set))…(arrange|rearrange|stack|move|put|set|build|make|get|fix"
    f"|change) {_THINGS}( up| around)? (so|such){_THAT}",
    "…(build|make|create|form|construct) a (tower|stack|pile) (where|in which|by)",
    f"…{_WISH}{_THAT}( {_YOU})?( to| to see| to have| to end up with| is| is for| for)?",
    f"(i|we) (suggest|recommend){_THAT} (you|we)|the idea is to",
    "…(necessary|essential|required|important|vital)( for you)? to",
    "…(essential|required|important|vital) that",
    f"…{_YOU} …(should|must( to)?|are to|are going to|will now|(had|would) better)",
    "…((to|should|must) do|left|remains) …is( to)?",
    f"…({_GOAL}( {_STATE})?|(desired|final|end|required) {_STATE}|(next|first|last|final) (move"
    r"|step))( \d+| now| here| today| (for|of) \w+( \w+)?)? "
    "(:|(?<=state )has|should have|(is|should be|will be)( that| for| to| :| this :)?)",
    r"(step|instruction|command|move|action|todo|to do)( \d+| one| two| three)? [,:.]",
    "(the |my |your )?(instructions|directions|orders|task|worksheet) (says?|are) to",
    "…(have|tell|ask|get|make) the (robot|arm|agent|gripper)( to)?",
    "(when|once|after|by the time) (you|we) (are (done|finished)|finish)( ,)?",
)
_TELLING = (
    f"(?!see that)…{_KNOW}( …(that|is|how))?",
    r"(?=.*\b(i am|we are|for|it is) )…(sure|certain|confident)( …(that|is))?",
    f"…(fact|truth|thing|news|point|answer|clue|hint) …is{_THAT}",
    "…is that",
    "it is clear …that",
    "(?!.*(ask|order|better|best|arrange|make|take|see to|hear|wr[io]t|happen|show))"
    "(?!you .*(sure|certain|confident))(?=(i|we|you|it) )…that",
    "what (i|we) (have|see|have got)( here)? is",
    f"(i|we)( have)? (set|arranged|stacked) {_THINGS}( up)? so{_THAT}",
    r"…(i|we|you) (can |will |do |just )?(find|tell( you| from the \w+)?|confirm|report|detect|spot"
    f"|mean|meant|just saw|assure you|checked and|looked and){_THAT}",
    f"…(sensors|readings|cameras|data|notes) (show|report|indicate|confirm|detect){_THAT}",
    rf"(?=.* (says?|tells? \w+|telling you|told you|said|indicates){_THAT}$)…",
    f"…(want|need|like) you to see( is)?{_THAT}",
    f"(you (may|might|will|probably) (have )?(noticed?|seen?|know)|(do not|never) forget){_THAT}",
    f"(it is (clear|a fact|plain|safe to say)|(there is )?no doubt|i (say|repeat)){_THAT}",
    "it (just )?(so )?happens that|…watch (as|how)",
    r"(the |my )?(camera|sensor)( \w+)? has",
    r"(the|this|our) (\w+ )?(setup|scene|picture|diagram|state) has",
)
_BELIEVING = (
    f"((i|we) (think|believe|reckon|are told|am told|am thinking|would say)|apparently){_THAT}",
    f"((i am )?(pretty|fairly|quite) (sure|confident)|it (seems|appears)( to me)?){_THAT}",
    "…(seems|appears|looks)( to me)? (like|as if|as though)",
    "initially|evidently|(we|you) (start|begin)( out| off)? with",
)
# A correction is followed by what the speaker holds to be true.
_CORRECTING = (
    "(no|nope|nah|negative|not quite|my (bad|mistake)|scratch that|never mind"
    "|on the contrary) [,.;]",
    "(that is|you are|i was) (wrong|mistaken|incorrect|not (quite )?(right|true|correct)) [,.;]",
    "i made a mistake( earlier)? [,.;]|no wait|nope|error :",
)
_SETTING_THE_SCENE = (
    _LOOSE_WORD,
    f"(?={_PREPOSITION} |just so |to (begin|start|sum) |this time)…{_COMPLETE}",
    "by now|after that|first of all|to (begin|start) with|to sum up|whatever you do|all right",
    r"as (i|we|you) (\w+ ){0,2}(saw|seen|said|told|discussed|learn\w*|know|noticed)( \w+){0,4} ,",
    r"(in case (you|any\w+|i|it)|for (those|anyone) who)( \w+){1,6} ,|you were right ,",
    r"(if|when) you look (at|to) the( \w+){1,6} ,",
)
# A place may be an unreal one, "in the mirror", so the words of such a phrase must be listed.
_NO_PLACE = (r"(?!.*\b(in|on|at|with|by|after) )…,|after all …,", "(?!in |on |at |for |from )…[.;]")

OPENINGS = (
    Frame(_REQUESTING, "ENSURE", asks=False),
    Frame(_ASKING, "ASK", lenient=_QUESTION, then="( :)?"),
    # Whatever the speaker says of themselves, "I forget", a question stays the same.
    Frame((f"(i|we)( \\w+)+ {_MARK}|idk",), kinds=_QUESTION),
    Frame(_FORBIDDING, "FORBID"),
    Frame(_ORDERING, "ENSURE"),
    Frame(_TELLING, "TRUE", then=_PAUSE),
    Frame(_BELIEVING, "TRUE", vague=True, then=_PAUSE),
    Frame((*_CORRECTING, *_SETTING_THE_SCENE), then=_PAUSE),
    Frame(("…:",), lenient=_QUESTION),
    Frame(("…[,.;?]",), lenient=_QUESTION | _COMMAND),
    Frame(_NO_PLACE, concrete=True),
    Frame((r"(?=(i|we) (\w+ed|am|have|just) )…and",), kinds=_STATEMENT, concrete=True),
    Frame((f"{_WITHOUT} ,",), kinds=_COMMAND),
    Frame(("(?=i |we )…you to",), "ENSURE", lenient=_COMMAND),
    Frame(("(?!i |we |the |my |.*(friend|went|came|ed) )…and",), kinds=_COMMAND, lenient=_COMMAND),
    Frame(("…(start|begin|finish|complete|continue|end) …by",), "ENSURE", lenient=_COMMAND),
)

_CHECKING = (
    "(, )?or (not|no|nah|what|is not it)",
    f"{_MARK} (correct|true or false|yes or no|am i right)",
    f"{_MARK} (is|does|are|do|has) not (it|they|there)",
    f"{_MARK} (is (not )?(that|this) (right|correct|true|so)|or am i wrong)",
    f"{_MARK} can you (confirm|check|verify)( that| it)?",
)
_UNDERSTOOD = (
    f"{_MARK} (ok|okay|alright|all right|got (it|that)|is that (clear|ok|okay)|makes? sense)",
    f"{_MARK} ((do |can )?you )?(see|know|remember|understand|follow)( it| that| me)?",
)
_TRAILING = (
    f"(, )?({_LOOSE_WORD}|instead|thank you|real quick|together|and (leave|keep) it there)|:",
    f"(, )?(?={_PREPOSITION} |with |since |and |if |when|once |just |i |this time|right "
    f"|over |all |to (begin|start|finish))…({_COMPLETE}|(?<=can)|(?<=start with)|(?<=begin with))",
)
# After a question, these would be its answer.
_NO_ANSWER = (
    r"(?!.* (yes|yeah|yep|yup|sure|course|correct|true|indeed|right|so|is|does|think|believe"
    r"|\w+ly)\b)"
)

CLOSINGS = (
    Frame(_CHECKING, "ASK"),
    Frame((f"{_MARK} ((will|would|could|can) you( please)?|shall we)",), "ENSURE", asks=False),
    Frame(_UNDERSTOOD, asks=False),
    Frame(("is (true|correct)",), "TRUE"),
    Frame((f"next|is (what (i|we) {_WISH}|(the|my|our|your) {_GOAL})",), "ENSURE"),
    Frame((rf"\?{_NO_ANSWER} …",), lenient=_QUESTION, asks=True),
    Frame(("[.;] …",), lenient=_QUESTION, asks=False),
    Frame(("[,:] …",), lenient=_QUESTION),
    Frame((", (?!and |then |but )…",), lenient=_COMMAND),
    Frame((f"{_MARK} (i (do|can) not (know|tell|see)|i am not sure|not sure) which( one)?",)),
    Frame(_TRAILING),
    Frame(("(, )?(when|once|by the time|by the end)( …)?",), kinds=_COMMAND),
    Frame(("(, )?(?=(so|because|since|for|in order|to make|using|before) )…",), lenient=_COMMAND),
    Frame((f"(, )?{_WITHOUT}",), kinds=_COMMAND),
)

# These need no marks, even inside a sentence. "In the stack" says where, and is not one of them.
ADVERBIALS = (
    Frame(
        (
            "|".join(sorted(ADVERBS)),
            "still|also|now|just|together",
            f"(?!.*(stack|tower|pile|block|front))(?=in |at |for |by any )…{_COMPLETE}",
        )
    ),
    Frame(("perhaps|possibly|maybe|probably",), kinds=_QUESTION | _COMMAND, vague=True),
)
# These stand between two marks. An apology there may take back what came before it.
INSERTS = (
    Frame((r"(?!.*\b(sorry|oops|mean|meant|wait|correction|actually|instead)\b)…",)),
    Frame(("(the|my|our|your|that) …(one|block|cube)( …)?",), lenient=KINDS),
)
