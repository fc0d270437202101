"""The reasoners and guessers that an experiment puts its questions to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ....agents.settings import AgentSettings
from ....reasoning.guessers.factory import GUESSERS
from ....reasoning.names import name_of
from ....reasoning.reasoners import REASONERS

BASELINE_GUESSERS = ("prior", "coin")
"""The guessers that take part whichever others do."""


class Methods(NamedTuple):
    """Who answers. Every cell of an experiment has the same, so that all face every question.

    Attributes:
        guessers: Each guesser by name, with the agents' own first.
        reasoners: Each reasoner, likewise.
        budgets: Those of the agents, which are tried beside `BUDGETS`.
    """

    guessers: dict[str, Any]
    reasoners: dict[str, Any]
    budgets: list[int | None]

    @classmethod
    def of(cls, agents: Sequence[AgentSettings], guessers: Iterable[Any] = GUESSERS) -> Methods:
        """Those that these agents use, with these guessers and the built-in reasoners."""
        return cls(
            _by_name([*(agent.guesser for agent in agents), *guessers, *BASELINE_GUESSERS]),
            _by_name([*(agent.reasoner for agent in agents), *REASONERS]),
            list(dict.fromkeys(agent.budget for agent in agents)),
        )

    def guesser_name(self, choice: Any) -> str:
        """The name under which this guesser answers."""
        return repr(choice) if repr(choice) in self.guessers else name_of(choice)


def _by_name(choices: list[Any]) -> dict[str, Any]:
    """Two classifiers of one class are told apart by their parameters."""
    distinct = {repr(choice): choice for choice in choices}
    names = Counter(map(name_of, distinct.values()))
    return {name_of(one) if names[name_of(one)] == 1 else key: one for key, one in distinct.items()}
