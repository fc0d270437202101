"""Takes one step of any Mesa model, with the events that are scheduled for it."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import partial
from typing import Any

import mesa

_WAYS_TO_RUN = {"run_for", "run_until", "run_next_event"}


def stepper(model: mesa.Model, from_outside: bool = False) -> Callable[[], Any]:
    """What takes the model's next step.

    Since Mesa 3.5 that is `model.step`. Before, only a simulator runs scheduled events. With
    `from_outside`, the simulator need not be among the model's attributes.
    """
    if hasattr(mesa.Model, "run_for"):
        return model.step
    from mesa.experimental.devs.simulator import Simulator

    # Nothing leads from a model to such a simulator, so only the garbage collector knows of it.
    known = gc.get_objects() if from_outside else vars(model).values()
    simulators = [one for one in known if issubclass(type(one), Simulator) and one.model is model]
    if not simulators or _runs_its_simulator(model):
        return model.step
    return partial(simulators[0].run_for, 1)


def _runs_its_simulator(model: mesa.Model) -> bool:
    codes = (getattr(vars(kind).get("step"), "__code__", None) for kind in type(model).__mro__)
    return any(code and _WAYS_TO_RUN.intersection(code.co_names) for code in codes)
