"""Unification of terms, with the occurs check.

Bindings are only ever added to their dictionary, so its order is the trail that `undo` walks back.
"""

from __future__ import annotations

from .terms import (
    EMPTY,
    AnnotatedVar,
    Bindings,
    Function,
    ListTerm,
    Structure,
    Term,
    Var,
    split_space,
    substitute,
    variables,
)


def undo(bindings: Bindings, size: int) -> None:
    """Take back the bindings made since there were `size` of them."""
    while len(bindings) > size:
        bindings.popitem()


def unify(left: Term, right: Term, bindings: Bindings) -> bool:
    """Add the bindings that make two terms alike, or add none and return False.

    The annotations of `left` need only be among those of `right`.

    Example:
        >>> x, bindings = Var("X"), {}
        >>> unify(Structure("on", (x, 1.0)), Structure("on", ("a", 1.0)), bindings), bindings
        (True, {X: 'a'})
    """
    size = len(bindings)
    if _unify(left, right, bindings):
        return True
    undo(bindings, size)
    return False


def unifiable(left: Term, right: Term, bindings: Bindings) -> bool:
    """Like `unify`, but it binds nothing."""
    size = len(bindings)
    alike = _unify(left, right, bindings)
    undo(bindings, size)
    return alike


def _unify(left: Term, right: Term, bindings: Bindings) -> bool:
    while type(left) is Var and left in bindings:
        left = bindings[left]
    while type(right) is Var and right in bindings:
        right = bindings[right]
    if type(left) is Var:
        return _bind(left, right, bindings)
    if type(right) is Var:
        return _bind(right, left, bindings)
    if type(left) is not Structure or type(right) is not Structure:
        if isinstance(left, _UNSETTLED):
            left = left.substituted(bindings)
        if isinstance(right, _UNSETTLED):
            right = right.substituted(bindings)
        if not (isinstance(left, Structure) and isinstance(right, Structure)):
            return _unify_others(left, right, bindings)
    if left.functor != right.functor or len(left.args) != len(right.args):
        return False
    for place, one in enumerate(left.args):
        other = right.args[place]
        if type(one) is Var and type(other) is float and one not in bindings:
            bindings[one] = other  # The commonest case, without two calls.
        elif one is not other and not _unify(one, other, bindings):
            return False
    if left.annots is EMPTY or (left.annots is right.annots and left.annots.ground):
        return True
    return _unify_annots(left.annots, right.annots, bindings)


_UNSETTLED = (Function, AnnotatedVar)


def _bind(var: Var, value: Term, bindings: Bindings) -> bool:
    if type(value) is not float and type(value) is not str and not value.ground:
        value = substitute(value, bindings)
        if value is var:
            return True
        if var in variables(value):
            return False
    bindings[var] = value
    return True


def _unify_others(left: Term, right: Term, bindings: Bindings) -> bool:
    if ListTerm in (type(left), type(right)):
        return type(left) is type(right) and _unify_lists(left, right, bindings)
    if type(left) is not AnnotatedVar and type(right) is not AnnotatedVar:
        return left == right
    pattern, other = (left, right) if type(left) is AnnotatedVar else (right, left)
    if pattern.space is not None and isinstance(other, Structure):
        space, functor = split_space(other.functor)
        if not _unify(pattern.space, Structure(space), bindings):
            return False
        other = Structure(functor, other.args)
    if type(other) is AnnotatedVar:
        bare = other.var if other.negated == pattern.negated else None
    elif not isinstance(other, Structure):
        bare = None
    elif pattern.negated:
        bare = Structure(other.functor[1:], other.args) if other.functor[0] == "~" else None
    else:
        bare = other.rebuilt(other.args, EMPTY)
    return (
        bare is not None
        and _unify_annots(left.annots, right.annots, bindings)
        and _unify(pattern.var, bare, bindings)
    )


def _unify_lists(left: ListTerm, right: ListTerm, bindings: Bindings) -> bool:
    shared = min(left.size, right.size)
    for one, other in zip(left.first(shared), right.first(shared), strict=True):
        if not _unify(one, other, bindings):
            return False
    if left.size == shared and left.tail is not None:
        return _unify(left.tail, right.after(shared), bindings)
    if right.size == shared and right.tail is not None:
        return _unify(left.after(shared), right.tail, bindings)
    return left.size == right.size


def _unify_annots(wanted: ListTerm, held: ListTerm, bindings: Bindings) -> bool:
    """Each wanted annotation takes the first held one that fits. A tail takes those left over."""
    spare, missing = list(held.items), []
    for annot in wanted.items:
        for place, candidate in enumerate(spare):
            if unify(annot, candidate, bindings):
                del spare[place]
                break
        else:
            missing.append(annot)
    if missing and not (held.tail and _unify(held.tail, ListTerm(missing), bindings)):
        return False
    return wanted.tail is None or _unify(wanted.tail, ListTerm(spare), bindings)
