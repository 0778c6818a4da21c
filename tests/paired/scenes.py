"""A GM shows the table something on purpose. The worlds agree in that, and in nothing else."""

from bot.cards.card import Action
from bot.model.records import Visibility
from bot.model.ways import WayKey
from tests.paired import dungeon
from tests.paired.dungeon import KNOWN, SECRET_DOORS
from tests.paired.moves import about_to_open, afresh, press
from tests.paired.ways import AT_ANY_DOOR, PLAYS, line_for, luck
from tests.paired.world import button_for, ref_of


async def gm_view(world, card):
    return (await world.press_behind(card, Action.GM_VIEW)).cards[0]


async def _hidden_attempt(world, player, way, name):
    play, shown = PLAYS[way], await afresh(world, name)
    dice = luck(world.table, False, low=play.rolls_low)
    if play.holds is None:
        return await world.press(player, shown, play.button, dice)
    return await world.act(player, f"{line_for(world, play)} hidden:yes", dice)


async def reveal_attempts(world, player):
    """The dice are shown, and the door stays secret."""
    await world.act(player, "/fp full")
    for way in AT_ANY_DOOR:
        card = await _hidden_attempt(world, player, way, world.table.choice(SECRET_DOORS))
        await world.press(world.gm, await gm_view(world, card), Action.REVEAL)


async def reveal_strength(world, player):
    """The strength is shown, and the trap, the sound and the note stay secret."""
    await world.act(player, "/fp full")
    for way in (way for way in AT_ANY_DOOR if not PLAYS[way].senses and way is not WayKey.OPEN):
        await world.behind(f"/door edit name:Well {KNOWN} {dungeon.trimmings(world.secret)}")
        card = await _hidden_attempt(world, player, way, "Well")
        await world.press(world.gm, await gm_view(world, card), Action.REVEAL_DOOR)
    await world.behind(f"/door edit {dungeon.door(world.secret, 'Well')}")


async def reveal_unseen_rolls(world, _):
    check = f"/check {world.secret.randint(6, 14)} hidden"
    for line, action in ((check, Action.REVEAL_RESULT), ("/gm party search", Action.REVEAL)):
        behind = await world.behind(line, luck(world.table, False))
        await world.press(world.gm, behind, action)


async def deal_with(world, card, what, *actions):
    """With the find called `what`, which has a different place among the finds in each world."""
    entry = await world.entry(card)
    which = [find.status.what for find in entry.search.finds].index(what)
    for action in actions:
        behind = card if entry.visibility is Visibility.UNSEEN else await gm_view(world, card)
        if button := button_for(behind, action, which):
            answer = await world.press(world.gm, behind, button)
        else:  # A card has room for only a few finds.
            answer = await world.forge(world.gm, action, entry.ref, which)
    return answer


async def tell_a_find(world, _):
    """One feature, one concealed door, one sound and one trap, of all that Carol found."""
    carol, number = world.carol, world.table.randint(1, 9999)
    await world.behind(f"/gm secret feature:Idol {number} room:Hall works:Twist it")
    made_of = dungeon.door(world.secret, f"Panel {number}")
    await world.behind(f"/door add {made_of} room:Hall, Attic concealed:yes works:Push it")
    await world.behind(f"/door edit name:Panel {number} sound:Whispers trap:A blade spot:0")
    await world.act(world.gm, "/gm room Hall")
    card = await world.act(carol, "/search", luck(world.table, True))
    await deal_with(world, card, f"Idol {number}", Action.TELL, Action.WORKS)
    (door,) = (await deal_with(world, card, f"Panel {number}", Action.TELL)).public
    for action, what in ((Action.LISTEN, "Whispers"), (Action.TRAPS, "A blade")):
        card = await world.press(carol, door, action, luck(world.table, True))
        await deal_with(world, card, what, Action.TELL)
    await press(world, world.table.choice(world.players), door)
    await world.behind(f"/door edit name:Panel {number} room:Hall")


async def pass_a_note(world, player):
    """With `tell:auto` the finder gets all that there is, so there is just the one thing."""
    number = world.table.randint(1, 9999)
    room = "Hall" if world.tell == "gm" else f"Closet {number}"
    await world.behind(f"/gm secret feature:Coin {number} room:{room} works:Flip it")
    if world.tell == "auto":
        await world.behind("/gm secret feature:none")
    await world.act(world.gm, f"/gm room {room}")
    card = await world.act(player, "/search wisdom:+1 character:Sage", luck(world.table, True))
    await deal_with(
        world, card, f"Coin {number}", *([Action.NOTE] if world.tell == "gm" else []), Action.WORKS
    )
    for each in world.players:
        note = await world.press(each, card, Action.MY_RESULT)
        if note.buttons:
            await world.press(each, note, Action.TELL_OTHERS)


async def improvise(world, player):
    """Nothing was prepared, so a form asks what is found. Other rooms hold what they hold."""
    await world.behind("/gm secret feature:none")
    await world.act(world.gm, "/gm room Corridor")
    card = await world.act(player, "/search wisdom:+1 character:Sage", luck(world.table, True))
    await deal_with(world, card, None, Action.TELL)
    behind = await world.behind("/gm party search", luck(world.table, True))
    world.excuse(ref_of(behind))
    (waits,) = (await deal_with(world, behind, None, Action.NOTE)).public
    for each in world.players:
        await world.press(each, waits, Action.MY_RESULT)
    await world.act(world.gm, "/gm room Hall")


async def go_through(world, _):
    await world.act(world.gm, "/gm room Hall")
    card = await about_to_open(world, "Gate")
    for action in (Action.OPEN, Action.SHUT, Action.OPEN):
        (card,) = (await world.press(world.gm, await gm_view(world, card), action)).public
    await world.press(world.gm, await gm_view(world, card), Action.GO_THROUGH)


async def confirm(world, line, action):
    await world.press(world.gm, await world.behind(line), action)


async def pick_a_new_door(world, player):
    """The GM picks a different new door in each world, and then goes back to a prepared one."""
    panel = await world.behind("/gm panel")
    _, *shut_fast = panel.new_doors
    (card,) = (await world.choose(world.gm, panel, world.secret.choice(shut_fast))).public
    await world.press(player, card, Action.TRY)
    reset = await world.act(world.gm, "/door reset Gate")  # It may redraw the table's card too.
    await world.press(world.gm, reset, Action.SHOW)


FINDS = [tell_a_find, pass_a_note]
SCENES = [
    pick_a_new_door,
    reveal_attempts,
    reveal_strength,
    reveal_unseen_rolls,
    improvise,
    go_through,
]
