"""What waits for a user's answer: a question about a line, or a form that may be refused.

Both are kept in memory, because neither asking nor refusing may change anything. A restart costs
only some retyping.
"""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeAlias, TypeVar, cast

from cachetools import TTLCache

from bot.cards import forms
from bot.cards.card import Action, PrivateCard
from bot.cards.forms import Form
from bot.dispatch.request import Request
from bot.errors import Question, Refusal
from bot.options.parsing.passage import TooLong
from bot.options.parsing.reader import Options, Unsure
from bot.table.table import Caller, Table
from bot.text import name_hash
from rules import RulesError

Clock: TypeAlias = Callable[[], float]
Run: TypeAlias = Callable[[Request], Awaitable[None]]
T = TypeVar("T")
OptionsT = TypeVar("OptionsT", bound=Options)

QUESTION_SECONDS = 15 * 60
MOST_QUESTIONS = 500
MOST_QUESTIONS_FOR_ONE_USER = 5
_QUESTION_GONE = (
    "That question has been answered, or has lapsed. Send the line again if you still want it."
)

DRAFT_SECONDS = 30 * 60
MOST_DRAFTS = 600
MOST_DRAFTS_FOR_ONE_USER = 3
_DRAFT_GONE = "That form has been sent, or has lapsed. Open it again as you did at first."


class FormNeeded(Refusal):
    """A line lacks what `form` asks for. The form's answers are added, and the line runs again."""

    def __init__(self, message: str, form: Form) -> None:
        super().__init__(message)
        self.form = form


class _Kept(Generic[T]):
    """Things that wait under a number, each for one user at one table, limited in age and count."""

    def __init__(self, most: int, for_one_user: int, seconds: int, clock: Clock) -> None:
        self._things = TTLCache[tuple[int, int, int], T](most, seconds, clock)
        self._for_one_user = for_one_user

    def forget(self, user_id: int, *, but_latest: int = 0) -> None:
        """Drop what waits for a user, except for the latest `but_latest` things."""
        theirs = [(user, table, number) for user, table, number in self._things if user == user_id]
        newest_first = theirs[::-1]
        for place in newest_first[but_latest:]:
            self._things.pop(place, None)

    def _put(self, caller: Caller, number: int, thing: T) -> None:
        self._things[caller.user_id, caller.table_id, number] = thing
        self.forget(caller.user_id, but_latest=self._for_one_user)

    def _get(self, caller: Caller, number: int) -> T | None:
        return self._things.get((caller.user_id, caller.table_id, number))

    def _drop(self, caller: Caller, number: int) -> None:
        self._things.pop((caller.user_id, caller.table_id, number), None)


class Questions(_Kept[Sequence[Run]]):
    """The open questions, each under the id of the interaction that raised it."""

    def __init__(self, clock: Clock = time.monotonic) -> None:
        super().__init__(MOST_QUESTIONS, MOST_QUESTIONS_FOR_ONE_USER, QUESTION_SECONDS, clock)

    def keep(self, caller: Caller, runs: Sequence[Run]) -> None:
        """Remember the question just put to `caller`, with what each of its buttons does."""
        self._put(caller, caller.ref, runs)

    async def answer(self, request: Request, ref: int) -> None:
        """Close the question `ref`, and do what the button that was pressed on it does.

        If that is refused, or only opens a form that may be cancelled, the question opens again.
        """
        caller = request.caller
        runs = self._get(caller, ref)
        if runs is None or request.which >= len(runs):
            raise Refusal(_QUESTION_GONE)
        self._drop(caller, ref)
        try:
            await runs[request.which](request)
        except Refusal:
            self._put(caller, ref, runs)
            raise
        if request.reply.opened_form:
            self._put(caller, ref, runs)


@dataclass(frozen=True, slots=True)
class CommandRunner(Generic[OptionsT]):
    """Runs a slash command's handler, first asking the user if their line has several meanings."""

    questions: Questions
    handler: Callable[[Request, OptionsT], Awaitable[None]]

    async def read_and_run(
        self, request: Request, kind: type[OptionsT], values: Mapping[str, object], *, gm_only: bool
    ) -> None:
        """Read `values` as options of `kind`, and run the handler or ask what they mean."""
        try:
            options = await _read_options(request, kind, values, gm_only=gm_only)
        except Unsure as unsure:
            meanings = await request.read(_workable, unsure.meanings)
            await self._ask(request, str(unsure), cast("Mapping[str, OptionsT]", meanings))
        else:
            await self.run(options, request)

    async def run(self, options: OptionsT, request: Request) -> None:
        """Run the handler. If it raises a question that other options would settle, offer those."""
        try:
            await self.handler(request, options)
        except Question as asked:
            meanings = options.answers(asked)
            if not meanings:
                raise
            await self._ask(request, str(asked), meanings)
        except FormNeeded as needed:
            inputs = [box for box in needed.form.inputs if box.name not in options.given]
            if request.answers or not inputs:  # Discord lets no form answer another.
                raise
            form = replace(
                needed.form, action=Action.MEANT, number=request.caller.ref, inputs=inputs
            )
            self.questions.keep(request.caller, [partial(self._run_with_form, options)])
            await request.reply.ask(form)

    async def _run_with_form(self, options: OptionsT, request: Request) -> None:
        await self.run(options.with_form(request.answers), request)

    async def _ask(self, request: Request, message: str, meanings: Mapping[str, OptionsT]) -> None:
        """Reply with a button for each meaning, which runs the handler with those options."""
        runs = [partial(self.run, options) for options in meanings.values()]
        self.questions.keep(request.caller, runs)
        await request.reply.private(forms.question(message, meanings, request.caller.ref))


def _workable(table: Table, meanings: Mapping[str, Options]) -> dict[str, Options]:
    """Return the meanings that deserve a button. If none does, refuse as the last would be."""
    workable = {}
    refusals = []
    for label, options in meanings.items():
        try:
            with suppress(Question):  # That button leads to others.
                options.check(table)
        except (Refusal, RulesError) as refusal:
            refusals.append(refusal)
        else:
            workable[label] = options
    if not workable:
        raise refusals[-1]  # Guesses come first, and the line as it was typed comes last.
    return workable


async def _read_options(
    request: Request, kind: type[OptionsT], values: Mapping[str, object], *, gm_only: bool
) -> OptionsT:
    """Read typed values as options, trying again with the table's stored names if need be.

    So only a line that is in doubt costs a query.
    """
    try:
        options = kind(values)
        if not options.wants_names:
            return options
    except Refusal as refusal:
        if isinstance(refusal, TooLong) or not _name_sources(kind):
            raise
    sources = _name_sources(kind)
    # Each list is read once, and by itself, since a large dungeon's are slow to read together.
    names_from = {
        source: await request.read(stored_names, source, gm_only=gm_only)
        for source in set(sources.values())
    }
    return kind(values, {option: names_from[source] for option, source in sources.items()})


def _name_sources(kind: type[Options]) -> dict[str, Callable[[Table], list[str]]]:
    return {
        option.name: option.suggestions
        for option in kind.declared.values()
        if callable(option.suggestions)
    }


def stored_names(table: Table, source: Callable[[Table], list[str]], *, gm_only: bool) -> list[str]:
    """Return the names from one source that this user may know of.

    A question that is built from them tells the user nothing new.
    """
    return [] if gm_only and not table.is_gm else source(table)


class Drafts(_Kept[Form]):
    """Each user's latest forms, with whatever was last typed in them."""

    def __init__(self, clock: Clock = time.monotonic) -> None:
        super().__init__(MOST_DRAFTS, MOST_DRAFTS_FOR_ONE_USER, DRAFT_SECONDS, clock)

    def answered(self, request: Request) -> None:
        """Keep a form that this request opened, or drop one that it submitted successfully."""
        if form := request.reply.opened_form:
            self._put(request.caller, _draft_id(form.id), form)
        elif request.answers:
            self._drop(request.caller, _draft_id(request.interaction.custom_id))

    def refusal(self, request: Request, message: str) -> PrivateCard:
        """Return the card that refuses a request. For a form, it offers the way back to it."""
        draft_id = _draft_id(request.interaction.custom_id)
        form = self._get(request.caller, draft_id) if request.answers else None
        if form is None:
            return PrivateCard(message)
        self._put(request.caller, draft_id, form.filled(request.answers))
        return forms.refused(message, form, draft_id)

    async def reopen(self, request: Request, draft_id: int) -> None:
        """Open a refused form again, with the user's answers in it."""
        form = self._get(request.caller, draft_id)
        if form is None:
            raise Refusal(_DRAFT_GONE)
        await request.reply.ask(form)


def _draft_id(form_id: str | None) -> int:
    """Return the number that stands for a form in the button that reopens it."""
    id_at_every_opening, _, _ = (form_id or "").partition("~")
    return name_hash(id_at_every_opening)
