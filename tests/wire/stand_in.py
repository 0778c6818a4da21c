"""A stand-in for Discord on loopback: enough gateway and REST to run a real bot process."""

import asyncio
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict, deque
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import WSMsgType, web

from bot.replies import HOLDING
from tests.wire import payloads

TOKEN = "the.right.token"
PRIVATE = 64
PATIENCE = 60  # Only so that a broken test ends. No test measures time.


def reply(body, status=200):
    # discord.py takes no charset in the type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


@dataclass
class Session:
    shard: int
    socket: web.WebSocketResponse | None
    events: deque = field(default_factory=lambda: deque(maxlen=1000))
    sequence: int = 0
    resumes: int = 0

    async def dispatch(self, name, data):
        self.sequence += 1
        frame = json.dumps({"op": 0, "t": name, "s": self.sequence, "d": data})
        self.events.append((self.sequence, frame))
        if self.socket is not None and not self.socket.closed:
            await self.socket.send_str(frame)


class StandIn:
    def __init__(self, *, shards=1, record=True):
        self.shards, self.record, self.port = shards, record, None
        self.sessions, self.commands, self.logins = {}, {}, 0
        self.requests = []
        """(method, route, body) for each request that had a body."""
        self.answers = defaultdict(list)
        """The messages accepted for each interaction, by its token."""
        self.faults = deque()
        """(status, body, whether it is taken all the same) for the next interaction callbacks."""
        self.expired = set()
        self.deadline = None
        """Seconds allowed for a first reply. With none, a slow machine fails no test."""
        self.keeps_private = False
        """As in a server that has Use External Apps off."""
        self.settings = payloads.application()
        self.rejection = None
        """(body, status) for an attempt to register commands."""
        self.files, self.downloads = {}, 0
        self.calls = Counter()
        """How many calls were made for each interaction, by its token."""
        self.acknowledged = {}
        """The flags of each interaction's first reply, by its token."""
        self._waiting, self._stalls = {}, {}

    def application(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/files/{name}", self._download)
        for method, route, handler in (
            ("GET", "/users/@me", self._me),
            ("GET", "/oauth2/applications/@me", lambda *_: reply(self.settings)),
            ("GET", "/gateway/bot", self._gateway_bot),
            ("*", "/applications/{application_id}/commands", self._commands),
            ("*", "/applications/{application_id}/guilds/{guild_id}/commands", self._commands),
            ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", self._callback),
            ("POST", "/webhooks/{webhook_id}/{webhook_token}", self._follow_up),
            ("PATCH", "/webhooks/{webhook_id}/{webhook_token}/messages/@original", self._edit),
            (
                "POST",
                "/users/@me/channels",
                lambda *_: reply({"id": "77", "type": 1, "recipients": [payloads.user(1)]}),
            ),
            (
                "POST",
                "/channels/{channel_id}/messages",
                lambda _, body: reply(payloads.message(body, 77)),
            ),
        ):
            app.router.add_route(method, f"/api/v10{route}", self._recording(route, handler))
        return app

    async def send(self, interaction):
        shard = (int(interaction["guild_id"]) >> 22) % self.shards
        await self.sessions[shard].dispatch("INTERACTION_CREATE", interaction)

    async def ask(self, interaction):
        """Send an interaction, and wait for the first answer that does more than buy time."""
        answer = self._waiting[interaction["token"]] = asyncio.get_running_loop().create_future()
        await self.send(interaction)
        async with asyncio.timeout(PATIENCE):
            return await answer

    @contextmanager
    def stalling(self, start):
        """Leave unanswered, until the block ends, each call whose route starts so."""
        released = self._stalls[start] = asyncio.Event()
        try:
            yield
        finally:
            released.set()

    async def _unless_stalled(self, route):
        for start, released in list(self._stalls.items()):
            if route.startswith(start):
                await released.wait()

    def _recording(self, route, handler):
        async def handle(request):
            body = None
            if request.content_type == "multipart/form-data":
                body = json.loads((await request.post())["payload_json"])
            elif request.can_read_body:
                body = await request.json()
            if self.record and body is not None:
                self.requests.append((request.method, route, body))
            await self._unless_stalled(route)
            return handler(request, body)

        return handle

    def _me(self, request, _):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return reply({"message": "401: Unauthorized", "code": 0}, 401)
        return reply(payloads.user(payloads.APPLICATION))

    def _gateway_bot(self, *_):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return reply(
            {"url": self._gateway_url, "shards": self.shards, "session_start_limit": limit}
        )

    @property
    def _gateway_url(self):
        return f"ws://127.0.0.1:{self.port}/gateway"

    def _commands(self, request, body):
        scope = request.match_info.get("guild_id")
        if request.method == "PUT":
            if self.rejection:
                return reply(*self.rejection)
            self.commands[scope] = body
        ids = {"id": "1", "application_id": str(payloads.APPLICATION)}
        return reply([command | ids for command in self.commands.get(scope, [])])

    async def _download(self, request):
        self.downloads += 1
        await self._unless_stalled("/files")
        data = self.files.get(request.match_info["name"])
        return web.Response(status=404) if data is None else web.Response(body=data)

    def _callback(self, request, body):
        interaction_id, token = request.match_info.values()
        self._count(token)
        if token in self.acknowledged:
            return reply({"message": "Already acknowledged", "code": 40060}, 400)
        if token in self.expired or (
            self.deadline and payloads.age(interaction_id) > self.deadline
        ):
            return reply({"message": "Unknown interaction", "code": 10062}, 404)
        status, error, taken = self.faults.popleft() if self.faults else (200, None, True)
        data = self._as_shown(body["data"])
        if taken and self.record:
            self.acknowledged[token] = data.get("flags")
        if taken and body["type"] != 5 and data.get("content") != HOLDING.content:
            self._answer(token, data)
        if error:
            return reply(error, status)
        answer = {"interaction": {"id": interaction_id, "type": 2}}
        if body["type"] in (4, 5, 7):
            sent = payloads.message(data)
            answer["interaction"]["response_message_id"] = sent["id"]
            answer["interaction"]["response_message_ephemeral"] = data.get("flags") == PRIVATE
            if body["type"] != 5:
                answer["resource"] = {"type": body["type"], "message": sent}
        return reply(answer)

    def _follow_up(self, request, body):
        token, shown = request.match_info["webhook_token"], self._as_shown(body)
        self._count(token)
        self._answer(token, shown)
        return reply(payloads.message(shown))

    def _edit(self, request, body):
        """An edit is seen by whoever saw the first reply."""
        flags = self.acknowledged.get(request.match_info["webhook_token"], PRIVATE)
        return self._follow_up(request, body | {"flags": flags})

    def _count(self, token):
        if self.record:
            self.calls[token] += 1

    def _as_shown(self, message):
        return message | {"flags": PRIVATE} if self.keeps_private else message

    def _answer(self, token, message):
        if self.record:
            self.answers[token].append(message)
        if (waiting := self._waiting.pop(token, None)) and not waiting.done():
            waiting.set_result(message)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            if frame.type is WSMsgType.TEXT:
                await self._on_frame(socket, **frame.json())
        return socket

    async def _on_frame(self, socket, op, d):
        if op == 1:
            await socket.send_json({"op": 11})
        elif op == 2:
            shard = d.get("shard", [0])[0]
            session = self.sessions[shard] = Session(shard, socket)
            guilds = [
                each
                for each in (payloads.GUILD, payloads.OTHER_GUILD)
                if (each >> 22) % self.shards == shard
            ]
            ready = {
                "session_id": str(shard),
                "resume_gateway_url": self._gateway_url,
                "shard": [shard, self.shards],
                "user": payloads.user(payloads.APPLICATION),
                "application": {"id": str(payloads.APPLICATION), "flags": 0},
                "guilds": [{"id": str(each), "unavailable": True} for each in guilds],
            }
            await session.dispatch("READY", ready)
            for each in guilds:
                await session.dispatch("GUILD_CREATE", payloads.guild(each))
            self.logins += 1
        elif op == 6:
            session = self.sessions[int(d["session_id"])]
            session.socket, session.resumes = socket, session.resumes + 1
            for sequence, frame in list(session.events):
                if sequence > d["seq"]:
                    await socket.send_str(frame)
            await session.dispatch("RESUMED", {})


@asynccontextmanager
async def stand_in(tls=None, **options):
    discord = StandIn(**options)
    runner = web.AppRunner(discord.application(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024, ssl_context=tls).start()
    discord.port = runner.addresses[0][1]
    try:
        yield discord
    finally:
        await runner.cleanup()


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


def launcher(port, module="bot.cli"):
    return [sys.executable, str(Path(__file__).with_name("launch.py")), str(port), module]


def environment(folder, **settings):
    """Never the developer's own token or database."""
    inherited = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("CROWBAR_", "DISCORD_"))
    }
    return (
        inherited
        | {"DISCORD_TOKEN": TOKEN, "CROWBAR_DATABASE": str(folder / "crowbar.sqlite3")}
        | settings
    )


class Process:
    def __init__(self, child):
        self.child, self.log = child, ""
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while chunk := await self.child.stdout.read(65536):
            self.log += chunk.decode(errors="replace")

    async def ended(self):
        async with asyncio.timeout(PATIENCE):
            await self._reading
            return await self.child.wait()


@asynccontextmanager
async def running(discord, folder, module="bot.cli", **settings):
    """The program, once each of its shards has logged in or it has exited."""
    logins = discord.logins + discord.shards
    child = await asyncio.create_subprocess_exec(
        *launcher(discord.port, module),
        cwd=folder,
        env=environment(folder, **settings),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    process = Process(child)
    try:
        await until(lambda: discord.logins >= logins or child.returncode is not None)
        yield process
    finally:
        if child.returncode is None:
            child.kill()
        await process.ended()


async def run(port, folder, *arguments, module="bot.cli", **settings):
    return await asyncio.to_thread(
        subprocess.run,
        [*launcher(port, module), *arguments],
        cwd=folder,
        env=environment(folder, **settings),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )


def complaint(done):
    (sentence,) = [line for line in done.stderr.splitlines() if " INFO " not in line]
    return sentence
