"""Every kind of failure at every call of a command, a press and a panel's opening.

Each run of failures gets a table of its own, and the tables are played side by side.
"""

import asyncio
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from enum import Enum, auto
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from bot.client import PERMISSIONS
from bot.dispatch.calls import CALL_SECONDS
from bot.dispatch.throttling import ALLOWED
from tests.wire.payloads import GUILD, age, command, press
from tests.wire.stand_in import PATIENCE, Fault, running, stand_in, until
from tests.wire.table import labels, text

SECRETS = re.compile(r"Sanctum|Kobolds|A dart|\b655\b|Behind the screen|Refresh", re.IGNORECASE)
LONGEST_WAIT = 10
LOCK_SECONDS = 1.8
INVITED = {
    "authorizing_integration_owners": {"0": str(GUILD)},
    "app_permissions": str(PERMISSIONS.value),
}


class Trouble(Enum):
    DROPPED = auto()
    TAKEN_AND_DROPPED = auto()
    ERROR = auto()
    TAKEN_AND_ERROR = auto()
    HANGS = auto()
    TAKEN_AND_HANGS = auto()
    LANDS_LATE = auto()
    SLOW_DATABASE = auto()


FAULTS = {
    Trouble.DROPPED: Fault(),
    Trouble.TAKEN_AND_DROPPED: Fault(taken=True),
    Trouble.ERROR: Fault(502),
    Trouble.TAKEN_AND_ERROR: Fault(502, taken=True),
    Trouble.HANGS: Fault(hangs=True),
    Trouble.TAKEN_AND_HANGS: Fault(hangs=True, taken=True),
}
DROPS = (Trouble.DROPPED, Trouble.TAKEN_AND_DROPPED)


class Network:
    """Gives each table its troubles, and can lock the database under them all."""

    def __init__(self, discord, folder):
        self.discord = discord
        self.database = folder / "crowbar.sqlite3"
        self.tables = {}
        self._locking = None
        self._locked = []
        """When each lock on the database began."""
        discord.meddle = self._meddle

    def new_table(self, *, invited):
        number = 1000 + 10 * len(self.tables)
        self.tables[number] = Table(self, number, invited=invited)
        return self.tables[number]

    def slow_the_database(self):
        """Lock it for longer than a request waits before it asks Discord for time."""
        if self._locking is None or self._locking.done():
            self._locking = asyncio.create_task(asyncio.to_thread(self._lock))

    async def unlocked(self):
        if self._locking:
            await self._locking

    def seconds_unlocked(self, start, end):
        """Return how much of a span of time was not spent waiting for the database."""
        overlaps = (min(end, began + LOCK_SECONDS) - max(start, began) for began in self._locked)
        return end - start - sum(overlap for overlap in overlaps if overlap > 0)

    def _lock(self):
        with closing(sqlite3.connect(self.database, timeout=PATIENCE)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._locked.append(time.monotonic())
            time.sleep(LOCK_SECONDS)

    async def _meddle(self, call):
        table = self.tables.get(call.channel_id)
        trouble = table.trouble_for(call) if table else None
        if trouble is Trouble.SLOW_DATABASE:
            self.slow_the_database()
        elif trouble is Trouble.LANDS_LATE:
            await asyncio.sleep(CALL_SECONDS + 0.5)
        is_troubled = table and call.token and call.token == table.token
        if is_troubled and age(call.token.removeprefix("token-")) > ALLOWED:
            self.discord.expired.add(call.token)
        return FAULTS.get(trouble)


class Table:
    """A GM with a live panel, and two players before a vault door or a trapped one."""

    def __init__(self, network, number, *, invited):
        self.network = network
        self.discord = network.discord
        self.id = number
        self.gm, self.alice, self.bob = range(number, number + 3)
        self.place = {"at": number} | (INVITED if invited else {})
        self.token = None
        self.troubles = []
        self.calls = 0
        self.suffered = 0
        self.last_call = 0
        self.waited = 0

    def command(self, who, name, options=None):
        return command(name, options, who=who, **self.place)

    def press(self, who, card, label):
        return press(card, label, who=who, **self.place)

    async def type(self, who, name, options=None):
        return await self.discord.ask(self.command(who, name, options))

    def public(self):
        return self.discord.seen_by(None, self.id)

    def has_seen(self, who, words):
        cards = self.discord.seen_by(who, self.id)
        versions = (version for card in cards for version in self.discord.versions(card))
        return any(re.search(words, text(version)) for version in versions)

    async def card_with(self, label):
        await until(lambda: label in labels(self.public()[-1]))
        return self.public()[-1]

    async def show_door(self, name, label):
        await self.discord.send(self.command(self.gm, "door show", {"name": name}))
        return await self.card_with(label)

    async def sit_down(self):
        await self.type(self.gm, "gm claim")
        await self.type(self.alice, "character set", {"name": "Mara", "st": "12"})
        await self.type(self.bob, "character set", {"name": "Orm", "st": "12"})
        room = {"name": "Sanctum", "text": "Candles", "note": "Kobolds"}
        await self.type(self.gm, "gm room", room)

    async def at_a_vault(self):
        await self.type(self.gm, "door add", {"name": "Vault", "lock": "vault", "trap": "A dart"})
        return await self.show_door("Vault", "Force it")

    async def at_an_open_door(self):
        door = {"name": "Arch", "room": "Hall, Sanctum", "kind": "plain", "trap": "A dart"}
        await self.type(self.gm, "door add", door)
        await self.type(self.gm, "gm room", {"name": "Hall"})
        await self.card_with("Search")
        await self.show_door("Arch", "Open it")
        await self.type(self.alice, "open")
        return await self.card_with("Go through")

    def panel(self):
        cards = self.discord.seen_by(self.gm, self.id)
        return [card for card in cards if "Refresh" in labels(card)][-1]

    def trouble_for(self, call):
        """Return the next trouble. Bob is the bystander, whose calls have none."""
        hook = self.discord.messages.webhooks.get(call.token)
        is_bobs = (hook and hook.user_id == self.bob) or "Orm" in text(call.body or {})
        if self.token is None or is_bobs:
            return None
        self.calls += 1
        self.last_call = time.monotonic()
        trouble = self.troubles.pop(0) if self.troubles else None
        self.suffered += trouble is not None
        return trouble

    def is_stored(self, interaction):
        with closing(sqlite3.connect(self.network.database)) as connection:
            query = "SELECT 1 FROM ledger WHERE ref = ?"
            return connection.execute(query, (interaction["id"],)).fetchone() is not None

    async def suffer(self, scene, troubles):
        """Play a scene's interaction through its troubles, and see that what it stored is shown."""
        interaction = scene.interaction()
        self.troubles = list(troubles)
        self.token = interaction["token"]
        await self.discord.send(interaction)
        await until(lambda: self.calls)
        if scene.door:
            await self.bystander_presses(scene.door)
        quiet = 1 if set(troubles) <= {None, *DROPS} else CALL_SECONDS + 1
        await until(lambda: time.monotonic() > self.last_call + quiet, pause=0.2)
        self.token = None
        if self.is_stored(interaction):
            await self.type(int(interaction["member"]["user"]["id"]), "status")
            await until(lambda: self.has_seen(scene.viewer, scene.words))

    async def bystander_presses(self, door):
        """Have Bob try the same door, and time his card."""
        pressed_at = time.monotonic()
        await self.discord.send(self.press(self.bob, door, "Force it"))
        await until(lambda: self.has_seen(None, "Orm"), pause=0.2)
        self.waited = self.network.seconds_unlocked(pressed_at, time.monotonic())

    def leaks(self):
        return [
            version
            for message in self.discord.messages.by_id.values()
            if message.channel_id == self.id
            and not (message.private and message.user_id == self.gm)
            for version in message.versions
            if SECRETS.search(f"{text(version)} {labels(version)}")
        ]


class Scene(NamedTuple):
    """An interaction to come, and the words that show its result to a viewer, or to everyone."""

    interaction: Callable[[], dict]
    words: str = ""
    viewer: int | None = None
    door: dict | None = None
    """The card at which a bystander presses meanwhile."""


async def a_typed_attempt(table):
    door = await table.at_a_vault()
    return Scene(lambda: table.command(table.alice, "force"), "Mara", door=door)


async def a_hidden_roll(table):
    hidden = {"dice": "d1+654 hidden"}
    return Scene(lambda: table.command(table.gm, "roll", hidden), r"\b655\b", table.gm)


async def a_pressed_attempt(table):
    door = await table.at_a_vault()
    return Scene(lambda: table.press(table.alice, door, "Force it"), "Mara", door=door)


async def a_press_on_an_old_card(table):
    door = await table.at_a_vault()
    await table.type(table.gm, "roll", {"dice": "d6"})
    return Scene(lambda: table.press(table.alice, door, "Force it"), "Mara", door=door)


async def a_gm_view(table):
    door = await table.at_a_vault()
    return Scene(lambda: table.press(table.gm, door, "GM view"))


async def a_new_panel(table):
    return Scene(lambda: table.command(table.gm, "gm panel"))


async def a_typed_move(table):
    return Scene(lambda: table.command(table.gm, "gm room", {"name": "Sanctum"}), "Candles")


async def a_move_on_a_public_card(table):
    door = await table.at_an_open_door()
    return Scene(lambda: table.press(table.gm, door, "Go through"), "Candles")


async def a_move_on_the_panel(table):
    await table.at_an_open_door()
    await until(lambda: any("→" in (label or "") for label in labels(table.panel())))
    return Scene(lambda: table.press(table.gm, table.panel(), "Arch"), "Candles")


SCENES = [
    a_typed_attempt,
    a_hidden_roll,
    a_pressed_attempt,
    a_press_on_an_old_card,
    a_gm_view,
    a_new_panel,
    a_typed_move,
    a_move_on_a_public_card,
    a_move_on_the_panel,
]


async def play(network, set_up, runs, chance, *, slow):
    """Play a scene once for each run of troubles, and return the tables."""
    tables = [network.new_table(invited=chance.random() < 0.5) for _ in runs]
    few_at_once = asyncio.Semaphore(8)

    async def prepare(table):
        async with few_at_once:
            await table.sit_down()
            return await set_up(table)

    scenes = await asyncio.gather(*map(prepare, tables))
    await asyncio.sleep(1)  # For the panels to catch up, so that their edits take no trouble.
    if slow:
        network.slow_the_database()
        await asyncio.sleep(0.1)
    async with asyncio.TaskGroup() as group:
        for table, scene, troubles in zip(tables, scenes, runs, strict=True):
            group.create_task(table.suffer(scene, troubles))
            await asyncio.sleep(0 if slow else 0.02)
    await network.unlocked()
    assert [table.leaks() for table in tables] == [[]] * len(tables)
    return tables


def at_every_call(calls, chance):
    """Return runs with each trouble at each call, alone and repeated, and some mixed at random."""
    runs = []
    for before, trouble in product(range(calls), Trouble):
        runs.append([None] * before + [trouble])
        if trouble in DROPS:
            runs.append([None] * before + [trouble] * 4)
    mixed = [None, *DROPS, *Trouble]
    runs += [chance.choices(mixed, k=chance.randint(2, 5)) for _ in range(15)]
    return runs


@pytest.fixture
async def network(tmp_path, caplog):
    async with stand_in() as discord, running(discord, tmp_path, "tests.wire.patient") as process:
        yield Network(discord, tmp_path)
    assert "Traceback" not in process.log
    assert " ERROR " not in process.log
    assert not caplog.get_records("call"), "the stand-in itself failed"


@pytest.mark.slow
@pytest.mark.parametrize("slow", [False, True], ids=["at once", "after a slow database"])
@pytest.mark.parametrize("set_up", SCENES)
async def test_nothing_leaks_is_lost_or_holds_up_a_door(network, set_up, slow):
    chance = Random(f"{set_up.__name__} {slow}")
    untroubled = await play(network, set_up, [[]] * 4, chance, slow=slow)
    runs = at_every_call(max(table.calls for table in untroubled), chance)
    # A lock holds up every table, so the runs that have one are played apart.
    locking = [run for run in runs if Trouble.SLOW_DATABASE in run]
    others = [run for run in runs if run not in locking]
    tables = await play(network, set_up, others, chance, slow=slow)
    tables += await play(network, set_up, locking, chance, slow=slow)
    longest = max(table.waited for table in tables)
    faults = sum(table.suffered for table in tables)
    print(f"{len(runs)} runs met {faults} faults, and a door's card waited {longest:.1f} s at most")
    assert longest < LONGEST_WAIT


async def test_a_slow_move_through_dropped_connections(network):
    runs = [[trouble] * repeats for trouble in DROPS for repeats in (1, 4, 6)]
    tables = await play(network, a_move_on_a_public_card, runs, Random(0), slow=True)
    assert any(table.has_seen(None, "Candles") for table in tables)
