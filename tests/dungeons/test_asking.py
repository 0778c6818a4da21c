"""An import asks before it alters a key, and no button from before it acts on what it brought."""

import random

import pytest

from tests.dungeons.files import DONJON, WATABOU, exported, key_of, offer, text_of, upload

COMPASS = ("North door", "East door", "South door", "West door")
KEEP = 'name,room,lock,feature,text\nOak door,"1, 2",light\nHatch,1\n,2,,A loose brick\n,1,,,Cold'
MINE = 'name,room,concealed,text\nOak door,"1, 2",yes\nHatch,1,yes\n,1,,Hot'


def compass_key(rng):
    """Four doors, named as every key names them, in rooms numbered as every key numbers them."""
    rows = [["name", "room", "lock", "concealed", "note"]]
    for name in COMPASS:
        rooms = ", ".join(map(str, rng.sample(range(1, 6), 2)))
        lock = rng.choice(["", "light", "heavy"])
        rows.append([name, rooms, lock, rng.choice(["", "yes"]), f"Note {rng.random()}"])
    return text_of(rows)


@pytest.mark.sampled(every=10)
@pytest.mark.parametrize("seed", range(30))
async def test_of_unrelated_keys_none_is_merged_or_overwritten_unasked(seated, seed):
    game = seated
    rng = random.Random(seed)
    await upload(game, compass_key(rng))
    for _ in range(10):
        first = await key_of(game)
        second = compass_key(rng)
        asked = await game.refused(offer(game, second), "nothing is imported yet", "**Doors:**")
        await game.press(game.gm, asked, "Add, with rooms apart")
        both = await key_of(game)
        assert len(both) == 8
        assert all(row in both for row in first)
        await game.press(game.gm, await offer(game, second), "Replace")
        notes = [row["note"] for row in await key_of(game)]
        assert len(notes) == 4
        assert all(note in second for note in notes)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("name,room\nGate,9", "**Doors:** 1 added, 2 kept"),
        ("name,hp\nHatch,9", "**Doors:** 1 changed, 1 kept"),
        ("name,room\nHatch,9", "**Doors:** 1 moved and started afresh, 1 kept"),
        ("room,feature\n1,Gold", "**Secrets:** 1 added, 1 kept"),
        ("room,feature,works\n2,A loose brick,Pull", "**Secrets:** 1 changed."),
        ("room,text\n1,Warm", "**Rooms described:** 1 changed."),
        (DONJON, "**Doors:** 9 added, 2 kept"),
        (WATABOU, "**Doors:** 12 added, 2 kept"),
    ],
    ids=lambda text: text[:20],
)
async def test_any_addition_or_change_is_asked_about_with_its_counts(seated, text, counts):
    await upload(seated, KEEP)
    asked = await seated.refused(offer(seated, text), counts)
    await seated.refused(seated.forge(seated.alice, asked.buttons["Update"]))
    assert counts in (await seated.press(seated.gm, asked, "Update")).text


@pytest.mark.parametrize("line", ["/gm room name:1 note:Rats", "/gm secret room:1 feature:Gold"])
async def test_a_key_with_no_doors_is_asked_about_too(seated, line):
    await seated.type(seated.gm, line)
    await seated.refused(offer(seated, KEEP), "nothing is imported yet")


async def test_a_file_that_alters_nothing_needs_no_question(seated):
    await upload(seated, KEEP)
    for text in (await exported(seated), KEEP, "name,room\nHatch,1"):
        assert (await offer(seated, text)).title == "Dungeon imported"


async def test_a_file_with_a_bad_cell_is_refused_and_not_asked_about(seated):
    await upload(seated, KEEP)
    refusal = await seated.refused(offer(seated, "name,lock\nGate,hevy"), "Row 2, `lock`")
    assert not refusal.buttons


async def test_remove_is_out_of_date_once_the_whole_key_has_been_imported(seated):
    await upload(seated, KEEP)
    part = await upload(seated, "name,room\nHatch,1")
    await upload(seated, KEEP)
    await seated.refused(seated.press(seated.gm, part, "Remove the 3"), "out of date")


async def test_a_gms_questions_from_before_an_import_are_out_of_date(seated):
    game = seated
    await upload(game, KEEP)
    questions = {
        "Replace": await offer(game, MINE),
        "Oak door": await game.type(game.gm, "/door remove name:Oak"),
        "Yes": await game.type(game.gm, "/gm reset what:dungeon"),
    }
    await upload(game, "name,hp\nOak door,9")
    for label, asked in questions.items():
        await game.refused(game.press(game.gm, asked, label), "out of date")


@pytest.mark.parametrize("choice", ["Update", "Replace"])
@pytest.mark.parametrize("in_a_room", [False, True])
async def test_a_gms_buttons_from_before_an_import_are_out_of_date_after_a_restart(
    seated, choice, in_a_room
):
    game = seated
    imported = await upload(game, KEEP)
    if in_a_room:
        await game.type(game.gm, "/gm room name:1")
    panel = (await game.type(game.gm, "/gm panel")).cards[-1]
    door = await game.type(game.gm, "/door edit name:Hatch hp:9")
    form = await game.press(game.gm, door, "Numbers")
    ids = [*imported.buttons.values(), *panel.buttons.values(), *door.buttons.values()]
    ids += [value for _, value in panel.menu.values()]
    of_the_key = [it for it in ids if it.split(":")[1] in ("enter", "exit", "details")]
    assert len(of_the_key) >= 7

    await game.press(game.gm, await offer(game, MINE), choice)
    await game.restart()
    for custom_id in of_the_key:
        await game.refused(game.forge(game.gm, custom_id), "out of date")
    submitted = game.forge(game.gm, form.result.modal["custom_id"], {"hp": "1"})
    await game.refused(submitted, "out of date")


async def test_the_tables_cards_are_out_of_date_once_their_dungeon_is_replaced(seated):
    game = seated
    (room,) = (await game.press(game.gm, await upload(game, KEEP), "Start")).public
    door = (await game.press(game.alice, room, "Hatch")).public[-1]
    await game.press(game.gm, await offer(game, MINE), "Replace")
    await game.restart()
    for card, label in ((room, "Oak door"), (room, "Search"), (door, "Open it")):
        await game.refused(game.press_stale(game.alice, card, label), "out of date")


async def test_an_update_does_not_stop_play_at_the_doors_that_stay(seated):
    game = seated
    (room,) = (await game.press(game.gm, await upload(game, KEEP), "Start")).public
    await upload(game, "name,note\nHatch,Rats")
    door = await game.press(game.alice, room, "Hatch")
    assert "opens" in (await game.press(game.alice, door.public[-1], "Open it")).title


@pytest.mark.parametrize(
    ("line", "title"), [("/gm panel", "Doors"), ("/door show", "Prepared doors")]
)
async def test_doors_whose_labels_are_alike_are_different_choices(seated, line, title):
    game = seated
    await upload(game, "name,room\nIron door (Crypt),\nIron door,Crypt")
    card = (await game.type(game.gm, line)).cards[-1]
    menus = [row.children[0] for row in card.message.components]
    (doors,) = (menu for menu in menus if getattr(menu, "placeholder", None) == title)
    titles = set()
    for option in doors.options:
        titles.add((await game.forge(game.gm, option.value)).public[0].title)
    assert titles == {"In the way: Iron door", "In the way: Iron door (Crypt)"}
