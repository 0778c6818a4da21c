"""A player pries, with every command, option and action that there is."""

from bot.cards.card import Action
from tests.paired.dungeon import DOORS, FEATURES, MONSTERS, ROOMS, UNSHOWN
from tests.paired.ways import luck, rolls_low
from tests.paired.world import button_for, ref_of
from tests.shapes import KEYS

NAMES = [*UNSHOWN, *MONSTERS, *ROOMS, *FEATURES, "Attic", "Gatewa", "Cryptic", "Oubliete", "Trol"]
_TAKE_A_NAME = {"name", "door", "room", "who", "character", "helpers", "add", "remove", "feature"}


def _text_options(options):
    return [key for key, option in options.items() if option.kind is str]


def all_questions(game):
    """Each is a command, with an option to try a name in, or None."""
    return [
        (name, key)
        for name, options in KEYS.items()
        if all(key in _text_options(options) for key in options if options[key].required)
        for key in (None, *sorted(_TAKE_A_NAME.intersection(_text_options(options))))
    ]


def name_suggestions(game):
    return [each for each in all_suggestions(game) if each[1] in {*_TAKE_A_NAME, "roll"}]


def all_suggestions(game):
    return [
        (name, key)
        for name, options in KEYS.items()
        for key, option in options.items()
        if callable(option.suggestions)
    ]


async def ask(world, player, command, key, name=None):
    """If it is answered with a question, one of the meanings is chosen."""
    table = world.table
    options = KEYS[command]
    values = {each: "12" for each, option in options.items() if option.required}
    if key:
        values[key] = name or table.choice(NAMES)
    if key in ("name", "character") and values[key] in MONSTERS:
        # A whole name would join the party, and the GM would roll for it as a stand-in.
        values[key] = values[key][:-1]
    dice = luck(table, False, low=command == "pick")
    answer = await world.send(player, command, values, dice)
    if answer.cards and (meant := button_for(answer, Action.MEANT)):
        await world.press(player, answer, meant, dice)


async def weigh_a_door(world, player, door=None):
    door = door or world.table.choice(DOORS + UNSHOWN)
    for line in (
        f"/odds st:12 door:{door} effort:+2 will:12",
        f"/odds strength:0 door:{door}",
        f"/force st:12 door:{door} lock:heavy",
        f"/feat door:{door} target:1",
        f"/bash door:{door} damage:1d cr dr:1",
    ):
        await world.act(player, line)


async def forge(world, player, action):
    """A button that no card offers this player, on a card that they can see."""
    card = world.table.choice(world.cards[-3:])
    dice = luck(world.table, False, low=rolls_low(action))
    number = 0 if action is Action.LOG_PAGE else ref_of(card)
    await world.forge(player, action, number, world.table.choice([0, 0, 1, 4]), dice)


def share(world, everything, parts):
    """This seed's part, so that any `parts` seeds in a row try it all."""
    return everything[world.seed % parts :: parts]
