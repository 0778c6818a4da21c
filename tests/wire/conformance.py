"""Holding outgoing bodies to Discord's OpenAPI description, and to the limits it leaves out."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator

from tests.reference import REFERENCE


@cache
def description():
    return json.loads((REFERENCE / "discord-api" / "openapi.json").read_text("utf-8"))


def validate(method, route, body):
    # discord.py itself writes these two ids as numbers, where the description has strings.
    if "recipient_id" in body:
        body = body | {"recipient_id": str(body["recipient_id"])}
    if "attachments" in body:
        body = body | {
            "attachments": [each | {"id": str(each["id"])} for each in body["attachments"]]
        }
    operation = description()["paths"][route][method.lower()]
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    Draft202012Validator(schema | {"components": description()["components"]}).validate(body)


def check_message(message):
    texts = [
        text
        for embed in message.get("embeds") or ()
        for text in (
            embed.get("title"),
            embed.get("description"),
            embed.get("footer", {}).get("text"),
            embed.get("author", {}).get("name"),
            *(field[part] for field in embed.get("fields", ()) for part in ("name", "value")),
        )
    ]
    assert sum(len(text or "") for text in texts) <= 6000
    if message.get("content") or message.get("embeds"):  # An edit may change only the buttons.
        assert message["allowed_mentions"] == {"parse": []}
    ids = [
        each["custom_id"] for row in message.get("components") or () for each in row["components"]
    ]
    assert len(ids) == len(set(ids)) <= 25
    for row in message.get("components") or ():
        for menu in row["components"]:
            values = [option["value"] for option in menu.get("options", ())]
            assert len(values) == len(set(values))


def command_size(command):
    """Its length as Discord counts it, after checking each part."""
    options = command.get("options", [])
    required = [option.get("required", False) for option in options]
    assert re.fullmatch(r"[a-z_-]{1,32}", command["name"])
    assert 0 < len(command["description"]) <= 100
    assert not command["description"].endswith("…"), "discord.py cut it short"
    assert len({option["name"] for option in options}) == len(options) <= 25
    assert required == sorted(required, reverse=True)
    assert not command.get("choices")
    return len(command["name"] + command["description"]) + sum(map(command_size, options))


def check(requests):
    for method, route, body in requests:
        if REFERENCE:
            validate(method, route, body)
        if method == "PUT":
            assert all(command_size(command) <= 8000 for command in body)
        elif body.get("type") in (4, 7):
            check_message(body["data"])
        elif route.startswith(("/webhooks", "/channels")):
            check_message(body)
