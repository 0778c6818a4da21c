"""Running a typed line, or asking what it meant."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar, cast

from bot.cards.questions import question
from bot.dispatch.questions import Questions
from bot.dispatch.request import Request
from bot.errors import Question, Refusal
from bot.options.parsing.passage import TooLong
from bot.options.parsing.reader import Options, Unsure
from bot.table.table import Table

Reading = TypeVar("Reading", bound=Options)


@dataclass(frozen=True, slots=True)
class Asker(Generic[Reading]):
    questions: Questions
    handler: Callable[[Request, Reading], Awaitable[None]]

    async def read_and_run(
        self, request: Request, kind: type[Reading], values: Mapping[str, object], *, gm_only: bool
    ) -> None:
        try:
            options = await _read(request, kind, values, gm_only=gm_only)
        except Unsure as unsure:
            await self._ask(request, str(unsure), cast("Mapping[str, Reading]", unsure.meanings))
        else:
            await self._run(options, request)

    async def _run(self, options: Reading, request: Request) -> None:
        try:
            await self.handler(request, options)
        except Question as asked:
            if not (meanings := options.answers(asked)):
                raise
            await self._ask(request, str(asked), meanings)

    async def _ask(self, request: Request, message: str, meanings: Mapping[str, Reading]) -> None:
        self.questions.keep(request.visit, [partial(self._run, each) for each in meanings.values()])
        await request.reply.private(question(message, meanings, request.visit.ref))


async def _read(
    request: Request, kind: type[Reading], values: Mapping[str, object], *, gm_only: bool
) -> Reading:
    """Only a line that is in doubt costs a look at the names that are stored."""
    try:
        return kind(values)
    except Refusal as refusal:
        has_names = any(callable(each.suggestions) for each in kind.declared.values())
        if isinstance(refusal, TooLong) or not has_names:
            raise
    return kind(values, await request.look(_stored_names, kind, gm_only=gm_only))


def _stored_names(table: Table, kind: type[Options], *, gm_only: bool) -> dict[str, list[str]]:
    """Just what autocomplete would show this user, so a question tells them nothing new."""
    if gm_only and not table.is_gm:
        return {}
    options = kind.declared.values()
    return {each.name: each.suggestions(table) for each in options if callable(each.suggestions)}
