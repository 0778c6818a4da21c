"""What the GM does behind the screen, differently in each world."""

from bot.cards.card import Action, read_id
from bot.model.records import Visibility
from tests.paired import dungeon
from tests.paired.dungeon import DOORS, FEATURES, MONSTERS, ROOMS, UNSHOWN
from tests.paired.ways import PLAYS, luck, rolls_low
from tests.paired.world import action_of, button_for, buttons_on

# These show the table something on purpose, so `scenes` presses them alike in both worlds.
# Any other button on a GM's card is pressed secretly, and must publish nothing.
PUBLISHING = {
    *(Action.REVEAL, Action.REVEAL_RESULT, Action.REVEAL_DOOR, Action.TELL, Action.GO_THROUGH),
    *(Action.EXIT, Action.ENTER, Action.SHOW, Action.NEW_DOOR),
    *(Action.RESET, Action.ERASE, Action.UNSEAT, Action.FORGET),
}


async def scheme(world):
    secret = world.secret
    play = secret.choice([each for each in PLAYS.values() if each.holds])
    monster = f"character:{secret.choice(MONSTERS)} hidden:yes"
    door, room = secret.choice(DOORS), secret.choice([*ROOMS, "Attic"])
    unshown, feature = secret.choice(UNSHOWN), secret.choice(FEATURES)
    succeeds = None
    if secret.random() < 0.3:
        # Only a door that the party never meets may open unseen.
        succeeds = bool(play.opens) and secret.random() < 0.3
        where = f"door:{unshown if succeeds else secret.choice([door, door, unshown])}"
        line = f"{play.opens if succeeds else play.holds} {where} {monster}"
    else:
        line = secret.choice(
            [
                f"/door add {dungeon.unshown_door(secret, unshown)}",
                f"/door edit {dungeon.door(secret, door)}",
                f"/door remove {unshown}",
                f"/door reset {unshown}",
                f"/door list room:{room}",
                "/door list",
                f"/force st:99 lock:average new {monster}",
                f"/feat kind:stuck strength:0 new {monster}",
                f"/search wisdom:+1 {monster}",
                f"/fp change:-2 who:{secret.choice(MONSTERS)}",
                f"/gm secret {dungeon.feature(secret, feature, secret.choice([room, None]))}",
                f"/gm secret feature:{feature} room:{room} remove:yes",
                "/gm secret feature:none",
                f"/gm settings monsters:{secret.choice(['3', '12', '18', '6 in 6'])}",
                f"/gm settings delivery:{secret.choice(['dm', 'button', 'alerts'])}",
                f"/gm party {secret.choice(['search', 'wisdom', 'st', 'listen', 'traps'])}",
                *("/gm monsters", "/gm room", "/gm roster", "/gm reset", "/log", "/status"),
                *("/gm panel", "/roll d20 & 2d+1 hidden"),
                f"/check {secret.randint(3, 18)} hidden",
            ]
        )
    answer = await world.behind(line, luck(secret, succeeds, low=play.rolls_low))
    # A line that lacks a stat opens a form, and brings no card.
    entry = await world.entry(answer.cards[0]) if answer.cards else None
    if entry and entry.before and secret.random() < 0.2:
        await world.behind("/undo")
    else:
        await rummage(world, [*answer.cards, await world.panel()])


async def peek(world, card):
    """At what is behind a public card."""
    if Action.GM_VIEW in map(action_of, buttons_on(card)) and world.secret.random() < 0.5:
        behind = await world.press_behind(card, Action.GM_VIEW)
        await rummage(world, behind.cards)


async def rummage(world, cards):
    """Press a button on a GM's private card, by choice one that has not been pressed yet."""
    offered = [
        (card, button)
        for card in cards
        for button in buttons_on(card)
        if await _is_secret(world, card, button)
    ]
    fresh = [each for each in offered if action_of(each[1]) not in world.reached]
    if offered:
        card, button = world.secret.choice(fresh or offered)
        dice = luck(world.secret, False, low=rolls_low(action_of(button)))
        await world.press_behind(card, button, dice)


async def _entry_behind(world, button):
    return await world.read(lambda store: store.ledger.by_ref(read_id(button)[1]))


async def _is_secret(world, card, button):
    action, entry = action_of(button), await _entry_behind(world, button)
    match action:
        case Action.OPEN | Action.SHUT:  # They are announced at a door that the party has met.
            door = await world.read(lambda store: store.doors.get(entry.door_id))
            return door.met is None
        case Action.MEANT:  # It would do to a shown door what was meant for an unshown one.
            return False
        case Action.NOTE if button_for(card, Action.PANEL):  # There, it goes to every finder.
            return False
        case Action.NOTE | Action.WORKS:
            carols = entry.visibility is not Visibility.UNSEEN and entry.user_id == world.carol.id
            found = entry.search.finds[read_id(button).which].discovery_id or 0
            discovery = await world.read(lambda store: store.discoveries.get(found))
            return carols and not (discovery and discovery.told)
    return action not in PUBLISHING
