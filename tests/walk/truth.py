"""Holds that a button does what it says, and that a door's newest card agrees with `/status`."""

import re

from bot.cards.card import Action, read_id
from bot.model.records import AttemptRecord, RoomRecord, Visibility
from bot.model.ways import OpenTried, WayKey
from tests.walk import moves, numbers

_BY_STRENGTH = {WayKey.FORCE, WayKey.FEAT}
_NAMED = {
    "Open it": {WayKey.OPEN},
    "Listen": {WayKey.LISTEN},
    "Check for traps": {WayKey.TRAPS},
    **dict.fromkeys(["Disarm", "Try again: disarm"], frozenset({WayKey.DISARM})),
    **dict.fromkeys(["Pick the lock", "Try again: pick"], frozenset({WayKey.PICK})),
    **dict.fromkeys(["Force it", "Try again: force"], _BY_STRENGTH),
    **dict.fromkeys(["Bash it", "Try again: bash"], frozenset({WayKey.BASH})),
}
_WAYS = (Action.TRY, Action.LISTEN, Action.PICK, Action.FORCE, Action.BASH)
_COUNT = r"(Wren|Brock)\W+(\d+) attempts?(?:, (\d+) FP)?"


class Buttons:
    """A watcher of the attempts that presses make."""

    def __init__(self, walk):
        self.walk = walk
        self.checked = 0
        self._latest = 0

    async def __call__(self, step):
        entry, actor = await self.walk.read(_latest_entry)
        if entry is None or entry.id == self._latest:
            return
        self._latest = entry.id
        if not (step.label and isinstance(entry.record, AttemptRecord)):
            return
        if step.action is Action.MEANT:  # It stands for a typed line.
            return
        way = entry.record.verdict.way
        nothing_held_it = entry.result == OpenTried(instead=True)
        named = _NAMED[step.label.partition(" (")[0]]
        assert nothing_held_it or way in named, f"{step.label} made a try by {way}"
        if step.who is not self.walk.gm:
            assert actor.user_id == step.who.id, f"{step.who.name} rolled for {actor.name}"
        self.checked += 1


class NewestCard:
    """A watcher of the door card that was posted last, while the party is at its door."""

    def __init__(self, walk):
        self.walk = walk
        self.checked = 0
        self._latest = None
        self._card = None
        self._door_id = None
        self._secrets = None
        """What the GM had done to the door in private, when its card was last drawn."""

    async def __call__(self, step):
        walk = self.walk
        latest, _ = await walk.read(_latest_entry)
        made = latest if latest and latest.id != self._latest else None
        self._latest = latest and latest.id
        for card in walk.cards(walk.players[0]):
            if not card.private and (door_id := await self._door_on(card, made)):
                assert len(card.buttons) <= 8, f"too many buttons on {card}"
                if self._card is None or card.id >= self._card.id:
                    self._card = card
                    self._door_id = door_id
                    self._secrets = await walk.read(self._done_in_private)
        if not (step.answer and self._card):
            return
        card = walk.game.now(self._card)
        door = await walk.read(lambda store, _: store.doors.get(self._door_id))
        # A card cannot follow what is done behind the screen without giving it away.
        if door and card.buttons and self._secrets == await walk.read(self._done_in_private):
            status = await walk.game.type(walk.players[0], "/status")
            about = rf"^\*\*{door.title}\*\*: (\w+), current.*((?:\n>.*)*)"
            if found := re.search(about, status.description, re.MULTILINE | re.IGNORECASE):
                forcing = [
                    line for line in found[2].splitlines() if re.search("forcing|feat", line)
                ]
                said = found[1], sorted(re.findall(_COUNT, "\n".join(forcing)))
                assert _says(card, door) == said, f"the card disagrees with /status: {card} {said}"
                self.checked += 1

    async def _door_on(self, card, made):
        """The id of the door on a public card. With no buttons, it shows what was just `made`."""
        refs = [read_id(custom_id)[1] for custom_id in card.buttons.values()]
        entry = made
        if refs:
            entry = await self.walk.read(lambda store, _: store.ledger.by_ref(refs[0]))
        if entry and entry.visibility is not Visibility.UNSEEN:
            return None if isinstance(entry.record, RoomRecord) else entry.door_id
        return None

    def _done_in_private(self, store, table_id):
        door = store.doors.get(self._door_id)
        hidden = [
            (entry.id, entry.revealed, entry.void)
            for entry in store.ledger.latest(table_id, 500, unseen=True)
            if entry.door_id == self._door_id and entry.visibility is Visibility.UNSEEN
        ]
        return door and (door.name, door.spec, door.met is None), hidden


def _latest_entry(store, table_id):
    entries = store.ledger.latest(table_id, 2, unseen=True)
    # A trap that goes off has an entry of its own, after the attempt's.
    first = next((entry for entry in entries[::-1] if entry.ref == entries[0].ref), None)
    return first, first and store.actors.get(first.actor_id)


def _says(card, door):
    """The door's state and each character's attempts and FP, as a player reads them on a card."""
    is_open = door.spec.opening or re.search(r"(?<!will not) (opens?|stands open)$", card.title)
    counts = re.findall(_COUNT, card.fields.get("Forcing", ""))
    on_top = re.match(r"(Wren|Brock)\b", card.title)
    is_a_feat = "Attempt" in card.fields and re.search("Strength|has the die\\.", card.description)
    if on_top and not counts and ("FP spent" in card.fields or is_a_feat):
        attempts = card.fields["Attempt"].partition(" ")[0]
        spent = card.fields.get("FP spent", "").partition(" ")[0]
        counts = [(on_top[1], attempts, spent)] if attempts != "0" else []
    return "open" if is_open else "shut", sorted(counts)


async def press_a_way(walk):
    await walk.press_anything(walk.random.choice([walk.gm, *walk.players, *walk.players]), _WAYS)
    if walk.forms:
        await walk.submit()


async def reset_the_door(walk):
    door = await walk.read(
        lambda store, table_id: store.doors.get(store.tables.get(table_id).current_door)
    )
    if door and door.name:
        await walk.type(walk.gm, f"/door reset name:{door.name}")


MOVES = {
    press_a_way: 12,
    numbers.try_with_terms: 6,
    moves.undo: 6,
    moves.press_anything: 5,
    numbers.show_a_door: 1,
    numbers.tire_or_rest: 1,
    moves.handle_a_door: 1,
    reset_the_door: 1,
}
