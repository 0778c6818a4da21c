"""The CPU time for which each request holds the database thread and the event loop.

Commands and options come from the tree, and buttons and forms from `Action`, so none is left out.
"""

import asyncio
import gc
import json
import logging
import sqlite3
from collections import defaultdict
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time
from unittest.mock import patch

from bot.cards.card import Action, custom_id, read_id
from bot.model import limits
from bot.store import Database
from tests.bench import worst
from tests.bench.worst import connection_of, copy_rows, prose, text
from tests.game import new_game
from tests.shapes import KEYS
from tests.sheets.samples import sheet

DOOR, ROOM, SKILL, HERO = (text(kind, 0) for kind in ("Door", "Room", "Skill", "Spare"))
HEROES = [text("Hero", number) for number in range(1, worst.PARTY)]
MENTIONS = [f"<@{worst.STRANGERS + number}>" for number in range(worst.PARTY - 1)]
NEAR_MISS = SKILL[:-4] + "y"
# Each is put in every option of every command. A name is given whole, begun and misspelt.
VALUES = [NEAR_MISS, "É𐐀 " * 2000, "st " * 149]
NAMES = {
    ("door", "name"): [DOOR, DOOR[:-1], DOOR + "y"],
    ("room", "name"): [ROOM, ROOM[:-1], ROOM[1:]],
    ("character", "name"): [HERO, HERO[:-1], HEROES[0]],
    ("who", "add", "remove", "helpers"): [
        "party",
        ", ".join(MENTIONS[:20]),
        ", ".join(MENTIONS),
        ", ".join(HEROES[:12]),
        ", ".join(each[:-1] for each in HEROES[9:39:10]),
    ],
    ("roll", "target", "dice", "first", "second", "damage"): [
        "search",
        SKILL,
        f"{NEAR_MISS} to {NEAR_MISS}",
        f"Per-based {NEAR_MISS}",
        "Axe",
        "20#50d1r1kh49>=1",
    ],
    ("skills",): [", ".join(f"a{number} 9" for number in range(100))],
    ("feature",): [prose("Niche", 0)],
    ("export", "hidden"): ["yes"],
    ("effort",): ["5%", "100%"],
}
AT_A_DOOR = {"door": DOOR}
USUAL = {
    **dict.fromkeys(("force", "feat", "pick", "bash", "listen", "open"), AT_A_DOOR),
    "odds": {"st": "30", "will": "30", "fp": "1000", "lock": "heavy"},
    "contest": {"first": SKILL, "second": SKILL},
    "check": {"target": SKILL},
    "fp": {"change": "-1"},
    "door edit": {"name": text("Door", 1)},
    "gm party": {"roll": "per"},
    "gm secret": {"room": ROOM},
}
NEVER_OPENED = {
    Action.STRENGTH_FORM: ["strength"],
    Action.TELL_FORM: ["feature", "works"],
    Action.NOTE_FORM: ["feature", "works"],
    Action.DETAILS_FORM: ["note", "trap"],
    Action.EFFORT_FORM: ["effort"],
    Action.DISARM_FORM: ["skill"],
    Action.WEAPON_FORM: ["damage"],
}
"""The blanks of forms that the tour may have to forge."""
REMOVING = ("gm roster", "door remove", "character delete")
DESTRUCTIVE = (Action.RESET, Action.UNSEAT, Action.ERASE, Action.FORGET)


class Meter:
    """The longest transaction, and the longest step of the event loop, for each kind of request."""

    def __init__(self):
        self.worst = {"database thread": defaultdict(float), "event loop": defaultdict(float)}
        self.doing, self.requests = None, 0

    @contextmanager
    def attached(self):
        with (
            patch.object(Database, "_transact", self._timed(Database._transact, "database thread")),
            patch.object(asyncio.Handle, "_run", self._timed(asyncio.Handle._run, "event loop")),
        ):
            yield self

    def _timed(self, function, thread):
        def timed(*args):
            start, doing = thread_time(), self.doing
            try:
                return function(*args)
            finally:
                if doing:
                    worst = self.worst[thread]
                    worst[doing] = max(worst[doing], 1000 * (thread_time() - start))

        return timed

    async def measure(self, doing, request):
        self.doing, self.requests = doing, self.requests + 1
        try:
            return await request
        finally:
            self.doing = None
            gc.freeze()  # The simulated Discord keeps every message, which is not the bot's cost.
            await asyncio.sleep(0)

    def report(self, most):
        for thread, times in self.worst.items():
            print(f"  {thread}, the longest of {self.requests:,} requests:")
            for doing in sorted(times, key=times.get, reverse=True)[:most]:
                print(f"    {times[doing]:6.1f} ms  {doing}")


class Tour:
    """Tries everything at one table, as its GM and as a player."""

    def __init__(self, game, meter, values=None):
        """With `values`, each option is given only that many of its trying values."""
        self.game = game
        self.meter = meter
        self.values = values
        self.users = {"GM": game.gm, "player": game.alice}
        self.buttons = defaultdict(dict)
        """The ids seen on cards, by action and then by what brought the card."""
        self.opened = {}
        """The answer that last opened each form."""

    async def ask(self, doing, request):
        answer = await self.meter.measure(doing, request)
        for card in answer.cards:
            for each in card.buttons.values():
                self.buttons[read_id(each)[0]].setdefault(doing.partition(" with ")[0], each)
        if answer.result.modal:
            self.opened[read_id(answer.result.modal["custom_id"])[0]] = answer
        return answer

    async def everything(self):
        await self.commands(each for each in self.game.table.commands if each not in REMOVING)
        await self.presses()
        await self.forms()
        await self.files()
        await self.destruction()
        await self.commands(REMOVING)

    async def commands(self, names):
        game = self.game
        for name in names:
            options = KEYS[name]
            typed = [key for key, it in options.items() if it.kind is str]
            required = {key: DOOR for key, each in options.items() if each.required}
            usual = required | USUAL.get(name, {})
            if required.keys() - typed:
                continue
            for role, user in self.users.items():
                await self.ask(f"/{name} by a {role}", game.send(user, name, usual))
                for key in typed:
                    doing = f"/{name} by a {role} with {key}"
                    for value in values_for(key)[: self.values]:
                        await self.ask(doing, game.send(user, name, usual | {key: value}))
                    registered = game.table.commands[name].get(key)
                    completes = registered and registered.autocomplete
                    for value in ("", "Skill É", NEAR_MISS) if completes else ():
                        offers = game.offers(user, name, key, value)
                        await self.meter.measure(f"{doing}'s autocomplete", offers)

    async def presses(self):
        """Those on the cards so far, and each action forged on a search, an attempt and a page."""
        game = self.game
        game.dice.fallback = 1
        await game.type(game.gm, f"/gm room name:{ROOM}")
        for action in (each for each in Action if each not in DESTRUCTIVE):
            forged = [custom_id(action, number) for number in (1, 999, 10**18)]
            for role, user in self.users.items():
                await game.type(game.gm, f"/door reset name:{DOOR}")
                for line in (f"/door show name:{DOOR}", "/gm party roll:search"):
                    cards = (await self.ask(line[:9], game.type(game.gm, line))).cards
                    ids = [each for card in cards for each in card.buttons.values()]
                    forged += [custom_id(action, read_id(each)[1]) for each in ids[:1]]
                for each in (*forged[::-1], *self.buttons[action].values()):
                    blanks = {} if action.endswith("-form") else None
                    await self.ask(f"{action} by a {role}", game.forge(user, each, blanks))
        game.dice.fallback = 5

    async def forms(self):
        """Bob has no character, so each way asks him for stats."""
        game = self.game
        await game.type(game.gm, f"/door reset name:{DOOR}")
        await self.ask("/door add", game.send(game.gm, "door add", {}))
        (shown,) = (await game.type(game.gm, f"/door show name:{DOOR}")).public
        for label in shown.buttons:
            await self.ask(label, game.press(game.bob, shown, label))
        ref = read_id(next(iter(shown.buttons.values())))[1]
        for action in (each for each in Action if each.endswith("-form")):
            asked = self.opened.get(action)
            form = asked.result.modal["custom_id"] if asked else custom_id(action, ref)
            texts = (
                [
                    key
                    for key, it in asked.form.inputs.items()
                    if not it.choices and it.kind != "checkbox"
                ]
                if asked
                else []
            )
            for value in (NEAR_MISS, prose("Niche", 0), "12", "5%"):
                blanks = dict.fromkeys(texts or NEVER_OPENED.get(action, ["skill"]), value)
                for user in (game.gm, game.bob):
                    await self.ask(action, game.forge(user, form, blanks))

    async def files(self):
        game = self.game
        columns = "name,room,stuck,note\n"
        rows = (
            f"{text('Door', n)},{text('Hall', n)},yes,{text('N', n, 100)}\n" for n in range(1000)
        )
        skills = [
            {"name": text("Skill", number), "difficulty": "dx/a", "calc": {"level": 12}}
            for number in range(limits.SKILLS)
        ]
        for name, file in (
            ("door import", ("key.csv", (columns + "".join(rows)).encode())),
            ("character import", ("hero.gcs", json.dumps(sheet(skills=skills)).encode())),
        ):
            who = game.bob if name == "character import" else game.gm
            answer = await self.ask(f"/{name}", game.send(who, name, {"file": file}))
            if "Update" in answer.buttons:
                await self.ask(f"/{name}, Update", game.press(who, answer, "Update"))
        for name in ("gm add", "gm remove"):
            await self.ask(f"/{name}", game.type(game.gm, f"/{name} @bob"))

    async def destruction(self):
        """Each starts from the same table."""
        game = self.game
        lines = [f"/gm reset what:{what}" for what in ("attempts", "game", "dungeon")]
        lines += ["/gm remove who:@gm", "/gm erase", "/forget"]
        with closing(sqlite3.connect("")) as saved:
            connection_of(game).backup(saved)
            for line in lines:
                user = game.alice if line == "/forget" else game.gm
                asked = await game.type(user, line)
                yes = next(iter(asked.buttons))
                await self.ask(f"{line}, confirmed", game.press(user, asked, yes))
                saved.backup(connection_of(game))
                connection_of(game).execute("PRAGMA wal_checkpoint(TRUNCATE)")


def values_for(option):
    return VALUES + [
        each for options, names in NAMES.items() if option in options for each in names
    ]


async def deep(game):
    """A party of the largest sheets"""
    worst.dungeon(game)
    worst.party(game, worst.largest_sheet())
    await game.type(game.gm, f"/gm room name:{ROOM}")
    worst.tries(game)
    await game.type(game.gm, "/gm party roll:search")
    copy_rows(game, "ledger", "sight = 'unseen'", 300)


async def full(game):
    """A party of the largest sheets that can roll together"""
    worst.dungeon(game)
    worst.party(game, worst.largest_sheet(30, 3))
    await game.type(game.gm, f"/gm room name:{ROOM}")
    worst.tries(game)
    game.dice.fallback = 1
    await game.type(game.gm, "/gm party roll:search")
    game.dice.fallback = 5
    copy_rows(game, "ledger", "sight = 'unseen'", 300)


async def wide(game):
    """A crowd, 8,000 unsaved names, 5,000 threads and a long history"""
    worst.dungeon(game)
    worst.party(game, worst.largest_sheet(20, 2))
    await game.type(game.alice, "/force lock:average")
    await game.send(game.gm, "force", {"lock": "average", "character": HERO, "hidden": "yes"})
    await game.send(game.gm, "force", {"lock": "average", "character": HEROES[0], "hidden": "yes"})
    copy_rows(game, "ledger", "true", 10_000)
    copy_rows(game, "doors", "key IS NULL", 20_000)
    await game.type(game.gm, f"/gm room name:{ROOM}")
    worst.unsaved_names(game)
    worst.crowd(game)
    worst.threads(game)
    worst.tries(game, 3)


@asynccontextmanager
async def table_that_is(build):
    with TemporaryDirectory() as scratch:
        async with new_game(Path(scratch) / "crowbar.sqlite3") as game:
            await game.type(game.gm, "/gm claim")
            await build(game)
            yield game


async def run(tables=(deep, full, wide), most=5, values=None):
    logging.basicConfig(level=logging.WARNING)
    for build in tables:
        print(f"{build.__doc__}:")
        async with table_that_is(build) as game:
            with Meter().attached() as meter:
                await Tour(game, meter, values).everything()
        meter.report(most)
