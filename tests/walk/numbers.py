"""Holds two things about a character's numbers, with the moves that put them to the test.

The button and the bare command make the same retry. A roll uses the level that `/character show`
gives, unless one was typed for it and has not been saved since.
"""

import json
import re
import sqlite3
from contextlib import closing
from unittest import mock

from bot.cards.card import Action, custom_id
from bot.cards.ways import CARDS
from bot.model.records import AttemptRecord, Visibility
from bot.model.ways import WayKey
from tests.sheets.samples import sheet, skill
from tests.walk import moves

_COMMANDS = {WayKey.FORCE: "force", WayKey.FEAT: "feat", WayKey.PICK: "pick", WayKey.BASH: "bash"}
# For each way: the option that types its level, and where `/character show` prints that.
_LEVELS = {
    WayKey.FORCE: ("st", r"Attributes: ST (\d+)"),
    WayKey.FEAT: ("strength", r"Strength ([+−]\d+)"),
    WayKey.PICK: ("skill", r"At doors: .*Lockpicking (?:\(default\) )?(\d+)"),
    WayKey.LISTEN: ("skill", r"At doors: Hearing (?:\(default\) )?(\d+)"),
    WayKey.TRAPS: ("skill", r"At doors: .*?Traps (?:\(default\) )?(\d+)"),
}
# What a `/character set` line, or an imported file, holds if it gives that level.
_SAVES = {
    WayKey.FORCE: r"set st:|import",
    WayKey.FEAT: r"set strength:",
    WayKey.PICK: r"Lockpicking",
    WayKey.LISTEN: r"(?i)hearing",
    WayKey.TRAPS: r"Traps",
}


def _level_used(record):
    result = record.result
    match record.verdict.way:
        case WayKey.FORCE:
            return result.attempt.approach.forcer.st
        case WayKey.FEAT:
            return result.strength
        case WayKey.PICK:
            return result.own.level
    return next(iter(result.searchers[0].terms.values()))


def _number(pattern, text):
    found = re.search(pattern, text)
    return found and int(found[1].replace("−", "-"))


async def _attempts(walk):
    """The latest attempts, newest first, each with its actor and that actor's tries there."""

    def read(store, table_id):
        return [
            (entry, actor, store.doors.tries(entry.door_id, actor.id, entry.record.verdict.way))
            for entry in store.ledger.latest(table_id, 200, unseen=True)
            if isinstance(entry.record, AttemptRecord) and not entry.void
            if (actor := store.actors.get(entry.actor_id))
        ]

    return await walk.read(read)


class Levels:
    """A watcher. It works out from what was typed which rolls may differ from the sheet."""

    def __init__(self, walk):
        self.walk, self.checked = walk, 0
        self._overrides = {}
        """For each entry, the typed level that its retry is to use, or None."""
        self._lines = {}
        """The line that each card answered, in case the card is a question about it."""

    async def __call__(self, step):
        line = self._lines.get(step.card.id, "") if step.action is Action.MEANT else step.line
        self._lines |= {card.id: line for card in (step.answer.cards if step.answer else ())}
        attempts = await _attempts(self.walk)
        if line.startswith("/character"):
            self._forget_what_is_saved(step.who, line, attempts)
        if not attempts or attempts[0][0].id in self._overrides:
            return
        (entry, actor, tries), *earlier = attempts
        self._overrides[entry.id], way = None, entry.record.verdict.way
        owner = next((each for each in self.walk.players if each.id == actor.user_id), None)
        in_its_system = (way is WayKey.FEAT) == (self.walk.system == "percentile")
        if owner is None or way not in _LEVELS or not in_its_system:
            return
        option, printed = _LEVELS[way]
        shown = _number(printed, (await self.walk.game.type(owner, "/character show")).text)
        typed = _number(rf"\b{option}:([-+]?\d+)", line)
        if typed is None:
            typed = next(
                (
                    self._overrides[each.id]
                    for each, _, _ in earlier
                    if (each.actor_id, each.door_id) == (actor.id, entry.door_id)
                    if each.record.verdict.way is way and each.id >= tries.first_entry
                    if Visibility.UNSEEN is entry.visibility
                    or each.visibility is not Visibility.UNSEEN
                ),
                None,
            )
        self._overrides[entry.id] = None if typed == shown else typed
        used, expected = _level_used(entry.record), shown if typed is None else typed
        assert used == expected, f"{actor.name} rolled {used}: shown {shown}, typed {typed}"
        self.checked += 1

    def _forget_what_is_saved(self, who, line, attempts):
        for entry, actor, _ in attempts:
            saves = _SAVES.get(entry.record.verdict.way)
            if actor.user_id == who.id and saves and re.search(saves, line):
                self._overrides[entry.id] = None


async def retry_both_ways(walk):
    """Press **Try again**, put the database back, and give the bare command with the same dice."""
    game = walk.game
    last = [
        (entry, actor)
        for entry, actor, tries in await _attempts(walk)
        if entry.record.verdict.way in _COMMANDS and tries.last_entry == entry.id
        if await _button_means(walk, entry)
    ]
    if not last:
        return
    entry, actor = walk.random.choice(last[:3])
    who = next(each for each in (walk.gm, *walk.players) if each.id == entry.user_id)
    line = f"/{_COMMANDS[entry.record.verdict.way]} {await _where(walk, entry, who)}"
    line += f" character:{actor.name}" if who is walk.gm and actor.key else ""

    async def outcome(action):
        with mock.patch.object(game.dice, "randint", lambda low, high: min(high, 6)):
            await action
        made, *_ = (await _attempts(walk))[0]
        return made.id != newest.id and (made.actor_id, made.door_id, made.visibility, made.record)

    newest, *_ = (await _attempts(walk))[0]
    action = CARDS[entry.record.verdict.way].action
    with closing(sqlite3.connect(game.path)) as live, closing(sqlite3.connect(":memory:")) as copy:
        live.backup(copy)
        pressed = await outcome(game.forge(who, custom_id(action, entry.ref)))
        copy.backup(live)
    typed = await outcome(walk.type(who, line))
    assert pressed == typed, "the button and the command made different retries"
    if typed:
        assert typed[2] is entry.visibility, "the retry was not hidden as its attempt was"
        assert _modifier(typed[3].result) == _modifier(entry.record.result), "the modifier changed"
        walk.retries += 1


async def _button_means(walk, entry):
    """Whether an entry's button would roll for its character, if whoever made it pressed."""
    last = await walk.read(
        lambda store, _: store.ledger.last_played_at(entry.door_id, entry.user_id)
    )
    return entry.visibility is Visibility.UNSEEN or last == entry.actor_id


async def _where(walk, entry, who):
    """The option that names an entry's door, or nothing if a bare command means that door.

    The name is a letter short, so that a refusal which quotes it is not taken for a leak.
    """
    state, door = await walk.read(
        lambda store, table_id: (store.tables.get(table_id), store.doors.get(entry.door_id))
    )
    current = (who is walk.gm and state.hidden_door) or state.current_door
    seen_alike = (entry.visibility is Visibility.UNSEEN) == (current == state.hidden_door)
    return "" if current == door.id and seen_alike else f"door:{door.title[:-1]}"


def _modifier(result):
    return re.search(r"modifier=(-?\d+)", repr(result))[1]


async def try_with_terms(walk):
    pick, level = walk.random.choice, walk.random.randint(6, 14)
    lines = [
        f"/force {pick(['', f'st:{level}', 'helpers:12', 'helpers:Brock', 'crowbar:yes'])}",
        f"/pick {pick(['', f'skill:{level}'])}",
        f"/bash {pick(['', 'damage:1d cr', 'damage:sw cut'])} {pick(['', 'blows:2'])}",
        f"/listen {pick(['', f'skill:{level}'])}",
    ]
    feat = f"/feat {pick(['', f'strength:+{level % 4}'])}"
    line = pick([*lines, *lines[:2]]) if walk.system == "gurps" else feat
    line += f" {pick(['', '', 'modifier:-2', 'modifier:+1'])} {pick(['', '', 'hidden:yes'])}"
    who = pick([walk.gm, *walk.players, *walk.players])
    await walk.type(who, line + " character:Wren" * (who is walk.gm))


async def show_a_door(walk):
    """It seldom opens, so that there is something to retry."""
    name = walk.word("door")
    await walk.type(walk.gm, f"/door add name:{name} metal:light lock:heavy pick:-6")
    await walk.type(walk.gm, f"/door show name:{name}")


async def change_a_character(walk):
    pick, level = walk.random.choice, walk.random.randint(8, 16)
    stats = [f"{stat}:{level}" for stat in ("st", "st", "dx", "iq", "per", "fp")]
    stats += [f"skills:{name} {pick([level, level, 'none'])}" for name in ("Lockpicking", "Traps")]
    change = pick([*stats, "crowbar:no"]) if walk.system == "gurps" else f"strength:+{level % 4}"
    await walk.type(pick(walk.players), f"/character set {change}")


async def import_a_character(walk):
    player, name = walk.random.choice([*zip(walk.players, ("Wren", "Brock"), strict=True)])
    skills = [skill(each, walk.random.randint(9, 15)) for each in ("Lockpicking", "Traps")]
    document = sheet(
        st=walk.random.randint(9, 16),
        profile={"name": name},
        skills=walk.random.sample(skills, walk.random.randint(0, 2)),
    )
    await walk.upload(player, "character import", "hero.gcs", json.dumps(document))


async def tire_or_rest(walk):
    await walk.type(walk.random.choice(walk.players), walk.random.choice(["/fp -9", "/fp full"]))


MOVES = {
    try_with_terms: 10,
    retry_both_ways: 8,
    change_a_character: 6,
    import_a_character: 0.5,
    tire_or_rest: 1,
    show_a_door: 2,
    moves.undo: 2,
    moves.press_anything: 6,
    moves.edit_a_door: 0.5,
    moves.move_the_party: 0.5,
}
