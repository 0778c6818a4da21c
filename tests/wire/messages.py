"""The messages that the stand-in holds, and Discord's rules for who may change them."""

from dataclasses import dataclass, field

from tests.wire import payloads

PRIVATE = 64
_LOADING = 128
_FOLLOW_UPS_OF_A_USER_INSTALL = 5
_EDITABLE = ("content", "embeds", "components", "attachments")


class Rejected(Exception):
    """Discord's answer to a call that it does not accept."""

    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


@dataclass
class Message:
    channel_id: int
    user_id: int | None
    """Whose interaction it answers. None if it was posted straight to the channel."""
    versions: list[dict]
    """Its body as it was posted, and after each edit."""
    deleted: bool = False

    @property
    def body(self):
        return self.versions[-1]

    @property
    def private(self):
        return bool((self.body.get("flags") or 0) & PRIVATE)

    def edit(self, changes):
        """An edit keeps what it does not mention, and cannot change who sees the message."""
        changed = {key: changes[key] for key in _EDITABLE if key in changes}
        self.versions.append(self.body | changed | {"flags": PRIVATE * self.private})
        return self.body


@dataclass
class Webhook:
    """What one interaction's token can reach."""

    user_id: int
    channel_id: int
    pressed: Message | None
    user_install: bool = False
    original: Message | None = None
    follow_ups: list[Message] = field(default_factory=list)
    lapsed: bool = False


class Messages:
    """Every message, by id. Without `keep`, as in a benchmark, each is forgotten once sent."""

    def __init__(self, *, keep):
        self._keep = keep
        self.by_id, self.webhooks = {}, {}

    def expect(self, interaction):
        """Note who sent an interaction, where, and from which message."""
        if not self._keep:
            return
        user = interaction.get("member", interaction)["user"]  # In a DM there is no member.
        user_id, at = int(user["id"]), int(interaction["channel_id"])
        pressed = None
        if source := interaction.get("message"):
            pressed = self.by_id.setdefault(source["id"], Message(at, user_id, [source]))
        user_install = set(interaction.get("authorizing_integration_owners", ())) == {"1"}
        self.webhooks.setdefault(interaction["token"], Webhook(user_id, at, pressed, user_install))

    def respond(self, token, kind, data):
        """Apply an interaction's first reply, and return the message's body if it has one."""
        hook = self._webhook(token)
        if kind in (4, 5):
            loading = {"flags": (data.get("flags") or 0) | _LOADING} if kind == 5 else {}
            hook.original = self.post(hook.channel_id, data | loading, hook.user_id)
        elif kind in (6, 7):
            hook.original = _existing(hook.pressed)
            if kind == 7:
                hook.original.edit(data)
        return hook.original and hook.original.body

    def follow_up(self, token, body):
        """The first follow-up to a defer takes its place, and its visibility."""
        hook = self._webhook(token)
        if hook.original and (hook.original.body.get("flags") or 0) & _LOADING:
            return hook.original.edit(body)
        if hook.user_install and len(hook.follow_ups) == _FOLLOW_UPS_OF_A_USER_INSTALL:
            raise Rejected(400, 40094, "Maximum number of follow up messages reached")
        hook.follow_ups.append(self.post(hook.channel_id, body, hook.user_id))
        return hook.follow_ups[-1].body

    def post(self, channel_id, body, user_id=None):
        message = Message(channel_id, user_id, [body | {"id": str(payloads.snowflake())}])
        if self._keep:
            self.by_id[message.body["id"]] = message
        return message

    def of_token(self, token, message_id=None):
        """A token reaches only its own first reply, which is the default, and its follow-ups."""
        hook = self._webhook(token)
        if message_id is None:
            return _existing(hook.original)
        own = filter(None, (hook.original, *hook.follow_ups))
        return _existing(next((each for each in own if each.body["id"] == message_id), None))

    def in_channel(self, channel_id, message_id):
        """The bot's own token reaches public messages only."""
        message = self.by_id.get(message_id)
        reachable = message and message.channel_id == channel_id and not message.private
        return _existing(message if reachable else None)

    def _webhook(self, token):
        if not self._keep:
            anything = Message(payloads.CHANNEL, None, [{"id": str(payloads.snowflake())}])
            return Webhook(0, payloads.CHANNEL, anything, original=anything)
        if self.webhooks[token].lapsed:
            raise Rejected(401, 50027, "Invalid Webhook Token")
        return self.webhooks[token]


def _existing(message):
    if message is None or message.deleted:
        raise Rejected(404, 10008, "Unknown Message")
    return message
