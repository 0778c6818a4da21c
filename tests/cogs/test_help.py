"""`/help`: its first screens, the words that find a topic, and whether what it shows works."""

import re

import pytest

from bot.cards import help as pages
from bot.cards.card import Action, custom_id
from bot.cards.help import Audience, Commands
from bot.demo.client import Entered
from bot.model.settings import System
from rules.gurps import Grade
from rules.gurps.forcing import BARS, LOCKS, METALWORK
from tests.shapes import KEYS, is_for_pasting

FIRST = "Playing with Crowbar"
MENTION = r"</([a-z ]+):(\d+)>"


def plain(card):
    return re.sub(MENTION, r"`/\1`", card.text)


async def every_page(game, who, system):
    """All that autocomplete and the buttons lead to."""
    audience = Audience(system, who is game.gm)
    names = pages.suggestions(audience, Commands(dict.fromkeys(game.table.commands), {}))
    cards = [await game.send(who, "help", {"topic": name}) for name in names]
    buttons = {each for card in cards for each in card.buttons.values()}
    cards += [await game.forge(who, each) for each in buttons]
    assert all(card.private and card.title and "no help" not in card.text for card in cards)
    return cards


@pytest.mark.parametrize("system", System)
async def test_a_seated_gm_starts_somewhere_else(seated, system):
    game = seated
    await game.type(game.gm, f"/gm settings system:{system}")
    gms, players = [plain(await game.type(who, "/help")) for who in (game.gm, game.alice)]
    for command in ("door add", "door import", "door open", "gm room", "log", "gm reset"):
        assert f"`/{command}`" in gms
    assert "`/gm claim`" in players
    assert ("/force" in players, "/feat" in players) == (system == "gurps", system != "gurps")


async def test_the_words_that_people_guess(game):
    for typed, title in {
        "doors": "Doors",
        "door": "/door",
        "reset": "Starting over",
        "/gm reset": "/gm reset",
        "commands": "Commands",
        "Traps": "Traps",
        "trap": "Traps",
        "how do I check for traps": "Traps",
        "concealed": "Searches",
        "tell:auto": "Searches",
        "play by post": "Searches",
        "rooms": "Rooms",
        "hidden": "Hidden rolls",
        "secrets": "Hidden rolls",
        "dice": "Dice",
        "privacy": "Privacy",
        "how the dice are made": "How the dice are made",
        "are the dice fair?": "How the dice are made",
        "gm": "Running the game",
        "/gm": "/gm",
        "roster": "/gm roster",
        "fatige": "Fatigue",
        "how do I find a secret door": "Searches",
        "how do I pick a lock?": "Picking",
        "I want to start over": "Starting over",
        "feats": "Feats",
        "spike": "Doors",
        "how do I spike a door": "Doors",
        "key": "Doors",
        "I have the key": "Doors",
        "dungeon key": "Spreadsheets",
        "why are the cards blank": "Blank cards",
        "infested": "Monsters",
        "my panel has stopped": "Panel",
        "alerts": "Panel",
        "how do I disarm it": "Traps",
        "open it": "Doors",
        "why does my paste go to chat": "Typing",
    }.items():
        assert (await game.send(game.alice, "help", {"topic": typed})).title == title, typed
    for typed in ("xyzzy", "/", "?"):
        lost = await game.send(game.alice, "help", {"topic": typed})
        assert (lost.title, f"no help on `{typed}`" in lost.text) == (FIRST, True)


async def test_forcing_a_door_is_a_feat_at_a_percentile_table(seated):
    await seated.type(seated.gm, "/gm settings system:percentile")
    for typed, title in {
        "how do I force a door": "Feats",
        "stuck": "Feats",
        "/force": "/force",
    }.items():
        assert (await seated.send(seated.alice, "help", {"topic": typed})).title == title


async def test_buttons_turn_the_page_in_place(game):
    first = await game.type(game.alice, "/help")
    doors = await game.press(game.alice, first, "Doors")
    assert [card.title for card in game.seen_by(game.alice)] == ["Doors"]
    assert (await game.press(game.alice, doors, "First screen")).title == FIRST
    assert (await game.forge(game.alice, custom_id(Action.HELP, 7))).title == FIRST


async def test_every_command_is_listed_by_its_id_and_explained(game):
    listed = await game.type(game.alice, "/help commands")
    ids = {each.name: str(each.id) for each in await game.env.bot.tree.fetch_commands()}
    commands = KEYS
    assert dict(re.findall(MENTION, listed.text)) == {
        name: ids[name.split()[0]] for name in commands
    }
    at_a_door = dict(re.findall(MENTION, listed.fields["At a door"]))
    assert at_a_door.keys() >= {name for name, options in commands.items() if "door" in options}
    for name, options in commands.items():
        card = await game.type(game.alice, f"/help {name}")
        assert all(f"`{option}`" in card.text for option in options), name


async def test_a_key_is_listed_with_the_words_that_it_takes(game):
    page = await game.type(game.alice, "/help force")
    assert f"({', '.join(Grade)})" in page.text


async def test_commands_can_be_tapped_after_a_restart_and_read_without_their_ids(game):
    before = await game.type(game.alice, "/help")
    await game.restart()
    assert (await game.type(game.alice, "/help")).text == before.text != plain(before)
    game.env.bot.dispatcher.command_ids = {}
    assert (await game.type(game.alice, "/help")).text == plain(before)


async def test_the_penalties_are_the_real_ones(game):
    page = (await game.type(game.alice, "/help forcing")).text.replace("−", "-")
    for grade in Grade:
        row = re.search(rf"^{grade} +(.+)$", page, re.MULTILINE)[1]
        assert [*map(int, row.split())] == [part[grade] for part in (LOCKS, METALWORK, BARS)]


@pytest.mark.parametrize("entered", Entered)
@pytest.mark.parametrize("system", System)
@pytest.mark.sampled(every=2)
async def test_whatever_a_page_shows_works(seated, system, entered):
    game = seated
    await game.type(game.gm, f"/gm settings system:{system}")
    await game.type(game.alice, "/character set name:Orm per:12 wisdom:12")
    text = "\n".join(card.text for card in await every_page(game, game.gm, system))
    if system is System.PERCENTILE:
        assert not re.findall(r".*\b(?:ST|FP|[Ff]atigue|st:|fp:).*", text)
    assert "Referee" not in text
    # A command with no options would have become a mention, so these must all be whole lines.
    lines = dict.fromkeys(re.findall(r"`(/[^`]+)`", text))
    assert len(lines) > 20
    for line in sorted(lines, key=lambda line: "system:" in line):
        is_typed = entered is Entered.PASTED and not is_for_pasting(line)
        answer = await game.type(game.gm, line, entered=Entered.TYPED if is_typed else entered)
        if "Show the table" in answer.buttons:  # The GM's own character is new to the party.
            answer = await game.press(game.gm, answer, "Show the table")
        assert answer.title or "Cancel" in answer.buttons, (line, answer)


async def test_someone_who_cannot_see_embeds_is_told_why_in_plain_text(seated):
    for who, line in [
        (seated.alice, "/help"),
        (seated.gm, "/help"),
        (seated.alice, "/help blank"),
        (seated.alice, "/help xyzzy"),
    ]:
        assert "preview website links" in (await seated.type(who, line)).message.content
