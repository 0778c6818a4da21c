"""What each person can see, as the page is sent it. Ids are strings, as JavaScript needs."""

from typing import Any

import discord

from bot.demo.stage import Spot, Stage, button_rows
from bot.demo.suggestions import FOR_PLAYERS, FOR_THE_GM

_NEWEST = 200


def everyones(stage: Stage) -> dict[str, Any]:
    table = stage.table
    return {
        "turns": stage.turns,
        "clockLag": stage.clock_lag,
        "names": {str(key): name for key, name in stage.names().items()},
        "people": {
            key: {
                "tries": FOR_THE_GM if person is table.gm else FOR_PLAYERS,
                "places": {
                    place: [_message(stage, spot, each) for each in spot.messages()[-_NEWEST:]]
                    for place, spot in stage.spots(person).items()
                },
            }
            for key, person in table.people.items()
        },
    }


def _message(stage: Stage, spot: Spot, message: discord.Message) -> dict[str, Any]:
    folder = f"/files/{spot.person.name.lower()}/{spot.place}"
    return {
        "id": str(message.id),
        "at": message.created_at.timestamp(),
        "private": message.flags.ephemeral,
        "cause": stage.causes.get(message.id),
        "content": message.content,
        "embeds": [embed.to_dict() for embed in message.embeds],
        "files": [
            {"name": each.filename, "size": each.size, "url": f"{folder}/{each.id}"}
            for each in message.attachments
        ],
        "rows": [[button.to_dict() for button in row] for row in button_rows(message)],
    }
