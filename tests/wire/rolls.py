"""Rolls to send, and comparing those that were stored with those that were seen."""

import json
import sqlite3
from contextlib import closing

from tests.wire.payloads import command


def rolls(folder):
    """Each stored `/roll`'s total, by its interaction's token."""
    with closing(sqlite3.connect(folder / "crowbar.sqlite3")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        rows = connection.execute("SELECT ref, record FROM ledger").fetchall()
    assert len(rows) == len(dict(rows)), "an interaction was applied twice"
    return {f"token-{ref}": str(json.loads(record)["results"][0][0]) for ref, record in rows}


def roll(**where):
    return command("roll", {"dice": "d1000000"}, **where)


def field(card, name):
    return next(each["value"] for each in card["embeds"][0]["fields"] if each["name"] == name)


def seen(discord):
    public = {
        token: [each for each in sent if not each.get("flags")]
        for token, sent in discord.answers.items()
    }
    assert all(len(cards) <= 1 for cards in public.values())
    return {token: field(cards[0], "Total") for token, cards in public.items() if cards}
