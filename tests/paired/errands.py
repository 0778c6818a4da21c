"""The commands and buttons that no door or search leads to."""

from bot.cards.card import Action, custom_id
from bot.text import name_hash, stamped
from tests.paired import dungeon
from tests.paired.moves import afresh, sensing_luck
from tests.paired.ways import luck
from tests.paired.world import BLANKS, action_of, buttons_on, ref_of


async def paperwork(world, _):
    """The GM's, which differs in each world and shows the table nothing."""
    secret, game = world.secret, world.game
    asked = await world.behind("/door add")
    name = f"Hatch {secret.randint(1, 9999)}"
    added = world.keep(await game.submit(world.gm, asked, name=name))
    private = [button for button in buttons_on(added) if action_of(button) is not Action.SHOW]
    await world.press_behind(added, secret.choice(private))
    await world.behind(f"/door edit {dungeon.unshown_door(secret, name)}")
    await world.behind(f"/door edit name:{name} trap:A dart")
    await world.press_behind(await world.behind("/gm reset"), Action.CANCEL)
    await world.behind("/gm roster")
    settings = await world.behind("/gm settings")
    rating = next(label for label in settings.menu if label.startswith("Monsters"))
    await world.press_behind(settings, settings.menu[rating][1])
    unseen = await world.behind(f"/listen skill:2 in 6 door:{name}", luck(secret, None))
    for action in (Action.DISARM, Action.OPEN, Action.SHUT):
        unseen = await world.press_behind(unseen, action)
    hall = stamped(name_hash("Hall"), imported=0)
    for pressed in (custom_id(Action.DOOR_PAGE, 0), custom_id(Action.ROOM_PAGE, hall)):
        world.keep(await game.forge(world.gm, pressed, at=world.at))


async def spreadsheet(world):
    exported = await world.behind("/door export")
    file = "key.csv", await exported.message.attachments[0].read()
    world.keep(await world.game.send(world.gm, "door import", {"file": file}, at=world.at))


async def housekeeping(world, player):
    asked = await world.act(player, "/character set")
    # The form comes filled in with the player's stats, and `/feat` asks only for one they lack.
    emptied = dict.fromkeys(asked.form.inputs.keys() & {"strength"}, "")
    saved = await world.game.submit(player, asked, name="Novice", **emptied)
    await world.record(saved, player, "a character's form")
    for line in ("set st:15", "list", "show", "use Novice"):
        await world.act(player, f"/character {line}")
    gate = await afresh(world, "Gate")
    await world.press(player, gate, Action.LISTEN, sensing_luck(world, player, hidden=True))
    asked = await world.act(player, "/feat", luck(world.table, False))
    tried = await world.game.submit(player, asked, **BLANKS[Action.STRENGTH_FORM])
    await world.record(tried, player, "the form for a feat")
    card = await world.act(player, "/force", luck(world.table, False))
    for action in (Action.EFFORT, Action.FORCE):
        (card,) = (await world.press(player, card, action, luck(world.table, False))).public
    card = await world.act(player, "/force lock:average new", luck(world.table, False))
    await world.press(player, card, Action.LEAVE)
    for line in ("/fp -1", "/character set iq:11"):
        await world.act(player, line)
    await world.press(player, await world.act(player, "/undo"), Action.UNDO)
    await world.act(player, "/character delete Novice")
    await world.act(player, f"/character use {'Mara' if player is world.game.alice else 'Orm'}")
    await world.press(player, await world.act(player, "/help"), Action.HELP)


async def slips_of_the_thumb(world, player):
    """A name that is nearly two doors', one of them unshown; and a form that is refused."""
    await afresh(world, "Gate")
    asked = await world.act(player, "/odds st:12 door:Gatte")
    await world.press(player, asked, Action.MEANT)
    card = await world.act(player, "/force st:12 character:Sage", luck(world.table, False))
    form = await world.game.forge(player, custom_id(Action.EFFORT, ref_of(card)), at=world.at)
    refused = await world.game.submit(player, form, effort="+1", will="plenty")
    refused = await world.record(refused, player, "a refused form")
    await world.press(player, refused, buttons_on(refused)[0], luck(world.table, False))


async def forget(world, player):
    asked = await world.act(player, "/forget")
    await world.press(player, asked, Action.FORGET)


ERRANDS = [paperwork, housekeeping, slips_of_the_thumb]
