"""`crowbar demo --web`: the page, served on loopback to this machine's browsers alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import discord
import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from discord import AppCommandOptionType, app_commands

from bot.demo.client import (
    Entered,
    Mistyped,
    Value,
    command_and_text,
    commands_like,
    finish_command,
)
from bot.demo.driver import ActionResult, Control, Driver, Viewer, component_rows
from bot.demo.table import EXAMPLE, File
from bot.errors import SetupError

_NEWEST = 200  # How many of a place's messages the page is sent.
_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 48 * 2**20  # The page's largest file, in base64, with room to spare.
# Not `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An entry in the list above the page's box, or a line to try."""

    label: str
    line: str
    """The whole line, once this is taken."""
    hint: str = ""


FOR_PLAYERS = (
    Suggestion("Force a door", "/force st:20 skill:+1 crowbar lock:heavy"),
    Suggestion("See the odds", "/odds st:20 skill:+1 crowbar lock:heavy"),
    Suggestion("Roll in secret", "/roll d20+2 hidden"),
    Suggestion("Save a character", "/character set Vryce st:17 dx:12 iq:12 skill:+1 crowbar"),
    Suggestion("Help", "/help"),
)
FOR_THE_GM = (
    Suggestion("Show a door", "/door show heavy lock"),
    Suggestion("One with a trap", "/door show average lock trap:Gas"),
    Suggestion("Load the example dungeon", EXAMPLE),
    Suggestion("Enter its first room", "/gm room Porch"),
    Suggestion("Your panel", "/gm panel"),
    Suggestion("Help", "/help"),
)


@asynccontextmanager
async def serve(driver: Driver, port: int | None = None) -> AsyncIterator[str]:
    """Serve the page during the block, and yield its address."""
    runner = web.AppRunner(_Site(driver).app(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _LOOPBACK, port or 0).start()
        except (OSError, OverflowError) as error:
            raise SetupError(f"Cannot serve the demo's page on port {port}: {error}") from None
        yield f"http://{_LOOPBACK}:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


class _Body(msgspec.Struct):
    """What every request from the page says: who is acting, and in which place."""

    who: str
    place: str


class _TypeBody(_Body):
    line: str
    file: File | None = None
    pasted: bool = False


class _PressBody(_Body):
    message: Annotated[str, msgspec.Meta(pattern=r"^[0-9]{1,20}$")]
    button: str
    value: str | None = None
    """The choice, if `button` is a menu."""


class _SubmitBody(_Body):
    form: int
    answers: dict[str, Value]


BodyT = TypeVar("BodyT", bound=_Body)


class _NeedsFile(Mistyped):
    """A command needs a file, which the page must ask for. A typed path is never opened."""


class _Site:
    """The page's routes, over one driver."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._forms: list[ActionResult] = []
        self._page = {file.name: file for file in (files("bot.demo") / "page").iterdir()}

    def app(self) -> web.Application:
        app = web.Application(middlewares=[_same_origin_only], client_max_size=_LARGEST_REQUEST)
        app.add_routes(
            [
                web.post("/type", self._type),
                web.post("/press", self._press),
                web.post("/submit", self._submit),
                web.post("/suggest", self._suggest),
                web.get("/news", self._news),
                web.get("/files/{who}/{place}/{id}", self._download),
                web.get("/{name:[^/]*}", self._asset),
            ]
        )
        return app

    async def _type(self, request: web.Request) -> web.Response:
        """Run a typed line, or send back the finished name of a command that is half typed."""
        viewer, typed = await self._read(request, _TypeBody)
        if finished := finish_command(typed.line, self._driver.table.commands):
            return _json({"finished": f"{finished} "})
        unsent = [typed.file] if typed.file else []

        def attached(_: str) -> File:
            if not unsent:
                raise _NeedsFile("Choose a file to send with that.")
            return unsent.pop()

        entered = Entered.PASTED if typed.pasted else Entered.TYPED
        outcome = await self._driver.type(viewer, typed.line, attached, entered)
        if unsent:
            warning = "That line did not use the file, so it was not sent."
            outcome = replace(outcome, warning=warning)
        return self._respond(outcome)

    async def _press(self, request: web.Request) -> web.Response:
        viewer, pressed = await self._read(request, _PressBody)
        control = Control(int(pressed.message), pressed.button, pressed.value)
        return self._respond(await self._driver.press(viewer, control))

    async def _submit(self, request: web.Request) -> web.Response:
        _, submitted = await self._read(request, _SubmitBody)
        if not 0 <= submitted.form < len(self._forms):
            raise Mistyped("That form is no longer open.")
        asked = self._forms[submitted.form]
        return self._respond(await self._driver.submit(asked, submitted.answers))

    async def _suggest(self, request: web.Request) -> web.Response:
        viewer, typed = await self._read(request, _TypeBody)
        return _json({"suggestions": await suggest(self._driver, viewer, typed.line)})

    async def _news(self, request: web.Request) -> web.WebSocketResponse:
        """Send a snapshot over a WebSocket: at once, and again after each action."""
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)

        async def send_snapshots() -> None:
            shown = -1
            with suppress(ConnectionError):
                while True:
                    await self._driver.wait_for_an_action(after=shown)
                    shown = self._driver.turns
                    # A menu's labels may be of a subclass of str, which msgspec does not take.
                    news = msgspec.json.encode(snapshot(self._driver), enc_hook=str)
                    await socket.send_str(news.decode())

        sending = asyncio.create_task(send_snapshots())
        try:
            await socket.receive()  # The page sends nothing, so this waits for it to close.
        finally:
            sending.cancel()
        return socket

    async def _download(self, request: web.Request) -> web.Response:
        """Serve a file that is attached to a message that this person can see."""
        wanted = request.match_info
        viewer = self._viewer(wanted["who"], wanted["place"])
        seen = {str(file.id): file for sent in viewer.messages() for file in sent.attachments}
        file = seen.get(wanted["id"])
        if file is None:
            raise web.HTTPNotFound
        disposition = f"attachment; filename*=UTF-8''{quote(file.filename)}"
        return web.Response(body=await file.read(), headers={"Content-Disposition": disposition})

    async def _asset(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        kind = _TYPES.get(PurePath(name).suffix)
        if name not in self._page or kind is None:
            raise web.HTTPNotFound
        return web.Response(body=self._page[name].read_bytes(), content_type=kind, charset="utf-8")

    async def _read(self, request: web.Request, kind: type[BodyT]) -> tuple[Viewer, BodyT]:
        """Decode a request's body as `kind`, and return it with the viewer that it names."""
        try:
            body = msgspec.json.decode(await request.read(), type=kind)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise web.HTTPBadRequest(text=f"The demo cannot read that: {error}.") from None
        return self._viewer(body.who, body.place), body

    def _viewer(self, who: str, place: str) -> Viewer:
        """Return the viewer for a person in a place, or answer 404 if either is unknown."""
        try:
            return self._driver.viewers(self._driver.table.people[who])[place]
        except KeyError:
            raise web.HTTPNotFound from None

    def _respond(self, outcome: ActionResult) -> web.Response:
        """Tell the page where an action's reply landed, and of any form that it opened."""
        reply = outcome.result.response
        opened = None
        if form := outcome.form:
            inputs = list(form.inputs.values())
            opened = {"id": len(self._forms), "title": form.title, "inputs": inputs}
            self._forms.append(outcome)
        return _json(
            {
                "turns": self._driver.turns,
                "who": outcome.viewer.person.name.lower(),
                "place": outcome.viewer.place,
                "reply": str(reply.id) if reply else None,
                "form": opened,
                "warning": outcome.warning,
            }
        )


@web.middleware
async def _same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse other sites' pages, which can reach loopback too, and report `Mistyped` as JSON."""
    ours = f"http://{request.host}"
    # A browser names no origin when it fetches from the page's own.
    origin = request.headers.get("Origin", ours if request.method == "GET" else None)
    on_this_machine = request.host.partition(":")[0] in (_LOOPBACK, "localhost")
    if not on_this_machine or origin != ours:
        raise web.HTTPForbidden(text="The demo answers only its own page, on this machine.")
    try:
        response = await handler(request)
    except Mistyped as mistake:
        response = _json({"mistake": str(mistake), "needsFile": isinstance(mistake, _NeedsFile)})
    response.headers.update(_HEADERS)
    return response


def _json(body: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), content_type="application/json")


async def suggest(driver: Driver, viewer: Viewer, line: str) -> list[Suggestion]:
    """Return what could come next in `line`: a command, or else what its first option offers."""
    line = line.lstrip()
    commands = driver.table.commands
    try:
        command, text = command_and_text(line, commands)
    except Mistyped:
        return _commands(driver, line)
    still_in_its_name = not text and not line.endswith(" ")
    if still_in_its_name:
        return _commands(driver, line)
    option = next(iter(commands[command].values()), None)
    if option is None:
        return []
    offers = await _values(driver, viewer, option, text)
    if not (text or offers):
        return [Suggestion(option.display_name, line, option.description)]
    return [
        Suggestion(offer, f"/{command} {offer}{'' if offer.endswith(':') else ' '}")
        for offer in offers
        if offer != text
    ]


def _commands(driver: Driver, line: str) -> list[Suggestion]:
    described = {command.qualified_name: command.description for command in driver.table.listed}
    return [
        Suggestion(f"/{name}", f"/{name} ", described[name])
        for name in commands_like(line, described)
    ]


async def _values(
    driver: Driver, viewer: Viewer, option: app_commands.Parameter, typed: str
) -> list[str]:
    """Return an option's values that fit `typed`, from autocomplete or Discord's own pickers."""
    command = option.command.qualified_name
    if option.autocomplete:
        return await driver.complete(viewer, command, option.display_name, typed)
    match option.type:
        case AppCommandOptionType.string:
            known = []
        case AppCommandOptionType.attachment:
            known = [EXAMPLE] if command == "door import" else []
        case _:
            known = list(driver.table.pickable())
    return [value for value in known if value.startswith(typed.lstrip("@").lower())]


def snapshot(driver: Driver) -> dict[str, Any]:
    """Return every person's latest messages, and the lines that they are offered to try."""
    table = driver.table
    return {
        "turns": driver.turns,
        "lastActor": driver.last_actor,
        "names": {str(key): name for key, name in driver.names().items()},
        "people": {
            key: {
                "tries": FOR_THE_GM if person is table.gm else FOR_PLAYERS,
                "places": {
                    place: [_message(driver, viewer, sent) for sent in viewer.messages()[-_NEWEST:]]
                    for place, viewer in driver.viewers(person).items()
                },
            }
            for key, person in table.people.items()
        },
    }


def _message(driver: Driver, viewer: Viewer, message: discord.Message) -> dict[str, Any]:
    folder = f"/files/{viewer.person.name.lower()}/{viewer.place}"
    return {
        "id": str(message.id),
        "at": message.created_at.timestamp(),
        "edited": message.edited_at is not None,
        "private": message.flags.ephemeral,
        "attribution": driver.attributions.get(message.id),
        "content": message.content,
        "embeds": [embed.to_dict() for embed in message.embeds],
        "files": [
            {"name": file.filename, "size": file.size, "url": f"{folder}/{file.id}"}
            for file in message.attachments
        ],
        "rows": [[item.to_dict() for item in row] for row in component_rows(message)],
    }
