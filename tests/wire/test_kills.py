"""Kills under load: every stored roll is shown by its user's next command, and charged once."""

import asyncio
import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from random import Random

import pytest

from tests.wire.payloads import command, press
from tests.wire.rolls import field
from tests.wire.stand_in import Fault, running, stand_in, until

PLAYERS = 24
TURNS = 4
DOOR = {"st": "25 lock:heavy"}


@dataclass
class Player:
    """Someone alone at a table, who forces a door again and again or else rolls dice."""

    discord: object
    database: object
    number: int
    style: str

    @property
    def where(self):
        return {"who": self.number, "at": self.number}

    def next_turn(self):
        cards = self.discord.seen_by(None, self.number)
        if self.style == "rolls":
            return command("roll", {"dice": "d1000000"}, **self.where)
        if self.style == "presses" and cards:
            return press(cards[-1], "Try again", **self.where)
        return command("force", DOOR, **self.where)

    async def play(self):
        for _ in range(TURNS):
            await self.discord.ask(self.next_turn())

    def stored(self):
        """Return what tells their stored rolls apart: the totals, or the attempts' numbers."""
        with closing(sqlite3.connect(self.database)) as connection:
            query = "SELECT record FROM ledger WHERE table_id = ?"
            records = [json.loads(text) for (text,) in connection.execute(query, (self.number,))]
        if self.style == "rolls":
            return {record["results"][0][0] for record in records}
        return set(range(1, len(records) + 1))

    def shown(self):
        name = "Total" if self.style == "rolls" else "Attempt"
        return {
            int(field(version, name).split()[0].replace(",", ""))
            for card in self.discord.seen_by(None, self.number)
            for version in self.discord.versions(card)
        }

    async def come_back(self):
        """Repeat a turn that was never shown, or else give `/status`. Return how many were not."""
        stored = self.stored()
        unshown = stored - self.shown()
        await self.discord.ask(self.next_turn() if unshown else command("status", **self.where))
        await until(lambda: self.shown() >= stored)
        assert self.stored() == stored, "charged twice"
        return len(unshown)


def has_a_card(call):
    body = call.body or {}
    return bool(body.get("data", body).get("embeds"))


async def play_until_killed(discord, players, chance):
    """Kill the bot as a card arrives, which is lost. Of those under way, some have got through."""
    process = discord.bot
    cards_left = chance.randrange(1, PLAYERS * (TURNS - 1))

    async def meddle(call):
        nonlocal cards_left
        if has_a_card(call):
            cards_left -= 1
            if cards_left == 0:
                process.child.kill()
                return Fault()
        await asyncio.sleep(chance.uniform(0, 0.02))
        return Fault(taken=chance.random() < 0.3) if cards_left <= 0 else None

    discord.meddle = meddle
    playing = asyncio.gather(*(player.play() for player in players))
    await process.ended()
    discord.meddle = None
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing


@pytest.mark.parametrize("kills", [1, pytest.param(50, marks=pytest.mark.slow)])
async def test_no_roll_is_left_unshown_or_charged_twice(tmp_path, kills):
    chance = Random(29)
    database = tmp_path / "crowbar.sqlite3"
    players = []
    stored = rescued = 0
    async with stand_in() as discord:
        for kill in range(kills + 1):
            async with running(discord, tmp_path, "tests.wire.unlucky") as process:
                rescued += sum(await asyncio.gather(*(player.come_back() for player in players)))
                stored += sum(len(player.stored()) for player in players)
                if kill < kills:
                    first = 1000 + kill * PLAYERS
                    players = [
                        Player(
                            discord, database, number, chance.choice(["types", "presses", "rolls"])
                        )
                        for number in range(first, first + PLAYERS)
                    ]
                    await play_until_killed(discord, players, chance)
            assert "Traceback" not in process.log
    print(f"{kills} kills cut off the cards of {rescued} of the {stored} rolls that were stored")
    assert rescued >= kills, "the kills should have cut cards off"
