"""Characters as they stand at one table."""

from dataclasses import dataclass, field
from typing import Any, Self

from bot.model.chances import Level
from bot.model.sheet import Sheet
from bot.store.characters import Character
from bot.store.sql import Rows, dump, load
from rules.gurps import Fatigue

THEMSELF = ""  # The key of a user who plays without a character.


@dataclass(slots=True)
class Actor:
    table_id: int
    user_id: int
    key: str
    name: str
    met: bool = False
    typed: Sheet = Sheet()
    """The last stats that were typed, for want of a saved character."""
    fatigue: Fatigue = Fatigue()
    last_door: int | None = None
    last_hidden_door: int | None = None
    levels: dict[str, Level] = field(default_factory=dict)
    """Those that were typed for skills the sheet lacks."""
    in_party: bool | None = None
    """None unless a GM has said."""
    character_id: int | None = None
    id: int = 0
    character: Character | None = None

    def playing(self, character: Character | None) -> Self:
        self.character, self.character_id = character, character.id if character else None
        self.take_saved_maximum()
        return self

    def take_saved_maximum(self) -> None:
        if self.character and self.character.sheet.fp is not None:
            self.fatigue = self.fatigue.with_maximum(self.character.sheet.fp)

    @property
    def sheet(self) -> Sheet:
        return self.character.sheet if self.character else self.typed

    @property
    def known(self) -> Sheet:
        """The saved stats, with typed ones for any that they lack."""
        return self.typed.overlaid(self.character.sheet) if self.character else self.typed

    @property
    def stranger(self) -> bool:
        """A name that has not been used here before, and so may be a slip."""
        return not (self.id or self.character or self.key == THEMSELF)

    def stats_for(self, typed: Sheet, leads: tuple[str, ...], group: tuple[str, ...]) -> Sheet:
        """The stats to roll with. Without a saved one, typing a lead stat starts `group` afresh."""

        def led(sheet: Sheet) -> bool:
            return any(getattr(sheet, lead) is not None for lead in leads)

        saved = self.character.sheet if self.character else Sheet()
        if led(saved):
            return saved.overlaid(typed)
        last = self.typed.without(group) if led(typed) else self.typed
        self.typed = last.overlaid(typed)
        return last.overlaid(saved).overlaid(typed) if self.character else self.typed


class Actors(Rows):
    def _where(self, where: str, *values: object) -> list[Actor]:
        return [_actor(row) for row in self._sql(f"SELECT * FROM actors WHERE {where}", values)]

    def get(self, actor_id: int | None) -> Actor | None:
        return next(iter(self._where("id = ?", actor_id)), None)

    def find(self, table_id: int, user_id: int, key: str) -> Actor | None:
        found = self._where("table_id = ? AND user_id = ? AND key = ?", table_id, user_id, key)
        return next(iter(found), None)

    def at(self, table_id: int, *, unmet: bool) -> list[Actor]:
        return self._where(
            "table_id = ? AND (met OR ?) ORDER BY name, user_id, key", table_id, unmet
        )

    def of(self, table_id: int, user_id: int, *, unmet: bool) -> list[Actor]:
        where = "table_id = ? AND user_id = ? AND (met OR ?) ORDER BY name"
        return self._where(where, table_id, user_id, unmet)

    def count(self, table_id: int, user_id: int) -> int:
        query = "SELECT count(*) FROM actors WHERE table_id = ? AND user_id = ?"
        return int(self._sql(query, (table_id, user_id)).fetchone()[0])

    def delete(self, actor_id: int) -> None:
        self._sql("DELETE FROM actors WHERE id = ?", (actor_id,))

    def save(self, actor: Actor) -> None:
        actor.id = self._save(
            "actors",
            actor.id,
            {"table_id": actor.table_id, "user_id": actor.user_id},
            key=actor.key,
            name=actor.name,
            met=actor.met,
            stats=dump(actor.typed),
            fatigue=dump(actor.fatigue),
            last_door=actor.last_door,
            last_hidden_door=actor.last_hidden_door,
            levels=dump(actor.levels),
            in_party=actor.in_party,
            character_id=actor.character_id,
        )

    def clear(self, table_id: int) -> None:
        self._sql("DELETE FROM actors WHERE table_id = ?", (table_id,))


def _actor(row: tuple[Any, ...]) -> Actor:
    actor_id, table, user, key, name, met, typed, fatigue, *doors, character, in_party, levels = row
    last_door, last_hidden_door = doors
    return Actor(
        table,
        user,
        key,
        name,
        bool(met),
        load(typed, Sheet),
        load(fatigue, Fatigue),
        last_door,
        last_hidden_door,
        load(levels, dict[str, Level]),
        None if in_party is None else bool(in_party),
        character,
        actor_id,
    )
