"""The GM's commands for secrets: those in rooms, and the table's one secret with no room."""

from collections.abc import Mapping

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Name
from bot.model.results import SecretsShown
from bot.model.settings import Feature, TableSettings
from bot.preparation.plans import feature_warnings
from bot.store.features import RoomFeature
from bot.table.doors.bounds import within_bounds
from bot.table.table import Table
from bot.text import key, quote
from rules.oldschool import Method

_DEFAULTS = Feature()


def amended(feature: Feature, changes: Mapping[str, object], settings: TableSettings) -> Feature:
    """Return a secret with `changes` applied, in which None resets a field.

    A new Target or bonus is counted in the table's present method.
    """
    method = settings.method
    if method is Method.DIE and changes.get("target") is not None:
        raise Refusal("The die-size method has no Target. Use `bonus` to add or take faces.")
    if feature.method is not method and {"target", "bonus"} & changes.keys():
        feature = structs.replace(feature, target=None, bonus=0, method=method)
    values = {
        name: getattr(_DEFAULTS, name) if new is None else new for name, new in changes.items()
    }
    return structs.replace(feature, **values)


def set_here(
    table: Table, what: str | None, changes: Mapping[str, object], *, clear: bool
) -> SecretsShown:
    """Set, amend or clear the secret that has no room. Naming a new one replaces the old."""
    table.require_gm()
    feature, replaced = None if clear else table.state.feature, None
    if feature and feature.what and what and key(what) != key(feature.what):
        replaced = None if feature.found else feature.what
        feature = None
    # Once it is found, only how it works is still of use.
    if feature and feature.found and (changes.keys() - {"works"} or (what and not changes)):
        feature = None
    if feature is None:
        table.store.discoveries.detach_roomless(table.id, withdrawn=clear)
    if what or changes:
        feature = feature or Feature(method=table.settings.method)
        feature = amended(feature, _with_name(changes, what), table.settings)
    table.state.feature = feature
    listed = feature and (changes or not feature.found)
    return _shown(table, None, [feature] if feature and listed else [], feature, replaced)


def set_in_room(
    table: Table, room: Name, what: str | None, changes: Mapping[str, object], *, clear: bool
) -> SecretsShown:
    """Add, amend or clear a room's secret. With no `what`, the room's only secret is meant."""
    table.require_gm()
    features, changed = table.store.features, None
    in_room = features.in_room(table.id, room.text)
    if what:
        secret = features.named(table.id, room.text, what)
    elif len(in_room) == 1 or not (changes or clear):
        secret = next(iter(in_room), None)
    else:
        how_many = "several secrets" if in_room else "no secrets"
        raise Refusal(f"{quote(room.text)} has {how_many}. Say which with `feature`.")
    if clear:
        if secret is None:
            raise Refusal(f"{quote(room.text)} has no secret called {quote(what or '')}.")
        features.delete(secret.id)
    elif what or changes:
        if secret is None and features.count(table.id) >= limits.SECRETS:
            raise Refusal(f"The limit is {limits.SECRETS:,} secrets in rooms.")
        secret = secret or RoomFeature(table.id, room.text, Feature(method=table.settings.method))
        changed = amended(secret.feature, _with_name(changes, what), table.settings)
        secret.feature = changed
        with within_bounds(table):
            features.save(secret)
    now = [each.feature for each in features.in_room(table.id, room.text)]
    return _shown(table, room.text, now, changed)


def _with_name(changes: Mapping[str, object], what: str | None) -> Mapping[str, object]:
    """Return `changes` with the secret's name among them, if one was given."""
    return {**changes, "what": what} if what else changes


def _shown(
    table: Table,
    room: str | None,
    features: list[Feature],
    changed: Feature | None,
    replaced: str | None = None,
) -> SecretsShown:
    """Return the secrets to list for the GM, with any warnings about the one that changed."""
    warnings = tuple(feature_warnings(changed, table.settings)) if changed else ()
    return SecretsShown(room, tuple(features), replaced, warnings)
