"""A game played through the real cogs, on a simulated Discord and a real database file."""

import json
import sqlite3
from collections import deque
from contextlib import ExitStack, asynccontextmanager, closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
from simcord.actors import _component_interaction
from simcord.results import to_discord_message

from bot.demo.client import Entered, Modal
from bot.demo.table import new_bot, simulated_table
from bot.dispatch.cog import slash_commands
from bot.dispatch.questions import stored_names
from bot.store import Database
from bot.table.table import Caller, Table
from tests.shapes import KEYS, as_sent
from tests.tuning import read_small_uploads_in_process, tune_simcord

HEAVY = "/force st:20 skill:+1 crowbar lock:heavy"

tune_simcord()
read_small_uploads_in_process()


class LoadedDice:
    """Scripted faces, then fives: 15 on 3d6, and a failure in nearly every game."""

    def __init__(self):
        self.faces = deque()
        self.thrown = 0
        self.fallback = 5

    def randint(self, a, b):
        self.thrown += 1
        face = self.faces.popleft() if self.faces else min(b, self.fallback)
        assert a <= face <= b
        return face


def faces(*totals):
    return [(total + die) // 3 for total in totals for die in range(3)]


def forged(name, value):
    """A submitted blank: a list is a menu's choices, a bool a checkbox, and the rest text."""
    if isinstance(value, list):
        return {"type": 3, "custom_id": name, "values": value}
    return {"type": 23 if isinstance(value, bool) else 4, "custom_id": name, "value": value}


def _choices(menus):
    return {o.label: (menu.custom_id, o.value) for menu in menus for o in menu.options}


class Card:
    def __init__(self, message):
        self.message = message
        self.private = message.flags.ephemeral
        embed = message.embeds[0] if message.embeds else discord.Embed()
        self.title, self.description, self.footer = (
            embed.title,
            embed.description,
            embed.footer.text,
        )
        self.fields = {field.name: field.value for field in embed.fields}
        self.id, self.edited = message.id, message.edited_at is not None
        controls = [each for row in message.components for each in row.children]
        self.buttons = {b.label: b.custom_id for b in controls if isinstance(b, discord.Button)}
        menus = [each for each in controls if isinstance(each, discord.SelectMenu)]
        self.menu = _choices(menu for menu in menus if menu.placeholder != "New door")
        """The choices of all its menus but **New door**, by label."""
        self.new_doors = _choices(menu for menu in menus if menu.placeholder == "New door")
        parts = [
            message.content,
            self.title,
            self.description,
            self.footer,
            *self.buttons,
            *self.menu,
        ]
        self.text = "\n".join(filter(None, parts + [f"{k}: {v}" for k, v in self.fields.items()]))
        shown = [message.content, embed.to_dict(), self.buttons, *(m.to_dict() for m in menus)]
        self.raw = json.dumps(shown, ensure_ascii=False)

    def numbers(self, *names):
        return tuple(int(self.fields[name].split()[0]) for name in names)

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r}>"


class Answer:
    """All the messages that answer one interaction. It stands for the first.

    After a press that edits its own message, the first is that message as edited. One that only
    lost its buttons, because a fresh card has taken its place, is left out.
    """

    def __init__(self, result):
        assert result.acknowledged
        self.result = result
        self.cards = [Card(each.message) for each in (result.response, *result.followups) if each]
        if self.public[1:] and self.public[0].edited and not self.public[0].buttons:
            self.cards.remove(self.public[0])

    def __getattr__(self, name):
        return getattr(self.cards[0], name)

    @property
    def form(self):
        """The form that it opened. `form.inputs` has each one's kind, choices and default."""
        assert self.result.modal, f"no form was opened: {self}"
        return Modal.from_payload(self.result.modal)

    @property
    def public(self):
        return [card for card in self.cards if not card.private]

    def __repr__(self):
        return repr(self.cards)


async def attached(answer):
    return (await answer.message.attachments[0].read()).decode("utf-8-sig")


def _by_label(controls, label):
    """Return the control with this label, or else the first whose label starts so."""
    fitting = [text for text in (label, *controls) if text in controls and text.startswith(label)]
    assert fitting, f"no {label!r} among {list(controls)}"
    return controls[fitting[0]]


class Game:
    def __init__(self, table, path, dice, stack):
        self.table, self.path, self.dice, self._stack = table, path, dice, stack
        self.env, self.guild, self.channel = table.env, table.guild, table.channel
        self.gm, self.alice, self.bob = table.gm, table.alice, table.bob
        self._image, self._dumped = None, []

    async def type(self, who, line, *, dice=(), at=None, spare=False, entered=Entered.TYPED):
        name, options, lost = self.table.read(line, entered=entered)
        assert not lost
        return await self._act(who.slash(at or self.channel, name, **options), dice, spare=spare)

    async def send(self, who, name, options, *, dice=(), at=None):
        return await self._act(who.slash(at or self.channel, name, **as_sent(name, options)), dice)

    async def press(self, who, card, label, *, dice=()):
        """Press a button of the card as it stands now, as a user sees it after any edit."""
        custom_id = _by_label(self.now(card).buttons, label)
        return await self._act(who.click(card.message, custom_id=custom_id), dice)

    async def choose(self, who, card, label, *, dice=()):
        """Choose from a menu of the card as it stands now."""
        now = self.now(card)
        custom_id, value = _by_label(now.new_doors | now.menu, label)
        return await self._act(who.select(card.message, [value], custom_id=custom_id), dice)

    async def press_stale(self, who, card, label, *, dice=()):
        """Press a button as `card` had it, from a screen that an edit has not yet reached."""
        data = {"custom_id": _by_label(card.buttons, label), "component_type": 2}
        message = self.env.backend.messages[card.message.channel.id][card.id]
        return await self._act(_component_interaction(who, message, data), dice)

    def now(self, card):
        """Return a card as it stands now, after any edits, or None if it has been deleted."""
        message = self.env.backend.messages[card.message.channel.id].get(card.id)
        return message and Card(to_discord_message(self.env, message))

    async def submit(self, who, asked, /, *, dice=(), **blanks):
        """Any blank takes words: `crowbar="yes"`, `lock="heavy"`. The rest keep their defaults."""
        return await self._act(who.submit_modal(asked.result, asked.form.filled(blanks)), dice)

    async def forge(self, who, custom_id, blanks=None, *, at=None):
        """A press or a form that the client would not offer this user."""
        data = {"custom_id": custom_id, "component_type": 2}
        if blanks is not None:
            rows = [{"type": 18, "component": forged(*each)} for each in blanks.items()]
            data = {"custom_id": custom_id, "components": rows}
        return await self._act(
            who._dispatch_interaction(3 if blanks is None else 5, at or self.channel, data), ()
        )

    async def _act(self, action, dice, *, spare=False):
        self.dice.faces = deque(dice)
        answer = Answer(await action)
        assert spare or not self.dice.faces, "some scripted dice were never thrown"
        return answer

    async def offers(self, who, command, option, typed="", *, at=None):
        """What autocomplete offers. Where there is none, the names that a question may offer."""
        registered = self.table.commands[command].get(option)
        if registered and registered.autocomplete:
            choices = await who.autocomplete(at or self.channel, command, option, typed)
            return [choice["value"] for choice in choices]
        source = KEYS[command][option].suggestions
        gm_only = slash_commands()[command].extras["gm_only"]
        place = self.env.bot.get_channel((at or self.channel).id)
        member = self.env.bot.get_guild(self.guild.id).get_member(who.id)
        caller = Caller(
            ref=0,
            at=0,
            table_id=place.id,
            user_id=who.id,
            name=who.name,
            guild_id=self.guild.id,
            parent_id=getattr(place, "parent_id", None),
            roles=frozenset(role.id for role in member.roles) if member else frozenset(),
        )
        return await self.env.bot.dispatcher.database.read(
            lambda store: stored_names(Table(store, caller, self.dice), source, gm_only=gm_only)
        )

    async def refused(self, action, *causes):
        """The answer must be private and name the causes, with nothing rolled or changed."""
        before = self.dump(), self.dice.thrown
        answer = await action
        if answer.cards[1:] and answer.edited:  # The card that was pressed is brought up to date.
            del answer.cards[0]
        assert [card.private for card in answer.cards] == [True]
        assert answer.title is None, answer
        for cause in causes:
            assert cause in answer.text.replace("\\", "")
        assert (self.dump(), self.dice.thrown) == before
        return answer

    async def dismiss_panel(self, gm):
        """Leave a GM with no panel, as when it has lapsed and been dismissed."""
        self.env.bot.dispatcher.panels.forget(gm.id)
        for card in self.seen_by(gm):
            if "Refresh" in card.buttons:
                self.env.backend.delete_message(self.channel.id, card.id)

    async def restart(self, rate_limit=None):
        self.env.bot.dispatcher.database.close()
        database = self._stack.enter_context(closing(Database(self.path)))
        await self.env.restart_bot(new_bot(database, self.dice, rate_limit))

    async def thread(self):
        parent = self.env.bot.get_channel(self.channel.id)
        await parent.create_thread(name="side passage", type=discord.ChannelType.public_thread)
        await self.env.settle()
        return self.channel.threads[-1]

    def admin(self):
        role = self.guild.create_role("admins", permissions=discord.Permissions(administrator=True))
        return self.table.join("Admin", role)

    def seen_by(self, who, at=None):
        return [Card(message) for message in (at or self.channel).history(viewer=who)]

    def dump(self):
        with closing(sqlite3.connect(self.path)) as connection:
            # Comparing the bytes is far quicker than dumping them again.
            if (image := connection.serialize()) != self._image:
                self._image, self._dumped = image, list(connection.iterdump())
        return [*self._dumped]


@cache
def _empty_database():
    """Return the bytes of a new database, which are quicker to copy than to migrate again."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "empty.sqlite3")
        Database(path).close()
        return path.read_bytes()


@asynccontextmanager
async def new_game(path):
    if not path.exists():
        path.write_bytes(_empty_database())
    dice = LoadedDice()
    with ExitStack() as stack:
        async with simulated_table(path, dice) as table:
            yield Game(table, path, dice, stack)
