"""`crowbar demo --web`: the page, served on loopback to this machine's browsers alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, TypeVar
from urllib.parse import quote

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from bot.demo import views
from bot.demo.forms import Value
from bot.demo.lines import Mistyped
from bot.demo.stage import Outcome, Spot, Stage
from bot.demo.suggestions import suggest
from bot.demo.table import File
from bot.errors import SetupError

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


class _Asked(msgspec.Struct):
    who: str
    place: str


class _Typed(_Asked):
    line: str
    file: File | None = None


class _Pressed(_Asked):
    message: Annotated[str, msgspec.Meta(pattern=r"^[0-9]{1,20}$")]
    button: str


class _Submitted(_Asked):
    form: int
    answers: dict[str, Value]


Asked = TypeVar("Asked", bound=_Asked)


class _NeedsFile(Mistyped):
    """The page asks for one. A typed path is never opened: a page may not read this disk."""


class _Site:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._forms: list[Outcome] = []
        self._page = {each.name: each for each in (files("bot.demo") / "page").iterdir()}

    def app(self) -> web.Application:
        app = web.Application(middlewares=[_guard], client_max_size=_LARGEST_REQUEST)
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
        spot, typed = await self._read(request, _Typed)
        unsent = [typed.file] if typed.file else []

        def attached(_: str) -> File:
            if not unsent:
                raise _NeedsFile("Choose a file to send with that.")
            return unsent.pop()

        outcome = await self._stage.type(spot, typed.line, attached)
        if unsent:
            outcome = replace(
                outcome, warning="That line did not use the file, so it was not sent."
            )
        return self._answer(outcome)

    async def _press(self, request: web.Request) -> web.Response:
        spot, pressed = await self._read(request, _Pressed)
        return self._answer(await self._stage.press(spot, int(pressed.message), pressed.button))

    async def _submit(self, request: web.Request) -> web.Response:
        _, submitted = await self._read(request, _Submitted)
        if not 0 <= submitted.form < len(self._forms):
            raise Mistyped("That form is no longer open.")
        asked = self._forms[submitted.form]
        return self._answer(await self._stage.submit(asked, submitted.answers))

    async def _suggest(self, request: web.Request) -> web.Response:
        spot, typed = await self._read(request, _Typed)
        return _json({"suggestions": await suggest(self._stage, spot, typed.line)})

    async def _news(self, request: web.Request) -> web.WebSocketResponse:
        """Everything there is to see: at once, and again after each turn."""
        socket, changed = web.WebSocketResponse(compress=False), asyncio.Event()
        await socket.prepare(request)

        async def tell() -> None:
            with suppress(ConnectionError):
                while True:
                    changed.clear()
                    news = msgspec.json.encode(views.everyones(self._stage))
                    await socket.send_str(news.decode())
                    await changed.wait()

        self._stage.watchers.add(changed)
        telling = asyncio.create_task(tell())
        try:
            await socket.receive()  # The page sends nothing, so this waits for it to close.
        finally:
            self._stage.watchers.discard(changed)
            telling.cancel()
        return socket

    async def _download(self, request: web.Request) -> web.Response:
        wanted = request.match_info
        for message in self._spot(wanted["who"], wanted["place"]).messages():
            for file in message.attachments:
                if str(file.id) == wanted["id"]:
                    name = f"attachment; filename*=UTF-8''{quote(file.filename)}"
                    return web.Response(
                        body=await file.read(), headers={"Content-Disposition": name}
                    )
        raise web.HTTPNotFound

    async def _asset(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        kind = _TYPES.get(PurePath(name).suffix)
        if name not in self._page or kind is None:
            raise web.HTTPNotFound
        return web.Response(body=self._page[name].read_bytes(), content_type=kind, charset="utf-8")

    async def _read(self, request: web.Request, kind: type[Asked]) -> tuple[Spot, Asked]:
        try:
            asked = msgspec.json.decode(await request.read(), type=kind)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise web.HTTPBadRequest(text=f"The demo cannot read that: {error}.") from None
        return self._spot(asked.who, asked.place), asked

    def _spot(self, who: str, place: str) -> Spot:
        try:
            return self._stage.spots(self._stage.table.people[who])[place]
        except KeyError:
            raise web.HTTPNotFound from None

    def _answer(self, outcome: Outcome) -> web.Response:
        spot, reply, form = outcome.spot, outcome.result.response, outcome.form
        opened = None
        if form:
            opened = {"id": len(self._forms), "title": form.title, "parts": form.parts}
            self._forms.append(outcome)
        return _json(
            {
                "turns": self._stage.turns,
                "who": spot.person.name.lower(),
                "place": spot.place,
                "reply": reply and str(reply.id),
                "form": opened,
                "warning": outcome.warning,
            }
        )


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site's page can reach loopback too, by its own name or from its own origin."""
    ours = f"http://{request.host}"
    origin = request.headers.get("Origin", ours if request.method == "GET" else None)
    if request.host.partition(":")[0] not in (_LOOPBACK, "localhost") or origin != ours:
        raise web.HTTPForbidden(text="The demo answers only its own page, on this machine.")
    try:
        response = await handler(request)
    except Mistyped as mistake:
        response = _json({"mistake": str(mistake), "needsFile": isinstance(mistake, _NeedsFile)})
    response.headers.update(_HEADERS)
    return response


def _json(body: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(body), content_type="application/json")


@asynccontextmanager
async def serve(stage: Stage, port: int | None = None) -> AsyncIterator[str]:
    """Serve the page, and give its address."""
    runner = web.AppRunner(_Site(stage).app(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _LOOPBACK, port or 0).start()
        except (OSError, OverflowError) as error:
            raise SetupError(f"Cannot serve the demo's page on port {port}: {error}") from None
        yield f"http://{_LOOPBACK}:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()
