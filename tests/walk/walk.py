"""A seeded random walk through the real cogs.

A move is an async function of the walk, which acts through `type`, `upload` or `press`. After each
interaction every watcher is given the `Step`, and asserts what it has to hold.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from simcord.results import to_discord_message

from bot.cards.card import Action, read_id
from tests.game import Answer, Card

# What goes in a form's required input, by its name. Any other gets a number.
_ANSWERS = {"damage": "2d cr", "effort": "+1", "strength": "+1", "feature": "Gold", "name": "Gate"}


@dataclass
class Step:
    """One interaction: who typed or pressed what, and the answer."""

    who: Any
    answer: Answer | None
    line: str = ""
    action: Action | None = None
    card: Card | None = None
    """The card whose button was pressed, or opened the form that was submitted."""
    label: str = ""
    offered: Sequence[str] = ()
    """What autocomplete suggested, for a step that has no answer."""


class Walk:
    def __init__(self, game, seed):
        self.game, self.random, self.gm = game, Random(seed), game.gm
        self.players = [game.alice, game.bob]
        self.system = ["gurps", "percentile"][seed % 2]
        self.tell = ["gm", "auto"][seed // 2 % 2]
        self.watchers, self.story = [], []
        self.words = {}
        """The kind of each word that the GM has made up, such as `door` or `trap`."""
        self.forms = []
        self._seen = {who: {} for who in (self.gm, *self.players)}
        self._changed, self._read = {}, {}
        game.dice.randint = Random(f"dice {seed}").randint

    async def play(self, moves, steps):
        """Make random moves, which are given with their weights."""
        for move in self.random.choices([*moves], [*moves.values()], k=steps):
            try:
                await move(self)
            except AssertionError as failure:
                failure.add_note("\n".join(self.story))
                raise

    def word(self, kind):
        """Make up a name that is like no other, so that it can be recognised anywhere."""
        word = "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=8)).capitalize()
        self.words[word] = kind
        return word

    async def read(self, work):
        """Run a function of the store and the table's id."""
        database = self.game.env.bot.dispatcher.database
        return await database.read(lambda store: work(store, self.game.channel.id))

    async def type(self, who, line):
        return await self._step(Step(who, await self.game.type(who, line), line))

    async def upload(self, who, command, name, text):
        answer = await self.game.send(who, command, {"file": (name, text.encode())})
        return await self._step(Step(who, answer, f"/{command} {text!r}"))

    async def suggest(self, who, command, option):
        """Ask for autocomplete. The watchers find what was offered in `Step.offered`."""
        offered = await self.game.offers(who, command, option)
        await self._step(Step(who, None, f"/{command} {option}:…", offered=offered))

    async def press_anything(self, who, among=None):
        """Press any button or menu that this user was ever shown, or any `among` some actions.

        Each action is as likely as another, and its newest button is chosen half of the time.
        """
        seen = defaultdict(list)
        for (_, custom_id, label), card in self._seen[who].items():
            seen[_action(custom_id)].append((card, label))
        if actions := [action for action in seen if among is None or action in among]:
            alike = seen[self.random.choice(actions)]
            await self.press(who, *self.random.choice([alike[-1], self.random.choice(alike)]))

    async def press(self, who, card, label):
        """Press a button, even one that its card has since lost. A form is kept for `submit`."""
        now, custom_id = self.game.now(card), _controls(card)[label]
        if not now and _action(custom_id) is Action.PANEL:
            return None  # It only redraws its own message, which has been deleted.
        self.story.append(f"{who.name}> [{label}] on {card.title!r}")
        if now and label in card.buttons:
            answer = await self.game.press_stale(who, card, label)
        elif now and label in now.menu and _controls(now)[label] == custom_id:
            answer = await self.game.choose(who, card, label)
        else:
            answer = await self.game.forge(who, custom_id)
        if answer.result.modal:
            self.forms.append((who, card, answer))
        return await self._step(Step(who, answer, "", _action(custom_id), card, label))

    async def submit(self):
        """Fill in the form that was opened last, however long ago."""
        who, card, asked = self.forms.pop()
        answers = {
            name: blank.choices[0].value if blank.choices else _ANSWERS.get(name, "12")
            for name, blank in asked.form.inputs.items()
            if blank.required and not blank.default
        }
        answer = await self.game.submit(who, asked, **answers)
        action = _action(asked.result.modal["custom_id"])
        return await self._step(Step(who, answer, "", action, card))

    def cards(self, who):
        """The messages that a user can see, and that the last step posted or edited."""
        return self._changed[who]

    async def _step(self, step):
        if not step.label:
            self.story.append(f"{step.who.name}> {step.line or step.action}")
        self.story.append(f"    {step.answer}")
        for who, controls in self._seen.items():
            self._changed[who] = self._look_for_changes(who)
            for card in self._changed[who]:
                for label, custom_id in _controls(card).items():
                    controls.setdefault((card.id, custom_id, label), card)
        for watcher in self.watchers:
            await watcher(step)
        return step.answer

    def _look_for_changes(self, who):
        """Any message may have been edited, and not only those that answer the step."""
        changed = []
        for message in self.game.env.backend.messages[self.game.channel.id].values():
            contents = repr((message.content, message.embeds, message.components))
            if message.visible_to(who.id) and self._read.get((who, message.id)) != contents:
                self._read[who, message.id] = contents
                changed.append(Card(to_discord_message(self.game.env, message)))
        return changed


def _action(custom_id):
    return Action(read_id(custom_id)[0])


def _controls(card):
    """A card's button ids by label. A menu's choice stands for the button whose id is its value."""
    return card.buttons | {label: value for label, (_, value) in card.menu.items()}
