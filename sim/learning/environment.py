"""The environment: PettingZoo's turn-taking, put on one battle after another."""

import operator
import random
import secrets
from functools import partial
from typing import Any, Self

from gymnasium import spaces
from pettingzoo import AECEnv

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import SeededDice, stream
from sim.engine.errors import IllegalAnswerError, UnknownNameError
from sim.engine.protocols import Commander, Scenario
from sim.engine.records import Record
from sim.files import Source
from sim.learning import watching
from sim.learning.knowledge import Knowledge
from sim.learning.menus import Menu, menu_of
from sim.learning.observations import observation, observation_space
from sim.library import commander, loaded
from terrain.validation import unknown

_RENDER_MODES = ("ansi", "human", "rgb_array")
_SEEDS = 2**53  # as many as any reader of JSON holds exactly


class Environment(AECEnv):  # type: ignore[misc]
    """A scenario, by name or from a file, whose agents are its sides.

    An action is a place on the menu, which has at most `menu_size` answers. With an `opponent`,
    that commander plays the enemy and the only agent is `side`, by default the first.
    """

    metadata = {
        "name": "hulldown_v0",
        "render_modes": list(_RENDER_MODES),
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        scenario: Scenario | Source,
        *,
        menu_size: int = 64,
        opponent: str | None = None,
        side: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        size = _whole(menu_size)
        if size is None or size < 2:
            raise ValueError(f"menu_size must be a whole number of 2 or more, not {menu_size!r}")
        if render_mode not in (None, *_RENDER_MODES):
            raise UnknownNameError(unknown("render mode", str(render_mode), _RENDER_MODES))
        self._given, self._size, self.render_mode = scenario, size, render_mode
        self._scenario = loaded(scenario)
        self._opponent = opponent
        self.possible_agents = _agents(self._scenario, opponent, side)
        self._seat(0)

        models = len(self._scenario.header(self._scenario.start(0))["models"])
        self.observation_spaces = {a: observation_space(models, size) for a in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self.possible_agents}
        self.agents: list[str] = []
        self._battle: Battle | None = None
        self._sow(secrets.randbelow(_SEEDS))

    def observation_space(self, agent: str) -> spaces.Dict:
        """Its shapes depend only on the scenario and the size of the menu."""
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        """The places on the menu."""
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin the battle of a seed, or else the next of those that follow from the last seed."""
        number = _draw(self._battles) if seed is None else _seed(seed)
        self._sow(number)
        self._battle = Battle(self._scenario, number)
        self._header = self._battle.record.header
        del self._header["seed"]
        self._known: dict[str, Knowledge] = {}
        self._told = 0
        self._seat(number)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self._go_on()

    def step(self, action: int | None) -> None:
        """Give the answer at a place on the menu. Any other action raises, and changes nothing."""
        battle = self._started()
        if not self.agents:
            raise IllegalAnswerError("Ending the Game", "the battle is over: call reset()")
        if battle.result:
            self._was_dead_step(action)
            return
        answers, place = self.menu, _whole(action)
        if place is None or not 0 <= place < len(answers):
            about = " of ".join(filter(None, self.infos[self.agent_selection].values()))
            fault = f"{action!r} is not a legal action: the {about} takes 0 to {len(answers) - 1}"
            raise IllegalAnswerError("Action mask", fault)
        battle.answer(answers[place])
        self._go_on()

    def observe(self, agent: str) -> dict[str, Any]:
        """The `observation` of all that an agent may know, and its `action_mask`."""
        battle = self._started()
        if self._checked(agent) not in self._known:
            self._known[agent] = Knowledge(self._header, agent)
        self._known[agent].catch_up(battle.events)
        return observation(self._known[agent], *self._asked_of(agent), self._size)

    def last(self, observe: bool = True) -> Any:
        """The deciding agent's observation, reward, termination, truncation and info."""
        self._started()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Each agent in its turn, until the battle is over and all have been told."""
        self._started()
        return super().agent_iter(max_iter)

    @property
    def menu(self) -> tuple[Any, ...]:
        """The answer that each legal action stands for."""
        self._started()
        return self._asked_of(self.agent_selection)[1].answers

    @property
    def record(self) -> Record:
        """All that has happened, with both sides' secrets and the seed. It is not for agents."""
        return self._started().record

    def copy(self, seed: int | None = None) -> Self:
        """An independent environment at the same decision, with dice of its own.

        Copies with the same seed roll alike. Without one, each copy rolls differently.
        """
        # Through a stream of its own, so that even the battle's seed does not give its dice.
        rng = stream(_draw(self._copies) if seed is None else _seed(seed), "copy")
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        number = _draw(rng)
        twin._sow(number)
        twin._seat(number)
        twin.action_spaces = {
            agent: spaces.Discrete(self._size, seed=_draw(rng)) for agent in self.possible_agents
        }
        if self._battle:
            twin._battle = _imagined(self._battle, rng)
            twin._battle.seed = number
            twin._known = {}  # read afresh from the copy's own events
            twin.infos = {agent: dict(info) for agent, info in self.infos.items()}
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """Like PettingZoo's own environments, it is pickled as its settings, without its battle."""
        make = partial(
            type(self),
            menu_size=self._size,
            opponent=self._opponent,
            side=self.possible_agents[0] if self._opponent else None,
            render_mode=self.render_mode,
        )
        return make, (self._given,)

    def render(self) -> Any:
        """The story so far, or a picture of the turn. "human" prints what has not been told."""
        events = self._started().events
        if self.render_mode is None:
            raise ValueError("there is no render mode: pass render_mode='ansi' or 'rgb_array'")
        if self.render_mode == "rgb_array":
            return watching.frame(self.record)
        if self.render_mode == "ansi":
            return watching.story(events)
        if news := watching.story(events[self._told :]):
            print(news)
        self._told = len(events)
        return None

    def close(self) -> None:
        """There is no window or process to release."""

    def _sow(self, seed: int) -> None:
        self._battles, self._copies = stream(seed, "battles"), stream(seed, "copies")

    def _seat(self, seed: int) -> None:
        self._commanders: dict[str, Commander] = {
            side: commander(self._opponent, self._scenario, side, seed)
            for side in self._scenario.sides
            if self._opponent is not None and side not in self.possible_agents
        }

    def _go_on(self) -> None:
        """Let the opponent play until an agent must decide, or settle up if the battle is over."""
        battle = self._started()
        self._menu: Menu | None = None
        while (decision := battle.decision) and decision.side in self._commanders:
            battle.answer(battle.ask(self._commanders[decision.side]))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if decision:
            self.agent_selection = decision.side
            self.infos[decision.side] = {"topic": decision.topic, "subject": decision.subject}
        elif result := battle.result:
            cut_short = result.ended == "turn-limit" and result.winner is None
            for agent in self.agents:
                if result.winner:
                    self.rewards[agent] = 1.0 if agent == result.winner else -1.0
                self.terminations[agent], self.truncations[agent] = not cut_short, cut_short
                self.infos[agent] = {"winner": result.winner, "ended": result.ended}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _asked_of(self, agent: str) -> tuple[Decision | None, Menu]:
        decision = self._started().decision
        if decision is None or decision.side != agent:
            return None, Menu()
        if self._menu is None:
            self._menu = menu_of(decision, self._size)
        return decision, self._menu

    def _started(self) -> Battle:
        if self._battle is None:
            raise RuntimeError("there is no battle yet: call reset() first")
        return self._battle

    def _checked(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise UnknownNameError(unknown("agent", str(agent), self.possible_agents))
        return agent


def _imagined(battle: Battle, rng: random.Random) -> Battle:
    """The battle that a copy plays on."""
    return battle.guess(rng) if battle.decision else battle.copy(dice=SeededDice(_draw(rng)))


def _agents(scenario: Scenario, opponent: str | None, side: str | None) -> list[str]:
    if side is not None and side not in scenario.sides:
        raise UnknownNameError(unknown("side", str(side), scenario.sides))
    if opponent is None and side is not None:
        raise ValueError(f"side={side!r} needs an opponent, such as opponent='tactician'")
    if not isinstance(opponent, str | None):
        raise TypeError(f"opponent must be a commander's name or 'module:Class', not {opponent!r}")
    return list(scenario.sides) if opponent is None else [side or scenario.sides[0]]


def _draw(rng: random.Random) -> int:
    return int(rng.random() * _SEEDS)


def _whole(value: Any) -> int | None:
    """A Python or numpy integer, as an int."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def _seed(seed: Any) -> int:
    if (number := _whole(seed)) is None:
        raise TypeError(f"a seed must be a whole number, not {seed!r}")
    return number
