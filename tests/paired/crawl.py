"""A dungeon crawled by buttons alone: live cards, plain doors, traps and the GM's panel."""

from bot.cards.card import Action, custom_id
from bot.dispatch.live_cards import IN_VIEW_SECONDS
from bot.dispatch.panels import LIVE_SECONDS
from bot.text import name_hash, stamped
from tests.paired import dungeon
from tests.paired.dungeon import DOORS, KNOWN_DOORS, SECRET_DOORS, UNSHOWN
from tests.paired.moves import afresh, press, sensing_luck
from tests.paired.scenes import deal_with
from tests.paired.schemes import peek, rummage, scheme
from tests.paired.ways import luck
from tests.paired.world import button_for, buttons_on, ref_of


async def _drawn(pressing):
    """The public card that a press posted or edited."""
    (card,) = (await pressing).public
    return card


async def _rested(world):
    """Return the players as they sat down, whoever they have played since."""
    for player, name in zip(world.players, ["Mara", "Orm"], strict=True):
        await world.act(player, f"/character use {name}")
    await world.act(world.gm, "/rest who:party")
    return world.table.sample(world.players, 2)


async def crowd_a_door(world, _):
    """Everyone has a go, with the GM busy in between, until the card has gone out of view."""
    first, second = await _rested(world)
    card = await afresh(world, world.table.choice(DOORS))
    for who, action in (
        *((first, Action.LISTEN), (world.carol, Action.LISTEN)),
        *((world.carol, Action.TRAPS), (second, Action.TRAPS)),
    ):
        card = await _drawn(world.press(who, card, action, sensing_luck(world, who, hidden=True)))
        await world.behind(f"/gm party {world.secret.choice(['listen', 'traps'])}", _any(world))
    await rummage(world, [await world.panel()])
    if button_for(card, Action.TRY):  # A door that is known to hold has none.
        for _ in range(2):  # The second is a double press.
            await world.press(first, card, Action.TRY)
    await world.game.env.advance_time(world.table.choice([IN_VIEW_SECONDS, LIVE_SECONDS]) + 20)
    if world.secret.random() < 0.5:  # Or else the panel may have lapsed.
        await world.press_behind(await world.panel(), Action.PANEL)
    await world.press(second, card, Action.FORCE, luck(world.table, False))
    for player in (first, second):
        await world.press(player, card, Action.MY_RESULT)


def _any(world):
    return luck(world.secret, None)


async def disarm_a_trap(world, _):
    """It is found by one, told, and then worked at though the GM may have taken it away."""
    first, second = await _rested(world)
    for doors in (SECRET_DOORS, KNOWN_DOORS):
        name = world.table.choice(doors)
        await world.behind(f"/door edit name:{name} trap:A scythe spot:0")
        card = await afresh(world, name)
        await world.forge(first, Action.DISARM_ROLL, ref_of(card))
        if doors is SECRET_DOORS:
            found = await world.press(world.carol, card, Action.TRAPS, luck(world.table, True))
            card = await _drawn(_tell(world, found, "A scythe"))
        else:
            found = await world.behind("/gm party traps", luck(world.table, True))
            world.excuse(ref_of(found))
            (waits,) = (await deal_with(world, found, "A scythe", Action.NOTE)).public
            card = await world.press(first, waits, Action.MY_RESULT)
        may_go = world.tell == "gm"  # Or else a fumble would show whether it is still there.
        if may_go:
            await world.behind(f"/door edit name:{name} {dungeon.trimmings(world.secret)}")
        card = await _drawn(world.press(first, card, Action.DISARM_ROLL, _just_short))
        if may_go:  # The GM may press Disarmed.
            await peek(world, card)
        ending = world.table.choice([luck(world.table, True, low=True), lambda sides, _: sides])
        await world.press(second, card, Action.DISARM_ROLL, ending)
        await world.act(second, world.table.choice(["/undo", "/status"]))


async def _tell(world, found, what):
    """Tell a search's one find from the panel, unless others have crowded it out."""
    panel, button = await world.panel(), custom_id(Action.TELL, ref_of(found))
    if button in buttons_on(panel):
        return await world.press(world.gm, panel, button)
    return await deal_with(world, found, what, Action.TELL)


def _just_short(sides, _):
    """A failure that is not critical."""
    return sides - 1


async def walk_the_halls(world, _):
    """From a porch through an arch and a plain door, out into no room, and back by the menu."""
    first, second = await _rested(world)
    gm, secret, number = world.gm, world.secret, world.table.randint(1, 9999)
    porch, nave, arch, flap = (f"{each} {number}" for each in ("Porch", "Nave", "Arch", "Flap"))
    # With `tell:auto` the table is told of a trap that goes off, and a finder of a find.
    traps = secret if world.tell == "gm" else world.table
    for line in (
        f"/door add name:{arch} kind:opening room:{porch}, {nave} {dungeon.trimmings(traps)}",
        f"/door add name:{flap} kind:plain room:{nave} {dungeon.trimmings(traps)}",
        f"/gm secret {dungeon.feature(secret, f'Font {secret.random()}', nave)}",
        f"/gm room name:{nave} text:Pews note:{secret.random()}",
    ):
        assert (await world.behind(line)).title, line
    mover = first if world.tell == "auto" else gm

    room = await _drawn(world.act(gm, f"/gm room {porch}"))
    await world.press(world.table.choice([gm, first]), room, Action.DOOR)
    if await world.read(lambda store: store.tables.get(world.at.id).room) == porch:
        await world.press(gm, await world.panel(), Action.EXIT)
    room = world.cards[-1]
    assert "Pews" in room.text
    for who in (first, first, world.carol, second):
        await world.press(who, room, Action.SEARCH, sensing_luck(world, who, hidden=True))
        await rummage(world, [await world.panel()])
    await world.press(gm, room, Action.SEARCH, _any(world))
    await world.press(first, world.cards[-1], Action.MY_RESULT)
    for door_id, name in enumerate((arch, *UNSHOWN, "Attic"), 1):
        await world.forge(second, Action.EXIT, stamped(door_id, imported=0))
        await world.forge(second, Action.ENTER, stamped(name_hash(name), imported=0))

    card = await _drawn(world.press(second, room, button_for(room, Action.DOOR, 1)))
    way = world.table.choice([Action.TRY, Action.FORCE, Action.PICK])
    card = await _drawn(world.press(second, card, way))
    for who in (first, mover):  # One of them is refused.
        await world.press(who, card, Action.GO)
    await press(world, second, room)
    await scheme(world)
    await world.act(gm, f"/gm room {nave}")
    await world.press(gm, await world.panel(), (await world.panel()).buttons[f"{flap} → outside"])
    await world.choose(gm, await world.panel(), "Hall")


MOVES = [crowd_a_door, disarm_a_trap, walk_the_halls]
