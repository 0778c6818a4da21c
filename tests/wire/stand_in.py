"""A stand-in for Discord on loopback: enough gateway and REST to run a real bot process."""

import asyncio
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict, deque
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from aiohttp import WSMsgType, web

from bot.dispatch.replies import HOLDING
from tests.wire import payloads
from tests.wire.messages import PRIVATE, Messages, Rejected

ROOT = Path(__file__).parents[2]
TOKEN = "the.right.token"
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
            with suppress(ConnectionResetError):  # The bot has just died.
                await self.socket.send_str(frame)


class Call(NamedTuple):
    """A call from the bot, as it arrives."""

    method: str
    route: str
    token: str | None
    channel_id: int | None
    body: dict | None


@dataclass
class Fault:
    """A call's failure, with `status` and a JSON `body`. No status drops the connection."""

    status: int | None = None
    body: dict = field(default_factory=lambda: {"message": "Injected", "code": 0})
    taken: bool = False
    """Whether the call has its effect all the same."""
    hangs: bool = False
    """Whether it is never answered at all."""
    method: str = ""
    route: str = ""
    token: str | None = None
    times: float = 1


class StandIn:
    def __init__(self, *, shards=1, record=True):
        self.shards, self.record, self.port = shards, record, None
        self.sessions, self.commands, self.logins = {}, {}, 0
        self.requests = []
        """(method, route, body) for each request that had a body."""
        self.answers = defaultdict(list)
        """Each message as it was accepted or edited, by the token of its interaction."""
        self.messages = Messages(keep=record)
        self._faults = []
        self.meddle = None
        """An async function that is given each `Call`, and may delay it or return a `Fault`."""
        self.roles = {}
        """The roles of each member who can be looked up, by user id."""
        self.bot = None
        """The process that was started last."""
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
        self._waiting, self._stalls, self._by_nonce = {}, {}, {}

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
            ("*", "/webhooks/{webhook_id}/{webhook_token}/messages/@original", self._by_token),
            ("*", "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}", self._by_token),
            ("*", "/channels/{channel_id}/messages/{message_id}", self._in_channel),
            ("GET", "/guilds/{guild_id}/members/{user_id}", self._member),
            (
                "POST",
                "/users/@me/channels",
                lambda *_: reply({"id": "77", "type": 1, "recipients": [payloads.user(1)]}),
            ),
            ("POST", "/channels/{channel_id}/messages", self._post),
        ):
            app.router.add_route(method, f"/api/v10{route}", self._recording(route, handler))
        return app

    async def send(self, interaction):
        self.messages.expect(interaction)
        shard = (int(interaction["guild_id"]) >> 22) % self.shards
        await self.sessions[shard].dispatch("INTERACTION_CREATE", interaction)

    async def ask(self, interaction):
        """Send an interaction, and wait for the first answer that does more than buy time."""
        answer = self._waiting[interaction["token"]] = asyncio.get_running_loop().create_future()
        await self.send(interaction)
        async with asyncio.timeout(PATIENCE):
            return await answer

    def seen_by(self, who, at=payloads.CHANNEL):
        """Return the messages that a user has in a channel, oldest first, as they stand now."""
        return [
            each.body
            for each in self.messages.by_id.values()
            if each.channel_id == at
            and not each.deleted
            and (not each.private or each.user_id == who)
        ]

    def now(self, card):
        """Return a message as it stands now, or None if it has been deleted."""
        message = self.messages.by_id[card["id"]]
        return None if message.deleted else message.body

    def versions(self, card):
        """Return a message as it was posted, and after each edit."""
        return self.messages.by_id[card["id"]].versions

    def lapse(self, *interactions):
        """Make these interactions' tokens, or all so far, invalid, as 15 minutes would."""
        for token in [each["token"] for each in interactions] or self.messages.webhooks:
            self.messages.webhooks[token].lapsed = True

    def fail(self, method, route, status, *, times=1, taken=False, token=None, **body):
        """Fail the next calls whose route starts so, with `status` and the JSON `body`.

        A status of None drops the connection. With `taken`, the call has its effect all the same.
        With `token`, only that interaction's calls fail. It returns the fault, to count down.
        """
        body = {"message": "Injected", "code": 0} | body
        self._faults.append(
            Fault(status, body, taken, method=method, route=route, token=token, times=times)
        )
        return self._faults[-1]

    @contextmanager
    def stalling(self, start, token=None):
        """Hold back, until the block ends, each call whose route starts so, or one token's."""
        released = self._stalls[start, token] = asyncio.Event()
        try:
            yield
        finally:
            released.set()

    async def _unless_stalled(self, route, token=None):
        for (start, stalled), released in list(self._stalls.items()):
            if route.startswith(start) and stalled in (None, token):
                await released.wait()

    def _take_fault(self, method, route, token):
        for fault in self._faults:
            fits = fault.method == method and route.startswith(fault.route)
            if fits and fault.times and fault.token in (None, token):
                fault.times -= 1
                return fault
        return None

    def _recording(self, route, handler):
        async def handle(request):
            body = None
            names = request.match_info
            token = names.get("interaction_token") or names.get("webhook_token")
            if request.content_type == "multipart/form-data":
                body = json.loads((await request.post())["payload_json"])
            elif request.can_read_body:
                body = await request.json()
            if self.record and body is not None:
                self.requests.append((request.method, route, body))
            await self._unless_stalled(route, token)
            if self.record and token:
                self.calls[token] += 1
            fault = self._take_fault(request.method, route, token)
            if self.meddle and not fault:
                hook = self.messages.webhooks.get(token)
                channel_id = hook.channel_id if hook else int(names.get("channel_id", 0))
                fault = await self.meddle(Call(request.method, route, token, channel_id, body))
            try:
                answer = handler(request, body) if not fault or fault.taken else None
            except Rejected as rejection:
                answer = reply(rejection.body, rejection.status)
            if fault and fault.hangs:
                await asyncio.Event().wait()
            if fault and fault.status is None and request.transport:
                request.transport.abort()
            return reply(fault.body, fault.status or 500) if fault else answer

        return handle

    def _me(self, request, _):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return reply({"message": "401: Unauthorized", "code": 0}, 401)
        return reply(payloads.user(payloads.APPLICATION))

    def _member(self, request, _):
        user_id = int(request.match_info["user_id"])
        if user_id not in self.roles:
            raise Rejected(404, 10007, "Unknown Member")
        roles = [str(role) for role in self.roles[user_id]]
        return reply({"user": payloads.user(user_id), "roles": roles, "flags": 0})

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
        if token in self.acknowledged:
            raise Rejected(400, 40060, "Already acknowledged")
        if token in self.expired or (
            self.deadline and payloads.age(interaction_id) > self.deadline
        ):
            raise Rejected(404, 10062, "Unknown interaction")
        kind, data = body["type"], self._as_shown(body.get("data") or {})
        message = self.messages.respond(token, kind, data)
        if self.record:
            self.acknowledged[token] = data.get("flags")
        if kind not in (5, 6) and data.get("content") != HOLDING.content:
            self._answer(token, message if kind in (4, 7) else data)
        answer = {"interaction": {"id": interaction_id, "type": 2}}
        if kind in (4, 5, 7):
            answer["interaction"]["response_message_id"] = message["id"]
            private = bool((message.get("flags") or 0) & PRIVATE)
            answer["interaction"]["response_message_ephemeral"] = private
            if kind != 5:
                answer["resource"] = {"type": kind, "message": payloads.message(message)}
        return reply(answer)

    def _follow_up(self, request, body):
        token = self._answered_token(request)
        message = self.messages.follow_up(token, self._as_shown(body))
        self._answer(token, message)
        return reply(payloads.message(message))

    def _by_token(self, request, body):
        token = self._answered_token(request)
        message = self.messages.of_token(token, request.match_info.get("message_id"))
        answer = _change(message, request.method, body)
        if request.method == "PATCH":
            self._answer(token, message.body)
        return answer

    def _answered_token(self, request):
        token = request.match_info["webhook_token"]
        if self.record and token not in self.acknowledged:
            raise Rejected(404, 10015, "Unknown Webhook")
        return token

    def _post(self, request, body):
        """Posts that share a nonce are one message."""
        nonce = body.get("enforce_nonce") and body["nonce"]
        message = self._by_nonce.get(nonce) or self.messages.post(
            int(request.match_info["channel_id"]), body
        )
        if nonce and self.record:
            self._by_nonce[nonce] = message
        return reply(payloads.message(message.body, message.channel_id))

    def _in_channel(self, request, body):
        channel_id, message_id = request.match_info.values()
        return _change(self.messages.in_channel(int(channel_id), message_id), request.method, body)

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


def _change(message, method, body):
    """Get, edit or delete a message, and return Discord's answer."""
    if method == "DELETE":
        message.deleted = True
        return web.Response(status=204)
    if method == "PATCH":
        message.edit(body)
    return reply(payloads.message(message.body, message.channel_id))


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


async def until(condition, pause=0.01):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(pause)


def launcher(port, module="bot.cli", source=ROOT):
    """Return the command that runs a module of the project whose files are in `source`."""
    return [sys.executable, str(source / "tests" / "wire" / "launch.py"), str(port), module]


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
async def running(discord, folder, module="bot.cli", source=ROOT, **settings):
    """The program, once each of its shards has logged in or it has exited."""
    logins = discord.logins + discord.shards
    child = await asyncio.create_subprocess_exec(
        *launcher(discord.port, module, source),
        cwd=folder,
        env=environment(folder, **settings),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    process = discord.bot = Process(child)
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
