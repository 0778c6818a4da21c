"""One of two worlds that differ only in secrets, and all that its players see.

`table` makes the choices that everyone can see, and is seeded alike in both worlds. `secret` makes
the rest: doors, hidden dice, what there is to find, and all that the GM does behind the screen.
`seen` has every version of every message that a player can read, in order.
"""

import re
from random import Random

import discord
import pytest
from simcord.actors import _component_interaction

from bot.cards.card import Action, custom_id, read_id
from bot.dispatch.request import pressed_id
from bot.model.records import AttemptRecord
from tests.game import Answer
from tests.paired.transcript import Transcript

# What goes in a form's blank, by the form and the blank's name.
BLANKS = {
    Action.EFFORT_FORM: {"effort": "+1", "will": "12"},
    Action.STATS_FORM: {"st": "12"},
    Action.STRENGTH_FORM: {"strength": "+2"},
    Action.LISTEN_FORM: {"skill": "12"},
    Action.TRAPS_FORM: {"skill": "12"},
    Action.PICK_FORM: {"skill": "12"},
    Action.DISARM_FORM: {"skill": "12"},
    Action.BASH_FORM: {"damage": "1d cr"},
    Action.WEAPON_FORM: {"damage": "1d cr"},
    Action.DOOR_FORM: {"name": "Gateway"},
    Action.DETAILS_FORM: {},
    Action.CHARACTER_FORM: {"name": "Spare"},
    Action.TELL_FORM: {"feature": "Gold", "works": "Dig"},
    Action.NOTE_FORM: {"feature": "Gold", "works": "Dig"},
}
_STATS = {"st": "12", "strength": "+2", "skill": "12", "damage": "1d cr"}
# A seal and a draft's number are hashes of ids that the presser already has.
_MADE_OF_AN_ID = re.compile(rf"(?<=:{Action.FORGET}:)\d+:\d+|(?<=:{Action.REOPEN}:)\d+")
# simcord's clock ticks with each message, the GM's too.
_TIME = re.compile(r"<t:\d+|\d{4}-\d\d-\d\dT[\d:]+")
METHODS = ["percentile", "test", "die"]


def _is_required(form, name):
    return name in form.inputs and form.inputs[name].required


def action_of(button):
    return Action(read_id(button)[0])


def ref_of(card):
    """The id of the interaction that drew this version of a card."""
    return card.ref


def buttons_on(card):
    """Their ids. Labels may repeat, and may be reworded."""
    controls = [each for row in card.message.components for each in row.children]
    return [each.custom_id for each in controls if isinstance(each, discord.Button)]


def button_for(card, action, which=None):
    ids = [each for each in buttons_on(card) if action_of(each) is action]
    return next((each for each in ids if which in (None, read_id(each).which)), None)


class World:
    def __init__(self, game, seed, name):
        self.game, self.gm, self.seed, self.name = game, game.gm, seed, name
        self.table, self.secret = Random(seed), Random(f"{seed} {name}")
        self.system = ["gurps", "percentile"][seed % 2]
        self.tell = ["gm", "auto"][seed // 2 % 2]
        self.method = METHODS[seed % 3]
        self.players = [game.alice, game.bob]
        self.carol = game.table.join("Carol")  # Notes go to her, and she is not asked what she saw.
        self.onlooker, self.at = game.table.join("Dave"), game.channel
        self.seen, self.gm_saw, self.cards, self.reached = [], [], [], set()
        self.pressed, self._refs, self._numbers = set(), {}, {}
        self._transcript = Transcript(game.env, [self.gm, *self.players, self.carol])
        self.dismisses_traps = False
        """Whether the GM answers each found trap at once, before it can rightly stop a player."""
        self._watch_handlers()

    def _watch_handlers(self):
        """A command or a button counts as reached only when it is not refused."""
        dispatcher = self.game.env.bot.dispatcher
        serve = dispatcher.serve

        async def watched(interaction, what, handler):
            async def handled(request):
                await handler(request)
                pressed = pressed_id(interaction).action
                self.reached.add(Action(pressed) if pressed else what.lstrip("/"))

            await serve(interaction, what, handled)

        dispatcher.serve = watched

    async def read(self, work):
        return await self.game.env.bot.dispatcher.database.read(work)

    async def entry(self, card):
        return await self.read(lambda store: store.ledger.by_ref(ref_of(card)))

    async def act(self, who, line, luck=None):
        """Something that happens alike in both worlds."""
        self._load(luck)
        return await self.record(await self.game.type(who, line, at=self.at), who, line)

    async def send(self, who, name, options, luck=None):
        self._load(luck)
        answer = await self.game.send(who, name, options, at=self.at)
        return await self.record(answer, who, f"/{name} {options}")

    async def press(self, who, card, button, luck=None):
        """With the form that it opens, if any. `button` is an id, or an action."""
        pressed = self._pressed(who, card, button, luck)
        return [await self.record(each, who, "a press") async for each in pressed][-1]

    async def choose(self, who, card, label):
        """Pick from a menu."""
        self._load(None)
        return await self.record(await self.game.choose(who, card, label), who, "a choice")

    async def panel(self):
        """The GM's panel as it stands now. They ask for one if they have none here."""
        for card in reversed(self.game.seen_by(self.gm, self.at)):
            if button_for(card, Action.PANEL):
                return card
        return await self.behind("/gm panel")

    async def suggest(self, who, command, option, typed=""):
        offers = await self.game.offers(who, command, option, typed, at=self.at)
        self.seen.append((f"/{command} {option}:{typed}", offers))

    async def behind(self, line, luck=None):
        """Something that the GM does in this world alone."""
        self._load(luck)
        answer = self.keep(await self.game.type(self.gm, line, at=self.at))
        await self._dismiss_found_traps()
        return answer

    async def press_behind(self, card, button, luck=None):
        answers = [self.keep(each) async for each in self._pressed(self.gm, card, button, luck)]
        return answers[-1]

    async def _pressed(self, who, card, button, luck):
        self._load(luck)
        if isinstance(button, Action):
            button = button_for(card, button) or _missing(button, card)
        # The card may have been edited since, as on a screen that is slow to catch up.
        data = {"custom_id": button, "component_type": 2}
        message = self.game.env.backend.get_message(card.message.channel.id, card.id)
        answer = Answer(await _component_interaction(who, message, data))
        yield answer
        if modal := answer.result.modal:
            # Which stats a form asks for depends on the character, and on any line that it ends.
            stats = {name: _STATS[name] for name in _STATS if _is_required(answer.form, name)}
            blanks = stats | BLANKS.get(action_of(modal["custom_id"]), {})
            yield await self.game.submit(who, answer, **blanks)

    async def forge(self, who, action, ref, which=0, luck=None):
        self._load(luck)
        pressed = custom_id(action, ref, which)
        answer = await self.game.forge(who, pressed, BLANKS.get(action), at=self.at)
        return await self.record(answer, who, "a press")

    def _load(self, luck):
        """`luck` gives each die's face. With none, nothing may be rolled."""
        self.game.dice.randint = lambda _, sides: luck(sides, self.method)

    def keep(self, answer):
        """Note an interaction of the GM's, which must have shown the players nothing."""
        changes = self._take(answer)
        assert not [each for each in changes if self._is_watched(each)], changes
        return _with_cards(answer, changes, self.gm)

    async def record(self, answer, who, cause):
        """Note what players saw of an interaction, and return it with the cards that `who` got."""
        changes = self._take(answer)
        watched = [each for each in changes if self._is_watched(each)]
        if who in self.players and (modal := answer.result.modal):
            self.excuse(answer.ref)  # A form may hold the id of the player's own command.
            self.seen.append((cause, self._masked(re.sub(r"~[0-9a-f]{8}\b", "", str(modal)))))
        for change in watched:
            card = change.card
            self.excuse(ref_of(card))
            number = self._numbers.setdefault(card.id, len(self._numbers))
            readers = [each.id in change.readers for each in self.players]
            files = [self._masked(str(await each.read())) for each in card.message.attachments]
            self.seen.append((cause, change.kind, number, readers, self._shown(card), files))
            self.cards = [each for each in self.cards if each.id != card.id]
            if card.buttons and not card.private:
                self.cards.append(card)
        await self._dismiss_found_traps()
        return _with_cards(answer, changes, who)

    async def _dismiss_found_traps(self):
        if not self.dismisses_traps:
            return
        waiting = """SELECT DISTINCT ref, which FROM finders
            JOIN discoveries ON discoveries.id = discovery_id JOIN ledger ON ledger.id = entry_id
            WHERE state = 'waiting' AND source = 'trap' AND NOT (withdrawn OR void)"""
        for ref, which in await self.read(lambda store: store._sql(waiting).fetchall()):
            pressed = custom_id(Action.NOT_HERE, ref, which)
            self.keep(await self.game.forge(self.gm, pressed, at=self.at))

    def _take(self, answer):
        changes = self._transcript.take()
        answer.ref = answer.result._interaction.id
        for change in changes:
            change.card.ref = answer.ref
        self.gm_saw += [each.card.text for each in changes if each.readers == {self.gm.id}]
        return changes

    def _is_watched(self, change):
        return any(each.id in change.readers for each in self.players)

    def _shown(self, card):
        rows = [row.to_dict() for row in card.message.components]
        return self._masked(f"{card.raw} {rows}")

    def _masked(self, text):
        """Only the id of a public interaction may differ: Discord shows everyone those anyway."""
        text = _TIME.sub("", _MADE_OF_AN_ID.sub("", text))
        return re.sub(r"\d{15,}", lambda number: self._refs.get(number[0], number[0]), text)

    def excuse(self, ref):
        """The id of an unseen roll that the GM has chosen to mention."""
        self._refs.setdefault(str(ref), f"<step {len(self.seen)}>")

    async def look_back(self):
        """The books, and the channel as it ends up."""
        for player in self.players:
            for line in ("/status", "/log", "/log export"):
                await self.act(player, line)
        history = self.game.seen_by(self.onlooker, self.at)
        self.seen += [("the channel", self._shown(card)) for card in history]
        entries = await self.read(lambda store: store.ledger.latest(self.at.id, 9999, unseen=True))
        for entry in entries:
            if isinstance(record := entry.record, AttemptRecord):
                self.reached.add((record.verdict.way, record.secret, entry.visibility))
                if record.verdict.opened:
                    self.reached.add((record.verdict.way, record.secret, "opens"))


def _with_cards(answer, changes, who):
    """Give an answer the last version of each message that it drew for `who`, wherever that is."""
    deleted = {each.card.id for each in changes if each.kind == "deleted"}
    drawn = [each for each in changes if each.kind in ("posted", "edited")]
    drawn = [each for each in drawn if each.card.id not in deleted]
    answer.cards = [*{each.card.id: each.card for each in drawn if who.id in each.readers}.values()]
    return answer


def _missing(action, card):
    raise AssertionError(f"no {action} button on {card}")


def first_difference(one, other):
    """None if the players of two worlds saw the same."""
    for pair in zip([*one.seen, "the end"], [*other.seen, "the end"], strict=False):
        if pair[0] != pair[1]:
            return "\n".join(map(str, pair))
    return None


def assert_alike(one, other, secret="their secrets"):
    if difference := first_difference(one, other):
        pytest.fail(f"Players can tell the worlds apart by {secret}:\n{difference}", pytrace=False)
