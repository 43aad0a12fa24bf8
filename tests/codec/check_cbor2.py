"""check_cbor2.py URL: with Python's cbor2, every sample gets in CBOR the answer it gets in JSON."""

import base64
import json
import math
import pathlib
import struct
import sys
import urllib.request
from typing import Any

import cbor2

MAP = sys.argv[1] + "/v1/maps/cbor2"
SAMPLES = json.loads((pathlib.Path(__file__).parent / "../samples.json").read_text())
FORMATS = {64: "B", 70: "I", 78: "i", 86: "d"}
FLOAT64 = 86


def send(method: str, url: str, body: bytes, media_type: str) -> bytes:
    headers = {"Content-Type": media_type, "Accept": media_type}
    with urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method)) as reply:
        assert reply.headers["Content-Type"] == media_type
        return bytes(reply.read())


def packed(fields: dict[str, Any]) -> dict[str, Any]:
    """Each list of numbers, or of lists of them, as a typed array."""
    result = dict(fields)
    for name, value in fields.items():
        if not isinstance(value, list) or name in ("points", "segment", "other"):
            continue
        nested = all(isinstance(item, list) for item in value)
        flat = [number for item in value for number in item] if nested else value
        is_one_pair = not nested and name.split("_")[0] in ("from", "to", "at", "box")
        if not is_one_pair and all(type(number) in (int, float) for number in flat):
            result[name] = cbor2.CBORTag(FLOAT64, struct.pack(f"<{len(flat)}d", *flat))
    return result


def column(tag: Any, like: list[Any], name: str) -> list[Any]:
    """A typed array as JSON would list it."""
    numbers = [number for number, in struct.iter_unpack("<" + FORMATS[tag.tag], tag.value)]
    if name == "clear":
        return [(True, False, None)[verdict] for verdict in numbers]
    if len(numbers) == 2 * len(like):
        return [None if math.isnan(x) else [x, y] for x, y in zip(numbers[::2], numbers[1::2])]
    return [None if math.isinf(number) else number for number in numbers]


def as_json(value: Any, like: Any, name: str = "") -> Any:
    if isinstance(value, cbor2.CBORTag):
        return column(value, like, name)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, dict):
        return {key: as_json(part, like[key], key) for key, part in value.items()}
    if isinstance(value, list):
        return [as_json(item, other) for item, other in zip(value, like, strict=True)]
    return value


def compare(url: str, fields: dict[str, Any]) -> None:
    expected = json.loads(send("POST", url, json.dumps(fields).encode(), "application/json"))
    for form in (fields, packed(fields)):
        reply = cbor2.loads(send("POST", url, cbor2.dumps(form), "application/cbor"))
        assert as_json(reply, expected) == expected, f"{fields}: {reply} is not {expected}"


send("PUT", MAP, json.dumps(SAMPLES["map"]).encode(), "application/json")
EDITS = [{"op": "place", "id": "well", "rect": [4, 6, 1, 1], "blocks": ["ground"]}]
EDITED = cbor2.loads(send("PATCH", MAP, cbor2.dumps({"edits": EDITS}), "application/cbor"))
assert EDITED["obstacle_count"] == len(SAMPLES["map"]["obstacles"]) + 1
for query in SAMPLES["queries"]:
    op = query["op"]
    route = sys.argv[1] + "/v1/intersect" if op == "intersect" else f"{MAP}/{op}"
    compare(route, {name: value for name, value in query.items() if name != "op"})
compare(MAP + "/batch", {"queries": SAMPLES["queries"] + [{"op": "none"}]})
print(f"cbor2 gets the answers of JSON for {len(SAMPLES['queries'])} samples.")
