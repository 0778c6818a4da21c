"""What the table and a GM can see of a game, as it stands now."""

import discord

from tests.game import faces

HIT, MISS, FUMBLE = faces(6), faces(16), faces(18)


def posted(game):
    """Return every public message but the one that seated the GM, oldest first."""
    return [card for card in game.seen_by(game.bob) if not card.private][1:]


def so_far(card):
    """Return the lines under a live card's newest result, without their Markdown."""
    return card.fields.get("So far", "").replace("*", "").replace("\\", "").splitlines()


def rows(card):
    """Return the labels of a card's buttons, row by row."""
    return [
        [button.label for button in row.children]
        for row in card.message.components
        if isinstance(row.children[0], discord.Button)
    ]


def panels(game, gm=None, at=None):
    """Return a GM's panels that have not been deleted."""
    return [card for card in game.seen_by(gm or game.gm, at) if "Refresh" in card.buttons]


def panel(game, gm=None, at=None):
    """Return a GM's one panel."""
    (only,) = panels(game, gm, at)
    return only


async def door_in_the_hall(game, options, name="Oak"):
    """Put the party in the Hall, at a door to the Crypt, and return the door's card."""
    assert (await game.type(game.gm, f"/door add name:{name} {options} room:Hall, Crypt")).title
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    return await game.press(game.alice, hall, name)
