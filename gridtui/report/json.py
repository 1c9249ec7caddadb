"""Strict JSON, in ASCII."""

import json

import msgspec


def to_json(record: object) -> str:
    # msgspec writes nan and inf as null; json escapes what is not ASCII.
    text = msgspec.json.encode(record).decode()
    return text if text.isascii() else json.dumps(json.loads(text), separators=(",", ":"))
