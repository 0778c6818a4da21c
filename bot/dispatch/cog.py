"""The base class of the cogs, and the decorators that declare commands, buttons and forms.

Whatever they declare goes through the dispatcher, and has its options read before it runs.
"""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeAlias, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.card import Action
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.questions import CommandRunner
from bot.dispatch.request import Request
from bot.errors import Refusal, log_fault
from bot.options.parsing.option import Option
from bot.options.parsing.reader import Options, completions
from bot.table.table import Table

C = TypeVar("C", bound="Cog")
OptionsT = TypeVar("OptionsT", bound=Options)
Command: TypeAlias = app_commands.Command[Any, ..., None]
Press: TypeAlias = Callable[[Request, int], Awaitable[None]]
Invoked: TypeAlias = Callable[[C, Request, OptionsT], Awaitable[None]]
Pressed: TypeAlias = Callable[[C, Request, int], Awaitable[None]]
Submitted: TypeAlias = Callable[[C, Request, int, OptionsT], Awaitable[None]]

LINE = "line"
"""The only option that Discord is told of, for a command that takes a line."""
_OUT_OF_DATE = (
    "Discord sent that command as it used to be, so nothing was done. "
    "Type it again, and reload Discord if this goes on."
)


class Cog(commands.Cog):
    """A group of related handlers, which share the bot's dispatcher."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher

    def presses(self) -> dict[str, Press]:
        return {
            action: partial(method, self)
            for method in vars(type(self)).values()
            for action in getattr(method, "actions", ())
        }


def slash(
    name: str,
    options: type[OptionsT],
    group: app_commands.Group | None = None,
    *,
    gm_only: bool = False,
) -> Callable[[Invoked[C, OptionsT]], Command]:
    """Make a slash command of a handler. Its docstring is the description.

    Use cases check the seat themselves. `gm_only` silences autocomplete for everyone else.
    """
    registered = _registered_options(options)

    def decorate(handler: Invoked[C, OptionsT]) -> Command:
        async def run(cog: C, request: Request, values: dict[str, object]) -> None:
            # discord.py would pass over an option that it does not know, even a `hidden`.
            if any(sent not in registered for sent, _ in request.interaction.namespace):
                raise Refusal(_OUT_OF_DATE)
            if options.takes_a_line():
                first_option = next(iter(options.declared))
                values = {first_option: values[LINE]}
            runner = CommandRunner(cog.dispatcher.questions, partial(handler, cog))
            await runner.read_and_run(request, options, values, gm_only=gm_only)

        async def callback(self: C, interaction: discord.Interaction, /, **values: object) -> None:
            await self.dispatcher.serve(
                interaction, f"/{command.qualified_name}", partial(run, self, values=values)
            )

        # discord.py reads options from the signature, and knows a method by its qualified name.
        callback.__qualname__ = handler.__qualname__
        callback.__signature__ = _signature(registered)  # type: ignore[attr-defined]
        descriptions = {key: option.description for key, option in registered.items()}
        described = app_commands.describe(**descriptions)(callback)
        declare = group.command if group else app_commands.command
        command: Command = declare(
            name=name,
            description=(handler.__doc__ or name).rstrip("."),
            extras={"options": options, "gm_only": gm_only},
        )(described)
        for key, option in registered.items():
            if option.suggestions and option.autocompletes:
                command.autocomplete(key)(_completer(options, key, gm_only=gm_only))
        return command

    return decorate


def slash_commands() -> dict[str, Command]:
    """Return the commands of every cog that has been imported, by their full names."""
    return {
        command.qualified_name: command
        for cog in Cog.__subclasses__()
        for command in vars(cog).values()
        if isinstance(command, app_commands.Command)
    }


def button(*actions: Action) -> Callable[[Pressed[C]], Pressed[C]]:
    """Make a method the handler of every button with one of these actions.

    It is given the request and the number in the button's id.
    """

    def decorate(handler: Pressed[C]) -> Pressed[C]:
        handler.actions = actions  # type: ignore[attr-defined]
        return handler

    return decorate


def form(action: Action, options: type[OptionsT]) -> Callable[[Submitted[C, OptionsT]], Pressed[C]]:
    """Make a method the handler of a submitted form, whose inputs are read as `options`."""

    def decorate(handler: Submitted[C, OptionsT]) -> Pressed[C]:
        async def submitted(self: C, request: Request, number: int) -> None:
            inputs = options.from_form(request.answers)
            await handler(self, request, number, inputs)

        return button(action)(submitted)

    return decorate


def _registered_options(options: type[Options]) -> dict[str, Option[Any]]:
    """Return the options that Discord is told of: those declared, or one line for them all."""
    if not options.takes_a_line():
        return options.declared
    return {LINE: Option(f"Such as {options.example}", str)}


def _signature(options: dict[str, Option[Any]]) -> inspect.Signature:
    """Build the function signature from which discord.py learns a command's options."""
    parameter = partial(inspect.Parameter, kind=inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = [parameter("self"), parameter("interaction")]
    for name, option in options.items():
        default = inspect.Parameter.empty if option.required else None
        parameters.append(parameter(name, annotation=option.kind, default=default))
    return inspect.Signature(parameters)


def _completer(options: type[Options], focused: str, *, gm_only: bool) -> Any:
    """Build the autocomplete callback for the option named `focused`."""

    async def complete(
        cog: Cog, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        known = options.declared[focused].suggestions

        def offers(table: Table) -> list[str]:
            if gm_only and not table.is_gm:
                return []
            names = known(table) if callable(known) else known
            return completions(options, focused, typed, names)

        try:
            if gm_only or callable(known):
                values = await cog.dispatcher.request(interaction).read(offers)
            else:
                values = completions(options, focused, typed, known)
        except Exception as fault:  # noqa: BLE001
            log_fault("autocomplete", fault)
            return []
        return [app_commands.Choice(name=value, value=value) for value in values]

    complete.__qualname__ = "Cog.complete"  # So that discord.py passes the cog.
    return complete
