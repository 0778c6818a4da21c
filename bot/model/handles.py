"""A number that stands for a name in a button's id. Unlike a row's id, it counts nothing."""

from hashlib import blake2b

from bot.text import key


def handle(name: str) -> int:
    return int.from_bytes(blake2b(key(name).encode(), digest_size=7).digest())
