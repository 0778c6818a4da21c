import sqlite3
from contextlib import closing

import discord
import pytest

from tests.game import HEAVY, faces


async def test_a_secret_door_from_preparing_to_the_reveal(seated):
    game = seated
    assert not (await game.type(game.gm, "/door add name:Hidden Vault lock:vault note:Gas")).public
    await game.refused(game.type(game.alice, "/force st:12 door:Hidden Vault"), "no door called")
    shown = await game.type(game.gm, "/door show hidden vault")
    card = await game.submit(
        game.alice, await game.press(game.alice, shown, "Force it"), st="12", dice=faces(3)
    )
    assert card.title == "Alice: Hidden Vault holds"
    assert "Missed by" not in card.text
    assert list(card.fields) == ["Score", "Roll", "Attempt", "FP spent"]
    await game.refused(game.press_stale(game.alice, shown, "Force it"), "nothing was rolled")
    await game.refused(game.type(game.alice, "/force door:Hidden Vault lock:vault"), "not both")
    assert (await game.type(game.alice, "/force")).numbers("Score", "FP spent") == (11, 1)
    assert list((await game.type(game.alice, "/odds")).fields) == ["Score"]
    behind = await game.press(game.gm, card, "GM view")
    assert (behind.private, behind.numbers("Target"), behind.fields["Your note"]) == (
        True,
        (-48,),
        "Gas",
    )
    (revealed,) = (await game.press(game.gm, behind, "Reveal")).public
    assert revealed.numbers("Target", "Roll") == (-48, 3)
    assert "Gas" not in revealed.raw


async def test_door_upkeep(seated):
    game = seated
    await game.type(game.gm, "/door add name:Gate lock:heavy bar:vault hide_strength:no")
    await game.refused(game.type(game.gm, "/door add name:GATE stuck:yes"), "already")
    await game.type(game.gm, "/door edit name:Gate bar:none rename:Postern")
    shown = await game.type(game.gm, "/door show Postern")
    assert shown.description == "Heavy lock (−15)."
    card = await game.type(game.alice, "/force st:25")
    await game.type(game.alice, "/force door:postern", dice=faces(9))
    await game.refused(game.type(game.gm, "/door show Postern"), "already open")
    await game.type(game.gm, "/door reset Postern")
    await game.refused(game.type(game.alice, "/undo"), "reset")
    await game.press_stale(game.alice, card, "Try again")
    *_, newest = (card for card in game.seen_by(game.alice) if not card.private)
    assert newest.numbers("Target", "Attempt") == (10, 1)
    await game.type(game.gm, "/door remove Postern")
    await game.refused(game.press_stale(game.bob, shown, "Force it"), "gone")


async def test_the_door_list_pages_and_has_a_limit(seated):
    await seated.type(seated.gm, "/door add name:0000 stuck:yes")
    with closing(sqlite3.connect(seated.path)) as connection, connection:
        for name in (f"{n:04}" for n in range(1, 1000)):
            connection.execute(
                "INSERT INTO doors (table_id, spec, name, key) "
                "SELECT table_id, spec, ?, ? FROM doors LIMIT 1",
                (name, name),
            )
    await seated.refused(seated.type(seated.gm, "/door add name:More stuck:yes"), "1,000")
    second = await seated.press(seated.gm, await seated.type(seated.gm, "/door list"), "More")
    assert second.description.startswith("🚪 **0015**")


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        (HEAVY, "Roll", 15),
        ("/feat kind:bars strength:+1", "Roll", 5),
        ("/search wisdom:+1", "Roll", 5),
        ("/roll dice:3d", "Total", 15),
        ("/check target:12", "Roll", 15),
        ("/contest first:12 second:13", "First", 15),
    ],
)
@pytest.mark.parametrize("roller", ["gm", "alice"])
async def test_every_roll_can_be_hidden_then_viewed_and_revealed_after_a_restart(
    seated, roller, line, field, value
):
    game = seated
    card = await game.type(getattr(game, roller), f"{line} hidden")
    if roller == "gm":
        assert len(game.seen_by(game.alice)) == 1
    else:
        assert set(card.fields) <= {"Attempt", "FP spent"}
        assert len(card.cards) == len(card.public) == 1
    await game.restart()
    thrown = game.dice.thrown
    behind = await game.press(game.gm, await game.type(game.gm, "/log"), "View 1")
    assert (behind.private, behind.numbers(field)) == (True, (value,))
    # A feat's die would tell of the strength of a door that the GM typed.
    reveal = "Reveal with" if roller == "gm" and line.startswith("/feat") else "Reveal"
    (revealed,) = (await game.press(game.gm, behind, reveal)).public
    assert (revealed.numbers(field), game.dice.thrown) == ((value,), thrown)
    await game.refused(game.press(game.gm, behind, reveal), "already revealed")
    assert str(value) in (await game.type(game.bob, "/log")).description.partition("<t:")[0]


async def test_revealing_a_hidden_roll_keeps_a_secret_door_secret(seated):
    await seated.type(seated.gm, "/door add name:Crypt lock:heavy")
    behind = await seated.type(seated.gm, "/force st:22 door:Crypt character:Ogre hidden:yes")
    revealed = await seated.press(seated.gm, behind, "Reveal")
    assert (revealed.numbers("Score", "Roll"), "heavy" in revealed.raw) == ((22, 15), False)
    assert "Ogre: 1 attempt" in (await seated.type(seated.alice, "/status")).text


async def test_hidden_dice_stay_out_of_earlier_rolls_and_only_a_gm_undoes_them(seated):
    game = seated
    await game.type(game.alice, HEAVY, dice=faces(12))
    hidden = await game.type(game.alice, f"{HEAVY} hidden", dice=faces(13))
    assert "Roll" not in (await game.press(game.alice, hidden, "Try again")).fields
    await game.refused(game.type(game.alice, "/undo"), "only the GM")
    assert not (await game.type(game.gm, "/undo who:Alice")).public
    card = await game.type(game.alice, HEAVY)
    assert card.numbers("Attempt") == (3,)
    assert card.fields["So far"].splitlines() == [
        "**Alice** tries it #2: holds · 1 FP",
        "**Alice** tries it: 12 vs 8, holds",
    ]
    await game.refused(game.type(game.alice, "/force lock:vault hidden"), "cannot be tried")


async def test_a_gms_hidden_game_has_its_own_current_door(seated):
    game = seated
    await game.type(game.alice, HEAVY)
    await game.type(game.gm, "/force st:30 metal:heavy hidden character:Ogre")
    again = await game.type(game.gm, "/force character:Ogre hidden:yes")
    assert (again.title, again.numbers("Attempt")) == ("Ogre: the door holds", (2,))
    assert not (await game.type(game.gm, "/rest who:Ogre")).public
    assert not (await game.press(game.gm, again, "Leave it")).public
    assert "Ogre" in (await game.type(game.gm, "/status")).text
    assert (await game.type(game.alice, "/force")).title == "Alice: the heavy lock holds"


async def test_a_gms_saved_character_is_not_named_until_it_acts(seated):
    game = seated
    await game.type(game.gm, HEAVY)
    await game.type(game.gm, "/character set name:Dragon st:50 fp:33")
    for line in ("/roll 3d", "/check 12", "/fp -1", "/force lock:vault hidden", "/fp -1"):
        await game.type(game.gm, line)
    await game.type(game.alice, "/status")
    assert not [
        card for card in game.seen_by(game.alice) if "Dragon" in card.text or "33" in card.text
    ]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("force", {"st": "20 lock:heavy character:Ogre hidden"}),
        ("force", {"st": "20 stuck", "character": "Ogre, Hidden."}),
        ("force", {"st": "20 stuck", "character": "Ogre hiden:yes"}),
        ("force", {"st": "20 stuck", "character": "hidden"}),
        ("roll", {"dice": "3d ambush hidden"}),
        ("roll", {"dice": "3d hiden"}),
        ("roll", {"dice": "1d6 hidden wandering monsters"}),
        ("roll", {"dice": "3d secret"}),
        ("roll", {"dice": "3d hide:yes"}),
        ("check", {"target": "12 hidden ambush"}),
        ("contest", {"first": "12", "second": "14 hidden ambush"}),
        ("roll", {"dice": "3d", "label": "ambush (hidden)"}),
        ("check", {"target": "12", "label": "ambush hidden"}),
    ],
)
async def test_what_may_mean_hidden_is_never_posted(seated, command, options):
    await seated.refused(seated.send(seated.gm, command, options), "`hidden`", "quotes")


@pytest.mark.parametrize(
    "dice", ["3d hidden", "hidden", "hidden 3d", "3d hidden # axe", "3d # HIDDEN"]
)
async def test_a_label_that_is_nothing_else_is_the_bare_word(seated, dice):
    assert not (await seated.send(seated.gm, "roll", {"dice": dice})).public


@pytest.mark.parametrize(
    "line", ["/roll 3d Hidden Vault", "/roll 3d # hidden door", "/roll label:hidden door"]
)
async def test_a_label_may_start_with_a_bare_word(seated, line):
    assert (await seated.type(seated.gm, line)).public


async def test_a_quoted_or_stored_name_may_end_in_a_bare_word(seated):
    card = await seated.type(seated.gm, "/force st:12 stuck character:“The Hidden”")
    again = await seated.type(seated.gm, "/force character:The Hidden")
    assert card.public[0].title == again.public[0].title == "The Hidden: the stuck door holds"


async def test_noise_draws_monsters_for_the_gms_eyes(seated):
    game = seated
    await game.type(game.gm, "/gm settings noise:yes monsters:9")
    failed = await game.type(game.alice, HEAVY, dice=faces(12, 9))
    opened = await game.type(game.alice, HEAVY, dice=faces(5))
    assert "monster" not in failed.text.lower()
    assert "monsters come" in (await game.press(game.gm, failed, "GM view")).fields["Monster check"]
    assert "Monster check" not in (await game.press(game.gm, opened, "GM view")).fields
    check = await game.type(game.gm, "/gm monsters", dice=faces(10))
    assert (check.public, check.buttons, "All quiet" in check.text) == ([], {}, True)


async def test_stuck_doors_give_way(seated):
    game = seated
    await game.type(game.gm, "/gm settings stuck:yes")
    card = await game.type(game.alice, "/force st:10 stuck", dice=faces(15, 6))
    assert ("opens" in card.title, "noisily" in card.text) == (True, True)
    assert "Monster check" in (await game.press(game.gm, card, "GM view")).fields
    assert "holds" in (await game.type(game.alice, "/force lock:light")).title
    await game.type(game.gm, "/door add name:Crypt stuck:yes")
    await game.type(game.gm, "/door show Crypt")
    secret = await game.type(game.alice, "/force")
    assert ("opens" in secret.title, "noisily" in secret.text) == (True, False)


@pytest.mark.parametrize("setting", ["delivery:dm", "channel: #gm-only"])
async def test_delivery_and_revealing_from_there(seated, setting):
    game = seated
    await game.type(game.gm, f"/gm settings {setting}")
    await game.type(game.alice, "/roll 3d hidden")
    gm, place = (
        (game.gm.user, game.gm.user.dm_channel)
        if "dm" in setting
        else (game.gm, game.table.gm_channel)
    )
    (card,) = game.seen_by(gm, place)
    assert card.numbers("Total") == (15,)
    assert "Posted in" in (await game.press(gm, card, "Reveal")).text
    assert game.seen_by(game.bob)[-1].numbers("Total") == (15,)


@pytest.mark.parametrize("failure", [50007, 50278, "deleted", "opened to everyone"])
async def test_a_failed_delivery_loses_nothing_and_never_reaches_the_table(seated, failure):
    game = seated
    if isinstance(failure, int):
        await game.type(game.gm, "/gm settings delivery:dm")
        game.env.inject_error("POST", "/channels/*/messages", status=403, code=failure)
    else:
        await game.type(game.gm, "/gm settings channel: #gm-only")
        channel = game.env.bot.get_channel(game.table.gm_channel.id)
        if failure == "deleted":
            await channel.delete()
        else:
            await channel.set_permissions(
                channel.guild.default_role, overwrite=discord.PermissionOverwrite()
            )
    card = await game.type(game.alice, "/roll 3d hidden")
    assert [each.title for each in game.seen_by(game.alice)[1:]] == ["Alice makes a hidden roll"]
    await game.restart()
    _, notice = (await game.type(game.gm, "/roll 3d")).cards
    assert (notice.private, "could not be delivered" in notice.text) == (True, True)
    (behind,) = (await game.press(game.gm, card, "GM view")).cards
    assert behind.numbers("Total") == (15,)


async def test_secrets_are_not_delivered_where_players_can_read(seated):
    seated.guild.create_text_channel("lobby")
    for channel in ("dungeon", "lobby"):
        await seated.refused(
            seated.type(seated.gm, f"/gm settings channel: #{channel}"), "everyone cannot"
        )
    await seated.refused(seated.type(seated.gm, "/gm settings delivery:channel"), "Which channel")


async def test_reset_keeps_prepared_doors_and_the_log(seated):
    game = seated
    await game.type(game.gm, "/door add name:Crypt stuck:yes")
    await game.type(game.gm, "/force st:20 door:Crypt")
    card = await game.press(game.alice, await game.type(game.alice, HEAVY), "Try again")
    stale = await game.type(game.gm, "/gm reset")
    await game.env.advance_time(16 * 60)
    await game.refused(game.forge(game.gm, stale.buttons["Yes, reset"]), "expired")
    question = await game.type(game.gm, "/gm reset")
    assert (await game.press(game.gm, question, "Yes")).public
    await game.refused(game.forge(game.gm, question.buttons["Yes, reset"]), "has been used")
    await game.refused(game.press_stale(game.alice, card, "Try again"), "out of date")
    assert "Fatigue" not in (await game.type(game.alice, "/status")).fields
    assert "Crypt" in (await game.type(game.gm, "/door list")).text
    assert await game.offers(game.alice, "force", "door") == []
    assert "attempt 2" in (await game.type(game.alice, "/log")).text


async def test_erase_deletes_this_tables_data_and_no_other(game):
    elsewhere = game.guild.create_text_channel("elsewhere")
    await game.type(game.bob, HEAVY, at=elsewhere)

    def rows():
        return [row for row in game.dump() if "applied" not in row and "sqlite_sequence" not in row]

    before = rows()
    for line in ("/gm claim", "/door add name:Crypt stuck:yes", "/gm secret feature:Pit", HEAVY):
        await game.type(game.gm, line)
    await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Cancel")
    assert rows() != before
    await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Yes")
    assert rows() == before


async def test_a_gms_character_is_not_named_in_another_channel(seated):
    await seated.type(seated.gm, "/character set name:Traitor st:14")
    card = await seated.type(seated.gm, "/roll 3d", at=seated.guild.create_text_channel("general"))
    assert card.title.startswith("GM rolls")


async def test_a_revealed_attempt_is_an_open_one(seated):
    game = seated
    behind = await game.type(game.gm, f"{HEAVY} character:Ogre hidden:yes")
    await game.press(game.gm, behind, "Reveal")
    again = await game.type(game.gm, "/force character:Ogre lock:heavy hidden:no")
    assert again.numbers("Attempt") == (2,)
    assert (await game.type(game.gm, "/undo")).public
    assert (await game.press(game.gm, await game.type(game.gm, "/undo"), "Undo that")).public


async def test_the_party_is_the_players_whether_or_not_they_have_acted(seated):
    game = seated
    await game.type(game.alice, "/character set name:Vryce fp:12")
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    await game.type(game.bob, HEAVY)
    await game.type(game.table.join("Carol"), "/roll 3d")
    await game.type(game.gm, f"{HEAVY} character:Ogre")
    assert "11/12" in (await game.type(game.gm, "/fp change:-1 who:Vryce")).public[0].text
    (spent,) = (await game.type(game.gm, "/fp change:-3 who:party")).public
    assert spent.description == "**Bob** spends 3 FP: 3 FP spent\n**Vryce** spends 3 FP: 8/12 FP"
    undone = await game.type(game.gm, "/undo who:party")
    assert ("Vryce: 11/12 FP" in undone.text, "Bob: 0 FP" in undone.text) == (True, True)


@pytest.mark.logs_an_error
@pytest.mark.parametrize("how", ["command", "button"])
async def test_a_fault_is_answered_privately_and_logged_without_its_secret(seated, caplog, how):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    card = await game.type(game.gm, "/force st:20 door:Crypt hidden:no")
    with closing(sqlite3.connect(game.path)) as connection, connection:
        connection.execute("UPDATE doors SET spec = replace(spec, 'heavy', 'adamantine')")
    action = (
        game.type(game.gm, "/force") if how == "command" else game.press(game.gm, card, "Try again")
    )
    answer = await game.refused(action, "Something went wrong")
    assert "ValidationError" in caplog.text
    assert "adamantine" not in caplog.text + answer.text
