"""Stored JSON is a contract: within a format its shapes may grow, and may not otherwise change.

After adding to one, record it with `python -m tests.store.test_shapes`. To begin a new format,
delete the snapshot: shapes may then change freely, so long as the migration converts them.
"""

import json
import re
import shutil
import sys
from contextlib import closing
from dataclasses import make_dataclass
from enum import StrEnum
from typing import NamedTuple

import msgspec
import pytest
from msgspec import defstruct, inspect

from bot.model.doors import Condition, DoorSpec
from bot.model.records import Record, Tries, UndoSnapshot
from bot.model.searches import Feature
from bot.model.settings import TableSettings
from bot.model.sheet import Sheet
from bot.store.schema import connect
from rules.gurps import Fatigue
from tests.fixtures.frozen import FIXTURES
from tests.reference import ROOT

# Each column that holds JSON, and the type it is read as.
STORED = {
    "ledger:record": Record,
    "ledger:before": UndoSnapshot,
    "tables:settings": TableSettings,
    "tables:feature": Feature,
    "characters:sheet": Sheet,
    "characters:lists": Sheet,
    "characters:saved_at": dict[str, int],
    "actors:stats": Sheet,
    "actors:fatigue": Fatigue,
    "doors:spec": DoorSpec,
    "doors:condition": Condition,
    "doors:card": list[int],
    "features:feature": Feature,
    "tries:tries": Tries,
}
SNAPSHOT = ROOT / "tests" / "fixtures" / "shapes.json"
RECORD_THEM = "python -m tests.store.test_shapes"
WITH_FIELDS = inspect.StructType | inspect.DataclassType | inspect.NamedTupleType


def shapes(stored):
    """Every place where a value is stored, by its path: what it holds, and its default.

    `.name` is a field, `.2:name` a field stored by position, `<type=force>` one member of a tagged
    union, `[]` any item of a list, and `{}` any value of a dict. Class names play no part.
    """
    return {
        path: place
        for column, kind in stored.items()
        for path, place in _places(column, inspect.type_info(kind), {})
    }


def _places(path, kind, default):
    holds, inside = [], []
    for member in kind.types if isinstance(kind, inspect.UnionType) else [kind]:
        match member:
            case inspect.StructType(tag=tag, tag_field=tag_field) if tag is not None:
                holds.append("tagged")
                untagged = msgspec.structs.replace(member, tag=None)
                inside += _places(f"{path}<{tag_field}={tag}>", untagged, {})
            case _ if isinstance(member, WITH_FIELDS):
                holds.append("row" if _by_position(member) else "object")
                for name, field in _fields(member):
                    inside += _places(f"{path}.{name}", field.type, _default(field))
            case inspect.TupleType(item_types=items):
                holds.append(f"list of {len(items)}")
                for position, item in enumerate(items):
                    inside += _places(f"{path}[{position}]", item, {})
            case inspect.CollectionType(item_type=item):
                holds.append("list")
                inside += _places(f"{path}[]", item, {})
            case inspect.DictType(key_type=key, value_type=value):
                holds.append(f"dict by {_scalar(key)}")
                inside += _places(f"{path}{{}}", value, {})
            case inspect.EnumType(cls=enum):
                holds += [repr(each.value) for each in enum]
            case inspect.LiteralType(values=values):
                holds += map(repr, values)
            case _:
                holds.append(_scalar(member))
    return [(path, {"holds": sorted(set(holds)), **default}), *inside]


def _scalar(kind):
    """With its bounds, since a new one would refuse old values."""
    bounds = [f"{k}={v}" for k, v in msgspec.structs.asdict(kind).items() if v is not None]
    return " ".join([type(kind).__name__.removesuffix("Type").lower(), *bounds])


def _by_position(kind):
    return isinstance(kind, inspect.NamedTupleType) or getattr(kind, "array_like", False)


def _fields(kind):
    for position, field in enumerate(kind.fields):
        yield f"{position}:{field.name}" if _by_position(kind) else field.encode_name, field


def _default(field):
    if field.required:
        return {}
    made = field.default_factory is not msgspec.NODEFAULT
    return {"default": _spelled(field.default_factory() if made else field.default)}


def _spelled(value):
    """Less any fields at their own defaults, so that adding a field changes no other default."""
    kind = inspect.type_info(type(value))
    if not isinstance(kind, WITH_FIELDS):
        return json.loads(msgspec.json.encode(value))
    values = [(name, each, _spelled(getattr(value, each.name))) for name, each in _fields(kind)]
    return {name: given for name, each, given in values if _default(each) != {"default": given}}


def breaks(old, new):
    """Why data stored in the `old` shapes would not be read as it was."""
    found = []
    for path, was in old.items():
        # A list of any length reads what a list of one length held.
        if (now := new.get(path) or new.get(re.sub(r"\[\d+\]", "[]", path))) is None:
            found.append(f"{path} is gone")
        elif lost := sorted(each for each in was["holds"] if not _held(each, now["holds"])):
            found.append(f"{path} no longer holds {', '.join(lost)}")
        elif (before := _shown(was)) != (after := _shown(now)):
            found.append(f"{path} had {before} and has {after}")
    for path, now in new.items():
        owner, _, name = path.rpartition(".")
        had_fields = {"object", "row"} & set(old.get(owner, {}).get("holds", ()))
        is_field = not set(name) & set("<[{")
        if path not in old and had_fields and is_field and "default" not in now:
            found.append(f"{path} is new and has no default")
    return found


def _held(kind, now):
    return kind in now or (kind.startswith("list of") and "list" in now)


def _shown(place):
    if "default" not in place:
        return "no default"
    return f"the default {json.dumps(place['default'], sort_keys=True)}"


def record(stored, snapshot):
    """Bring the snapshot up to date, unless that would hide a break. Returns the breaks."""
    new = shapes(stored)
    if snapshot.exists() and (found := breaks(json.loads(snapshot.read_text()), new)):
        return found
    lines = (f"  {json.dumps(path)}: {json.dumps(new[path])}" for path in sorted(new))
    snapshot.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return []


def unread(value, path, places):
    """The paths within a stored value that its type has no place for, and so would drop."""
    if path not in places:
        return {path}
    inside = []
    if isinstance(value, dict) and f"{path}{{}}" in places:
        inside = [(f"{path}{{}}", item) for item in value.values()]
    elif isinstance(value, dict):
        fields = dict(value)
        if "tagged" in places[path]["holds"] and "type" in fields:
            path += f"<type={fields.pop('type')}>"
        inside = [(f"{path}.{name}", item) for name, item in fields.items()]
    elif isinstance(value, list) and f"{path}[]" in places:
        inside = [(f"{path}[]", item) for item in value]
    return {lost for inner, item in inside for lost in unread(item, inner, places)}


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("format-*.db")))
def test_todays_types_read_all_that_an_upgrade_leaves(name, tmp_path):
    places = shapes(STORED)
    dropped = set()
    with closing(connect(shutil.copy(FIXTURES / name, tmp_path / "old"))) as connection:
        for path, kind in STORED.items():
            table, column = path.split(":")
            query = f"SELECT {column} FROM {table} WHERE {column} NOT NULL"
            for (text,) in connection.execute(query):
                msgspec.json.decode(text, type=kind)
                dropped |= unread(json.loads(text), path, places)
    assert dropped == set(), "Convert or delete these in the newest migration."


def test_a_field_that_would_be_dropped_is_noticed():
    places = shapes(holding(Forced | Picked))
    stored = [{"it": {"type": "pick", "who": "Bob", "level": 12}}]
    assert unread(stored, "column", places) == {"column[].it<type=pick>.level"}


once_frozen = pytest.mark.skipif(not SNAPSHOT.exists(), reason="The format is not frozen yet.")


@once_frozen
def test_what_was_stored_is_still_read_as_it_was():
    assert breaks(json.loads(SNAPSHOT.read_text()), shapes(STORED)) == []


@once_frozen
def test_the_snapshot_is_complete():
    known = json.loads(SNAPSHOT.read_text())
    unrecorded = [path for path, place in shapes(STORED).items() if known.get(path) != place]
    assert not unrecorded, f"Record these with `{RECORD_THEM}`."


def grades(*values):
    return StrEnum("Grade", {value.upper(): value for value in values})


def row(*fields):
    return NamedTuple("Throw", fields)


def tiredness(*fields, **options):
    return defstruct("Tiredness", fields, frozen=True, **options)


LOST = "lost", int, 0
Tired = tiredness(LOST)
Wearier = tiredness(LOST, ("hp_lost", int, 0))
Forced, Picked = (tiredness(("who", str), tag=tag) for tag in ("force", "pick"))


def holding(kind, *default):
    """As a field deep in a stored value."""
    return {"column": list[defstruct("Holder", [("it", kind, *default)])]}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ([Tired], [tiredness(("spent", int, 0))], "it.lost is gone"),
        ([Tired], [tiredness(LOST, rename="upper")], "it.lost is gone"),
        ([Tired], [tiredness(("lost", int, 1))], "had the default 0 and has the default 1"),
        ([Tired], [tiredness(("lost", int))], "has no default"),
        ([Tired], [tiredness(("lost", str, 0))], "no longer holds int"),
        ([Tired], [tiredness(("hp", int), LOST)], "it.hp is new and has no default"),
        ([Tired], [tiredness(LOST, array_like=True)], "no longer holds object"),
        ([Tired, Tired()], [Tired, Tired(1)], "had the default {}"),
        ([grades("light", "heavy")], [grades("light")], "no longer holds 'heavy'"),
        ([int | None], [int], "no longer holds none"),
        ([Forced | Picked], [Forced], "<type=pick> is gone"),
        ([Forced], [tiredness(("who", str), tag="force", tag_field="way")], "force> is gone"),
        ([Forced], [tiredness(("who", str), ("hp", int), tag="force")], "hp is new"),
        ([row(("a", int), ("b", int))], [row(("b", int), ("a", int))], "0:a is gone"),
        ([row(("a", int))], [row(("a", int), ("b", int))], "1:b is new"),
        ([tuple[int, int]], [tuple[int, int, int]], "no longer holds list of 2"),
        ([dict[str, int]], [dict[str, bool]], "it{} no longer holds int"),
    ],
)
def test_a_change_that_would_lose_data_is_caught(old, new, why):
    assert why in "\n".join(breaks(shapes(holding(*old)), shapes(holding(*new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([Tired], [make_dataclass("Renamed", [LOST])]),
        ([Tired, Tired()], [Wearier, Wearier()]),
        ([Tired], [tiredness(("hp_lost", int, 0), LOST)]),
        ([Tired], [tiredness(LOST, ("by", Forced | None, None))]),
        ([Tired], [tiredness(("spent", int, 0), rename={"spent": "lost"})]),
        ([grades("light")], [grades("light", "heavy")]),
        ([int], [int | list[Forced] | None]),
        ([int], [int | tiredness(("who", str))]),
        ([Forced], [Forced | Picked]),
    ],
)
def test_growth_is_allowed(old, new):
    assert breaks(shapes(holding(*old)), shapes(holding(*new))) == []


def test_recording_takes_in_growth_and_never_a_break(tmp_path):
    snapshot = tmp_path / "shapes.json"
    snapshot.write_text(json.dumps(shapes(holding(Tired))))
    assert record(holding(Wearier), snapshot) == []
    assert record(holding(Tired), snapshot)
    assert json.loads(snapshot.read_text()) == shapes(holding(Wearier))


if __name__ == "__main__":
    sys.exit("\n".join(record(STORED, SNAPSHOT)) or 0)
