"""Times the resolution reasoner against other provers, and as agents use it.

Run `python benchmarks/reasoner.py [FOLDER]`, where FOLDER holds DIMACS files. sympy and NLTK are
benchmark-only installs. Times are CPU time, and leave out reading the files.
"""

import random
import signal
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from time import process_time

from mesa_hunch.reasoning import ResolutionReasoner, all_of, check_proof, holds
from mesa_hunch.reasoning.files.knowledge_files import read_knowledge_file
from mesa_hunch.reasoning.logic.formula import Or, as_literal, atoms_of, labelled
from mesa_hunch.reasoning.logic.laws import NO_LAWS
from mesa_hunch.reasoning.provers.consistency import ConsistencyChecker
from mesa_hunch.reasoning.reasoners import REASONERS
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import TABLE, block_names, covered, on

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "cnf" / "ten"
LIMIT = 5
STEPS = 100
QUESTIONS = 10


class OutOfTimeError(Exception):
    pass


def timed(solve):
    """The answer and the best of up to five times, or None if it fails or passes the limit."""
    times, started = [], process_time()

    def watch_the_clock(*_):
        if process_time() - started > LIMIT:
            raise OutOfTimeError

    signal.signal(signal.SIGALRM, watch_the_clock)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    try:
        while len(times) < 5 and sum(times) < 1:
            started = process_time()
            answer = solve()
            times.append(process_time() - started)
    except (OutOfTimeError, RecursionError):
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return answer, min(times)


def ours(beliefs):
    reasoner = ResolutionReasoner()
    reasoner.load(beliefs)
    return reasoner.check()


def numbered(beliefs):
    numbers = {atom: number for number, atom in enumerate(atoms_of(beliefs), 1)}
    clauses = (map(as_literal, each.parts if type(each) is Or else [each]) for each in beliefs)
    return [[numbers[atom] * (1 if true else -1) for atom, true in clause] for clause in clauses]


def with_minisat(clauses):
    from pysat.solvers import Minisat22

    def solve():
        with Minisat22(bootstrap_with=clauses) as solver:
            return solver.solve_limited(expect_interrupt=True)

    return solve


def with_sympy(clauses):
    from sympy import And, Not, Or, Symbol, satisfiable

    def literal(number):
        return Symbol(f"x{number}") if number > 0 else Not(Symbol(f"x{-number}"))

    formula = And(*(Or(*map(literal, clause)) for clause in clauses))
    return lambda: satisfiable(formula, algorithm="dpll2") is not False


def with_nltk(clauses):
    from nltk.inference.resolution import ResolutionProver
    from nltk.sem.logic import Expression

    texts = (" | ".join(f"{'-' * (n < 0)}var{abs(n)}(it)" for n in clause) for clause in clauses)
    assumptions = [Expression.fromstring(text) for text in texts]
    return lambda: not ResolutionProver().prove(None, assumptions)


PEERS = {"pysat": with_minisat, "sympy": with_sympy, "nltk": with_nltk}


def against_peers(folder):
    paths = sorted(folder.glob("*.cnf"))
    if not paths:
        print(f"No DIMACS files in {folder}, so no comparison with other provers.")
        return
    peers = {name: prepare for name, prepare in PEERS.items() if find_spec(name)}
    for name in PEERS.keys() - peers.keys():
        print(f"{name} is not installed, so it is left out.")
    print(f"Milliseconds to settle each file ('-' is not within {LIMIT} s)")
    print(f"{'':22}" + "".join(f"{name:>10}" for name in ("ours", "checking", *peers)))
    pairs = {name: [] for name in peers}
    for path in paths:
        beliefs = [entry.formula for entry in read_knowledge_file(path).entries]
        if (own := timed(lambda beliefs=beliefs: ours(beliefs))) is None:
            print(f"{path.name:22}{'-':>10}")
            continue
        found, started = own[0], process_time()
        if found.consistent:
            assert holds(all_of(beliefs), {atom for atom, true in found.model.items() if true})
        else:
            assert check_proof(found.proof, NO_LAWS, beliefs)
        row = [own[1], process_time() - started]
        for name, prepare in peers.items():
            theirs = timed(prepare(numbered(beliefs)))
            right = theirs is not None and theirs[0] == found.consistent
            row.append(theirs[1] if right else None)
            pairs[name] += [(theirs[1], own[1])] if right else []
        cells = ("-" if seconds is None else f"{seconds * 1e3:.1f}" for seconds in row)
        print(f"{path.name:22}" + "".join(f"{cell:>10}" for cell in cells), flush=True)
    for name, both in pairs.items():
        print(f"{name} settles {len(both)} of {len(paths)}", end="")
        if both:
            total = sum(theirs for theirs, _ in both) / sum(own for _, own in both)
            mean = geometric_mean(theirs / own for theirs, own in both)
            print(f"; its time over ours: {total:.2f} in total, {mean:.2f} geometric mean", end="")
        print()


def agent_steps(blocks, seen):
    """For random states: facts about the blocks in sight, clues about others, and questions."""
    rng, atoms = random.Random(0), block_laws(blocks).atoms
    for _ in range(STEPS):
        order = rng.sample(blocks, len(blocks))
        below = [TABLE if rng.random() < len(blocks) ** -0.5 else each for each in order[:-1]]
        supports = dict(zip(order, [TABLE, *below], strict=True))
        beliefs = []
        for block, support in supports.items():
            if rng.random() < seen:
                beliefs += on(block, support), labelled(covered(block), block in below)
            elif rng.random() < 0.5:
                beliefs.append(on(block, support) | rng.choice(atoms))
        yield beliefs, rng.sample(atoms, QUESTIONS)


def as_agents_use_it():
    print(f"\nMilliseconds a step, with new beliefs and {QUESTIONS} questions run to the end")
    print("blocks  seen      load       ask  sat load   sat ask  sat/ours  consistency")
    for count in (8, 20, 50):
        laws = block_laws(blocks := block_names(count))
        reasoners, checker = [kind(laws) for kind in REASONERS.values()], ConsistencyChecker(laws)
        for reasoner in reasoners:
            reasoner.load([])
        checker.give_up([])
        for seen in (0.3, 1.0):
            steps, times, outcomes = list(agent_steps(blocks, seen)), [], []
            for reasoner in reasoners:
                loading = asking = 0.0
                outcomes.append([])
                for beliefs, questions in steps:
                    started = process_time()
                    reasoner.load(beliefs)
                    loaded = process_time()
                    outcomes[-1] += [reasoner.ask(question).outcome for question in questions]
                    loading, asking = loading + loaded - started, asking + process_time() - loaded
                times += loading, asking
            assert outcomes[0] == outcomes[1]
            started = process_time()
            assert not any(checker.give_up(beliefs) for beliefs, _ in steps)
            upkeep = (process_time() - started) / STEPS * 1e3
            cells = "".join(f"{seconds / STEPS * 1e3:10.2f}" for seconds in times)
            print(
                f"{count:6}{seen:6.0%}{cells}{sum(times[2:]) / sum(times[:2]):10.1f}{upkeep:13.2f}"
            )


def main():
    against_peers(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
    as_agents_use_it()


if __name__ == "__main__":
    main()
