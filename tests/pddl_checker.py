"""Replays actions in PDDL, straight from the text. It shares no code with the product."""

import re
from itertools import product


def parse(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(r";.*", "", text).lower()):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0][0][2:]


def typed(items):
    pairs, names = [], []
    items = iter(items)
    for item in items:
        if item == "-":
            kind = next(items)
            pairs, names = pairs + [(name, kind) for name in names], []
        else:
            names.append(item)
    return pairs + [(name, "object") for name in names]


class Checker:
    """A state is a set of tuples, such as ("at", "p1-1"). Types have no subtypes here."""

    def __init__(self, domain, problem):
        sections = parse(domain) + parse(problem)
        self.section = {one[0]: one[1:] for one in sections}
        self.actions = {
            one[1]: dict(zip(one[2::2], one[3::2], strict=True))
            for one in sections
            if one[0] == ":action"
        }
        self.objects = typed(self.section.get(":constants", [])) + typed(
            self.section.get(":objects", [])
        )
        self.predicates = {one[0].replace("-", "_"): one[0] for one in self.section[":predicates"]}

    def replay(self, true_atoms, actions):
        """Assert that the start is allowed, that each action can be taken, and the goal is met."""
        state = {(self.predicates[atom.name], *atom.args) for atom in true_atoms}
        init = ["and", *self.section[":init"]]
        assert self.holds(init, state, {}), "the start breaks :init"
        assert state <= set(mentioned(init)), "the start has a fact that :init does not"
        for text in actions:
            name, *arguments = re.findall(r"[\w-]+", text)
            action = self.actions[name]
            parameters = typed(action.get(":parameters", []))
            values = dict(zip((name for name, _ in parameters), arguments, strict=True))
            assert all(values[name] in self.of(kind) for name, kind in parameters), text
            assert self.holds(action.get(":precondition", ["and"]), state, values), text
            changes = list(self.changes(action.get(":effect", ["and"]), state, values))
            state -= {fact for fact, value in changes if not value}
            state |= {fact for fact, value in changes if value}
        assert self.holds(self.section[":goal"][0], state, {}), "the goal is not met"

    def of(self, kind):
        return [name for name, own in self.objects if kind in (own, "object")]

    def choices(self, variables, values):
        names, kinds = zip(*typed(variables), strict=True)
        for choice in product(*map(self.of, kinds)):
            yield values | dict(zip(names, choice, strict=True))

    def holds(self, formula, state, values):
        head, *rest = formula
        if head in ("forall", "exists"):
            truths = (self.holds(rest[1], state, one) for one in self.choices(rest[0], values))
            return all(truths) if head == "forall" else any(truths)
        if head in ("and", "or", "not", "oneof", "imply"):
            truths = [self.holds(part, state, values) for part in rest]
            if head == "imply":
                return truths[1] or not truths[0]
            least, most = {"and": (len(rest),) * 2, "or": (1, len(rest)), "not": (0, 0)}.get(
                head, (1, 1)
            )
            return least <= sum(truths) <= most
        if head == "unknown":
            return True
        words = tuple(values.get(word, word) for word in rest)
        return words[0] == words[1] if head == "=" else (head, *words) in state

    def changes(self, effect, state, values):
        head, *rest = effect
        if head == "and":
            for part in rest:
                yield from self.changes(part, state, values)
        elif head == "forall":
            for one in self.choices(rest[0], values):
                yield from self.changes(rest[1], state, one)
        elif head == "when":
            if self.holds(rest[0], state, values):
                yield from self.changes(rest[1], state, values)
        else:
            fact = rest[0] if head == "not" else effect
            yield tuple(values.get(word, word) for word in fact), head != "not"


def mentioned(formula):
    if all(isinstance(item, str) for item in formula):
        yield tuple(formula)
    for item in formula:
        if isinstance(item, list):
            yield from mentioned(item)
