"""Finds the claim inside a sentence, by taking off the frames of data/lexicon/frames.toml.

A frame is a phrase such as "could you check whether" or "pay attention:". It never names a block.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, product, takewhile
from typing import Any, NamedTuple

from .lexicon import LEXICON, MARKS, WORDS, Phrases, Text
from .meaning import KINDS, Kind
from .tagging import ENGLISH_LETTERS, lowered
from .word_classes import (
    FUTURE,
    HARMLESS,
    base_forms,
    can_be,
    is_concrete,
    is_doubtful,
    is_harmless,
)

_LONGEST_FRAME = 14
_LONGEST_MARGIN = 30
_LONGEST_ADVERBIAL = 4
_MOST_INSERTS = 2
_IDIOMS = {name: Phrases(notation) for name, notation in LEXICON["idioms"].items()}
_FRAMES = {
    place: [(Phrases(each["phrases"]), Phrases(each.get("unless", "")), each) for each in frames]
    for place, frames in LEXICON["frames"].items()
}
# A harmless word, which is put in the place of a harmless idiom.
_NEUTRAL = "well"


class Framing(NamedTuple):
    """What the frames round a claim do to it. The fields are those of frames.toml."""

    tag: str = ""
    kinds: frozenset[Kind] = KINDS
    vague: bool = False
    asks: bool | None = None
    # How many frames there are, and how many words they leave to remarks.
    frames: int = 0
    remark_words: int = 0


_Claim = tuple[Text, Framing]
_Test = Callable[[str], bool]


def claims(words: Text, is_block: _Test) -> Iterator[_Claim]:
    """Each part of the sentence that could be its claim, the longest first, with its framing."""
    text = _IDIOMS["harmless"].replaced(lowered(words), _NEUTRAL)
    if _IDIOMS["retracting"].occur_in(text):
        return
    whole = Framing(kinds=frozenset(["command"]) if _IDIOMS["other_time"].occur_in(text) else KINDS)
    layer = [(words, whole)]
    for _ in range(_MOST_INSERTS + 1):
        for each in layer:
            yield from _without_margins(*each, is_block)
        layer = list(
            dict.fromkeys(way for each in layer for way in _without_insert(*each, is_block))
        )


def _without_margins(words: Text, whole: Framing, is_block: _Test) -> Iterator[_Claim]:
    named = [place for place, word in enumerate(words) if is_block(word)]
    starts = range(min([*named, len(words) - 1, _LONGEST_MARGIN]) + 1)
    ends = range(max([*named, 0, len(words) - _LONGEST_MARGIN]) + 1, len(words) + 1)
    for start, end in sorted(product(starts, ends), key=lambda span: span[0] - span[1]):
        claim, openings = words[start:end], _margin("opening", words[:start])
        if claim and openings and _may_end(lowered(claim), lowered(words[end:])):
            margins = product(openings, _margin("closing", words[end:]))
            for framing in _best_first([_joined(whole, *pair) for pair in margins]):
                yield claim, framing


def _without_insert(words: Text, whole: Framing, is_block: _Test) -> Iterator[_Claim]:
    """Takes out a phrase between two marks, or an adverbial that comes before any negation."""
    cuts: list[tuple[str, Text, Text]] = []
    for start, end in pairwise(place for place, word in enumerate(words) if word in MARKS):
        for rest in (words[end + 1 :], words[end:]):
            cuts.append(("insert", words[start + 1 : end], words[:start] + rest))
    affirmed = takewhile(lambda word: word not in WORDS["negation"], lowered(words))
    for start, _ in enumerate(islice(affirmed, _LONGEST_FRAME), 1):
        for end in range(start + 1, min(start + _LONGEST_ADVERBIAL + 1, len(words))):
            cuts.append(("adverbial", words[start:end], words[:start] + words[end:]))
    for place, insert, rest in cuts:
        for framing in () if any(map(is_block, insert)) else _frames(place, insert):
            if both := _joined(whole, framing):
                yield rest, both


def _may_end(claim: Text, rest: Text) -> bool:
    """Whether the rest can be cut off without changing what the claim says."""
    if not rest or rest[0] in MARKS:
        return True
    # A frame begins at the mark before it, and takes the "I" of ", I can tell" with it.
    last_two = ("", *claim)[-2:]
    is_joined = last_two[0] in (*MARKS, "and", "but", "so") and last_two[1] in ENGLISH_LETTERS
    if claim[-1] in MARKS or is_joined:
        return False
    # In "not on B firmly", the manner may be all that is denied.
    if _IDIOMS["manner"].occur_in(rest[:1]) and WORDS["negation"].intersection(claim):
        return False
    # In "covered in dust", the phrase completes the verb.
    is_open = _IDIOMS["open_ended"].occur_in(claim) and not _IDIOMS["complement"].occur_in(claim)
    return not (is_open and _IDIOMS["place"].occur_in(rest[:1]))


@lru_cache(maxsize=4096)
def _margin(place: str, words: Text) -> list[Framing]:
    """The ways to read all these words as one frame after another."""
    found: list[Framing | None] = [] if words else [Framing()]
    for size in range(1, min(len(words), _LONGEST_FRAME) + 1):
        for first in _frames(place, words[:size]):
            # In "would you look at that, A is on B", the request ends at the comma.
            is_cut_off = (
                first.tag in ("ENSURE", "FORBID") and words[size:][-1:] and words[-1] in MARKS
            )
            if not (place == "opening" and is_cut_off):
                found += [_joined(first, rest) for rest in _margin(place, words[size:])]
    return _best_first(found)


def _best_first(framings: list[Framing | None]) -> list[Framing]:
    """The distinct framings. The best has the fewest frames, and then the most specific."""

    def rank(each: Framing) -> tuple[int, ...]:
        return each.frames, each.remark_words, each.vague, not each.tag, each.asks is None

    best: dict[Framing, Framing] = {}
    for framing in sorted(filter(None, framings), key=rank):
        best.setdefault(framing._replace(frames=0, remark_words=0), framing)
    return list(best.values())


def _joined(*framings: Framing) -> Framing | None:
    """The effect of all these frames, or None if they disagree. Two bans do not cancel out."""
    tags = [each.tag for each in framings if each.tag]
    kinds = KINDS.intersection(*(each.kinds for each in framings))
    if not kinds or len(set(tags)) > 1 or tags.count("FORBID") > 1:
        return None
    return Framing(
        tag=tags[0] if tags else "",
        kinds=kinds,
        vague=any(each.vague for each in framings),
        asks=next((each.asks for each in reversed(framings) if each.asks is not None), None),
        frames=sum(each.frames for each in framings),
        remark_words=sum(each.remark_words for each in framings),
    )


@lru_cache(maxsize=4096)
def _frames(place: str, words: Text) -> list[Framing]:
    """The ways to read all these words as one frame."""
    text = tuple(_generic(word, before) for before, word in pairwise(("", *words)))
    # A capital "A" is an article only where a sentence starts.
    if "A" in words[2:] or _IDIOMS["naming"].occur_in(text):
        return []
    plain = _IDIOMS["harmless"].replaced(text, _NEUTRAL)
    unhedged = _IDIOMS["hedging"].replaced(plain, _NEUTRAL)
    is_qualified = _IDIOMS["qualifying"].occur_in(unhedged)
    found: list[Framing | None] = []
    for way, (phrases, unless, frame) in product(
        dict.fromkeys((text, plain, unhedged)), _FRAMES[place]
    ):
        for match in phrases.matches(way):
            remark = sum(match.gaps, ())
            if (
                match.end == len(way)
                and not (remark and is_qualified)
                and not unless.occur_in(plain)
            ):
                effect = Framing(
                    tag=frame.get("tag", ""),
                    kinds=frozenset(frame.get("kinds", KINDS)),
                    vague=frame.get("vague", False) or way not in (text, plain),
                    asks=frame.get("asks"),
                    frames=1,
                )
                found.append(_joined(effect, _judged(remark, frame)))
    return _best_first(found)


def _judged(remark: Text, frame: dict[str, Any]) -> Framing:
    """The kinds of sentence that the remark leaves unchanged.

    A statement can be taken back in endless ways ("in your dreams"), so beside one each word must
    be known to be harmless. A question or a command is harder to undo, so a frame may be lenient.
    """
    if any(map(is_doubtful, remark)):
        return Framing(kinds=frozenset())
    others = [word for word in remark if not is_harmless(word)]
    if not others or (frame.get("concrete") and all(map(is_concrete, others))):
        return Framing(vague=bool(others), remark_words=len(remark))
    is_unlisted = any(not base_forms(word) & FUTURE for word in others)
    kinds = frozenset(frame.get("lenient", ())) if is_unlisted else KINDS - {"statement"}
    if any(base_forms(word) & WORDS["goal"] for word in others):
        kinds &= {"command"}
    return Framing(kinds=kinds, vague=is_unlisted, remark_words=len(remark))


def _generic(word: str, before: str) -> str:
    """The word in lower case, with "one" for any number and "friend" for anyone's name."""
    text = word.lower()
    if text.isdecimal():
        return "one"
    starts_sentence = before in (".", ":", "?") or (not before and can_be(text))
    is_capitalised = word.istitle() and len(word) > 2 and not starts_sentence
    is_name = is_capitalised and text not in HARMLESS | FUTURE and not is_doubtful(text)
    return "friend" if is_name else text
