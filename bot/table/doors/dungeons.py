"""Importing and exporting a whole dungeon, in bulk because every other table waits meanwhile."""

from bot.errors import Refusal
from bot.preparation.imports import Dungeon, DungeonImported
from bot.store.outline import Things
from bot.table.doors.access import party_knows
from bot.table.doors.bounds import within_bounds
from bot.table.doors.import_plans import Contents, ImportPlan, Snapshot
from bot.table.table import Table


def export(table: Table) -> Dungeon:
    """Return all the table's prepared doors, secrets and rooms, for a GM."""
    table.require_gm()
    return Dungeon(
        [(door.name or "", door.spec) for door in table.store.doors.prepared(table.id)],
        [(each.room, each.feature) for each in table.store.features.at(table.id)],
        list(table.store.rooms.by_key(table.id).values()),
    )


def snapshot(table: Table) -> Snapshot:
    """Return all that an import is planned against, for a GM."""
    table.require_gm()
    store = table.store
    prepared = Contents(
        doors=store.doors.by_keys(table.id),
        secrets=store.features.by_key(table.id),
        rooms=store.rooms.by_key(table.id),
    )
    return Snapshot(
        table_id=table.id,
        settings=table.settings,
        partys_room=table.state.room,
        prepared=prepared,
        known_doors={door.id for door in prepared.doors.values() if party_knows(table, door)},
        fingerprint=store.outline.fingerprint(table.id),
    )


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
        state.room = state.current_door = state.hidden_door = None
        state.began = table.caller.ref
        store.discoveries.clear(table.id)
    if state.room:
        store.doors.face(table.id, state.room)
    return plan.report


def remove_leftovers(table: Table, imported: int, leftovers: Things) -> int:
    """Delete what the import `imported` named as not in its file, and return how many went."""
    table.require_gm()
    table.require_no_import_since(imported)
    return table.store.outline.delete(table.id, leftovers)
