"""The options of `/force`, `/feat` and `/odds`, which their forms share."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import CONSTRUCTIONS, DoorSpec, feat_at
from bot.model.params import AttemptParams, Name
from bot.model.records import AttemptTerms
from bot.model.settings import System
from bot.model.ways import FeatTerms
from bot.options import shared
from bot.options.parsing import values
from bot.options.parsing.option import Flag, Option
from bot.options.parsing.passage import LineContext, Reading
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Named
from bot.table.actors import member_names
from bot.table.table import Table
from rules.dice.keyboard import plain
from rules.gurps import Construction, Grade
from rules.oldschool import Feat, Task

EFFORT = Option("Extra Effort: more ST, such as +2 or 10%", values.effort, aliases=["extra effort"])
KIND = Option(
    "What is in the way",
    values.task,
    list(values.by_value(Task)),
    bare=["stuck", "locked", "bars"],
    says="{}",
)
BASE = Option("A custom feat's base percentage", values.percentage)
STEP = Option("A custom feat's percentage for each +1; the base if not given", values.percentage)

_BETWEEN_HELPERS = re.compile(r"\s*(?:[,;+&]|\band\b)\s*|(?<=[\d>])\s+(?=\d|<@)")
_MOST_HELPERS = 20
_GURPS_ONLY = {"st", "skill", "lifting", "crowbar", "effort", "will", "motivated", "fp", "helpers"}
_PERCENTILE_ONLY = {"strength", "base", "step", "target", "method"}
_HEAVING = ("kick", "shoulder", "shove", "push", "pull", "heave", "break", "down", "in")


class _HelperList(Named):
    """The helpers in `/force`. Only the party's names tell Salt and Pepper from two people."""

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        if _BETWEEN_HELPERS.search(plain(text)):
            line.wants_names = True
        return super().whole(text, line)


class AttemptOptions(Options):
    """The options of a way past a door, whether they were typed or given in its form."""

    def params(self) -> AttemptParams:
        return self._at(_construction(self), _feat(self))

    def check(self, _table: Table) -> None:
        self.params()

    def _at(self, door: Construction | None, feat: Feat | None) -> AttemptParams:
        """The attempt at a door of this construction or feat. None means that none was typed."""
        given = self.given.get
        typed = FeatTerms(feat, given("target"), given("method"))
        terms = AttemptTerms(
            stats=shared.typed_stats(self),
            modifier=given("modifier"),
            blows=given("blows"),
            feat=None if typed == FeatTerms() else typed,
        )
        effort = given("effort")
        return AttemptParams(
            terms=terms,
            character=given("character"),
            hidden=given("hidden"),
            helpers=_helpers(given("helpers"), self.names.get("helpers", ())),
            effort=replace(effort, motivated=bool(given("motivated"))) if effort else None,
            door=given("door"),
            new=given("new"),
            description=DoorSpec(
                door, feat, typed.target, typed.method, dr=given("dr"), hp=given("hp")
            ),
            ablative=given("ablative"),
            percentages_only=given("base") is not None and given("kind") is None,
        )


class ForceOptions(AttemptOptions):
    """The options of `/force`."""

    example = "st:14 crowbar lock:heavy"
    filler = _HEAVING
    st = shared.ST
    skill = shared.forced_entry(values.skill_at_dx, alone=values.DX_THEN_LEVEL)
    lifting = shared.LIFTING
    crowbar = shared.CROWBAR
    lock = shared.LOCK
    metal = shared.METAL
    bar = shared.BAR
    stuck = shared.STUCK
    door = shared.DOOR
    new = shared.NEW
    effort = EFFORT
    will = shared.WILL
    motivated = Flag("Fear, anger or a loved one drives the Extra Effort: +5")
    fp = shared.FP
    modifier = shared.MODIFIER
    character = shared.CHARACTER
    hidden = shared.HIDDEN
    helpers = _HelperList(
        "Others heaving: their ST, or their names, with commas between",
        member_names,
        most=limits.LABEL,
    )

    def params(self) -> AttemptParams:
        if self.motivated and not self.effort:
            raise Refusal(
                "`motivated` helps only with Extra Effort. Add `effort`, as in `effort:+2`."
            )
        return super().params()


class FeatOptions(AttemptOptions):
    """The options of `/feat`."""

    example = "stuck strength:16"
    filler = _HEAVING
    kind = KIND
    strength = shared.STRENGTH
    door = shared.DOOR
    new = shared.NEW
    base = BASE
    step = STEP
    target = shared.TARGET
    modifier = shared.CHANCE_MODIFIER
    method = shared.METHOD
    character = shared.CHARACTER
    hidden = shared.HIDDEN


class OddsOptions(ForceOptions):
    """The options of `/odds`, where a door may be described in either system's words."""

    example = "st:14 lock:heavy"
    kind = KIND
    strength = shared.STRENGTH
    base = BASE
    step = STEP
    target = shared.TARGET
    method = shared.METHOD

    @property
    def system(self) -> System | None:
        """The game system that the typed stats belong to, or None if none were typed."""
        gurps = _GURPS_ONLY & self.given.keys()
        percentile = _PERCENTILE_ONLY & self.given.keys()
        if gurps and percentile:
            raise Refusal(f"`{min(gurps)}` and `{min(percentile)}` belong to different systems.")
        if gurps:
            return System.GURPS
        return System.PERCENTILE if percentile else None

    @property
    def names_a_door(self) -> bool:
        """Whether the options name a prepared door or describe another."""
        return bool(self.door or self.kind or _construction(self))

    def check(self, table: Table) -> None:
        self.params_in(self.system or table.settings.system)

    def params_in(self, system: System) -> AttemptParams:
        """The attempt in one system's terms, whichever system's words described the door."""
        door = _construction(self)
        feat = _feat(self)
        if door and feat and feat_at(door) != feat:
            raise Refusal("That describes the door twice, and differently. Give one description.")
        if system is System.PERCENTILE:
            return self._at(None, feat_at(door) if door else feat)
        if feat and not door:
            door = CONSTRUCTIONS.get(feat.task)
        return self._at(door, None)


def _helpers(typed: Name | None, party: Sequence[str]) -> tuple[int | Name, ...]:
    if typed is None:
        return ()
    if typed.key in ("no", "none", "nobody"):
        return (0,)
    texts = _split_helpers(typed.text, party)
    if len(texts) > _MOST_HELPERS:
        raise Refusal(f"The limit is {_MOST_HELPERS} helpers.")
    helpers: list[int | Name] = []
    for text in texts:
        number = re.fullmatch(r"(?:st ?)?(-?\d+)", plain(text))
        helpers.append(shared.ST.read_alone(number[1]) if number else Name(text))
    return tuple(helpers)


def _split_helpers(text: str, party: Sequence[str]) -> list[str]:
    """Cut a list of helpers apart, but not within a name in `party`, such as Salt and Pepper."""
    masked = plain(text)
    for name in sorted(map(plain, party), key=len, reverse=True):
        if _BETWEEN_HELPERS.search(name):
            masked = masked.replace(name, "x" * len(name))
    helpers = []
    start = 0
    for gap in _BETWEEN_HELPERS.finditer(masked):
        helpers.append(text[start : gap.start()])
        start = gap.end()
    helpers.append(text[start:])
    return [helper for helper in helpers if helper]


def parts(options: Options) -> dict[str, Grade | None]:
    given: dict[str, Grade | None] = {
        name: options.given[name] for name in ("lock", "metal", "bar") if name in options.given
    }
    if options.given.get("stuck") and any(given.values()):
        raise Refusal("A door is either merely `stuck` or locked, barred or metalwork, not both.")
    return given


def _construction(options: Options) -> Construction | None:
    given = parts(options)
    door = Construction(given.get("lock"), given.get("metal"), given.get("bar"))
    return None if door.stuck and not options.given.get("stuck") else door


def _feat(options: Options) -> Feat | None:
    kind, base, step = map(options.given.get, ("kind", "base", "step"))
    if base is None and step is None:
        return Feat.of(kind) if kind else None
    if kind not in (None, Task.CUSTOM):
        raise Refusal(f"`kind:{kind}` has its own percentages. For yours, use `kind:custom`.")
    return Feat.of(Task.CUSTOM) if base is None else Feat.custom(base, step)
