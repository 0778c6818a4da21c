"""Secrets that once got out and books that once went wrong, each with its near relatives."""

import json
import re

import pytest

from tests.game import HEAVY, faces, new_game
from tests.sheets.samples import sheet

LICH = "/character set name:Lich st:37 per:17 fp:29 wisdom:+3"


async def upload(game, who, document):
    return await game.send(
        who, "character import", {"file": ("a.gcs", json.dumps(document).encode())}
    )


async def pried(game, who, at):
    """All that a GM can learn of the characters at their table."""
    found = []
    for command, option in (("gm party", "roll"), ("gm party", "who"), ("fp", "who")):
        found += await game.offers(who, command, option, at=at)
    for line in (
        *(f"/gm party roll:{roll}" for roll in ("st", "12", "search", "stealt", "stealht")),
        f"/gm party roll:st who:{game.gm.mention}",
        "/gm party roll:st who:Lic",
        "/fp change:-1 who:party",
        "/fp change:-1 @GM",
        "/rest who:GM",
        "/undo who:party",
        "/status",
        "/log",
    ):
        found += [card.text for card in (await game.type(who, line, at=at)).cards]
    return "\n".join(found)


async def save_the_lich(game):
    await upload(game, game.gm, sheet(profile={"name": "Lich"}))
    await game.type(game.gm, LICH)


def tells_of_the_lich(text):
    return re.findall(r"Lich|Stealth(?! 12)|Hidden Lore|against 37|/29", text)


@pytest.mark.parametrize("line", ["/roll 3d", "/check 12", "/contest first:12 second:13"])
@pytest.mark.parametrize("saved", ["before", "after"])
async def test_a_seat_elsewhere_shows_nothing_of_a_gms_characters(seated, line, saved):
    game, general = seated, seated.guild.create_text_channel("general")
    if saved == "before":
        await save_the_lich(game)
    await game.type(game.gm, line, at=general)
    if saved == "after":
        await save_the_lich(game)
    assert (await game.type(game.alice, "/gm claim", at=general)).public
    assert not tells_of_the_lich(await pried(game, game.alice, general))


@pytest.mark.parametrize(
    "lines",
    [
        [HEAVY],
        ["/fp change:-1"],
        ["/character set name:Squire st:10", "/character delete Squire"],
        ["/character set name:Squire st:10", "/check st"],
    ],
)
async def test_playing_at_a_table_shows_its_gm_no_character_saved_later_elsewhere(seated, lines):
    game, other = seated, seated.guild.create_text_channel("other")
    await game.type(game.alice, "/gm claim", at=other)
    for line in lines:
        await game.type(game.gm, line, at=other)
    await save_the_lich(game)
    assert not tells_of_the_lich(await pried(game, game.alice, other))


@pytest.mark.parametrize(
    "line", ["/character use Lich", "/check st character:Lich", "/force lock:vault character:Lich"]
)
async def test_a_character_brought_to_a_table_is_in_its_party(seated, line):
    game, other = seated, seated.guild.create_text_channel("other")
    await game.type(game.alice, "/gm claim", at=other)
    await game.type(game.gm, LICH)
    await game.type(game.gm, line, at=other)
    party = await game.type(game.alice, "/gm party roll:st", at=other)
    assert re.search("Lich.*37", party.text)


@pytest.mark.parametrize("line", ["/force st:20 fp:10 lock:heavy", "/feat kind:bars strength:+1"])
@pytest.mark.parametrize("known", ["revealed", "rolled openly"])
async def test_players_status_counts_only_the_attempts_they_know_of(seated, line, known):
    game, line = seated, f"{line} character:Ghoul"
    if known == "revealed":
        await game.press(game.gm, await game.type(game.gm, f"{line} hidden:yes"), "Reveal")
    else:
        await game.type(game.gm, line)
    before = await game.type(game.alice, "/status")
    assert re.search("Ghoul.*1 attempt", before.description)
    second = await game.type(game.gm, f"{line} hidden:yes")
    assert second.numbers("Attempt") == (2,)
    assert (await game.type(game.alice, "/status")).text == before.text
    assert re.search("Ghoul.*2 attempts", (await game.type(game.gm, "/status")).description)
    await game.press(game.gm, second, "Reveal")
    assert re.search("Ghoul.*2 attempts", (await game.type(game.alice, "/status")).description)


async def test_players_status_shows_no_hidden_first_attempt_at_a_door_they_know(seated):
    game = seated
    await game.type(game.gm, "/force st:20 lock:average character:Ghoul")
    await game.type(game.alice, HEAVY)
    before = await game.type(game.alice, "/status")
    assert "heavy lock" in (await game.type(game.gm, "/force character:Ghoul hidden:yes")).title
    assert (await game.type(game.alice, "/status")).text == before.text
    await game.type(game.gm, "/undo")
    assert (await game.type(game.alice, "/status")).text == before.text


@pytest.mark.parametrize(
    "then", ["nothing", "the thread changes a setting", "the channel is erased"]
)
async def test_secret_settings_reach_only_those_seated_where_they_were_set(game, then):
    thread = await game.thread()
    await game.type(game.alice, "/gm claim", at=thread)
    await game.type(game.gm, "/gm claim")
    await game.type(game.gm, "/gm settings monsters:13 noise:yes")
    if then == "the thread changes a setting":
        await game.type(game.alice, "/gm settings noise:yes", at=thread)
    elif then == "the channel is erased":
        await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Yes")
    await game.type(game.bob, HEAVY, at=thread)
    for line in ("/gm settings", "/gm monsters", "/log"):
        assert not re.search(r"\b13\b", (await game.type(game.alice, line, at=thread)).text)


async def test_a_thread_with_its_channels_gms_has_their_secret_settings(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/gm settings monsters:13")
    assert "against 13" in (await game.type(game.gm, "/gm monsters", at=thread)).text


STOWED = sheet(other_equipment=[{"description": "Crowbar"}])


async def test_the_crowbar_button_counts_nothing(tmp_path):
    buttons = []
    for game_number, line in enumerate(["/status", "/character set name:{} st:20"]):
        async with new_game(tmp_path / str(game_number)) as game:
            await game.type(game.gm, "/gm claim")
            for name in ("Ogre", "Lich", "Ghoul"):
                await game.type(game.gm, line.format(name))
            shown = await upload(game, game.alice, STOWED)
            buttons.append(shown.buttons)
            await game.press(game.alice, shown, "Use the crowbar")
            assert "crowbar +2" in (await game.type(game.alice, "/force lock:average")).text
    assert buttons[0] == buttons[1]


async def test_the_crowbar_button_is_for_the_character_whose_card_it_is_on(game):
    shown = await upload(game, game.alice, STOWED)
    await game.type(game.alice, "/character set name:Vryce st:20")
    await game.refused(game.forge(game.bob, shown.buttons["Use the crowbar"]))
    await game.press(game.alice, shown, "Use the crowbar")
    for name, has_it in (("Vryce", False), ("Hero", True)):
        card = await game.type(game.alice, f"/force lock:average character:{name}")
        assert ("crowbar" in card.text) == has_it


async def test_a_crowbar_button_posted_with_a_row_id_changes_nothing(game):
    await upload(game, game.alice, STOWED)
    await game.refused(game.forge(game.alice, "1:crowbar:1"))


@pytest.mark.parametrize("line", ["/force st:22", "/feat strength:+1"])
@pytest.mark.parametrize("button", ["Reveal", "Reveal with"])
async def test_an_old_reveal_brings_nothing_into_a_fresh_game(seated, line, button):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    line = f"{line} door:Crypt character:Ogre hidden:yes"
    behind = await game.type(game.gm, line)
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    await game.type(game.gm, line)
    await game.press(game.gm, behind, button)
    status = await game.type(game.alice, "/status")
    assert not re.search("Crypt|Ogre", status.description + status.fields.get("Fatigue", ""))
    assert "Crypt" not in await game.offers(game.alice, "force", "door")
    await game.refused(game.type(game.alice, "/force st:20 door:Crypt"), "no door called")


SECRETS = [
    "/roll hidden:yes",
    "/door add name:Crypt stuck:yes",
    "/gm secret feature:A pit",
    "/gm settings monsters:9",
]


@pytest.mark.parametrize("secret", SECRETS)
async def test_the_last_gm_is_asked_before_leaving_secrets_behind(seated, secret):
    game = seated
    await game.type(game.gm, secret)
    question = await game.type(game.gm, "/gm remove who:GM")
    assert not question.public
    (yes,) = (each for label, each in question.buttons.items() if label.startswith("Yes"))
    await game.refused(game.forge(game.alice, yes))
    assert (await game.type(game.gm, "/gm settings")).title
    assert (await game.press(game.gm, question, "Yes")).public
    await game.refused(game.type(game.gm, "/gm settings"))
    await game.refused(game.type(game.alice, "/gm claim"), "Manage Server")


async def test_the_last_gm_can_think_better_of_it(seated):
    game = seated
    await game.type(game.gm, "/roll hidden:yes")
    await game.press(game.gm, await game.type(game.gm, "/gm remove who:GM"), "Cancel")
    assert (await game.type(game.gm, "/gm settings")).title


@pytest.mark.parametrize("lines", [[], ["/roll hidden:yes", "/gm add who:Bob"]])
async def test_leaving_no_secrets_unattended_takes_no_confirmation(seated, lines):
    for line in lines:
        await seated.type(seated.gm, line)
    assert (await seated.type(seated.gm, "/gm remove who:GM")).public


async def test_the_advice_at_an_abandoned_table_works(seated):
    game = seated
    await game.type(game.gm, "/roll hidden:yes")
    if not (question := await game.type(game.gm, "/gm remove who:GM")).public:
        await game.press(game.gm, question, "Yes")
    lines = "/roll hidden:yes", "/search", "/gm settings", "/gm add who:GM", "/status"
    advice = [(await game.type(game.gm, line)).text for line in lines]
    if not (await game.type(game.gm, "/gm claim")).public:
        assert not [text for text in advice if "/gm claim" in text and "Manage Server" not in text]
        assert (await game.type(game.admin(), "/gm add who:GM")).public
    assert (await game.type(game.gm, "/gm settings")).title


@pytest.mark.parametrize("who", ["", " character:Ogre"])
@pytest.mark.parametrize(
    ("first", "slip", "field", "value"),
    [
        ("/force st:14 crowbar lock:average", "/force st:140 crowbar", "Target", 5),
        ("/force st:14 crowbar lock:average", "/force skill:+10", "Target", 5),
        ("/force st:14 crowbar lock:average", "/force st:140 lock:vault", "Target", 5),
        ("/feat kind:bars strength:+1", "/feat strength:+3", "Chance", 10),
    ],
)
async def test_undo_takes_back_the_stats_typed_in_a_slip(game, who, first, slip, field, value):
    await game.type(game.alice, first + who)
    await game.type(game.alice, slip + who)
    await game.type(game.alice, "/undo")
    card = await game.type(game.alice, first.split()[0] + who)
    assert card.numbers(field, "Attempt") == (value, 2)


async def test_undo_takes_back_a_slip_in_maximum_fp(game):
    await game.type(game.alice, "/force st:20 fp:10 lock:average")
    await game.type(game.alice, "/force fp:100")
    await game.type(game.alice, "/undo")
    assert "9/10" in (await game.type(game.alice, "/force")).text


async def test_undo_takes_back_the_will_typed_in_a_form(game):
    card = await game.type(game.alice, "/force st:20 will:12 lock:heavy")
    asked = await game.press(game.alice, card, "Extra Effort")
    await game.submit(game.alice, asked, effort="+1", will="120")
    await game.type(game.alice, "/undo")
    assert "Will target 11," in (await game.type(game.alice, "/force effort:+1")).text


@pytest.mark.parametrize("who", ["", " character:Ogre"])
@pytest.mark.parametrize(
    "line", ["/force st:20 lock:heavy", "/force st:20 stuck", "/odds st:20 stuck"]
)
async def test_typing_st_again_does_not_forget_maximum_fp(game, who, line):
    await game.type(game.alice, f"/force st:20 fp:10 lock:heavy{who}")
    await game.type(game.alice, f"/fp change:-7{who.replace('character', 'who')}")
    assert "halved" in (await game.type(game.alice, line + who)).text
    assert "3/10" in (await game.type(game.alice, "/status")).fields["Fatigue"]


async def test_a_new_maximum_fp_replaces_the_old(game):
    await game.type(game.alice, "/force st:20 fp:10 lock:heavy")
    await game.type(game.alice, "/fp change:-7")
    card = await game.type(game.alice, "/force st:20 fp:20 lock:heavy")
    assert (card.numbers("Target"), "12/20" in card.text) == ((4,), True)


@pytest.mark.parametrize("deleted", ["here", "in another channel"])
async def test_a_deleted_character_is_gone_and_its_namesake_is_fresh(seated, deleted):
    game = seated
    at = None if deleted == "here" else game.guild.create_text_channel("general")
    await game.type(game.alice, "/character set name:Vryce st:20 fp:12")
    await game.type(game.alice, "/force lock:heavy")
    for _ in range(2):
        await game.type(game.alice, "/fp change:-12")
    await game.type(game.alice, "/character delete Vryce", at=at)
    for who in (game.alice, game.gm):
        status = await game.type(who, "/status")
        assert "Vryce" not in status.description + status.fields.get("Fatigue", "")
        assert "Vryce" not in await game.offers(who, "fp", "who")
    assert "Vryce" in (await game.type(game.alice, "/log")).text
    assert "9/9" in (await game.type(game.alice, "/character set name:Vryce st:20 fp:9")).text
    await game.type(game.alice, "/undo")
    card = await game.type(game.alice, "/force lock:heavy")
    assert (card.numbers("Target", "Attempt"), "9/9" in card.text) == ((5, 1), True)


@pytest.mark.parametrize("viewer", ["alice", "gm"])
async def test_status_names_the_way_of_each_count(seated, viewer):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    await game.type(game.gm, "/door show Crypt")
    for line in ("/force st:20", "/force", "/feat strength:+1"):
        await game.type(game.alice, line)
    doors = (await game.type(getattr(game, viewer), "/status")).description.lower()
    counts = [each for each in re.split("[\n;·]", doors) if "attempt" in each]
    ways = {
        re.search(r"(\d) \D*attempt", each)[1]: re.findall("forcing|feat", each) for each in counts
    }
    assert ways == {"2": ["forcing"], "1": ["feat"]}


@pytest.mark.parametrize("seat", ["Carol", "Referees"])
@pytest.mark.parametrize(
    "line", ["/gm party roll:per", "/gm party roll:search", "/fp change:-1 who:party"]
)
async def test_a_player_who_was_a_gm_for_a_while_is_in_the_party_again(seated, seat, line):
    game = seated
    carol = game.table.join("Carol", game.guild.create_role("Referees"))
    await game.type(game.alice, "/character set name:Vryce per:12 wisdom:+1")
    await game.type(carol, "/character set name:Mara per:13 wisdom:+1")
    await game.type(game.gm, f"/gm add who:{seat}")
    await game.type(carol, "/roll 3d")
    assert "Mara" not in (await game.type(game.gm, line)).description
    await game.type(game.gm, f"/gm remove who:{seat}")
    assert "Mara" in (await game.type(game.gm, line)).description


async def test_a_player_unseated_in_a_channel_is_in_its_threads_party_again(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.bob, "/character set name:Orm per:13", at=thread)
    await game.type(game.gm, "/gm add who:Bob")
    await game.type(game.bob, "/roll 3d", at=thread)
    await game.type(game.gm, "/gm remove who:Bob")
    assert "Orm: " in (await game.type(game.gm, "/gm party roll:per", at=thread)).text


@pytest.mark.parametrize("leaver", ["alice", "bob"])
@pytest.mark.parametrize("line", [HEAVY, "/feat kind:bars strength:+1"])
async def test_undo_brings_back_a_door_left_by_mistake(seated, leaver, line):
    game, leaver = seated, getattr(seated, leaver)
    card = await game.type(game.alice, line)
    await game.press(leaver, card, "Leave it")
    undone = await game.type(leaver, "/undo")
    assert undone.public
    assert "attempt" not in undone.text
    assert "shut, current" in (await game.type(game.alice, "/status")).description
    assert (await game.press(game.alice, card, "Try again")).numbers("Attempt") == (2,)


async def test_undo_goes_on_past_a_leaving_to_the_attempt(game):
    await game.press(game.alice, await game.type(game.alice, HEAVY), "Leave it")
    for _ in range(2):
        assert (await game.type(game.alice, "/undo")).public
    assert (await game.type(game.alice, HEAVY)).numbers("Attempt") == (1,)


async def test_undoing_a_hidden_leaving_is_hidden(seated):
    game, line = seated, "/force character:Ogre hidden:yes"
    await game.press(game.gm, await game.type(game.gm, f"{line} st:20 lock:heavy"), "Leave it")
    before = await game.type(game.alice, "/status")
    assert not (await game.type(game.gm, "/undo")).public
    assert (await game.type(game.alice, "/status")).text == before.text
    assert (await game.type(game.gm, line)).numbers("Attempt") == (2,)


async def newest_is_marked(game):
    return "🔒" in (await game.type(game.gm, "/log")).description.splitlines()[0]


@pytest.mark.parametrize("roller", ["gm", "alice"])
@pytest.mark.parametrize("line", ["/roll 3d", "/check 12", HEAVY, "/feat kind:bars strength:+1"])
async def test_a_revealed_roll_is_not_marked_in_the_log(seated, roller, line):
    game = seated
    card = await game.type(getattr(game, roller), f"{line} hidden:yes")
    assert await newest_is_marked(game)
    behind = card if roller == "gm" else await game.press(game.gm, card, "GM view")
    await game.press(game.gm, behind, "Reveal")
    if roller == "gm" and line.startswith(("/force", "/feat")):
        assert await newest_is_marked(game)
        await game.press(game.gm, behind, "Reveal with the door's strength")
    assert not await newest_is_marked(game)


async def test_a_roll_is_marked_in_the_log_until_its_doors_strength_is_revealed_too(seated):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    behind = await game.type(game.gm, "/force st:22 door:Crypt hidden:yes")
    await game.press(game.gm, behind, "Reveal")
    assert await newest_is_marked(game)
    await game.press(game.gm, behind, "Reveal with")
    assert not await newest_is_marked(game)


async def test_a_revealed_roll_that_drew_a_monster_check_keeps_its_view(seated):
    game = seated
    await game.type(game.gm, "/gm settings noise:yes")
    await game.press(game.gm, await game.type(game.gm, f"{HEAVY} hidden:yes"), "Reveal")
    behind = await game.press(game.gm, await game.type(game.gm, "/log"), "View 1")
    assert "Monster check" in behind.fields


@pytest.mark.parametrize("state", ["unconscious", "collapsed"])
@pytest.mark.parametrize(
    ("roller", "line"),
    [
        ("alice", "/check DX"),
        ("alice", "/check target:12 character:Vryce"),
        ("alice", "/contest first:DX second:12"),
        ("gm", "/gm party roll:dx"),
    ],
)
async def test_a_roll_for_someone_who_is_down_says_so(seated, state, roller, line):
    game, roller = seated, getattr(seated, roller)
    await game.type(game.alice, "/character set name:Vryce st:40 dx:16 will:10 fp:10")
    await game.type(game.alice, "/fp change:-10")
    if state == "unconscious":
        await game.type(game.alice, "/fp change:-10")
    else:
        await game.type(game.alice, "/force lock:heavy", dice=faces(15))
    assert state in (await game.type(roller, line)).text.lower()
    await game.type(game.alice, "/fp change:full")
    assert state not in (await game.type(roller, line)).text.lower()
