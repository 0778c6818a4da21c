"""Importing and exporting a whole dungeon. Planning needs no database, so no table waits for it."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.errors import Refusal
from bot.model import imports, limits
from bot.model.doors import Door, DoorKeys, DoorSpec, Room
from bot.model.imports import (
    BadCells,
    Counts,
    DoorRow,
    Dungeon,
    DungeonFile,
    DungeonImported,
    ImportChoice,
    MustChoose,
    Place,
    Remark,
    SecretRow,
)
from bot.model.plans import SEEN_ALREADY
from bot.model.searches import Feature
from bot.model.settings import TableSettings
from bot.store.dungeon import RoomFeature, Things
from bot.table.doors import party_knows
from bot.table.table import Table
from bot.table.use_cases.prepared import NEW, amended, set_spec, trap_stays, within_bounds
from bot.text import key, quote

_ROOMS_NOT_DOORS = (
    "That looks like a list of rooms, and a row with a `name` is a door, so nothing was imported. "
    "For rooms, head their names `room`, what the table reads `text`, and the rest `note`. "
    "If these are doors, add a `kind` column."
)


@dataclass(frozen=True, slots=True)
class _Contents:
    """Doors, secrets and described rooms, each by its keys."""

    doors: dict[DoorKeys, Door] = field(default_factory=dict)
    secrets: dict[tuple[str, str], RoomFeature] = field(default_factory=dict)
    rooms: dict[str, Room] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.doors or self.secrets or self.rooms)

    def things(self) -> Things:
        return Things(
            door_ids=[door.id for door in self.doors.values()],
            secret_ids=[secret.id for secret in self.secrets.values()],
            room_keys=list(self.rooms),
        )

    def room_keys(self) -> set[str]:
        of_doors = {room for keys in self.doors for room in imports.rooms_of(keys)}
        of_secrets = {room for room, _ in self.secrets}
        return of_doors | of_secrets | self.rooms.keys()

    def names(self) -> list[tuple[str, str | None]]:
        doors = [
            (door.name or "", next(iter(door.spec.room), None)) for door in self.doors.values()
        ]
        secrets = [
            (secret.feature.what or "A secret", secret.room) for secret in self.secrets.values()
        ]
        rooms = [("Text and note", room.name) for room in self.rooms.values()]
        return [*doors, *secrets, *rooms]


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """What an import will delete and write, and the report to give afterwards."""

    deleted: Things
    """All that the file replaces, or else the doors that start afresh in other rooms."""
    written: _Contents
    leftovers: Things
    """What is prepared and not in the file. It stays, unless the GM then asks to remove it."""
    report: DungeonImported
    based_on: int
    """The fingerprint of the dungeon that the plan was made against."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A table's dungeon as it stood when an import began."""

    table_id: int
    settings: TableSettings
    partys_room: str | None
    prepared: _Contents
    known_doors: set[int]
    """The ids of the doors that the party knows of."""
    fingerprint: int


def export(table: Table) -> Dungeon:
    table.require_gm()
    return Dungeon(
        [(door.name or "", door.spec) for door in table.store.doors.prepared(table.id)],
        [(secret.room, secret.feature) for secret in table.store.features.at(table.id)],
        list(table.store.rooms.by_key(table.id).values()),
    )


def snapshot(table: Table) -> Snapshot:
    """Return all that an import is planned against, for a GM."""
    table.require_gm()
    store = table.store
    prepared = _Contents(
        doors=store.doors.by_keys(table.id),
        secrets=store.features.by_key(table.id),
        rooms=store.rooms.by_key(table.id),
    )
    return Snapshot(
        table_id=table.id,
        settings=table.settings,
        partys_room=table.state.room,
        prepared=prepared,
        known_doors={door.id for door in prepared.doors.values() if party_knows(door)},
        fingerprint=store.outline.fingerprint(table.id),
    )


def plan_import(
    snapshot: Snapshot, file: DungeonFile, choice: ImportChoice | None = None
) -> ImportPlan:
    """Work out what a file adds or updates, keeping what play has done. Call it on a thread.

    Until the GM has made a `choice`, it raises `MustChoose` if anything is prepared and the file
    would add to it or change it.
    """
    if choice or file.faults or snapshot.prepared.is_empty:
        return _Planner(snapshot, file, choice or ImportChoice.UPDATE).plan()
    try:
        update = _Planner(snapshot, file, ImportChoice.UPDATE).plan()
    except Refusal as obstacle:
        if _could_replace(snapshot, file):
            raise MustChoose(obstacle) from None
        raise
    if not update.written.is_empty:
        raise MustChoose(update.report)
    return update


def _could_replace(snapshot: Snapshot, file: DungeonFile) -> bool:
    """Return whether a file would import if nothing were prepared."""
    try:
        _Planner(snapshot, file, ImportChoice.REPLACE).plan()
    except Refusal:
        return False
    return True


def apply_import(table: Table, plan: ImportPlan) -> DungeonImported:
    """Write a planned import, unless the dungeon or the settings have changed since."""
    table.require_gm()
    store = table.store
    state = table.state
    same_dungeon = store.outline.fingerprint(table.id) == plan.based_on
    if not same_dungeon or table.settings != plan.report.settings:
        raise Refusal("The dungeon changed just then, so nothing was imported. Send it again.")
    with within_bounds(table):
        store.outline.delete(table.id, plan.deleted)
        store.doors.save_all(plan.written.doors)
        store.features.save_all(plan.written.secrets)
        store.rooms.save_all(table.id, plan.written.rooms)
    state.imported = table.caller.ref
    if plan.report.replaced:
        table.begin_new_game()
        store.discoveries.clear(table.id)
    if state.room:
        store.doors.face(table.id, state.room)
    return plan.report


def remove_leftovers(table: Table, imported: int, leftovers: Things) -> int:
    """Delete what the import `imported` named as not in its file, and return how many went."""
    table.require_gm()
    table.require_no_import_since(imported)
    return table.store.outline.delete(table.id, leftovers)


class _Planner:
    """Applies a file's rows to copies of what is prepared, and gathers what comes of that."""

    def __init__(self, snapshot: Snapshot, file: DungeonFile, choice: ImportChoice) -> None:
        self.snapshot = snapshot
        self.choice = choice
        self.stored = _Contents() if choice is ImportChoice.REPLACE else snapshot.prepared
        if choice is ImportChoice.APART:
            self.file = imports.set_apart(file, self.stored.room_keys())
            self.matches = {}
        else:
            self.file = file
            self.matches = imports.match_doors(file.doors, self.stored.doors)
        self.written = _Contents()
        self.written_rows: list[tuple[Place, DoorSpec | Feature]] = []
        self.changed = _Contents()
        """The stored things that a row changes, as they are now."""
        self.moved = _Contents()
        """The stored doors that a row takes out of one of their rooms."""
        self.faults = list(file.faults)
        self.doubts = list(file.doubts)

    def plan(self) -> ImportPlan:
        """Return the plan, or refuse the file with every error in it."""
        file = self.file
        if any(row.may_be_a_room and row.keys not in self.matches for row in file.doors):
            raise Refusal(_ROOMS_NOT_DOORS)
        keys_after = [self._apply_door(row) for row in file.doors]
        for row in file.secrets:
            self._apply_secret(row)
        self._apply_rooms()
        leftovers = self._leftovers()
        self.faults += _clashes(file.doors, keys_after, leftovers.doors)
        if self.faults:
            raise BadCells(self.faults, file.notes)
        deleted = self.snapshot.prepared if self.choice is ImportChoice.REPLACE else self.moved
        return ImportPlan(
            deleted=deleted.things(),
            written=self.written,
            leftovers=leftovers.things(),
            report=self._report(leftovers),
            based_on=self.snapshot.fingerprint,
        )

    def _apply_door(self, row: DoorRow) -> DoorKeys:
        """Add or update the door that a row describes, and return the keys that it will have."""
        time.sleep(0)  # Hand over the interpreter lock, or every step of a roll waits 5 ms for it.
        old_keys = self.matches.get(row.keys)
        old = self.stored.doors[old_keys] if old_keys else Door(self.snapshot.table_id, NEW)
        if old_keys:
            row = imports.facing_as_stored(row, old_keys, old.name or "")
        keys = row.keys_after(old_keys or row.keys)
        try:
            spec = row.plan(old.spec).applied_to(old.spec, self.snapshot.settings.units)
        except Refusal as refusal:
            self.faults.append(Remark(row.place, "", str(refusal)))
            return keys
        if old.name == row.name and old.spec == spec:
            return keys

        door = replace(old, name=row.name)
        if old_keys and not imports.rooms_of(old_keys) <= imports.rooms_of(keys):
            # It leaves a room. With a new id, no attempt, find or button of the old one reaches it.
            door = Door(old.table_id, spec, row.name)
            self.moved.doors[old_keys] = old
        elif old_keys:
            self.changed.doors[old_keys] = old
        set_spec(door, spec)
        newly_concealed = spec.concealed and not old.spec.concealed
        if newly_concealed and door.id in self.snapshot.known_doors:
            self.doubts.append(Remark(row.place, "concealed", SEEN_ALREADY))
        has_new_trap = spec.trap and spec.trap != old.spec.trap
        if has_new_trap and not door.trap:
            self.doubts.append(Remark(row.place, "trap", trap_stays(door)))
        self.written.doors[keys] = door
        self.written_rows.append((row.place, spec))
        return keys

    def _apply_secret(self, row: SecretRow) -> None:
        settings = self.snapshot.settings
        blank = RoomFeature(self.snapshot.table_id, row.room, Feature(method=settings.method))
        old = self.stored.secrets.get(row.key, blank)
        try:
            feature = _amended_by_row(row, old.feature, settings)
        except Refusal as refusal:
            self.faults.append(Remark(row.place, "target", str(refusal)))
            return
        secret = replace(old, room=row.room, feature=feature)
        if secret != old:
            self.written.secrets[row.key] = secret
            self.written_rows.append((row.place, feature))
            if old is not blank:
                self.changed.secrets[row.key] = old

    def _apply_rooms(self) -> None:
        for row in self.file.rooms:
            old = self.stored.rooms.get(row.key, Room(row.name))
            room = structs.replace(old, name=row.name, **row.fields)
            if room != old:
                self.written.rooms[row.key] = room
                if row.key in self.stored.rooms:
                    self.changed.rooms[row.key] = old

    def _leftovers(self) -> _Contents:
        stored = self.stored
        doors = set(self.matches.values())
        secrets = {row.key for row in self.file.secrets}
        rooms = {row.key for row in self.file.rooms}
        return _Contents(
            {keys: door for keys, door in stored.doors.items() if keys not in doors},
            {keys: secret for keys, secret in stored.secrets.items() if keys not in secrets},
            {name: room for name, room in stored.rooms.items() if name not in rooms},
        )

    def _report(self, leftovers: _Contents) -> DungeonImported:
        """Return what to tell the GM, or refuse a dungeon that would be over a limit."""
        file = self.file
        doors = Counts(
            rows=len(file.doors),
            written=len(self.written.doors),
            changed=len(self.changed.doors),
            moved=len(self.moved.doors),
            kept=len(leftovers.doors),
        )
        secrets = Counts(
            rows=len(file.secrets),
            written=len(self.written.secrets),
            changed=len(self.changed.secrets),
            kept=len(leftovers.secrets),
        )
        rooms = Counts(
            rows=len(file.rooms),
            written=len(self.written.rooms),
            changed=len(self.changed.rooms),
            kept=len(leftovers.rooms),
        )
        _refuse_over(limits.DOORS, doors, "doors")
        _refuse_over(limits.SECRETS, secrets, "secrets")
        _refuse_over(limits.ROOMS, rooms, "described rooms")
        replacing = self.choice is ImportChoice.REPLACE
        in_play = not replacing and key(self.snapshot.partys_room or "") in file.room_keys()
        return DungeonImported(
            doors=doors,
            secrets=secrets,
            rooms=rooms,
            written=self.written_rows,
            settings=self.snapshot.settings,
            doubts=self.doubts,
            notes=file.notes,
            changed=self.moved.names() + self.changed.names(),
            leftovers=leftovers.names() if self.choice is ImportChoice.UPDATE else [],
            of_the_party=self._of_the_party(),
            first_room=None if in_play else file.first_room,
            replaced=replacing,
        )

    def _of_the_party(self) -> str | None:
        """Return a warning if the import leaves the party's room, or its card, out of date."""
        room = self.snapshot.partys_room
        if room is None or self.choice is ImportChoice.APART:
            return None
        if self.choice is ImportChoice.REPLACE:
            return "The party is in no room now."
        rooms_in_file = self.file.room_keys()
        if rooms_in_file and key(room) not in rooms_in_file:
            return f"The party is in {quote(room)}, which is not in the file. `/gm room` moves it."
        new_doors = [keys for keys, door in self.written.doors.items() if not door.id]
        if any(key(room) in imports.rooms_of(keys) for keys in new_doors):
            return f"The party sees new doors in {quote(room)} once `/gm room` takes it in again."
        return None


def _clashes(
    rows: list[DoorRow], keys_after: list[DoorKeys], kept: Collection[DoorKeys]
) -> Iterator[Remark]:
    """Yield an error for each row whose door would share its name with another in one room."""
    row_at = dict(enumerate(rows, start=len(kept)))
    for earlier, later in imports.clashes([*kept, *keys_after]):
        row = row_at.get(later)
        other = row_at.get(earlier)
        if row is None:
            continue
        if other is None:
            text = f"{quote(row.name)} could be mistaken for a door that is prepared already."
            yield Remark(row.place, "name", f"{text} Rename it, or give it a `room` of its own.")
            continue
        reader_has_said_so = any(imports.clashes([other.keys, row.keys]))
        if not reader_has_said_so:
            yield Remark(row.place, "name", f"{other.place} has the same. Rename one.")


def _amended_by_row(row: SecretRow, feature: Feature, settings: TableSettings) -> Feature:
    """Return a secret as a row amends it.

    A file names no units, so the secret keeps its own unless one of its numbers is new.
    """
    same_target = row.fields.get("target") in (None, feature.target)
    same_bonus = row.fields.get("bonus") in (None, 0, feature.bonus)
    if same_target and same_bonus:
        settings = structs.replace(settings, method=feature.method)
    return amended(feature, row.fields, settings)


def _refuse_over(most: int, counts: Counts, what: str) -> None:
    total = counts.rows + counts.kept
    if counts.added and total > most:
        raise Refusal(
            f"That would make {total:,} {what} here, and the limit is {most:,}. "
            "`/gm reset what:dungeon` makes room."
        )
