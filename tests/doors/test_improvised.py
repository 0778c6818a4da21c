"""A GM with a paper key and nothing prepared, who makes each door up as the party meets it."""

import re

import pytest

from tests.game import faces
from tests.live.watching import panel, panels, posted

STRENGTH = re.compile(
    r"\b(?:light|average|heavy|vault|metalwork|portcullis|bar|bars|stuck|locked|plain|no penalty)\b"
    r"|−(?:10|15|20|25|30|45|60)\b|\d%|target|base",
    re.IGNORECASE,
)
TEN_DOORS = {
    "gurps": [
        ("/door show heavy lock", "Heavy lock (−15)"),
        ("Average lock", "Average lock (−10)"),
        ("/door show stuck", "Stuck door (no penalty)"),
        ("Heavy bar", "Heavy bar (−20)"),
        ("/door show Heavy portcullis", "Heavy metalwork (−25)"),
        ("Vault lock", "Vault lock (−60)"),
        ("/door show light lock and light bar", "Light lock with light bar (−5)"),
        ("Light metalwork", "Light metalwork (−10)"),
        ("/door show extra heavy lock trap:Gas", "X-heavy lock (−25)"),
        ("Stuck door", "Stuck door (no penalty)"),
    ],
    "percentile": [
        ("/door show locked", "Locked door"),
        ("Stuck door", "Stuck door"),
        ("/door show bars", "Set of bars"),
        ("Locked door", "Locked door"),
        ("/door show stuck", "Stuck door"),
        ("Set of bars", "Set of bars"),
        ("/door show locked target:110", "Locked door, Target 110"),
        ("Locked door", "Locked door"),
        ("/door show jammed door trap:Gas", "Stuck door"),
        ("Stuck door", "Stuck door"),
    ],
}


@pytest.fixture
async def game(game):
    await game.type(game.gm, "/gm claim")
    return game


async def show(game, line):
    """Return the table's card and the GM's."""
    answer = await game.type(game.gm, f"/door show {line}")
    assert answer.result.ephemeral
    (card,) = answer.public
    return card, answer.cards[0]


async def key(game):
    return (await game.type(game.gm, "/door list")).text


@pytest.mark.parametrize("system", TEN_DOORS)
async def test_ten_doors_cost_the_gm_ten_acts_and_the_channel_ten_cards(game, system):
    players = [game.alice, game.bob, game.table.join("Carol"), game.table.join("Dave")]
    await game.type(game.gm, f"/gm settings system:{system}")
    for number, player in enumerate(players):
        stats = "st:12 fp:30" if system == "gurps" else "strength:+1"
        await game.type(player, f"/character set name:Hero{number} {stats}")
    seen = []
    for number, (act, strength) in enumerate(TEN_DOORS[system], 1):
        if act.startswith("/"):
            answer = await game.type(game.gm, act)
            assert answer.result.ephemeral
        else:
            answer = await game.choose(game.gm, panel(game), act)
        (card,) = answer.public
        assert card.title == f"In the way: Door {number}"
        assert f"**Door {number}**\n{strength}" in panel(game).description
        seen.append(card)
        for player in players:
            force = next(label for label in game.now(card).buttons if "force" in label.lower())
            await game.press(player, card, force)
            seen.append(game.now(card))
            assert f"Door {number} holds" in seen[-1].title
            assert len(seen[-1].buttons) <= 8
        assert len(posted(game)) == number
    for player in players:
        for line in ("/status", "/log", "/odds"):
            await game.type(player, line)
        seen += game.seen_by(player)
    assert [card.text for card in seen if STRENGTH.search(card.text)] == []
    assert "Door 1" not in await key(game)


async def test_the_seat_comes_with_a_panel_that_offers_every_grade(game):
    grades = ["Light", "Average", "Heavy", "X-heavy", "Vault"]
    parts = [f"{grade} {part}" for part in ("lock", "bar", "metalwork") for grade in grades]
    offered = [label.partition(" (")[0] for label in panel(game).new_doors]
    assert offered == ["Plain door", "Stuck door", *parts]
    await game.type(game.gm, "/gm settings system:percentile")
    assert [*panel(game).new_doors] == ["Plain door", "Stuck door", "Locked door", "Set of bars"]
    assert panels(game, game.alice) == []


async def test_a_pick_keeps_the_panel_beside_the_newest_card(game):
    for _ in range(3):
        await game.choose(game.gm, panel(game), "Heavy lock")
    *_, last_but_one, last = game.seen_by(game.gm)
    assert (last_but_one.id, last.title) == (panel(game).id, "In the way: Door 3")


async def test_a_menu_from_before_a_change_of_system_makes_what_its_label_says(game):
    menu = await game.type(game.gm, "/door show")
    await game.type(game.gm, "/gm settings system:percentile")
    await game.choose(game.gm, menu, "Average metalwork")
    assert "Set of bars" in game.now(menu).text


async def test_a_bare_command_offers_new_doors_and_the_prepared_ones_that_are_shut(game):
    for name in ("Crypt lock:heavy", "Larder stuck:yes", "Oak stuck:yes room:Hall"):
        await game.type(game.gm, f"/door add name:{name}")
    await game.type(game.gm, "/door open Larder announce:yes")
    await show(game, "vault lock")
    menu = await game.refused(game.type(game.gm, "/door show"))
    assert [*menu.menu] == ["Crypt", "Oak (Hall)"]
    assert [*menu.new_doors] == [*panel(game).new_doors]
    (card,) = (await game.choose(game.gm, menu, "Crypt")).public
    assert card.title == "In the way: Crypt"
    assert "Heavy lock" in game.now(menu).text
    await game.refused(game.type(game.alice, "/door show"), "GM")


async def test_a_prepared_doors_card_shows_it(game):
    saved = await game.type(game.gm, "/door add Crypt heavy lock")
    (card,) = (await game.press(game.gm, saved, "Show it")).public
    assert card.title == "In the way: Crypt"
    assert "not shown yet" not in game.now(saved).text
    await game.type(game.gm, "/door open")
    await game.refused(game.press_stale(game.gm, saved, "Show it"), "already open")


async def test_it_has_a_prepared_doors_buttons_whatever_holds_it(game):
    await game.type(game.gm, "/door add Crypt heavy lock")
    (prepared,) = (await game.type(game.gm, "/door show Crypt")).public
    for line in ("plain", "vault bar", "stuck trap:Gas"):
        card, _ = await show(game, line)
        assert [*card.buttons] == [*prepared.buttons]


async def test_a_name_saves_it_in_the_key(game):
    card, behind = await show(game, "Crypt heavy lock trap:Gas")
    assert card.title == "In the way: Crypt"
    assert ("Gas" in behind.text, "Gas" in card.text) == (True, False)
    assert "**Crypt**\nHeavy lock" in await key(game)
    card, _ = await show(game, "stuck")
    assert card.title == "In the way: Door 1"


async def test_it_stays_out_of_the_key_until_it_is_given_a_name(game):
    await show(game, "heavy lock")
    assert "Door 1" not in await key(game)
    assert (panel(game).menu, await game.offers(game.gm, "door edit", "name")) == ({}, [])
    exported = await game.type(game.gm, "/door export")
    assert b"Door 1" not in await exported.message.attachments[0].read()
    await game.refused(game.type(game.gm, "/door edit Door 1 room:Hall"), "with a name")
    await game.type(game.gm, "/door edit Door 1 rename:Crypt room:Hall")
    assert "**Crypt**\nHeavy lock" in await key(game)
    card, _ = await show(game, "stuck")
    assert card.title == "In the way: Door 2"


async def test_a_wrong_pick_is_mended_by_its_number(game):
    await show(game, "stuck")
    await show(game, "vault lock")
    saved = await game.type(game.gm, "/door edit Door 2 light lock")
    assert "Light lock" in saved.text
    form = await game.press(game.gm, saved, "Trap and sound")
    assert "Gas" in (await game.submit(game.gm, form, trap="Gas")).text
    opened = await game.type(game.alice, "/force st:12", dice=faces(12))
    assert "Door 2 opens" in opened.title
    for line, title in (
        ("/door shut Door 2", "Door 2 is shut"),
        ("/door show door 1", "In the way: Door 1"),
        ("/door open Door 2", "Door 2 opens"),
    ):
        assert [card.title for card in (await game.type(game.gm, line)).public] == [title]
    await game.refused(game.type(game.gm, "/door show Door 3"), "no door called")


async def test_the_numbers_outlast_a_restart_and_begin_again_with_the_game(game):
    await show(game, "stuck")
    await game.restart()
    assert (await show(game, "stuck"))[0].title.endswith("Door 2")
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    assert (await show(game, "stuck"))[0].title.endswith("Door 1")


async def test_a_prepared_door_with_the_same_number_is_asked_about(game):
    await game.type(game.gm, "/door add name:Door 1 lock:vault")
    card, _ = await show(game, "light bar")
    assert card.title == "In the way: Door 1"
    for which, strength in (("improvised", "Light bar"), ("prepared", "Vault lock")):
        asked = await game.refused(game.type(game.gm, "/door edit Door 1 dr:3"), "could be")
        assert strength in (await game.press(game.gm, asked, f"Door 1 ({which})")).text
    await game.type(game.alice, "/force st:12 door:Door 1")
    assert "vs 2" in panel(game).fields["Hidden rolls"]


async def test_it_is_on_the_panel_in_a_room_but_is_no_way_out(game):
    await game.type(game.gm, "/door add Oak stuck room:Hall")
    await game.type(game.gm, "/gm room Hall")
    await game.choose(game.gm, panel(game), "Heavy bar")
    assert "**Door 1**\nHeavy bar" in panel(game).description
    assert [*panel(game).buttons] == ["Oak", "Refresh"]


async def test_a_new_doors_name_has_the_usual_limit(game):
    await game.refused(game.type(game.gm, f"/door show name:{'x' * 81} lock:heavy"), "too long")


async def test_a_name_alone_never_makes_a_door(game):
    for name in ("Crypt", "secret door", "the door"):
        await game.refused(game.type(game.gm, f"/door show {name}"), "no door called")


@pytest.mark.parametrize(
    ("answer", "title", "crypt_is"),
    [
        ("Change it", "Crypt", "Light lock"),
        ("Show it as it is", "Crypt", "Vault lock"),
        ("Show a new door", "Door 1", "Vault lock"),
    ],
)
async def test_a_description_with_a_name_that_is_taken_is_asked_about(
    game, answer, title, crypt_is
):
    await game.type(game.gm, "/door add Crypt vault lock room:Lair")
    for name in ("Crypt (Lair)", "Crypt"):
        asked = await game.refused(game.type(game.gm, f"/door show {name} light lock"), "already")
    (card,) = (await game.press(game.gm, asked, answer)).public
    assert card.title == f"In the way: {title}"
    assert f"**Crypt**\n{crypt_is}" in await key(game)


async def test_a_name_that_begins_anothers_may_still_be_a_new_doors(game):
    await game.type(game.gm, "/door add Crypt door vault lock")
    asked = await game.refused(game.type(game.gm, "/door show Crypt light lock"), "already")
    (card,) = (await game.press(game.gm, asked, "Show a new door")).public
    assert card.title == "In the way: Crypt"


async def test_a_description_that_is_also_a_prepared_doors_name_is_asked_about(game):
    await game.type(game.gm, "/door add name:Stuck door stuck:yes")
    for which, title in enumerate(["Stuck door", "Door 1"]):
        asked = await game.refused(game.type(game.gm, "/door show stuck door"), "could be")
        (card,) = (await game.press(game.gm, asked, [*asked.buttons][which])).public
        assert card.title == f"In the way: {title}"


@pytest.mark.parametrize(
    ("line", "answer", "strength", "name"),
    [
        ("add heavy portcullis", "Heavy metalwork", "Heavy metalwork", "Portcullis"),
        ("add extra heavy grate", "X-heavy metalwork", "X-heavy metalwork", "Grate"),
        ("add very heavy grate", "X-heavy metalwork", "X-heavy metalwork", "Grate"),
        ("add heavy lock", "Heavy lock", "Heavy lock", "Door"),
        ("add vault door", "Vault lock", "Vault lock", "Door"),
        ("add Heavy oak door", "Heavy lock", "Heavy lock", "Oak door"),
        ("add Heavy oak door", "Nothing", "Plain door", "Heavy oak door"),
        ('add "Heavy oak door"', "Heavy lock", "Heavy lock", "Heavy oak door"),
        ("show heavy iron grate trap:Gas", "Heavy metalwork", "Heavy metalwork", "Iron grate"),
        ("add back door barred", "Light bar", "Light bar", "back door"),
        ("add name:Iron bars", "Average metalwork", "Average metalwork", "Iron bars"),
        ("add name:Cave opening room:7", "No door", "Opening", "Cave opening"),
        ("add name:Oak locked", "Nothing", "Plain door", "Oak locked"),
        ("add name:Swollen door", "It is stuck", "Stuck door", "Swollen door"),
        ("show back door barred", "Heavy bar", "Heavy bar", "back door"),
        ("show heavy", "Heavy bar", "Heavy bar", "Door 1"),
        ("show heavy iron lock", "Heavy lock", "Heavy lock", "Door 1"),
        ("show locked and barred", "Heavy bar", "Average lock with heavy bar", "Door 1"),
        ("show Rusty grate trap:Gas", "Light metalwork", "Light metalwork", "Rusty grate"),
    ],
)
async def test_words_that_could_say_what_holds_it_are_asked_about(
    game, line, answer, strength, name
):
    asked = await game.refused(game.type(game.gm, f"/door {line}"))
    answer_with = game.choose if asked.menu else game.press
    behind = await answer_with(game.gm, asked, answer)
    assert behind.title.removeprefix("Prepared: ") == name
    assert behind.description.startswith(f"**{strength}")


@pytest.mark.parametrize("line", ["heavy lock light bar", "extra heavy lock -4"])
async def test_no_name_is_cut_from_a_description(game, line):
    await game.refused(game.type(game.gm, f"/door add {line}"), "`name`")


async def test_an_old_school_gm_is_not_asked_for_a_grade(game):
    await game.type(game.gm, "/gm settings system:percentile")
    asked = await game.refused(game.type(game.gm, "/door add Rusty portcullis"), "What holds")
    assert [*asked.buttons] == ["Bars to bend", "Nothing: it simply opens"]


@pytest.mark.parametrize(
    ("system", "answer", "strength"),
    [("gurps", "Light metalwork", "Light metalwork"), ("percentile", "Bars", "Set of bars")],
)
async def test_the_form_asks_about_such_words_too(game, system, answer, strength):
    await game.type(game.gm, f"/gm settings system:{system}")
    for room, pressed, is_a in ("1", answer, strength), ("2", "Nothing", "Plain door"):
        form = await game.type(game.gm, "/door add")
        asked = await game.refused(
            game.submit(game.gm, form, name="Grate", room=room), "What holds"
        )
        answer_with = game.choose if asked.menu else game.press
        assert (await answer_with(game.gm, asked, pressed)).description.startswith(f"**{is_a}")


@pytest.mark.parametrize("command", ["show", "add"])
@pytest.mark.parametrize(
    "line", ["Crypt heavy lock trapped", "trapped door, stuck", "Crypt heavy lock inset bar:light"]
)
async def test_a_grade_or_a_trap_does_not_slip_into_a_public_name(game, command, line):
    await game.refused(game.type(game.gm, f"/door {command} {line}"), "Players would read")


@pytest.mark.parametrize(
    "line",
    [
        "/door show name:Iron door (Dragon lair)",
        "/door open Iron door (Dragon lair) announce:yes",
        "/force st:12 door:Iron door (Dragon lair) hidden:no",
        "/force st:12 lock:heavy new",
    ],
)
async def test_a_gms_command_about_a_door_is_answered_privately_first(game, line):
    await game.type(game.gm, "/door add name:Iron door lock:heavy room:Dragon lair")
    answer = await game.type(game.gm, line)
    assert answer.result.ephemeral
    (card,) = answer.public
    assert "Dragon" not in card.raw
    assert "One moment…" not in [card.text for card in game.seen_by(game.gm)]


@pytest.mark.parametrize(
    ("line", "kind", "strength"),
    [
        ("/force st:20 lock:heavy", "heavy lock", "heavy lock −15"),
        ("/feat strength:+1 kind:bars", "set of bars", "Base 5"),
    ],
)
async def test_reveal_keeps_the_strength_of_a_typed_door(game, line, kind, strength):
    behind = await game.type(game.gm, f"{line} character:Ogre hidden:yes")
    assert strength in behind.text
    assert kind in (await game.type(game.gm, "/status")).description
    (card,) = (await game.press(game.gm, behind, "Reveal")).public
    assert "Ogre" in card.title
    for each in ("/status", "/log"):
        await game.type(game.alice, each)
    assert [card.text for card in game.seen_by(game.alice) if STRENGTH.search(card.text)] == []
    (card,) = (await game.press(game.gm, behind, "Reveal with the door's strength")).public
    assert strength in card.text


@pytest.mark.parametrize("typed", ["lock:light", "lock:vault"])
async def test_a_players_description_at_the_gms_door_is_asked_about(game, typed):
    await show(game, "vault lock")
    line = f"/force st:13 {typed}"
    asked = await game.refused(game.type(game.alice, line), "Door 1", "or another?")
    assert [*asked.buttons] == ["That one", "Another door"]
    (card,) = (await game.press(game.alice, asked, "That one", dice=faces(5))).public
    assert "Door 1 holds" in card.title
    again = await game.type(game.alice, line, dice=faces(5))
    assert ("Door 1 holds" in again.title, again.numbers("Attempt")) == (True, (2,))
    asked = await game.refused(game.type(game.bob, "/force st:13 lock:light"), "or another?")
    (card,) = (await game.press(game.bob, asked, "Another door", dice=faces(5))).public
    assert "the light lock opens" in card.title


async def test_that_one_ignores_an_old_school_description_too(game):
    await game.type(game.gm, "/gm settings system:percentile")
    await show(game, "bars")
    asked = await game.refused(
        game.type(game.alice, "/feat strength:+1 stuck target:1"), "another?"
    )
    (card,) = (await game.press(game.alice, asked, "That one", dice=[70])).public
    assert "Door 1 holds" in card.title


async def test_nobody_is_asked_who_has_said_which_or_means_no_roll(game):
    await show(game, "vault lock")
    assert "light lock" in (await game.type(game.alice, "/odds st:13 lock:light")).text
    assert "light lock" in (await game.type(game.alice, "/force st:13 lock:light new")).title
    await show(game, "vault lock")
    await game.type(game.gm, "/door open")
    assert "stuck door" in (await game.type(game.bob, "/force st:13 stuck")).title


@pytest.mark.parametrize(
    ("system", "made_of", "gives_way"),
    [
        ("gurps", "-20", False),
        ("gurps", "stuck -20", True),
        ("percentile", "base:5", False),
        ("percentile", "stuck base:5", True),
    ],
)
async def test_only_a_door_that_was_called_stuck_gives_way(game, system, made_of, gives_way):
    await game.type(game.gm, f"/gm settings stuck:yes system:{system}")
    await game.type(game.gm, f"/door add Iron door {made_of}")
    await game.type(game.gm, "/door edit Iron door dr:3")
    await game.type(game.gm, "/door show Iron door")
    line = "/force st:30" if system == "gurps" else "/feat strength:+1"
    assert ("holds" in (await game.type(game.alice, line)).title) != gives_way
