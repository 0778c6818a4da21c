"""Holds that players are never given a name that the party has not been shown or told.

What they may know is worked out here, from what the GM has prepared and chosen to do. It never
reads the bot's own record of what the party knows.
"""

import re

from bot.cards.card import Action

_FINDS = {"door", "secret", "trap", "sound"}
_REVEALS = {Action.REVEAL, Action.REVEAL_DOOR}


class Secrecy:
    def __init__(self, walk):
        self.walk = walk
        self.public = set()
        """The words that anyone may be shown."""
        self.noted = set()
        """The words that a finder may be shown privately."""
        self.read_by = {player: set() for player in walk.players}
        self._known_doors, self._shown_doors, self._roomless = set(), set(), set()
        self._room, self._visited = None, set()

    async def __call__(self, step):
        if step.answer:
            self._learn(step, *await self.walk.read(_prepared))
        for player, read in self.read_by.items():
            texts = [(card.raw, card.private) for card in self.walk.cards(player)]
            if step.who is player:
                texts.append((str(step.answer.result.modal if step.answer else step.offered), True))
            for text, private in texts:
                words = self._words(text)
                leaked = words - self.public - (self.noted if private else set())
                assert not leaked, f"{player.name} was shown {self._kinds(leaked)} in {text}"
                read.update(words)

    def _learn(self, step, state, doors, secrets, room):
        """Add whatever this step entitles players to."""
        here = [door for door in doors if state.room in door.spec.room]
        self._roomless |= {state.feature.what} if state.feature else set()
        if state.room != self._room or re.fullmatch(r"/gm room name:\w+", step.line):
            self._room = state.room
            self._visited.add(state.room)
            self.public.add(room and room.text)
            self._known_doors |= {
                door.id
                for door in here
                if not door.spec.concealed or door.spec.inside == state.room
            }
        if step.line.startswith("/door reset"):
            self._known_doors -= {door.id for door in doors if door.name in step.line}

        shown, told = self._shown(step), self._told(step, doors, secrets)
        self._shown_doors |= {door.id for door in doors if door.name in shown}
        self._known_doors |= {door.id for door in doors if _names(door) & (shown | told)}
        known = [door for door in doors if door.id in self._known_doors]
        self.public |= shown | told | {name for door in known for name in self._sides_seen(door)}

        if state.settings and state.settings.tell == "auto":  # The settings card can change it.
            self.public |= {door.spec.trap for door in known if door.condition.sprung}
            self.noted |= {door.spec.sound for door in known} | {door.spec.trap for door in known}
            if "search" in (step.line or step.action):
                self.noted |= {name for door in here for name in self._sides_seen(door)}
                self.noted |= {each.feature.what for each in secrets if each.room == state.room}
                self.noted |= self._roomless

    def _sides_seen(self, door):
        """A door's names from the rooms where the party has been. The GM shows its front."""
        if not (door.spec.back and door.spec.room[1:]):
            return {door.name}
        sides = zip((door.name, door.spec.back), door.spec.room, strict=True)
        front = {door.name} if door.id in self._shown_doors else set()
        return front | {name for name, room in sides if room in self._visited}

    def _shown(self, step):
        """The doors that the GM has chosen to name in public."""
        if step.who is not self.walk.gm:
            return set()
        if step.line.startswith("/door show"):
            return self._words(step.line, {"door"})
        if step.action is Action.EXIT and self._room is None:  # The panel offers any outer door.
            return self._words(step.label, {"door"})
        if step.action is Action.SHOW and step.answer.public:  # Its own card names it for the GM.
            return self._words(step.answer.cards[0].title, {"door"})
        asked = step.action is Action.MEANT and "has not been shown" in step.card.text
        if (asked or step.action in _REVEALS) and step.answer.public:
            return self._words(step.card.raw, {"door"})
        return set()

    def _told(self, step, doors, secrets):
        """The one find that a press may announce. A note's words are added to `noted`."""
        changed = self.walk.cards(step.who)  # A door's card may be edited, and not sent again.
        said = " ".join(card.raw for card in changed if not card.private)
        if step.action is Action.TELL_OTHERS:
            return self._words(said) & self.read_by[step.who]
        on_the_gms_card = " ".join(card.raw for card in step.answer.cards if card.private)
        if step.action is Action.NOTE:
            self.noted |= self._words(on_the_gms_card, _FINDS)
        elif step.action is Action.WORKS:
            self.noted |= self._words(on_the_gms_card, {"works", *_FINDS})
            return self._words(said, {"works"})
        elif step.action is Action.TELL:
            prepared = self._words(f"{doors} {secrets}") | self._roomless
            found = self._words(said, _FINDS) & prepared
            return found & self.public | set(sorted(found - self.public)[:1])
        return set()

    def _words(self, text, kinds=None):
        """The GM's made-up words that are in some text, in whatever case."""
        words = self.walk.words
        found = {
            word.capitalize() for word in re.findall("[a-z]{8,}", text.lower().replace("\\n", " "))
        }
        return {word for word in found & words.keys() if kinds is None or words[word] in kinds}

    def _kinds(self, words):
        return {word: self.walk.words[word] for word in words}


def _names(door):
    return {door.name, door.spec.back} - {None}


def _prepared(store, table_id):
    state = store.tables.get(table_id)
    room = state.room and store.rooms.get(table_id, state.room)
    return state, store.doors.prepared(table_id), store.features.at(table_id), room
