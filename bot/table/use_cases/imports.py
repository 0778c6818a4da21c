"""Importing and exporting a whole dungeon. Planning needs no database, so no table waits for it."""

import time
from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.errors import Refusal
from bot.model import imports
from bot.model.doors import Door, DoorKeys, Room, clashes, door_keys
from bot.model.imports import (
    DoorRow,
    DungeonFile,
    Fate,
    ImportChoice,
    ImportReport,
    Kind,
    Outcome,
    Remark,
    RoomRow,
)
from bot.model.plans import feature_warnings
from bot.model.searches import Feature
from bot.model.settings import TableSettings
from bot.store.dungeon import RoomFeature, Things
from bot.table.table import Table
from bot.table.use_cases.prepared import NEW, amended, set_spec, warnings_after, within_bounds
from bot.text import key, quote

_ROOMS_NOT_DOORS = (
    "That looks like a list of rooms, and a row with a `name` is a door, so nothing was imported. "
    "For rooms, head their names `room`, what the table reads `text`, and the rest `note`. "
    "If these are doors, add a `kind` column."
)
_CLASH = "It could be mistaken for another door here. Rename it, or give it a `room` of its own."


@dataclass(frozen=True, slots=True)
class Dungeon:
    """Prepared doors, secrets and described rooms, each by its keys."""

    doors: dict[DoorKeys, Door] = field(default_factory=dict)
    secrets: dict[tuple[str, str], RoomFeature] = field(default_factory=dict)
    rooms: dict[str, Room] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.doors or self.secrets or self.rooms)

    def copy(self) -> "Dungeon":
        return Dungeon(dict(self.doors), dict(self.secrets), dict(self.rooms))

    def things(self) -> Things:
        return Things(
            door_ids=[door.id for door in self.doors.values()],
            secret_ids=[secret.id for secret in self.secrets.values()],
            room_keys=list(self.rooms),
        )

    def room_keys(self) -> set[str]:
        of_doors = {room for keys in self.doors for room in keys.rooms}
        of_secrets = {room for room, _ in self.secrets}
        return of_doors | of_secrets | self.rooms.keys()


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A table's dungeon as it stood when an import began."""

    table_id: int
    settings: TableSettings
    partys_room: str | None
    prepared: Dungeon
    fingerprint: int


def export(table: Table) -> Dungeon:
    table.require_gm()
    return Dungeon(
        doors=table.store.doors.by_keys(table.id),
        secrets=table.store.features.by_key(table.id),
        rooms=table.store.rooms.by_key(table.id),
    )


def snapshot(table: Table) -> Snapshot:
    """Return all that an import is planned against, for a GM."""
    prepared = export(table)
    fingerprint = table.store.outline.fingerprint(table.id)
    return Snapshot(table.id, table.settings, table.state.room, prepared, fingerprint)


class ImportPlan:
    """What a file would delete and write, keeping what play has done. Make one on a thread.

    Until the GM has made a `choice`, it is the plan of an update.
    """

    def __init__(self, snapshot: Snapshot, file: DungeonFile, choice: ImportChoice | None) -> None:
        self.snapshot = snapshot
        prepared = snapshot.prepared
        replaces = choice is ImportChoice.REPLACE
        self.deleted = prepared if replaces else Dungeon()
        """All that the file replaces, or else the doors that start afresh in other rooms."""
        self.leftovers = Dungeon() if replaces else prepared.copy()
        """What no row has taken for its own. It stays, unless the GM then asks to remove it."""
        self.written = Dungeon()
        if choice is ImportChoice.APART:
            file = imports.set_apart(file, prepared.room_keys())
        self.report = ImportReport(
            choice or ImportChoice.UPDATE, list(file.faults), list(file.doubts), file.notes
        )

        self._apply_doors(file)
        for row in file.secrets:
            self._apply_secret(row)
        for row in file.rooms:
            self._apply_room(row)
        for kept in self.leftovers.doors, self.leftovers.secrets, self.leftovers.rooms:
            for thing in kept.values():
                self._record(thing, Outcome.KEPT)
        self._place_the_party(file)

        alters_the_key = bool(self.report.faults) or not self.written.is_empty
        self.must_ask = alters_the_key and not (choice or file.faults or prepared.is_empty)
        """Whether the GM must first choose, as a sound file would alter what is prepared."""

    def _apply_doors(self, file: DungeonFile) -> None:
        matches = {}
        if self.report.choice is ImportChoice.UPDATE:
            matches = imports.match_doors(file.doors, self.leftovers.doors)
        if any(row.may_be_a_room and row.keys not in matches for row in file.doors):
            raise Refusal(_ROOMS_NOT_DOORS)
        keys_after = [self._apply_door(row, matches.pop(row.keys, None)) for row in file.doors]
        if file.faults:  # They name any clash among the file's own doors.
            return
        row_at = dict(enumerate(file.doors, start=len(self.leftovers.doors)))
        for _, later in clashes([*self.leftovers.doors, *keys_after]):
            if row := row_at.get(later):
                self.report.faults.append(Remark(row.place, "name", _CLASH))

    def _apply_door(self, row: DoorRow, old_keys: DoorKeys | None) -> DoorKeys:
        """Add a row's door, or update the one that has `old_keys`. Return the keys it will have."""
        time.sleep(0)  # Hand over the interpreter lock, or every step of a roll waits 5 ms for it.
        settings = self.snapshot.settings
        old = Door(self.snapshot.table_id, NEW)
        if old_keys:
            old = self.leftovers.doors.pop(old_keys)
            row = imports.facing_as_stored(row, old_keys, old.name or "")
        plan = row.plan(old.spec)
        try:
            spec = plan.applied_to(old.spec, settings.units)
        except Refusal as refusal:
            self.report.faults.append(Remark(row.place, "", str(refusal)))
            return old_keys or row.keys
        if old_keys and old.name == row.name and old.spec == spec:
            self._record(old, Outcome.UNCHANGED)
            return old_keys

        keys = door_keys(row.name, spec)
        door = Door(old.table_id, spec, row.name)
        if old_keys is None:
            self._record(door, Outcome.ADDED)
        elif old_keys.rooms <= keys.rooms:
            door = replace(old, name=row.name)
            set_spec(door, spec)
            self._record(old, Outcome.CHANGED)
        else:
            # It leaves a room. With a new id, no attempt, find or button of the old one reaches it.
            self.deleted.doors[old_keys] = old
            self._record(old, Outcome.MOVED)
        self.written.doors[keys] = door
        for warning in warnings_after(door, plan, settings):
            self.report.doubts.append(Remark(row.place, "", warning))
        return keys

    def _apply_secret(self, row: RoomRow) -> None:
        settings = self.snapshot.settings
        old = self.leftovers.secrets.pop(row.key, None)
        before = old.feature if old else Feature(method=settings.method)
        try:
            feature = _amended_by_row(row, before, settings)
        except Refusal as refusal:
            self.report.faults.append(Remark(row.place, "target", str(refusal)))
            return
        secret = RoomFeature(self.snapshot.table_id, row.room, feature, old.id if old else 0)
        self._record(old or secret, _outcome(old, secret))
        if secret != old:
            self.written.secrets[row.key] = secret
            for warning in feature_warnings(feature, settings):
                self.report.doubts.append(Remark(row.place, "", warning))

    def _apply_room(self, row: RoomRow) -> None:
        room_key, _ = row.key
        old = self.leftovers.rooms.pop(room_key, None)
        room = structs.replace(old or Room(row.room), name=row.room, **row.fields)
        self._record(old or room, _outcome(old, room))
        if room != old:
            self.written.rooms[room_key] = room

    def _record(self, thing: Door | RoomFeature | Room, outcome: Outcome) -> None:
        match thing:
            case Door():
                room = next(iter(thing.spec.room), None)
                fate = Fate(Kind.DOORS, outcome, thing.name or "", room)
            case RoomFeature():
                fate = Fate(Kind.SECRETS, outcome, thing.feature.what or "A secret", thing.room)
            case Room():
                fate = Fate(Kind.ROOMS, outcome, "Text and note", thing.name)
        self.report.fates.append(fate)

    def _place_the_party(self, file: DungeonFile) -> None:
        """Offer the file's first room unless the party is in one of its rooms, and say why."""
        report = self.report
        room = self.snapshot.partys_room
        rooms_in_file = file.room_keys()
        if room and key(room) in rooms_in_file and report.choice is ImportChoice.UPDATE:
            return
        report.first_room = file.first_room
        if room and report.choice is ImportChoice.REPLACE:
            report.of_the_party = "The party is in no room now."
        elif room and rooms_in_file and report.choice is ImportChoice.UPDATE:
            report.of_the_party = (
                f"The party is in {quote(room)}, which is not in the file. `/gm room` moves it."
            )


def _outcome(old: object | None, new: object) -> Outcome:
    if old is None:
        return Outcome.ADDED
    return Outcome.UNCHANGED if new == old else Outcome.CHANGED


def _amended_by_row(row: RoomRow, feature: Feature, settings: TableSettings) -> Feature:
    """Return a secret as a row amends it.

    A file names no units, so the secret keeps its own unless one of its numbers is new.
    """
    same_target = row.fields.get("target") in (None, feature.target)
    same_bonus = row.fields.get("bonus") in (None, 0, feature.bonus)
    if same_target and same_bonus:
        settings = structs.replace(settings, method=feature.method)
    return amended(feature, row.fields, settings)


def apply_import(table: Table, plan: ImportPlan) -> None:
    """Write a planned import, unless the dungeon or the settings have changed since."""
    table.require_gm()
    store = table.store
    state = table.state
    same_dungeon = store.outline.fingerprint(table.id) == plan.snapshot.fingerprint
    if not same_dungeon or table.settings != plan.snapshot.settings:
        raise Refusal("The dungeon changed just then, so nothing was imported. Send it again.")
    with within_bounds(table):
        store.outline.delete(table.id, plan.deleted.things())
        store.doors.save_all(plan.written.doors)
        store.features.save_all(plan.written.secrets)
        store.rooms.save_all(table.id, plan.written.rooms)
    state.imported = table.caller.ref
    if plan.report.choice is ImportChoice.REPLACE:
        table.begin_new_game()
        store.discoveries.clear(table.id)
    if state.room:
        store.doors.set_partys_side(table.id, state.room)


def remove_leftovers(table: Table, imported: int, leftovers: Things) -> int:
    """Delete what the import `imported` named as not in its file, and return how many went."""
    table.require_gm()
    table.require_no_import_since(imported)
    return table.store.outline.delete(table.id, leftovers)
