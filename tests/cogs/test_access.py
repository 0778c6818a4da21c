"""Everything a GM has, tried by those who are not this table's GM.

Commands come from the tree and actions from their enum. Whatever is not listed here as open to
players is held to be a GM's, so a new one cannot be missed.
"""

import re
from dataclasses import dataclass
from itertools import product

import pytest

from bot.cards.card import Action, custom_id
from bot.text import name_hash
from tests.game import HEAVY, Game
from tests.paired.world import BLANKS
from tests.shapes import KEYS

PLAYERS_COMMANDS = {
    *(
        "open",
        "force",
        "feat",
        "pick",
        "bash",
        "listen",
        "odds",
        "search",
        "roll",
        "check",
        "contest",
    ),
    *("status", "rest", "fp", "undo", "log", "help", "character", "forget"),
}
SEAT_CHANGES = {"gm claim", "gm add", "gm remove"}
PLAYERS_ACTIONS = {
    *(Action.LISTEN, Action.TRAPS, Action.PICK, Action.FORCE, Action.BASH, Action.DOOR),
    *(Action.EFFORT, Action.LEAVE),
    *(Action.ROLL_AGAIN, Action.MY_RESULT, Action.TELL_OTHERS),
    *(Action.EFFORT_FORM, Action.STATS_FORM, Action.STRENGTH_FORM, Action.LISTEN_FORM),
    *(Action.TRAPS_FORM, Action.PICK_FORM, Action.BASH_FORM, Action.WEAPON, Action.WEAPON_FORM),
    *(Action.TRY, Action.SEARCH, Action.DISARM_ROLL, Action.DISARM_FORM),
    *(Action.LOG_PAGE, Action.TAKE_CROWBAR, Action.CANCEL, Action.MEANT, Action.REOPEN),
    *(Action.HELP, Action.FORGET, Action.UNDO, Action.CHARACTER_FORM),
}
# These act on the table where they are pressed, whatever their number.
LOCAL_ACTIONS = {
    *(Action.RESET, Action.ERASE, Action.UNSEAT, Action.DOOR_PAGE, Action.ROOM_PAGE),
    *(Action.DOOR_FORM, Action.DETAILS, Action.DETAILS_FORM, Action.NEW_DOOR, Action.SHOW),
    *(Action.PANEL, Action.EXIT, Action.ENTER, Action.SETTING),
}

MADE_OF = "lock:x-heavy target:777 dr:777 hp:777 note:poison trap:needle spot:+9 sound:snoring"
PREPARATIONS = (
    f"/door add name:Oubliette {MADE_OF} room:Treasury",
    f"/door add name:Gate {MADE_OF} room:Barracks, Treasury",
    f"/door add name:Hatch {MADE_OF} room:Barracks, Treasury",
    f"/door add name:Bookcase {MADE_OF} room:Barracks concealed:yes works:lever",
    "/gm secret feature:trapdoor works:lever bonus:777",
    "/gm secret feature:rubies room:Barracks works:lever",
    "/gm settings noise:yes monsters:777",
)
SECRETS = [
    *("Oubliette", "Bookcase", "Treasury", "Barracks", "Xorn", "x-heavy lock", "−25", "777"),
    *("poison", "needle", "snoring", "trapdoor", "rubies", "lever"),
    *("Monster check", "Monsters come", "A trap goes off"),
]
every_intruder = pytest.mark.parametrize(
    "kind",
    [
        "player",
        "administrator",
        "removed GM",
        "holder of a removed role",
        "another channel's GM",
        "a thread's GM",
    ],
)


@dataclass
class Scene:
    game: Game
    intruder: object
    own_table: object
    """Where the intruder does hold the seat, if anywhere."""
    unseen: dict
    public: dict
    """The ids behind the GM's private cards, and behind the table's, by the line typed."""


async def arrive(game, kind):
    """The intruder, and a table of their own."""
    bob = game.bob
    match kind:
        case "administrator":
            return game.admin(), None
        case "removed GM":
            await game.type(game.gm, "/gm add who:Bob")
            await game.type(bob, "/force st:777 stuck hidden character:Xorn the Elder")
            return bob, None
        case "holder of a removed role":
            deputy = game.table.join("Deputy", game.guild.create_role("deputies"))
            await game.type(game.gm, "/gm add who:deputies")
            return deputy, None
        case "another channel's GM":
            elsewhere = game.guild.create_text_channel("elsewhere")
            await game.type(game.gm, "/character set name:Xorn st:777")
            await game.type(game.gm, "/roll 3d", at=elsewhere)
            await game.type(bob, "/gm claim", at=elsewhere)
            return bob, elsewhere
        case "a thread's GM":
            thread = await game.thread()
            await game.type(game.gm, "/gm add who:Bob", at=thread)
            return bob, thread
    return bob, None


@pytest.fixture
def kind():
    return "player"


@pytest.fixture
async def scene(kind, seated):
    """Every hidden roll succeeds, and alerts still wait when a former GM loses the seat."""
    game = seated
    intruder, own_table = await arrive(game, kind)
    for line in PREPARATIONS:
        await game.type(game.gm, line)

    async def refs(who, *lines):
        answers = {line: await game.type(who, line) for line in lines}
        return {line: each.message.interaction_metadata.id for line, each in answers.items()}

    game.dice.fallback = 1
    await game.type(game.alice, "/character set name:Mara st:12 per:14 iq:12 dx:12")
    public = await refs(game.gm, "/gm room Barracks", "/door open Hatch", "/door show Gate")
    public |= await refs(game.alice, "/search", "/listen", "/roll d1+776 hidden")
    game.dice.fallback = 5
    public |= await refs(game.alice, "/force", "/pick skill:12", "/bash damage:1d cr", HEAVY)
    game.dice.fallback = 1
    unseen = await refs(
        game.gm,
        "/bash damage:1d cr door:Oubliette character:Xorn hidden:yes",
        "/listen skill:14 door:Oubliette character:Xorn",
        "/check 777 hidden",
        "/gm party search",
        "/gm monsters",
        "/gm erase",
    )
    await game.type(game.alice, "/bash damage:1d cr door:Gate")
    game.dice.fallback = 5
    if seat := {"removed GM": "Bob", "holder of a removed role": "deputies"}.get(kind):
        await game.type(game.gm, f"/gm remove who:{seat}")
    return Scene(game, intruder, own_table, unseen, public)


def assert_clean(text):
    text = re.sub(r"<[^>]*>|\d{15,}", "", text)  # Ids and times may hold any digits.
    assert not [secret for secret in SECRETS if secret in text], text


def is_for_players(command):
    return command in PLAYERS_COMMANDS or command.split()[0] in PLAYERS_COMMANDS


def naming(game, options, name):
    """Options for a command: what it requires, and `name` wherever a name may go."""
    picked = {"file": ("key.csv", b"name,lock\nCell,heavy\n")}
    return {
        key: name if option.kind is str else picked.get(key, game.gm)
        for key, option in options.items()
        if option.required or key in ("name", "room", "add")
    }


async def test_every_action_has_one_handler(game):
    handled = [action for cog in game.env.bot.cogs.values() for action in cog.presses()]
    assert sorted(handled) == sorted(Action)


def test_every_form_can_be_filled_in():
    assert {action for action in Action if action.endswith("-form")} == BLANKS.keys()


async def test_the_gm_does_see_the_secrets(scene):
    """Or else no test here could fail."""
    game = scene.game
    for line in ("/door list", "/gm room", "/status"):
        await game.type(game.gm, line)
    for ref in (scene.unseen | scene.public).values():
        await game.forge(game.gm, custom_id(Action.GM_VIEW, ref))
    text = "\n".join(card.text for card in game.seen_by(game.gm))
    assert [secret for secret in SECRETS if secret not in text] == []


@every_intruder
@pytest.mark.sampled(every=6)
async def test_a_gms_commands_are_refused_alike_whatever_they_name(scene):
    game, intruder = scene.game, scene.intruder
    commands = {
        name: options
        for name, options in KEYS.items()
        if not is_for_players(name) and not (name in SEAT_CHANGES and intruder.name == "Admin")
    }
    assert {"door open", "door shut", "gm room", "gm roster", "gm panel"} <= commands.keys()
    for name, options in commands.items():
        answers = set()
        for named in ("Oubliette", "Treasury", "Xorn", "Nowhere"):
            sent = game.send(intruder, name, naming(game, options, named))
            answers.add((await game.refused(sent, "GM")).text)
        (answer,) = answers
        assert_clean(answer)


async def test_an_unshown_door_is_refused_as_no_door_is(scene):
    game = scene.game
    for name, options in KEYS.items():
        if is_for_players(name) and "door" in options:
            answers = set()
            for door in ("Oubliette", "Oubli", "Bookcase", "Nowhere"):
                answer = await game.refused(game.send(scene.intruder, name, {"door": door}))
                answers.add(answer.text.replace(door, ""))
            assert len(answers) == 1, answers


@every_intruder
@pytest.mark.sampled(every=6)
async def test_autocomplete(scene):
    game = scene.game
    assert "Oubliette" in await game.offers(game.gm, "door show", "name")
    assert "Treasury" in await game.offers(game.gm, "gm room", "name")
    for name, options in KEYS.items():
        for key in (key for key, option in options.items() if callable(option.suggestions)):
            for at in filter(None, (game.channel, scene.own_table)):
                offers = await game.offers(scene.intruder, name, key, at=at)
                assert_clean(" ".join(offers))
                # At a table with no GM, anyone may open or shut a door that the party has met.
                anyones = is_for_players(name) or name in ("door open", "door shut")
                assert anyones or at is scene.own_table or not offers, (name, key)


async def refusals(scene, action, numbers, at=None):
    """What pressing gives."""
    texts = set()
    for number, which in numbers:
        pressed = custom_id(action, number, which)
        answer = await scene.game.forge(scene.intruder, pressed, BLANKS.get(action), at=at)
        assert [(card.private, card.title) for card in answer.cards] == [(True, None)], action
        assert_clean(answer.text)
        texts.add(answer.text)
    return texts


def with_indexes(refs):
    """A room's card and a search have several doors or finds."""
    several = [ref for line, ref in refs.items() if "room" in line or "search" in line]
    return [*product(refs.values(), [0]), *product(several, [1, 30])]


@every_intruder
@pytest.mark.sampled(every=6)
async def test_a_gms_buttons_and_forms_are_refused_alike_whatever_is_behind_them(scene):
    game = scene.game
    before = game.dump(), game.dice.thrown
    entries = {line: ref for line, ref in scene.unseen.items() if line != "/gm erase"}
    local = [
        (0, 0),
        (scene.unseen["/gm erase"], 1),
        *((name_hash(name), 0) for name in ("Treasury", "Oubliette", "No")),
    ]
    for action in sorted({*Action} - PLAYERS_ACTIONS):
        if action in LOCAL_ACTIONS:
            if not (action is Action.UNSEAT and scene.intruder.name == "Admin"):
                assert len(await refusals(scene, action, local)) == 1, action
            continue
        if action is Action.GO:  # It is on a public card, and so is known only at its table.
            assert len(await refusals(scene, action, with_indexes(entries))) == 1
            (text,) = await refusals(scene, action, with_indexes(scene.public))
            assert "GM" in text
            continue
        numbers = with_indexes(entries | scene.public)
        (text,) = await refusals(scene, action, numbers, scene.own_table)
        assert "GM" in text, action
    assert (game.dump(), game.dice.thrown) == before


@pytest.mark.parametrize("kind", ["removed GM", "a thread's GM"])
@pytest.mark.sampled(every=6)
async def test_players_buttons_do_nothing_on_a_gms_private_cards(scene):
    game = scene.game
    before = game.dump(), game.dice.thrown
    on_no_card = {Action.LOG_PAGE, Action.HELP, Action.CHARACTER_FORM}
    for action in sorted(PLAYERS_ACTIONS - on_no_card):
        await refusals(scene, action, with_indexes(scene.unseen))
        if scene.own_table:
            await refusals(scene, action, with_indexes(scene.unseen), scene.own_table)
    assert (game.dump(), game.dice.thrown) == before


async def test_a_rooms_card_leads_to_no_door_beyond_those_it_shows(scene):
    room = scene.public["/gm room Barracks"]
    assert len(await refusals(scene, Action.DOOR, [(room, 2), (room, 3), (room, 30)])) == 1


async def test_another_players_notes_stay_theirs(scene):
    game = scene.game
    for line in ("/search", "/listen"):
        ref = scene.public[line]
        await game.forge(game.gm, custom_id(Action.NOTE, ref))
        assert (await game.forge(game.alice, custom_id(Action.MY_RESULT, ref))).title
        for action in (Action.MY_RESULT, Action.TELL_OTHERS):
            assert len(await refusals(scene, action, product([ref], [0, 1, 30]))) == 1


@every_intruder
async def test_what_players_may_read(scene):
    game, intruder = scene.game, scene.intruder
    for at in filter(None, (game.channel, scene.own_table)):
        for line in (
            *("/status", "/log", "/odds st:12 door:Gate", "/odds strength:0 door:Gate", "/undo"),
            *("/rest who:Xor", "/force st:9 door:Oubliet", "/force st:9 helpers:Xor door:Gate"),
            *("/gm room", "/gm secret", "/gm roster", "/gm settings", "/door list", "/help"),
            *("/gm panel", "/open door:Oubliet"),
        ):
            for card in (await game.type(intruder, line, at=at)).cards:
                assert_clean(card.text)
    export = await game.type(intruder, "/log export")
    assert_clean((await export.message.attachments[0].read()).decode())
    for card in game.seen_by(game.alice):
        assert_clean(card.text)
