"""A game loop on gridsweep: two squads cross an arena while a tower goes up between them.

Each tick is one batch that moves every unit, and one packed request for who sees whom.

    [GRIDSWEEP_URL=http://127.0.0.1:8080] [GRIDSWEEP_TOKEN=...] python3 game_loop.py
"""
import json
import os
import struct
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

TICKS = 60
TEMPLATE = "/v1/maps/example-arena"
MATCH = f"/v1/maps/example-match-{os.getpid()}"
CLONE = f"{MATCH}?clone_of=example-arena&ttl=600"
ARENA = {
    "tile_size": [32, 32],
    "rows": [
        "................",
        "....#...........",
        "....#......~~...",
        "...........~~...",
        "................",
        "................",
        "..........#.....",
        "..........#.....",
    ],
}

server = urlsplit(os.environ.get("GRIDSWEEP_URL", "http://127.0.0.1:8080"))
token = os.environ.get("GRIDSWEEP_TOKEN")
connection = HTTPConnection(server.netloc, timeout=10)  # kept alive between requests

# Every `place` edit that still stands: all that it takes to make the match again.
buildings: list[object] = []
# The state in which we last left the match. Sending it with each request rules out an old copy.
match_etag = ""


@dataclass
class Unit:
    at: list[float]
    goal: list[float]


class MatchLost(Exception):
    """The daemon has no such match, or a copy of it that lacks our latest edits."""


def call(method: str, path: str, body: object = None, etag: str = "") -> tuple[bytes, str]:
    """Sends bytes as they are, and any other body as JSON. Returns the reply and its ETag."""
    packed = isinstance(body, bytes)
    headers = {"Content-Type": "application/octet-stream" if packed else "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    if etag:
        headers["If-Match"] = etag
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        connection.request(method, path, data, headers)
        response = connection.getresponse()
    except ConnectionError:
        # A kept connection may have been closed, and every request here is safe to repeat.
        connection.close()
        connection.request(method, path, data, headers)
        response = connection.getresponse()
    reply = response.read()
    if response.status in (404, 412):
        raise MatchLost(reply.decode())
    if response.status >= 400:
        raise RuntimeError(f"{method} {path}: {reply.decode()}")
    return reply, response.getheader("ETag", "")


def call_match(method: str, path: str, body: object) -> bytes:
    global match_etag
    reply, match_etag = call(method, path, body, match_etag)
    return reply


def create_match() -> None:
    global match_etag
    call("PUT", TEMPLATE, ARENA)
    _, match_etag = call("PUT", CLONE)
    if buildings:
        call_match("PATCH", MATCH, {"edits": buildings})


def ask(query: str, body: object) -> bytes:
    """A match is kept in memory only, so after a restart or a failover it has to be made again."""
    try:
        return call_match("POST", f"{MATCH}/{query}", body)
    except MatchLost:
        print("the match is gone or out of date: rebuilding it")
        create_match()
        return call_match("POST", f"{MATCH}/{query}", body)


def move(units: list[Unit], edits: list[object]) -> None:
    queries = [
        {"op": "move", "from": unit.at, "to": unit.goal, "radius": 10, "max_distance": 12}
        for unit in units
    ]
    reply = json.loads(ask("batch", {"edits": edits, "queries": queries}))
    for unit, result in zip(units, reply["results"]):
        if "error" in result:
            raise RuntimeError(result["error"]["detail"])
        unit.at = result["position"] or unit.at


def count_sightings(viewers: list[Unit], targets: list[Unit]) -> int:
    rays = b"".join(struct.pack("<4f", *a.at, *b.at) for a in viewers for b in targets)
    return ask("rays", rays).count(0)


def main() -> None:
    red = [Unit([16, y], [496, 256 - y]) for y in (16, 112, 208)]
    blue = [Unit(unit.goal, unit.at) for unit in red]

    create_match()
    for tick in range(1, TICKS + 1):
        edits: list[object] = []
        if tick == 5:
            edits.append({"op": "place", "id": "tower", "rect": [7, 3, 2, 2]})
        buildings.extend(edits)
        if tick == 12:
            call("DELETE", MATCH)  # what a restart of the daemon would do
        if tick == 14:
            call("PUT", CLONE)  # like reaching a node that has an old copy
        move(red + blue, edits)
        sightings = count_sightings(red, blue)
        if tick % 10 == 0:
            places = " ".join(f"{int(unit.at[0])},{int(unit.at[1])}" for unit in red)
            print(f"tick {tick}: red at {places}, {sightings} lines of sight")
    call("DELETE", MATCH)


if __name__ == "__main__":
    main()
