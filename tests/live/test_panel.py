"""The GM's panel, which keeps itself up to date."""

import re

import pytest

from bot.model import limits
from tests.live.watching import HIT, MISS, door_in_the_hall, panel, panels, posted, rows

LAPSE = 15 * 60 + 1


def hidden_rolls(card):
    return card.fields.get("Hidden rolls", "").replace("*", "").splitlines()


def live_until(card):
    return int(re.search(r"Live until <t:(\d+):t>", card.text)[1])


async def test_it_has_the_rooms_note_doors_and_secrets_and_who_knows_of_each(game):
    for line in (
        "/gm room name:Hall note:Two ghouls",
        "/gm secret feature:Rubies room:Hall",
        "/door add name:Bookcase room:Hall, Study concealed:yes",
    ):
        await game.type(game.gm, line)
    door = await door_in_the_hall(game, "lock:heavy trap:Needle sound:Snoring")
    for words in "Two ghouls", "Rubies", "Bookcase", "Heavy lock", "Needle", "Snoring":
        assert words in panel(game).description
    for label, choice in ("Listen", "Tell the table"), ("Check for traps", "Pass a note"):
        await game.press(game.bob, door, label, dice=HIT)
        await game.press(game.gm, panel(game), choice)
    assert panel(game).fields["Who knows"].splitlines() == [
        "The trap on Oak: Wren",
        "The sound at Oak: the table",
    ]
    assert rows(panel(game)) == [["Tell the table (2)"], ["Oak", "Refresh"]]
    assert panels(game, game.bob) == []


async def test_a_hidden_roll_shows_with_no_tap_and_a_miss_needs_none(game):
    door = await door_in_the_hall(game, "lock:heavy sound:Snoring")
    first = panel(game)
    await game.press(game.bob, door, "Listen", dice=MISS)
    await game.press(game.alice, door, "Force it", dice=MISS)
    await game.type(game.bob, "/check Per hidden", dice=HIT)
    await game.type(game.bob, "/roll 3d")
    now = panel(game)
    assert (now.id, now.buttons) == (first.id, first.buttons)
    check, force, listen = hidden_rolls(now)
    assert check == "Wren checks Per: 6 vs 12, made it by 6"
    assert force == "Vryce tries Oak (attempt 1): 16 vs 5, holds"
    assert listen == "Wren listens at Oak: 16 (5 + 5 + 6) vs 12, misses"
    await game.type(game.alice, "/undo")
    assert hidden_rolls(panel(game)) == [check, listen]


@pytest.mark.parametrize("choice", ["Tell the table", "Pass a note", "Not here"])
async def test_a_find_waits_once_however_many_made_it_and_one_tap_settles_it(game, choice):
    door = await door_in_the_hall(game, "stuck:yes sound:Snoring")
    for who in game.alice, game.bob:
        await game.press(who, door, "Listen", dice=HIT)
    assert rows(panel(game))[:-1] == [["Tell the table (1)", "Pass a note (1)", "Not here (1)"]]
    assert "another search can still find it" in panel(game).text
    assert "By Vryce and Wren" in panel(game).text
    count = len(game.seen_by(game.gm))
    await game.press(game.gm, panel(game), choice)
    still_to_tell = [["Tell the table (1)"]] if choice == "Pass a note" else []
    assert (rows(panel(game))[:-1], len(game.seen_by(game.gm))) == (still_to_tell, count)
    assert ("Snoring" in game.now(door).text) == (choice == "Tell the table")
    notes = [(await game.press(who, door, "My result")).text for who in (game.alice, game.bob)]
    assert ["Snoring" in note for note in notes] == [choice != "Not here"] * 2


async def test_a_way_out_leads_up_to_a_shut_door_and_through_an_open_one(game):
    await game.type(game.gm, "/door add name:Oak room:Hall, Crypt")
    await game.type(game.gm, "/gm room Hall")
    (door,) = (await game.press(game.gm, panel(game), "Oak")).public
    await game.press(game.bob, door, "Open it")
    hall = panel(game)
    (room,) = (await game.press(game.gm, hall, "Oak → Crypt")).public
    assert (panel(game).title, game.now(hall), "Search" in room.buttons) == ("Crypt", None, True)
    await game.refused(game.forge(game.gm, hall.buttons["Oak → Crypt"]), "moved")


async def test_many_ways_out_are_a_menu(game):
    for number in range(5):
        await game.type(game.gm, f"/door add name:Arch {number} kind:opening room:Hall, R{number}")
    await game.type(game.gm, "/gm room Hall")
    assert (list(panel(game).buttons), len(panel(game).menu)) == (["Refresh"], 5)
    await game.choose(game.gm, panel(game), "Arch 3 → R3")
    assert panel(game).title == "R3"


async def test_asking_again_leaves_one_panel_at_the_foot_of_the_channel(game):
    await game.type(game.gm, "/gm panel")
    await game.type(game.alice, "/roll 3d")
    await game.type(game.gm, "/gm panel")
    assert game.seen_by(game.gm)[-1].id == panel(game).id
    await game.refused(game.type(game.alice, "/gm panel"), "GM")


async def test_a_press_renews_it_and_it_says_until_when(game):
    first = await game.type(game.gm, "/gm panel")
    assert 14 * 60 < live_until(first) - first.message.created_at.timestamp() <= 15 * 60
    await game.env.advance_time(600)
    await game.press(game.gm, first, "Refresh")
    assert live_until(panel(game)) == live_until(first) + 600
    await game.env.advance_time(600)
    await game.type(game.bob, "/roll hidden:yes")
    assert len(hidden_rolls(panel(game))) == 1


@pytest.mark.parametrize("mishap", ["lapse", "restart", "failed edit"])
async def test_nothing_is_lost_when_it_cannot_be_edited_and_a_press_revives_it(game, mishap):
    door = await door_in_the_hall(game, "stuck:yes sound:Snoring")
    if mishap == "lapse":
        await game.env.advance_time(LAPSE)
    elif mishap == "restart":
        await game.restart()
    else:
        game.env.inject_error("PATCH", "/webhooks/*", status=404, code=10008, times=1)
    await game.press(game.bob, door, "Listen", dice=HIT)
    assert hidden_rolls(panel(game)) == []
    assert "Snoring" in (await game.press(game.gm, posted(game)[-1], "GM view")).text
    assert "against 12, succeeds" in (await game.type(game.gm, "/log")).text
    await game.press(game.gm, panel(game), "Refresh")
    await game.type(game.bob, "/roll hidden:yes")
    assert (len(hidden_rolls(panel(game))), "Tell the table" in panel(game).text) == (2, True)


async def test_two_gms_each_have_one_and_a_find_is_told_once(game):
    carol = game.table.join("Carol")
    await game.type(game.gm, "/gm add who:Carol")
    door = await door_in_the_hall(game, "kind:plain sound:Snoring")
    await game.type(carol, "/gm panel")
    await game.press(game.bob, door, "Listen", dice=HIT)
    hers = panel(game, carol)
    assert hers.buttons == panel(game).buttons
    await game.press(game.gm, panel(game), "Tell the table")
    assert "Tell the table" not in panel(game, carol).text
    late = await game.press_stale(carol, hers, "Tell the table")
    assert ("already been told" in repr(late), late.public) == (True, [])
    await game.press(game.gm, await game.press(game.bob, door, "Open it"), "Go through")
    assert [panel(game, gm).title for gm in (game.gm, carol)] == ["Crypt", "Crypt"]


@pytest.mark.parametrize("how", ["/gm remove who:Carol", "/forget"])
async def test_a_gm_who_loses_their_seat_gets_nothing_more(game, how):
    carol = game.table.join("Carol")
    await game.type(game.gm, "/gm add who:Carol")
    door = await door_in_the_hall(game, "kind:plain trap:Needle")
    await game.type(carol, "/gm panel")
    if how == "/forget":
        await game.press(carol, await game.type(carol, how), "Yes")
    else:
        await game.type(game.gm, how)
    before = [card.raw for card in game.seen_by(carol) if card.private]
    await game.press(game.bob, door, "Check for traps", dice=HIT)
    await game.type(game.bob, "/open")
    assert [card.raw for card in game.seen_by(carol) if card.private] == before
    stale = panel(game, carol)
    assert "GM" in repr(await game.press(carol, stale, "Refresh"))
    assert panel(game, carol).raw == stale.raw


async def test_a_threads_panel_shows_that_thread_alone(game):
    thread = await game.thread()
    for at in game.channel, thread:
        await game.type(game.gm, "/gm panel", at=at)
    await game.type(game.bob, "/check Per hidden", at=thread)
    assert [len(hidden_rolls(panel(game, at=at))) for at in (game.channel, thread)] == [0, 1]
    await game.type(game.gm, "/door add name:Arch kind:opening room:Hall, Crypt", at=thread)
    await game.type(game.gm, "/gm room Hall", at=thread)
    await game.press(game.gm, panel(game, at=thread), "Arch")
    assert [panel(game, at=at).title for at in (game.channel, thread)] == ["Your panel", "Crypt"]


@pytest.mark.parametrize("letter", ["x", "*", "🗝"])
@pytest.mark.sampled(every=3)
async def test_the_fullest_room_fits_discords_limits(game, letter):
    def long(word, most=limits.NOTE):
        return word + letter * ((most - len(word)) // len(letter.encode("utf-16-le")) * 2)

    hall, prose = long("Hall", limits.NAME), ",".join(map(long, ("Trap", "Sound", "Note")))
    key = ["name,room,trap,sound,note,feature,works", f",{hall},,,{long('Room')},,"]
    key += [
        f'{long(f"D{n}", limits.NAME)},"{hall}, {long(f"R{n}", limits.NAME)}",{prose},,'
        for n in range(limits.IN_A_ROOM - 5)
    ]
    key += [f",{hall},,,,{long(f'Gem {n}', 200)},{long('Works')}" for n in range(5)]
    file = {"file": ("key.csv", "\n".join(key).encode())}
    assert (await game.send(game.gm, "door import", file)).title
    await game.send(game.gm, "gm room", {"name": hall})
    for number in range(7):
        name = long(f"P{number}", 40)
        await game.send(game.bob, "character set", {"name": name, "per": "12"})
        await game.send(game.bob, "search", {"for": long("it", 100)}, dice=HIT)
    card = panel(game)
    (embed,) = card.message.embeds

    def size(text):
        return len((text or "").encode("utf-16-le")) // 2

    texts = [embed.title, embed.description, embed.author.name, *card.fields, *card.fields.values()]
    assert sum(map(size, texts)) <= 6000
    assert size(embed.description) <= 4096
    assert max(map(size, card.fields.values())) <= 1024
    assert len(card.message.components) <= 5
    assert max(map(size, card.buttons)) <= 80
    assert max(map(size, card.menu)) <= 100
    for words in "D0", "Hidden rolls", "Tell the table (3)", "2 more finds", "Live until":
        assert words in card.text
    assert len(card.menu) == limits.IN_A_ROOM - 5 or "not in a menu" in card.text


async def test_forget_takes_a_players_name_off_every_new_record(game):
    await game.type(game.gm, "/gm settings tell:auto")
    door = await door_in_the_hall(game, "kind:plain trap:Needle sound:Snoring")
    await game.type(game.gm, "/gm party roll:listen", dice=HIT + HIT)
    await game.press(game.gm, panel(game), "Tell the table")
    await game.press(game.bob, door, "Check for traps", dice=HIT)
    await game.press(game.bob, await game.press(game.bob, door, "My result"), "Disarm", dice=MISS)
    await game.press(game.bob, door, "Open it")
    (crypt,) = (await game.press(game.bob, door, "Go through")).public
    await game.press(game.bob, crypt, "Search")
    assert "Wren" in panel(game).text
    await game.press(game.bob, await game.type(game.bob, "/forget"), "Yes")
    assert not [line for line in game.dump() if re.search(f"Wren|Bob|{game.bob.id}", line)]
    assert "Wren" not in panel(game).text
    (shown,) = (await game.type(game.gm, "/door shut Oak")).public
    assert ("Someone" in shown.fields["So far"], "Wren" in shown.text) == (True, False)


async def test_an_alert_goes_out_on_the_gms_newest_token_after_the_panels_has_lapsed(game):
    door = await door_in_the_hall(game, "kind:plain trap:Needle")
    await game.env.advance_time(600)
    await game.type(game.gm, "/status")
    await game.env.advance_time(600)
    lapsed = panel(game)
    await game.press(game.bob, door, "Open it")
    alerts = [card for card in game.seen_by(game.gm) if "A trap goes off" in (card.title or "")]
    assert ([card.private for card in alerts], panel(game).raw) == ([True], lapsed.raw)
    assert len((await game.type(game.gm, "/status")).cards) == 1


async def test_refresh_on_no_panel_is_answered(game):
    await game.refused(game.forge(game.gm, "1:panel:0"), "/gm panel")
