"""Converts what only formats 1 and 2 wrote, as plain JSON.

Their records did not keep every number that they showed, so the rules that gave those numbers are
repeated here, and never change.
"""

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from sqlite3 import Connection
from typing import Any, TypeAlias

import msgspec

Json: TypeAlias = dict[str, Any]


def rewrite(
    connection: Connection,
    table: str,
    column: str,
    change: Callable[[Json], None],
    where: str = "true",
) -> None:
    """Have `change` alter, in place, each object in a column that meets an SQL condition."""

    def changed(text: str) -> str:
        stored = msgspec.json.decode(text)
        change(stored)
        return msgspec.json.encode(stored).decode()

    connection.create_function("changed", 1, changed)
    connection.execute(
        f"UPDATE {table} SET {column} = changed({column}) WHERE {column} NOT NULL AND ({where})"
    )


_LOCKS = {"light": 0, "average": -10, "heavy": -15, "x-heavy": -25, "vault": -60}
_METALWORK = {"light": -10, "average": -15, "heavy": -25, "x-heavy": -45, "vault": -60}
_BARS = {"light": -10, "average": -15, "heavy": -20, "x-heavy": -30, "vault": -45}
_BARS_ON_A_LIGHT_LOCK = _BARS | {"light": -5, "average": -10}
_USUAL_TARGETS = {"percentile": 100, "test": 15, "die": None}
_GURPS_LEVELS = {
    "pick": ("skills", "DX-based Lockpicking"),
    "traps": ("skills", "Per-based Traps"),
    "listen": ("senses", "Hearing"),
}
_OLD_SCHOOL_CHANCES = {"pick": "Open Locks", "traps": "Find Traps", "listen": "Listen"}


def convert(connection: Connection) -> None:
    """Bring every record, snapshot and count of tries to one shape."""
    _name_stand_ins(connection)
    may_be_early = "json_extract(record, '$.type') IN ('force', 'feat', 'search', 'attempt')"
    rewrite(connection, "ledger", "record", convert_record, may_be_early)
    rewrite(connection, "ledger", "before", partial(_convert_snapshot, connection))
    rewrite(connection, "tries", "tries", partial(_convert_tries, connection))
    rewrite(connection, "actors", "stats", convert_stats)


def _name_stand_ins(connection: Connection) -> None:
    """Note the GM who rolled for a player's character, so that `/forget` can tell whose it is.

    Format 1 did not. Where a reset has deleted the character, its name is all there is to go by.
    """
    rolls = connection.execute(
        """SELECT ledger.id, ledger.table_id, ledger.user_id, json_extract(record, '$.who'),
            actors.user_id
        FROM ledger LEFT JOIN actors ON actors.id = actor_id
        WHERE stand_in IS NULL AND json_extract(record, '$.type') IN ('fp', 'force', 'feat')"""
    ).fetchall()
    names = connection.execute(
        """SELECT table_id, user_id, name FROM actors UNION
        SELECT table_id, user_id, characters.name FROM players JOIN characters USING (user_id)"""
    ).fetchall()
    names += [(table_id, user_id, name) for _, table_id, user_id, name, _ in rolls]
    users_called = defaultdict(set)
    for table_id, user_id, name in names:
        users_called[table_id, name].add(user_id)
    gms = set(
        connection.execute(
            """SELECT tables.id, who_id FROM tables JOIN seats ON table_id IN (tables.id, parent_id)
            UNION SELECT table_id, user_id FROM players WHERE gm_role NOT NULL"""
        )
    )
    name_the_gm = """UPDATE ledger SET stand_in = ifnull((SELECT name FROM players
        WHERE (table_id, user_id) = (ledger.table_id, ledger.user_id)), 'the GM') WHERE id = ?"""
    for entry_id, table_id, user_id, name, owner in rolls:
        if owner is None:
            stood_in = (table_id, user_id) in gms and len(users_called[table_id, name]) > 1
        else:
            stood_in = owner != user_id
        if stood_in:
            connection.execute(name_the_gm, (entry_id,))


def convert_record(record: Json) -> None:
    if record["type"] == "search":
        _convert_search(record)
        return
    if record["type"] == "force":
        _convert_forcing(record)
    elif record["type"] == "feat":
        _convert_feat(record)
    elif record["deed"]["type"] == "pick":
        _name_picking_skill(record["deed"]["own"])
    del record["earlier"]


def _convert_forcing(record: Json) -> None:
    attempt = record.pop("attempt")
    record["deed"] = {
        "type": "force",
        "attempt": attempt,
        "score": _score(attempt),
        "penalty": _penalty(attempt["door"]),
    }
    _add_verdict(record, "gurps", opened=attempt["outcome"] in ("opens", "gives way"))


def _score(attempt: Json) -> int:
    """Return an attempt's forcing score, by the rules of format 1."""
    approach = attempt["approach"]
    forcer = approach["forcer"]
    maximum = approach["fatigue"]["maximum"]
    strength = max(forcer["st"] + forcer["lifting"], 0)
    lost = approach["fatigue"]["lost"]
    if maximum and 3 * (maximum - lost) < maximum:  # Under a third of FP halves ST.
        strength = (strength + 1) // 2
    effort = attempt["effort"]
    if effort and _made_3d6(effort["roll"]):
        strength += effort["asked"]
    tools = max(forcer["skill"], 0) + (2 if forcer["crowbar"] else 0)
    return int(strength + tools - approach["earlier"] + approach["modifier"])


def _penalty(door: Json) -> int:
    """Return a door's penalty, by the rules of format 1."""
    bars = _BARS_ON_A_LIGHT_LOCK if door["lock"] == "light" and not door["metal"] else _BARS
    lock = _LOCKS.get(door["lock"], 0)
    metalwork = _METALWORK.get(door["metal"], 0)
    return min(lock, metalwork, bars.get(door["bar"], 0))


def _made_3d6(roll: Json) -> bool:
    total = sum(roll["faces"])
    return bool(total <= 4 or total <= min(roll["target"], 16))


def succeeded(roll: Json) -> bool:
    if "faces" in roll:
        return roll["target"] >= 3 and _made_3d6(roll)
    chance = roll["chance"]
    if chance["target"] is None:
        return bool(roll["face"] <= chance["addend"])
    return bool(roll["face"] + chance["addend"] >= chance["target"])


def _convert_feat(record: Json) -> None:
    record["typed"].pop("construction", None)
    fields = "typed", "feat", "strength", "modifier", "roll"
    record["deed"] = {"type": "feat"} | {name: record.pop(name) for name in fields}
    record |= {"watched": False, "monsters": None}
    _add_verdict(record, "percentile", opened=succeeded(record["deed"]["roll"]))


def _add_verdict(record: Json, way: str, *, opened: bool) -> None:
    record["type"] = "attempt"
    record["verdict"] = {
        "way": way,
        "who": record.pop("who"),
        "door": record.pop("door"),
        "attempts": record.pop("attempts"),
        "fp_spent": record.pop("fp_spent", 0),
        "opened": opened,
    }


def _name_picking_skill(picker: Json) -> None:
    if not picker.get("skill"):
        by_gurps = isinstance(picker["level"], int)
        picker["skill"] = "DX-based Lockpicking" if by_gurps else "Open Locks"


def _convert_search(record: Json) -> None:
    report = record.pop("report")
    telling = report["telling"]
    telling["works_announced"] = telling["works_told"] and not telling["noted"]
    find = {
        "source": "here",
        "rolls": [{"type": "die", **search["roll"]} for search in report["searches"]],
        "telling": telling,
        "bonus": report["bonus"],
        "other_units": report["other_method"],
        "unapplied": report["other_method"] is not None,
    }
    record["type"] = "look"
    record["finds"] = [find]
    record["party"] = report["party"]
    record["skipped"] = report["skipped"]
    record["looks"] = [
        _own_roll(search, report["bonus"], refereed=record["refereed"])
        for search in report["searches"]
    ]


def _own_roll(search: Json, bonus: int, *, refereed: bool) -> Json:
    """Return one searcher's roll, with the GM's secret `bonus` and Target taken out."""
    own = search["search"]
    chance = dict(search["roll"]["chance"])
    if refereed:
        chance["method"] = own["method"]
        chance["addend"] -= bonus
        chance["target"] = _USUAL_TARGETS[own["method"]]
    return {
        "who": own["who"],
        "terms": _search_terms(own["searcher"], own["method"]) | {"modifier": own["modifier"]},
        "roll": {"type": "die", "chance": chance, "face": own["face"]},
    }


def _search_terms(searcher: Json, method: str) -> Json:
    """Return what added up to a searcher's chance, by the rules of format 1."""
    intelligence = searcher["intelligence"]
    wisdom = searcher["wisdom"]
    if method == "test":
        return {"Wisdom": wisdom}
    if method == "die":
        return {
            "base": 1,
            "Intelligence": 1 if intelligence >= 2 else 0,
            "heritage": 1 if searcher["heritage"] else 0,
        }
    return {
        "base": 33,
        "Wisdom" if wisdom > intelligence else "Intelligence": 15 * max(intelligence, wisdom, 0),
        "heritage": 15 if searcher["heritage"] else 0,
        "Technical Skill": searcher["technical"],
    }


def convert_stats(stats: Json) -> None:
    """Put among an actor's typed stats the `levels` that format 2 kept apart, as `pick gurps`."""
    for way_and_system, level in (stats.pop("levels", None) or {}).items():
        way = way_and_system.partition(" ")[0]
        if isinstance(level, int):
            field, name = _GURPS_LEVELS[way]
        else:
            field = "chances"
            name = _OLD_SCHOOL_CHANCES[way]
        stats[field] = (stats.get(field) or {}) | {name: level}
    stats.pop("technical", None)  # Format 1 remembered it, though it is for one search.


def _convert_snapshot(connection: Connection, before: Json) -> None:
    levels = before.pop("levels", None)
    if before.get("typed") is not None:
        before["typed"]["levels"] = levels
        convert_stats(before["typed"])
    if door := before.get("door"):
        _convert_tries(connection, door["tries"])
        if door["opened"] and door.get("became") is None:
            door["became"] = {"state": "open"}


def _convert_tries(connection: Connection, tries: Json) -> None:
    """Give a count of tries the terms that a retry repeats, which only the log had."""
    tries.pop("dice", None)
    if tries.get("terms") is not None or tries.get("unseen_terms") is not None:
        return
    query = "SELECT sight, json_extract(record, '$.deed') FROM ledger WHERE id = ?"
    if last := connection.execute(query, (tries["last_entry"],)).fetchone():
        sight, deed = last
        terms = _terms_of(msgspec.json.decode(deed)) if deed else {}
        tries["unseen_terms" if sight == "unseen" else "terms"] = terms | {"visibility": sight}


def _terms_of(deed: Json) -> Json:
    """Return what was typed for an attempt, other than the stats, which no record tells apart."""
    match deed["type"]:
        case "force":
            approach = deed["attempt"]["approach"]
            return {"modifier": approach["modifier"], "helpers": {"st": approach.get("helpers", 0)}}
        case "feat":
            return {"modifier": deed["modifier"], "feat": deed["typed"]}
        case "pick":
            return {"modifier": deed["own"]["modifier"]}
        case "bash":
            swing = deed["own"]["swing"]
            weapon = {"damage": swing["attack"] or damage_text(swing["damage"])}
            return {"stats": weapon, "modifier": swing["modifier"], "blows": swing["blows"]}
        case "look":
            return {"modifier": deed["looks"][0]["terms"].get("modifier")}
    return {}


def damage_text(damage: Json) -> str:
    """Return stored damage as it would be typed, such as `2d+1(2) cut`."""
    add = damage["add"]
    if damage["count"]:
        text = f"{damage['count']}d"
        text += "" if damage["sides"] == 6 else str(damage["sides"])
        text += f"{add:+}" if add else ""
    else:
        text = str(add) if add >= 0 else f"0{add}"
    if damage["multiplier"] > 1:
        text += f"x{damage['multiplier']}"
    divisor = Decimal(damage["divisor"])
    if divisor != 1:
        text += "(∞)" if divisor.is_infinite() else f"({divisor:f})"
    if damage["type"]:
        text += f" {damage['type']}"
    if damage["notes"] and not damage["notes"].startswith(("/", ",")):
        text += " "
    return f"{text}{damage['notes']}"
