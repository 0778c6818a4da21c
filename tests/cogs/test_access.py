"""Everything a GM has, tried by those who are not this table's GM.

Commands come from the tree and actions from their enum. Whatever is not listed here as open to
players is held to be a GM's, so a new one cannot be missed.
"""

import re

import pytest
from discord import AppCommandOptionType

from bot.cards.buttons import Action, custom_id
from tests.game import HEAVY

FOR_PLAYERS = {
    "force",
    "feat",
    "odds",
    "search",
    "roll",
    "check",
    "contest",
    "status",
    "rest",
    "fp",
    "undo",
    "log",
    "help",
    "character",
}
SEAT_CHANGES = {"gm claim", "gm add", "gm remove"}
PLAYERS_ACTIONS = {
    *(Action.RETRY, Action.EFFORT, Action.TURN, Action.LEAVE, Action.ROLL_AGAIN, Action.MY_RESULT),
    *(Action.EFFORT_FORM, Action.STATS_FORM, Action.STRENGTH_FORM),
    *(Action.LOG_PAGE, Action.TAKE_CROWBAR, Action.CANCEL),
}
BLANKS = {
    Action.EFFORT_FORM: {"effort": "+1", "will": "12"},
    Action.STATS_FORM: {"st": "12"},
    Action.STRENGTH_FORM: {"strength": "+1"},
    Action.TELL_FORM: {"feature": "Gold"},
    Action.NOTE_FORM: {"feature": "Gold"},
}
SECRETS = ["Oubliette", "Xorn", "x-heavy lock", "−25", "poison", "trapdoor", "lever", "777"]


@pytest.fixture(params=["player", "administrator", "removed GM", "another channel's GM"])
async def scene(request, seated):
    """The game, the intruder, and the ids of the GM's unseen cards and of the public ones."""
    game, intruder = seated, seated.bob
    if request.param == "administrator":
        intruder = game.admin()
    elif request.param == "removed GM":
        await game.type(game.gm, "/gm add who:Bob")
        await game.type(game.bob, "/force st:777 stuck hidden character:Xorn the Elder")
        await game.type(game.gm, "/gm remove who:Bob")
    elif request.param == "another channel's GM":
        await game.type(game.bob, "/gm claim", at=game.guild.create_text_channel("elsewhere"))
    for line in (
        "/door add name:Oubliette lock:x-heavy target:777 note:poison",
        "/door add name:Gate lock:x-heavy target:777 note:poison",
        "/gm secret feature:trapdoor works:lever bonus:777",
        "/gm settings noise:yes monsters:777",
        "/door show Gate",
    ):
        await game.type(game.gm, line)

    async def refs(who, *lines):
        return [(await game.type(who, line)).message.interaction_metadata.id for line in lines]

    public = await refs(
        game.alice, "/force st:12", "/search wisdom:+1", "/roll d1+776 hidden", HEAVY
    )
    unseen = await refs(
        game.gm,
        "/force st:12 door:Oubliette character:Xorn hidden:yes",
        "/roll d1+776 hidden",
        "/gm party search",
        "/gm monsters",
        "/gm erase",
    )
    return game, intruder, unseen, public


def assert_clean(text):
    assert not [secret for secret in SECRETS if secret in text], text


async def test_commands(scene, request):
    game, intruder, *_ = scene
    tried = 0
    for name, options in game.table.commands.items():
        if name.split()[0] in FOR_PLAYERS or (name in SEAT_CHANGES and intruder.name == "Admin"):
            continue
        answers = set()
        for door in ("Oubliette", "Nowhere"):
            values = {
                key: door if option.type is AppCommandOptionType.string else game.gm
                for key, option in options.items()
                if option.required
            }
            answers.add((await game.refused(game.send(intruder, name, values), "GM")).text)
        (answer,) = answers
        assert_clean(answer)
        tried += 1
    assert tried >= 12


async def test_autocomplete(scene):
    game, intruder, *_ = scene
    assert "Oubliette" in await game.offers(game.gm, "door show", "name")
    for name, options in game.table.commands.items():
        for key in (key for key, option in options.items() if option.autocomplete):
            offers = await game.offers(intruder, name, key)
            assert_clean(" ".join(offers))
            assert name.split()[0] in FOR_PLAYERS or not offers


async def test_buttons_and_forms(scene):
    game, intruder, unseen, public = scene
    elsewhere = game.guild.channels.get("elsewhere")
    for action in Action:
        for ref in unseen if action in PLAYERS_ACTIONS else unseen + public:
            for at in filter(None, (game.channel, elsewhere)):
                if at is elsewhere and action in (Action.RESET, Action.ERASE, Action.DOOR_PAGE):
                    continue  # There they are the intruder's own table's.
                number = 0 if action in (Action.LOG_PAGE, Action.DOOR_PAGE) else ref
                press = game.forge(intruder, custom_id(action, number), BLANKS.get(action), at=at)
                answer = await (press if action is Action.LOG_PAGE else game.refused(press))
                assert_clean(answer.text)


async def test_what_players_may_read(scene):
    game, intruder, *_ = scene
    for line in (
        "/status",
        "/log",
        "/odds st:12 door:Gate",
        "/odds strength:0 door:Gate",
        "/undo",
        "/rest who:Xor",
        "/force st:9 door:Oubliet",
    ):
        await game.type(intruder, line)
    export = await game.type(intruder, "/log export")
    assert_clean((await export.message.attachments[0].read()).decode())
    for card in game.seen_by(intruder):
        if not (card.title or "").startswith("Xorn the Elder"):  # Their own, from when they sat.
            assert_clean(re.sub(r"<[^>]*>", "", card.text))
