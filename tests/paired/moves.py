"""What players do, alike in both worlds."""

from functools import partial

from bot.cards.card import Action
from bot.model.ways import WayKey
from tests.paired import dungeon
from tests.paired.dungeon import DOORS, KNOWN_DOORS, MONSTERS, ROOMS, SECRET_DOORS
from tests.paired.schemes import peek
from tests.paired.ways import AT_ANY_DOOR, PLAYS, line_for, luck, rolls_low
from tests.paired.world import action_of, button_for, buttons_on, ref_of


def sensing_luck(world, who, *, hidden):
    """With `tell:auto` a find is passed on at once, so only Carol may make one."""
    may_find = world.tell == "gm" or who is world.carol
    return luck(world.secret if hidden else world.table, None if may_find else False)


async def afresh(world, name):
    await world.act(world.gm, f"/door reset {name}")
    return await world.act(world.gm, f"/door show {name}")


async def about_to_open(world, name):
    """With `tell:auto` the table is told of a trap that goes off, so the worlds agree in it."""
    if world.tell == "auto":
        await world.behind(f"/door edit name:{name} trap:{world.table.choice(['none', 'Gas'])}")
    return await afresh(world, name)


async def attempt(way, doors, hidden, world, player):
    """It fails, and then one of its card's buttons is pressed."""
    play, name = PLAYS[way], world.table.choice(doors)
    shown = await afresh(world, name)
    for monster in world.secret.sample(MONSTERS, world.secret.randint(1, 2)) if play.holds else ():
        line = f"{line_for(world, play)} door:{name} character:{monster} hidden:yes"
        await world.behind(line, luck(world.secret, False, low=play.rolls_low))
    if play.senses:
        player = world.table.choice([player, world.carol])
        dice = sensing_luck(world, player, hidden=hidden or not play.holds)
    else:
        dice = luck(world.secret if hidden else world.table, False, low=play.rolls_low)
    if play.holds:
        answer = await world.act(player, f"{line_for(world, play)} hidden:{hidden}", dice)
    else:
        answer = await world.press(player, shown, play.button, dice)
    for card in answer.public:
        await peek(world, card)
        if card.buttons:
            await press(world, world.table.choice([player, *world.players]), card)


async def opening(way, doors, world, player):
    """The door opens in both worlds, with its trap set in one or the other."""
    play, name, hidden = PLAYS[way], world.table.choice(doors), world.table.random() < 0.3
    if way is WayKey.OPEN:
        await world.behind(f"/door edit name:{name} {dungeon.PLAIN}")
    elif name in SECRET_DOORS:
        await world.behind(
            f"/door edit name:{name} {dungeon.strength(world.secret, pickable=True)}"
        )
    await about_to_open(world, name)
    dice = luck(world.table, True, low=play.rolls_low)
    answer = await world.act(player, f"{play.opens} character:Titan hidden:{hidden}", dice)
    await world.act(player, world.table.choice(["/undo", "/status"]))
    await peek(world, answer.public[0])
    if way is WayKey.OPEN:
        await world.behind(f"/door edit {dungeon.door(world.secret, name)}")


async def press(world, player, card=None):
    """Any button on a public card, by choice one that players have not pressed yet."""
    card = card or world.table.choice(world.cards[-4:])
    offered = buttons_on(card)
    fresh = [each for each in offered if action_of(each) not in world.pressed]
    button = world.table.choice(fresh or offered)
    world.pressed.add(action := action_of(button))
    await world.press(player, card, button, luck(world.table, False, low=rolls_low(action)))


async def newcomer(world, _):
    """With no stats, so that each of a door's buttons opens its form."""
    player = world.table.choice(world.players)
    await world.act(player, f"/character set name:Waif {world.table.randint(1, 999)} ht:10")
    shown = await afresh(world, world.table.choice(SECRET_DOORS))
    for button in buttons_on(shown):
        dice = luck(world.table, False, low=rolls_low(action_of(button)))
        await world.press(player, shown, button, dice)


async def unprepared_door(world, player):
    line = world.table.choice(["/force st:14 lock:light", "/feat kind:locked strength:0"])
    await world.act(player, line, luck(world.table, False))
    await press(world, player)


async def search(hidden, world, player):
    player = world.table.choice([player, world.carol])
    stats = world.table.choice([{}, {"wisdom": "+1", "character": "Sage"}])
    options = stats | {"hidden": str(hidden), "for": "the north wall"}
    dice = sensing_luck(world, player, hidden=hidden)
    card = await world.send(player, "search", options, dice)
    await peek(world, card)
    for each in world.players:
        await world.forge(each, Action.MY_RESULT, ref_of(card))


async def everyday_roll(world, player):
    for line in ("/roll 3d", "/check 12", "/contest first:9 second:12"):
        await peek(world, await world.act(player, f"{line} hidden", luck(world.secret, None)))
    card = await world.act(player, "/roll 3d", luck(world.table, None))
    await world.press(player, card, Action.ROLL_AGAIN, luck(world.table, None))


async def next_room(world, player):
    room = world.table.choice([*ROOMS])
    (card,) = (await world.act(world.gm, f"/gm room {room}")).public
    await world.press(player, card, button_for(card, Action.DOOR, world.table.randint(0, 1)))
    for which in (2, 5, 6):
        await world.forge(player, Action.DOOR, ref_of(card), which)


async def bookkeeping(world, player):
    for line in world.table.sample(["/undo", "/fp -1", "/rest", "/gm claim", "/status"], 3):
        await world.act(player, line)
    await world.act(world.gm, "/rest who:party")
    page = await world.act(player, "/log")
    if page.buttons:
        await world.press(player, page, buttons_on(page)[0])


async def gms_word(world, player):
    name = world.table.choice(DOORS)
    await about_to_open(world, name)
    await world.act(world.gm, f"/door open {name}")
    chooser = world.secret if name in SECRET_DOORS else world.table
    bar = chooser.choice(["none", *dungeon.GRADES])
    shut = await world.game.type(world.gm, f"/door shut name:{name} bar:{bar}", at=world.at)
    shut = await world.record(shut, world.gm, "/door shut")
    await press(world, player, shut.public[0])
    await afresh(world, name)


def attempts():
    """Every way, at both kinds of door, hidden and open."""
    for way in AT_ANY_DOOR:
        for doors in (SECRET_DOORS, KNOWN_DOORS):
            yield from (partial(attempt, way, doors, hidden) for hidden in (True, False))
            if PLAYS[way].opens:
                yield partial(opening, way, doors)


SEARCHES = [partial(search, True), partial(search, False)]
OTHERS = [newcomer, unprepared_door, everyday_roll, next_room, bookkeeping, gms_word]
