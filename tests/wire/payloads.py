"""What Discord sends, cut down to what discord.py reads."""

import itertools
import time

from bot.demo.client import Entered, split
from tests.shapes import REGISTERED, as_sent

APPLICATION = 900
GUILD = 1 << 23  # On the first of two shards.
OTHER_GUILD = 3 << 22  # On the second.
CHANNEL = 500
_EPOCH = 1420070400000
AHEAD = 0
"""Seconds by which Discord's clock is ahead of this machine's."""
_SEQUENCE = itertools.count()
_LEAST = {"roll": {"dice": "3d"}}
"""What a test sends that does not care about a required option."""


def snowflake(age=0):
    return int((time.time() + AHEAD - age) * 1000 - _EPOCH) << 22 | next(_SEQUENCE) % 2**22


def age(snowflake):
    return time.time() + AHEAD - ((int(snowflake) >> 22) + _EPOCH) / 1000


def user(user_id):
    return {"id": str(user_id), "username": f"user{user_id}", "discriminator": "0", "avatar": None}


def application():
    return {
        "id": str(APPLICATION),
        "name": "Crowbar",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
        "integration_types_config": {"0": {}},  # As a new application has it: servers only.
    }


def channel(channel_id, parent_id=None):
    payload = {
        "id": str(channel_id),
        "type": 0,
        "name": "dungeon",
        "position": 0,
        "permission_overwrites": [],
    }
    if parent_id:
        metadata = {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": "2026-01-01T00:00:00+00:00",
        }
        payload |= {
            "type": 11,
            "parent_id": str(parent_id),
            "owner_id": "1",
            "thread_metadata": metadata,
            "message_count": 0,
            "member_count": 0,
        }
    return payload


def guild(guild_id):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": "0"}
    return {
        "id": str(guild_id),
        "name": "Dungeon",
        "member_count": 2,
        "roles": [everyone],
        "channels": [channel(CHANNEL)],
    }


def message(body, channel_id=CHANNEL):
    return {
        "id": body.get("id") or str(snowflake()),
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "type": 0,
        "content": "",
        "embeds": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "timestamp": "2026-01-01T00:00:00+00:00",
        "edited_timestamp": None,
    } | {key: body[key] for key in ("content", "embeds", "components", "flags") if body.get(key)}


def interaction(
    kind, data, *, who=10, at=CHANNEL, guild_id=GUILD, parent_id=None, roles=(), age=0, **extra
):
    interaction_id = snowflake(age)
    member = {"user": user(who), "roles": list(map(str, roles)), "flags": 0, "permissions": "0"}
    return {
        "id": str(interaction_id),
        "token": f"token-{interaction_id}",
        "application_id": str(APPLICATION),
        "version": 1,
        "type": kind,
        "data": data,
        "guild_id": str(guild_id),
        "channel_id": str(at),
        "channel": channel(at, parent_id),
        "member": member,
        "context": 0,
        "attachment_size_limit": 10 * 2**20,
    } | extra


def command(name, options=None, *, focused=None, resolved=None, **where):
    """A command with these options, in the shape that Discord would give them."""
    if name in REGISTERED:
        options = as_sent(name, options or _LEAST.get(name, {}))
    return raw_command(name, options, focused=focused, resolved=resolved, **where)


def line(text, entered=Entered.TYPED, **where):
    """A command as a client sends it of a line."""
    name, options, _ = split(text, REGISTERED, entered)
    return raw_command(name, options, **where)


def raw_command(name, options=None, *, focused=None, resolved=None, **where):
    root, *nested = name.split()
    leaves = [
        {"name": key, "type": 9 if resolved else 3, "value": value}
        | ({"focused": True} if key == focused else {})
        for key, value in (options or {}).items()
    ]
    leaves = [{"name": nested[0], "type": 1, "options": leaves}] if nested else leaves
    data = {"id": "1", "name": root, "type": 1, "options": leaves, "resolved": resolved or {}}
    return interaction(4 if focused else 2, data, **where)


def upload(name, option, url, size, **where):
    file = {
        "id": "7",
        "filename": url.rpartition("/")[2],
        "size": size,
        "url": url,
        "proxy_url": url,
    }
    payload = command(name, {option: "7"}, resolved={"attachments": {"7": file}}, **where)
    payload["data"]["options"][0]["options"][0]["type"] = 11
    return payload


def components(card):
    return [each for row in card.get("components") or () for each in row["components"]]


def press(card, label, **where):
    button = next(each for each in components(card) if each.get("label", "").startswith(label))
    return _from_card(3, card, {"custom_id": button["custom_id"], "component_type": 2}, **where)


def choose(card, label, **where):
    data = next(
        {"custom_id": menu["custom_id"], "component_type": 3, "values": [option["value"]]}
        for menu in components(card)
        for option in menu.get("options", ())
        if option["label"].startswith(label)
    )
    return _from_card(3, card, data, **where)


def submit(form, texts, card=None, **where):
    """Send a form with these text boxes filled in. `card` is the one whose button opened it."""
    rows = [
        {"type": 18, "component": {"type": 4, "custom_id": name, "value": text}}
        for name, text in texts.items()
    ]
    data = {"custom_id": form["custom_id"], "components": rows}
    return _from_card(5, card, data, **where) if card else interaction(5, data, **where)


def _from_card(kind, card, data, **where):
    return interaction(kind, data, message=message(card, where.get("at", CHANNEL)), **where)
