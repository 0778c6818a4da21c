"""Listening at a door, and checking it for traps. Both are searches, and are told as finds are."""

from bot.errors import Refusal
from bot.model.chances import Level
from bot.model.characters import traits
from bot.model.searches import HiddenSearch, OpenSearch, Search, Source
from bot.model.settings import System
from bot.model.ways import Verdict, WayKey
from bot.model.ways.listening import SenseOrder
from bot.table.secrets import looks
from bot.table.secrets.looks import Thing
from bot.table.table import Table
from bot.table.ways.way import Effects, Lacking, Scene, Way, level_for, system_at
from bot.text import escape
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import LISTEN, Chance


class _Sensing(Way[SenseOrder, Search]):
    """What is heard or found is never in a player's view, however well the door is known."""

    order = SenseOrder
    hidden_by_default = True
    shows_all_typed = True

    def retry(
        self, table: Table, scene: Scene, _: Search, order: SenseOrder
    ) -> tuple[Search, Effects]:
        return self.attempt(table, scene, order)

    def in_full(self, _: Verdict, deed: Search) -> OpenSearch:
        return looks.rolled_openly(deed)

    def at_secret_door(self, _: Verdict, deed: Search) -> OpenSearch:
        return looks.rolled_openly(deed)

    def hidden(self, _: Verdict, deed: Search) -> HiddenSearch:
        return looks.rolled_hidden(deed)

    def for_gms(self, _: Verdict, deed: Search) -> Search:
        return deed


class Listening(_Sensing):
    key = WayKey.LISTEN

    def attempt(self, table: Table, scene: Scene, order: SenseOrder) -> tuple[Search, Effects]:
        actor, door = scene.actor, scene.door
        refuse_if_down(actor.fatigue)
        if scene.tries.attempts:
            another = "" if scene.pressed else " For another door, add `new`."
            raise Refusal(f"{escape(actor.name)} has listened at this door already.{another}")
        sheet, gurps = actor.known, system_at(table, door) is System.GURPS
        hearing = traits.level(sheet, "Hearing") if gurps else None
        typed = order.level
        if isinstance(typed, int) and not gurps:
            raise Refusal("Give an old-school Listen as `2 in 6` or `25%`.")
        saved = traits.chance(sheet, "Listen") if hearing is None else hearing
        level: Level | None = level_for(scene, system_at(table, door), typed, saved)
        if level is None and gurps and not sheet.old_school:
            message = "What is your Hearing? Add it as `skill`, as in `skill:12`."
            raise Lacking(self.key, System.GURPS, message)
        level = LISTEN if level is None else level
        skill = "Listen" if isinstance(level, Chance) else "Hearing"
        look = looks.skill_look(table, actor, skill, level, order.roll.modifier)
        sound = Thing.at_door(Source.SOUND, door.id, door.spec.sound, None)
        return looks.judge(table, [(actor, look)], [sound], Source.SOUND), Effects()


class CheckingForTraps(_Sensing):
    key = WayKey.TRAPS

    def attempt(self, table: Table, scene: Scene, order: SenseOrder) -> tuple[Search, Effects]:
        actor, door, modifier = scene.actor, scene.door, order.roll.modifier
        refuse_if_down(actor.fatigue)
        sheet, gurps = looks.searching_stats(actor), system_at(table, door) is System.GURPS
        saved = traits.level(actor.known, "Traps", on="Per")
        level = level_for(scene, System.GURPS, order.level, saved) if gurps else None
        if level is not None:
            look = looks.skill_look(table, actor, "Per-based Traps", level, modifier)
        elif gurps and not sheet.old_school:
            raise Lacking(self.key, System.GURPS, "Give your Per-based Traps, or else Per −5.")
        else:
            look = looks.old_school_look(table, actor, sheet, table.settings.method, modifier)
        trap = Thing.at_door(Source.TRAP, door.id, door.trap, door.spec.spot if door.trap else None)
        return looks.judge(table, [(actor, look)], [trap], Source.TRAP), Effects()
