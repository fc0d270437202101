"""A 20-block tower in full sight: time for each move, against python-agentspeak.

Both build the same tower from the same random starts, with no probes and no logs. The peer is
spared sensing: its action hands it just the two beliefs that changed. Times are CPU time.
"""

from importlib.util import find_spec
from itertools import pairwise
from time import process_time

from mesa_hunch.scenarios import HunchModel, load_scenario
from mesa_hunch.worlds.blocks import TABLE

BLOCKS, SEEDS = 20, 30

PROGRAM = """
clear(table).
clear(X) :- not on(_, X).

+!on(X, Y) : on(X, Y).
+!on(X, Y) <- !clear(X); !clear(Y); !move(X, Y).
+!clear(X) : clear(X).
+!clear(X) : on(Y, X) <- !clear(Y); !move(Y, table).
+!move(X, Y) : on(X, Old) <- .move(X, Y); -on(X, Old); +on(X, Y).
"""


def ours(scenario):
    started = process_time()
    model = HunchModel(scenario, collect=False)
    built = process_time()
    model.run_model()
    seconds = process_time() - built
    assert model.solved
    return (built - started, seconds, model.recording.totals.counts["moves"]), model.world


def theirs(world):
    import agentspeak
    import agentspeak.runtime
    import agentspeak.stdlib

    supports = {block.lower(): below.lower() for block, below in world.start.items()}
    actions, moves = agentspeak.Actions(agentspeak.stdlib.actions), []

    @actions.add(".move", 2)
    def move(agent, term, intention):
        block, place = (str(agentspeak.grounded(one, intention.scope)) for one in term.args)
        assert not ({block, place} - {TABLE.lower()}) & set(supports.values())
        supports[block] = place
        moves.append(block)
        yield

    facts = "".join(f"on({block}, {below}).\n" for block, below in supports.items())
    goals = "; ".join(f"!on({x}, {y})" for y, x in pairwise(["table", *reversed(supports)]))
    source = f"{facts}!tower.\n{PROGRAM}+!tower <- {goals}.\n"
    started = process_time()
    environment = agentspeak.runtime.Environment()
    agent = environment.build_agent(agentspeak.StringSource("tower.asl", source), actions)
    built = process_time()
    environment.run_agent(agent)
    seconds = process_time() - built
    assert supports == {block.lower(): below.lower() for block, below in world.supports.items()}
    return built - started, seconds, len(moves)


def main():
    if not find_spec("agentspeak"):
        print("python-agentspeak is not installed: pip install -r benchmarks/requirements.txt")
        return
    settings = {"probes": 0, "world": {"blocks": BLOCKS, "goal": "tower", "sight": 1.0}}
    # The first run in a process builds the laws, which every later run and agent shares.
    first, _ = ours(load_scenario(settings))
    mine, peers = [], []
    for seed in range(SEEDS):
        timing, world = ours(load_scenario(settings, seed=seed))
        mine.append(timing)
        peers.append(theirs(world))
    totals = [[sum(column) for column in zip(*rows, strict=True)] for rows in (mine, peers)]
    for name, (setup, seconds, moves) in zip(("mesa-hunch", "agentspeak"), totals, strict=True):
        print(
            f"{name:11} {moves / SEEDS:.1f} moves, {1000 * seconds / moves:.3f} ms a move, "
            f"{1000 * setup / SEEDS:.1f} ms to set up"
        )
    print(f"the first run also builds the laws: {first[1] - mine[0][1]:.2f} s, once")
    (_, seconds, moves), (_, peer_seconds, peer_moves) = totals
    print(f"time for a move, ours over theirs: {seconds / moves / (peer_seconds / peer_moves):.2f}")


if __name__ == "__main__":
    main()
