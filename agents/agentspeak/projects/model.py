"""A Jason project as a Mesa model."""

from __future__ import annotations

import inspect
import runpy
from collections.abc import Iterable, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import mesa

from ....reasoning.errors import InputError, blamed
from ....reasoning.names import importing_from, resolve, suggestion
from ...agent import BDIAgent
from ...communication.messages import Post
from ...roster import roster_of
from ...state import MentalState
from ..language.internal_actions import Runaway
from ..language.outline import method_name
from ..language.program import Program
from ..language.project import MAX_AGENTS, free_name, read_files
from ..runtime.host import print_warning
from ..situated.interpreter import AgentSpeak
from ..situated.talk import Society
from .world import ProjectWorld

NO_ENVIRONMENT = "none"


class JasonProject(mesa.Model):
    """The agents of a Jason project, in a Python class that stands in for its Java environment.

    A step is 100 ms, in which each agent may take one action. The model stops at `.stopMAS`, when
    the class sets `running` to false, or when nothing is left to do.

    Args:
        project: A `.mas2j` or `.asl` file.
        env: The class, as itself or as `file.py:Class`. "none" runs with no environment even if
            the project names one.
        hidden: The predicates to withhold from the percepts, so that they are proved or guessed.
            By default, those in the attribute `hidden` of the class.
        more: Further files of agents.
        rng: The seed.
        **parameters: Keywords for the class.

    Attributes:
        env: The instance of the class. Its attributes can be read as the model's own.
        datacollector: Collects those that are numbers.

    Example:
        >>> class Lamp:
        ...     presses = 0
        ...     def percepts(self, agent):
        ...         return ["lit"] if self.presses else []
        ...     def press(self, agent):
        ...         self.presses += 1
        >>> _ = Path("bob.asl").write_text('!go. +!go <- press. +lit <- .print("I can see").')
        >>> JasonProject("bob.asl", Lamp, rng=0).run_model()
        [bob] I can see
    """

    def __init__(
        self,
        project: str | PathLike[str],
        env: type | str | None = None,
        *,
        hidden: Iterable[str] | None = None,
        more: Sequence[str | PathLike[str]] = (),
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(rng=rng)
        # The class comes first, since its file may define internal actions for the programs.
        kind = None if env in (None, NO_ENVIRONMENT) else _class_of(env, Path(project).parent)
        read = read_files([project, *more])
        if env is None:
            read.refuse_environment()
        self.env = _made(kind, parameters, {"rng": self.rng, "arguments": read.arguments})
        self.__doc__ = kind and inspect.getdoc(kind)
        self.world = ProjectWorld(self, self.env, list(read.programs.values()), hidden)
        self._post, self._minds = Post(), dict[str, AgentSpeak]()
        self._society = Society.of(self._post)
        self._society.create = self._add_agent
        for name, program in read.programs.items():
            self._add_agent(name, program)
        for action in self.world.missing_actions() if kind else ():
            cause = f"it has no method {method_name(action)}, so that action will fail"
            print_warning(type(self.env).__name__, cause)
        self.datacollector = mesa.DataCollector(
            {name: lambda model, name=name: getattr(model.env, name) for name in _numbers(self.env)}
        )
        # With whole paths, `hunch fork` can make the model again from anywhere.
        arguments = roster_of(self).arguments or {}
        arguments |= {"project": Path(project), "more": list(map(Path, more))}
        if isinstance(env, str) and ".py" in env:
            arguments["env"] = locate(env, Path(project).parent)
        elif isinstance(env, type):
            arguments["env"] = f"{env.__module__}:{env.__qualname__}"

    @property
    def status(self) -> int | None:
        """The exit status that was given to `.stopMAS`, or None if that has not run."""
        return self._society.status

    def mute(self) -> None:
        """Keep what the programs print off the console. Warnings still go there."""
        self._society.prints = False

    def step(self) -> None:
        """Let the class `advance`, and then each agent in turn perceive, think and act."""
        is_changing, world = self.world.advance(), self.world
        for agent in list(world.agents.values()):
            agent.step()
            is_changing |= agent.mental_state.journal.action is not None
        for name in [name for name in self._minds if name not in self._society.agents]:
            if self.status is None:
                world.agents[name].remove("killed")
                del self._minds[name], world.terms[name]
        self.datacollector.collect(self)
        is_busy = is_changing or not all(mind.is_at_rest for mind in self._minds.values())
        self.running = self.status is None and is_busy and bool(world.setting("running", True))

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or not hasattr(vars(self).get("env"), name):
            raise AttributeError(f"neither the model nor its environment has {name!r}")
        return getattr(self.env, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self.env)]

    def _add_agent(self, name: str, program: Program) -> str:
        if len(self._minds) >= MAX_AGENTS:
            raise Runaway(f"there may be at most {MAX_AGENTS:,} agents")
        name = free_name(name, self._minds)
        self.world.terms[name] = terms = {}

        def mind(state: MentalState) -> AgentSpeak:
            self._minds[name] = AgentSpeak(state, program, ProjectWorld, terms)
            return self._minds[name]

        experience = self.world.setting("experience") if self.world.rules.predicates else None
        BDIAgent(self, self.world, mind, name=name, post=self._post, experience=experience)
        return name


def locate(env: str, folder: Path) -> str:
    """`file.py:Class` with the file's whole path. It is in the working folder, or in this one."""
    stem, _, name = env.rpartition(".py")
    for path in (Path(f"{stem}.py"), folder / f"{stem}.py"):
        if path.is_file():
            return f"{path.resolve()}{name}"
    raise InputError("env: no such file", f"{stem}.py")


def _class_of(env: Any, folder: Path) -> type:
    if isinstance(env, str | PathLike) and ".py" in str(env):
        stem, _, name = locate(str(env), folder).rpartition(".py")
        path = Path(f"{stem}.py")
        classes = _classes_in(path)
        env = classes.get(name[1:]) if name or len(classes) != 1 else next(iter(classes.values()))
        if env is None:
            hint = suggestion(name[1:], classes) if classes else "it defines none"
            raise InputError(f"env: say which class, as {path.name}:Class: {hint}", path)
    if not isinstance(env := resolve("env", env, {}), type):
        raise InputError(f"env: expected a class, so that each run can make one; got {env!r:.60}")
    return env


def _classes_in(path: Path) -> dict[str, type]:
    """The file is run, not imported, since it may well be called environment.py or time.py."""
    try:
        with importing_from(str(path.parent)):
            names = runpy.run_path(str(path), run_name="<environment>")
    except (Exception, SystemExit) as error:
        ours = Path(__file__).parent, Path(runpy.__file__).parent
        raise blamed(f"cannot load {path.name}:", error, *ours) from error
    classes = {name: one for name, one in names.items() if isinstance(one, type)}
    return {name: one for name, one in classes.items() if one.__module__ == "<environment>"}


def _made(kind: type | None, given: dict[str, Any], offered: dict[str, Any]) -> Any:
    """An instance, made with the given keywords and those of the offered ones that it takes."""
    if kind is None:
        if given:
            raise InputError(f"{next(iter(given))}: no agent has this key, and there is no env")
        return None
    signature = inspect.signature(kind)
    keywords = {key: one for key, one in offered.items() if key in signature.parameters} | given
    try:
        signature.bind(**keywords)
    except TypeError as error:
        own = ", ".join(key for key in signature.parameters if key not in offered) or "nothing"
        raise InputError(f"{kind.__name__} cannot be made: {error}: it takes {own}") from None
    try:
        env = kind(**keywords)
    except Exception as error:
        raise blamed(f"{kind.__name__} raised", error, Path(__file__).parent) from error
    if not callable(getattr(env, "percepts", None)):
        raise InputError(f"env: {kind.__name__} needs a method percepts(self, agent)")
    return env


def _numbers(env: Any) -> list[str]:
    """The attributes that are numbers. A constant, in capitals, is left out."""
    attributes = {**vars(type(env)), **getattr(env, "__dict__", {})}
    numbers = (
        name for name, one in attributes.items() if isinstance(one, Real) and type(one) is not bool
    )
    return [name for name in numbers if name[0] != "_" and not name.isupper() and name != "horizon"]
