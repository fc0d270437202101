"""Stands in for the Java environment of lost_things.mas2j."""

ROOMS = ["hall", "kitchen", "study", "lounge", "bedroom", "bathroom"]
# On a working day and on a day off, each thing has its usual room.
HABITS = [
    {"keys": "study", "glasses": "bedroom", "phone": "kitchen"},
    {"keys": "lounge", "glasses": "bathroom", "phone": "bedroom"},
]


def evening(rng, tidiness):
    usual = HABITS[rng.integers(2)]
    return {
        thing: room if rng.random() < tidiness else ROOMS[rng.integers(len(ROOMS))]
        for thing, room in usual.items()
    }


class Flat:
    """A robot looks for the keys, the glasses and the phone, in six rooms."""

    def __init__(self, rng, tidiness=0.8, evenings=30):
        self.left_in, self.at, self.held, self.walked = evening(rng, tidiness), "hall", [], 0
        # The rest matters only once `in` is hidden.
        self.ranges = {"in": [list(self.left_in), ROOMS]}
        self.steady, self.one_valued = True, ["in"]
        past = [evening(rng, tidiness) for _ in range(evenings)]
        self.experience = {
            f"in({thing},{room})": [one[thing] == room for one in past]
            for thing in self.left_in
            for room in ROOMS
        }

    def percepts(self, agent):
        if agent == "robot":
            yield f"at({self.at})"
            yield from (f"holding({thing})" for thing in self.held)
            yield from (f"in({thing},{room})" for thing, room in self.left_in.items())

    def sees(self, agent, predicate, thing, room):
        return agent == "robot" and thing in self.left_in and room == self.at

    def go(self, agent, room):
        self.walked += room != self.at
        self.at = room

    def take(self, agent, thing):
        if self.left_in[thing] != self.at:
            return False
        self.held.append(thing)
