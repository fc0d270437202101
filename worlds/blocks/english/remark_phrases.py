"""The phrases that mean something other than their words, for `remarks`.

Patterns are over lower-case words, with contractions spelt out: "let is" is "let's".
"""

from __future__ import annotations

import re


def _any_of(lines: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(map(str.strip, lines.strip().splitlines()))})\b")


# Harmless words that together take a claim back, wherever they stand.
TURNS = _any_of(r"""
    (yeah|yes|oh)( ,)? (right|sure)(?! (now|on|under|so))|good one|nice try|(get|be) real|made up
    and (i am (the|a)|you will be|it will)|(wait|hold on|hang on|oops|my eye)$
    picture (this|that|it)|repeat after|in that case|(another|one|a|a perfect) (world|story)
    in (my|your|their|the|this) (mind|story)|in your (world|view)|your answer|back (then|in)
    needs? not|again and again
    in part|as a rule|in general|a (little|bit)$|or (maybe|perhaps|possibly)|chances are
    for all (i|we|you)|who knows(?! if| whether)|have to know|(let me|but) check$
    to be (confirmed|checked|verified)|fingers crossed|with (any )?luck
    to avoid(?= [:,])|^after(?= :)|^how (?!about)|how to|know how
    """)
# These speak of another time, as only a command may.
OTHER_TIMES = _any_of(r"""
    (in|from|on|for|at) (the|our|my|that) (last|next|final) (?!step|move|check|scan)\w+
    (last|next) (time|round|class|lesson|morning|evening)|(after|at|in|on) the next
    in \w+ (seconds|minutes|steps|moves)|after (you|we|i|it) (?!\w+ed)
    """)
# Within a remark, these say more about the blocks, or set the claim in some place or time.
DOUBTFUL = _any_of(r"""
    (so|as) (is|are|does)|^(is|are|does|do|has) (it|they|there)$|kind of|some of|can be$
    (on|onto|to|from|of) (it|them|that|that one|\w+ blocks?)$
    (take|move|get|turn|stack) (it|them|that|this)(?! (slow|easy))
    (in|on|at) (friend|a|an|one|first|best|\d+)|it is \d+|to come
    """)
# Doubtful words that together are harmless.
IDIOMS = _any_of(r"""
    (no|without( a| any)?|beyond( any)?) (doubt|question|fail)|make no mistake|believe it or not
    (do not|never) (worry|forget|panic|rush)|no (excuses|rush|hurry|worries|problem|pressure|joke)
    not to worry|no surprise|having said that|i hate to say( it| this)?|(long|end of) story
    full stop|bottom line|let me be clear|sure of it|based on|from where
    (trust|believe) me|guess what|between (you and me|us)|think (carefully|hard|about it)
    by the way|either way|in other words|on the other hand|in a nutshell|after all|\w+ly enough
    last but not least|for what it is worth|at the end of the day|heads.up|by any chance
    whatever you do|no matter what|at all costs|by any means( necessary)?
    contrary to what you( \w+){1,2}|not the (other way (a)?round|reverse|opposite)|not vice versa
    (to be|to make (it|this|things)|so we are) clear|(goal|target|mission) (achieved|reached)
    (goal|target|mission) (accomplished|complete)|nothing (has )?(changed|new)
    (as|like|same as) (before|always|ever)|as (it )?(happens|discussed|stated|promised)
    (just )?as (\w+ ){0,2}(expect(ed)?|planned|predicted|requested|instructed|asked|wanted)
    as \w+ as (possible|you can)|the way things (stand|are)|(so|as) far( as)?
    (this|one more|all the|(the )?whole|take your|from last) time|for the time being
    right away|at once|once (again|more)|before (you do |doing )?anything else
    before (i forget|we (start|begin|continue|go|move))
    ((?<=noticed |checked )|(?<=mentioned )|(?<=said ))(a \w+ ago|earlier|before|above)
    ((?<=shown )|(?<=figure )|(?<=picture |diagram ))(above|below)
    in front of (you|us|me)|look(ing)? at the table
    (i|we) (have |am |was |just |already )*(said|saying|told you)|that (being )?said
    (let me|i (can|must|have to|am|want to|should)) (just )?(tell(ing)? you|say)
    (can|could) tell|tell (to )?(me|us)|(i am|we are) afraid|needless to say
    (?<=you )((have|may|might|will|probably|no doubt) ?)+(?= (notic|see|kn|rem|rec|fi))
    ((want|need|would like) (you )?to|should|must)(?= (also )?(know|not[ie]|rem[ei]|understand))
    should be(?= noted)|(judging|going) (by|from)|safe and sound
    (want|need|would like) (you )?to(?= (reali[sz]e|point|mention|stress|ask|check|find out|verify))
    ((want|need|would like) you|should be able) to(?= see)
    (was|were)(?= (just )?(wondering|checking))|did you (know|notice|see)
    (in case|if) you (were|are) (wondering|curious|interested)
    in case you (missed it|forgot|did not (know|notice)|have not noticed|can not see)
    if (you|we) (look|check|recall|remember)|if ((it|that) helps|you must know|possible)
    if you (can|could|would|will|please|like|(do|would) not mind)( be so kind)?$
    (if|when(ever)?|once|as soon as) (you|we) (are (ready|able|free)|(can|like)$|have time)
    (if|when(ever)?|once|as soon as) you (get|have) (a|the) (chance|moment|second|sec|minute|time)
    """)
# The speaker is fairly sure, which lowers the score.
HEDGES = _any_of(r"""
    (i|we) (do |really |still )?(think|believe|reckon|(are|am) told|am thinking|would say)
    (pretty|fairly|quite) (sure|certain|confident)|in my opinion|to (the best of )?my knowledge
    (seems?|appears?)( to me)?|apparently|evidently
    unless i am (mistaken|wrong)|correct me if i am wrong
    if i (am not mistaken|((am )?read(ing)? \w+|remember) (correctly|right|rightly))
    initially|initial|starting|(at|since) the( very)? (start|beginning|outset)
    """)
