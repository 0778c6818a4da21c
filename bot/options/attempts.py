"""The options of `/force`, `/feat` and `/odds`, and the orders they make."""

from dataclasses import replace

from bot.errors import Refusal
from bot.model.doors import CONSTRUCTIONS, Obstacle, feat_at
from bot.model.orders import DoorOrder
from bot.model.settings import System
from bot.options import shared, values
from bot.options.kinds import Flag
from bot.options.reader import Option, Options
from rules.gurps import Construction, Effort, Grade
from rules.oldschool import Feat, Task

EFFORT = Option(
    "Extra Effort: more ST, such as +2 or 10%",
    values.effort,
    ["+1", "+2", "+3", "5%", "10%", "20%"],
)
MOTIVATED = Flag("Fear, anger or a loved one drives the Extra Effort: +5")
KIND = Option(
    "What is in the way",
    values.task,
    [each.value for each in Task],
    bare=["stuck", "locked", "bars"],
)
BASE = Option("A custom feat's base percentage", values.percentage, shared.PERCENTAGES)
STEP = Option(
    "A custom feat's percentage for each +1; the base if not given",
    values.percentage,
    shared.PERCENTAGES,
)

_GURPS_ONLY = {"st", "skill", "lifting", "crowbar", "effort", "will", "motivated", "fp"}
_PERCENTILE_ONLY = {"strength", "base", "step", "target", "method"}


class ForceOptions(Options):
    st = shared.ST
    skill = shared.SKILL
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
    motivated = MOTIVATED
    fp = shared.FP
    modifier = shared.MODIFIER
    character = shared.CHARACTER
    hidden = shared.HIDDEN

    def force_order(self) -> DoorOrder:
        if self.motivated and not self.effort:
            raise Refusal(
                "`motivated` helps only with Extra Effort. Add `effort`, as in `effort:+2`."
            )
        return _order(self, Obstacle(construction(self)), self._effort)

    @property
    def _effort(self) -> Effort | None:
        return self.effort and replace(self.effort, motivated=bool(self.motivated))


class FeatOptions(Options):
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

    def order(self) -> DoorOrder:
        obstacle = Obstacle(None, _feat(self), self.target, self.method)
        return _order(self, obstacle)


class OddsOptions(ForceOptions):
    """A door may be described in either system's words."""

    kind = KIND
    strength = shared.STRENGTH
    base = BASE
    step = STEP
    target = shared.TARGET
    method = shared.METHOD

    @property
    def system(self) -> System | None:
        """The one that the stats given belong to."""
        gurps, percentile = _GURPS_ONLY & self.given.keys(), _PERCENTILE_ONLY & self.given.keys()
        if gurps and percentile:
            raise Refusal(f"`{min(gurps)}` and `{min(percentile)}` belong to different systems.")
        return System.GURPS if gurps else System.PERCENTILE if percentile else None

    @property
    def names_a_door(self) -> bool:
        return bool(self.door or self.kind or construction(self))

    def order(self, system: System) -> DoorOrder:
        door, feat = construction(self), _feat(self)
        if door and feat and feat_at(door) != feat:
            raise Refusal("That describes the door twice, and differently. Give one description.")
        if system is System.PERCENTILE:
            return _order(
                self, Obstacle(None, feat_at(door) if door else feat, self.target, self.method)
            )
        return _order(
            self, Obstacle(door or (CONSTRUCTIONS[feat.task] if feat else None)), self._effort
        )


def _order(
    options: ForceOptions | FeatOptions, obstacle: Obstacle, effort: Effort | None = None
) -> DoorOrder:
    percentages_only = "base" in options.given and "kind" not in options.given
    return DoorOrder(
        shared.roll_order(options),
        options.door,
        obstacle,
        bool(options.new),
        effort,
        percentages_only,
    )


def parts(options: Options) -> dict[str, Grade | None]:
    given: dict[str, Grade | None] = {
        name: options.given[name] for name in ("lock", "metal", "bar") if name in options.given
    }
    if options.given.get("stuck") and any(given.values()):
        raise Refusal("A door is either merely `stuck` or locked, barred or metalwork, not both.")
    return given


def construction(options: Options) -> Construction | None:
    door = Construction(**parts(options))
    return None if door.stuck and not options.given.get("stuck") else door


def _feat(options: FeatOptions | OddsOptions) -> Feat | None:
    if options.base is None and options.step is None:
        return Feat.of(options.kind) if options.kind else None
    if options.kind not in (None, Task.CUSTOM):
        raise Refusal(
            f"`kind:{options.kind}` has its own percentages. For yours, use `kind:custom`."
        )
    return Feat.of(Task.CUSTOM) if options.base is None else Feat.custom(options.base, options.step)
