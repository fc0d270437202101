"""Peels frames off a sentence, to leave the part that speaks of blocks. No frame holds a block."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from .frame_shapes import ADVERBIALS, CLOSINGS, INSERTS, OPENINGS, Frame
from .meaning import KINDS, Kind
from .remarks import is_a_name, judged, possible_kinds, without_idioms

_MOST_FRAMES = 5
_LONGEST_FRAME = 14
_MARKS = (",", ":", ".", ";", "?")
# After a negation, a phrase may be all that is denied: "not firmly on B".
_NEGATIONS = frozenset(("not", "never", "no", "nothing", "neither", "none", "avoid"))
# A letter may be meant for a block, even "a" and "i" unless the next word shows otherwise.
_LETTER = re.compile(
    r"(^| )(([b-hj-z]\d*|block [ai])( |$)|[ai] (is|too|also|as|and|on|to)\b|a( \W|$))"
)
# These words would take a phrase that follows as their own: "covered in dust", "down in the box".
_OPEN_ENDED = re.compile(r"\b(cover\w*|down|^clear)\b(?!.*\b(on|onto|by|with|under)\b)")
# A frame begins at the mark before it, and takes the "I" of "I can tell" with it.
_BEGUN = re.compile(r"[,:.;?]( [ai])?$|\b(and|but|so) [ai]$")

_Words = tuple[str, ...]


class Core(NamedTuple):
    """What is left of a sentence, and what the frames around it came to."""

    words: tuple[str, ...]
    asks: bool
    tag: str = ""
    vague: bool = False
    kinds: frozenset[Kind] = KINDS


def cores(words: Sequence[str], asks: bool, is_block: Callable[[str], bool]) -> Iterator[Core]:
    """The whole sentence, then what is left as more and more frames are peeled off."""
    kinds = possible_kinds(" ".join(words).lower())
    layer: Iterable[Core] = [Core(tuple(words), asks, kinds=kinds)] if kinds else []
    seen: set[Core] = set()
    for _ in range(_MOST_FRAMES + 1):
        new: list[Core] = []
        for core in layer:
            if core not in seen:
                seen.add(core)
                new.append(core)
                yield core
        layer = (inner for core in new for inner in _peeled(core, is_block))


def _peeled(core: Core, is_block: Callable[[str], bool]) -> Iterator[Core]:
    for frames, edge, rest in _cuts(core.words):
        # A capital "A" is an article only where a sentence starts.
        if any(map(is_block, edge)) or "A" in edge[2:]:
            continue
        # In "would you look at that, A is on B", the request ends at the comma.
        if frames is OPENINGS and core.tag in ("ENSURE", "FORBID") and edge[-1] in _MARKS:
            continue
        for frame in _fitting(frames, edge):
            # One frame inside another, as in "I want you to avoid", is not worked out.
            agrees = not frame.tag or not core.tag or frame.tag == core.tag != "FORBID"
            if agrees and (kinds := core.kinds & frame.kinds):
                asks = core.asks if frame.asks is None else frame.asks
                yield Core(rest, asks, frame.tag or core.tag, core.vague or frame.vague, kinds)


def _cuts(words: _Words) -> Iterator[tuple[tuple[Frame, ...], _Words, _Words]]:
    """Each stretch that a frame might fill, with the frames to try and the words that remain."""
    for size in range(1, min(len(words), _LONGEST_FRAME + 1)):
        head, tail = words[:size], words[size:]
        yield OPENINGS, head, tail
        head, tail = words[:-size], words[-size:]
        if _may_close(head, tail):
            yield CLOSINGS, tail, head
    for start, end in pairwise(place for place, word in enumerate(words) if word in _MARKS):
        if 1 < end - start <= _LONGEST_FRAME:
            yield INSERTS, words[start + 1 : end], words[:start] + words[end + 1 :]
            yield INSERTS, words[start + 1 : end], words[:start] + words[end:]
    for start, word in enumerate(words[:_LONGEST_FRAME], 1):
        if word.lower() in _NEGATIONS:
            break
        for end in range(start + 1, min(start + 5, len(words))):
            yield ADVERBIALS, words[start:end], words[:start] + words[end:]


def _may_close(head: _Words, tail: _Words) -> bool:
    """Whether the tail can be cut off without changing what the head says."""
    left, first = " ".join(head).lower(), tail[0].lower()
    if first in _MARKS:
        return True
    is_manner = first.endswith("ly") or first in ("with", "without", "using")
    if is_manner and not _NEGATIONS.isdisjoint(left.split()):
        return False
    is_place = first in ("in", "on", "at", "with", "using", "from")
    return not _BEGUN.search(left) and not (is_place and _OPEN_ENDED.search(left))


@lru_cache(maxsize=4096)
def _fitting(frames: tuple[Frame, ...], edge: _Words) -> list[Frame]:
    """The frames that these words fill, each held to the kinds that its remarks allow."""
    # Any name counts as "friend", a harmless word for a person.
    text = " ".join(
        "friend" if is_a_name(word, before) else word.lower()
        for before, word in pairwise(("", *edge))
    )
    ways = dict.fromkeys((text, without_idioms(text)))
    fitting: list[Frame] = []
    for frame in () if _LETTER.search(text) else frames:
        matches = (
            _compiled(shape, frame.then).fullmatch(way) for shape in frame.shapes for way in ways
        )
        for match in filter(None, matches):
            gaps = filter(None, match.groupdict().values())
            remarks = [judged(gap.strip(), frame.lenient, frame.concrete) for gap in gaps]
            kinds = frame.kinds.intersection(*(remark.kinds for remark in remarks))
            vague = frame.vague or any(remark.vague for remark in remarks)
            fitting.append(frame._replace(kinds=kinds, vague=vague))
    return fitting


@cache
def _compiled(shape: str, then: str) -> re.Pattern[str]:
    """The shape, with a named group of whole words for each "…"."""
    numbers = count()
    gap = r"(?P<gap{}>(?:[^\s,:.;?]+(?: |$))*?)"
    return re.compile(re.sub("…", lambda _: gap.format(next(numbers)), f"({shape}){then}"))
