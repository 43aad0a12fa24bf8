"""A skirmish over plain HTTP: two squads march on each other's keep, and a tower goes up between.

Each tick is one batch that moves every unit, picks their targets and lifts red's fog.

    [GRIDSWEEP_URL=http://127.0.0.1:8080] [GRIDSWEEP_TOKEN=...] python3 game_loop.py
"""
import base64
import json
import os
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

TICKS = 120
RED, BLUE = 0, 1
TEMPLATE = "/v1/maps/example-arena"
MATCH = f"/v1/maps/example-match-{os.getpid()}"
CLONE = f"{MATCH}?clone_of=example-arena&ttl=600"
ARENA = {
    "rows": [
        "..............................",
        "..............##..............",
        "..............##......~~~.....",
        "......................~~~.....",
        "..............................",
        "..............................",
        "..............................",
        "..............................",
        ".....~~~......................",
        ".....~~~......##..............",
        "..............##..............",
        "..............................",
    ],
    "obstacles": [
        {"id": "red-keep", "rect": [0, 5, 2, 2]},
        {"id": "blue-keep", "rect": [28, 5, 2, 2]},
    ],
}
# Each team's order has the team's own index.
ORDERS = [{"to_obstacle": "blue-keep"}, {"to_obstacle": "red-keep"}]

server = urlsplit(os.environ.get("GRIDSWEEP_URL", "http://127.0.0.1:8080"))
token = os.environ.get("GRIDSWEEP_TOKEN")
connection = HTTPConnection(server.netloc, timeout=10)  # kept alive between requests

# Every `place` edit that still stands: all that it takes to make the match again.
buildings: list[object] = []
# The state in which we last left the match. Sending it with each request rules out an old copy.
match_etag = ""


@dataclass
class Unit:
    team: int
    at: list[float]
    state: int = 0
    health: int = 20


class MatchLost(Exception):
    """The daemon has no such match, or a copy of it that lacks our latest edits."""


def call(method: str, path: str, body: object = None, etag: str = "") -> tuple[bytes, str]:
    """Returns the reply and its ETag."""
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    if etag:
        headers["If-Match"] = etag
    data = None if body is None else json.dumps(body).encode()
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
        create_match()
        return call_match("POST", f"{MATCH}/{query}", body)


def squad(team: int, x: float, count: int) -> list[Unit]:
    return [Unit(team, [x + i % 3, 3.5 + i // 3]) for i in range(count)]


def play(units: list[Unit], edits: list[object]) -> list[Any]:
    """Returns the crowd's step, the targets and red's fog."""
    at = [unit.at for unit in units]
    team = [unit.team for unit in units]
    state = [unit.state for unit in units]
    queries = [
        {"op": "crowd", "at": at, "state": state, "orders": ORDERS, "order": team,
         "radius": 0.4, "max_distance": 0.25},
        {"op": "targets", "at": at, "team": team, "range": 4},
        {"op": "fov", "viewers": {"at": [u.at for u in units if u.team == RED]}, "range": 6},
    ]
    results: list[Any] = json.loads(ask("batch", {"edits": edits, "queries": queries}))["results"]
    buildings.extend(edits)
    for result in results:
        if "error" in result:
            raise RuntimeError(result["error"]["detail"])
    return results


def main() -> None:
    create_match()
    units = squad(RED, 3.5, 18) + squad(BLUE, 24.5, 12)
    for tick in range(1, TICKS + 1):
        if tick == 12:
            call("DELETE", MATCH)  # what a restart of the daemon would do
        if tick == 14:
            call("PUT", CLONE)  # like reaching a node that has an old copy
        tower = {"op": "place", "id": "tower", "rect": [14, 5, 2, 2]}
        step, aims, fog = play(units, [tower] if tick == 5 else [])

        for unit, at, state, target in zip(units, step["at"], step["state"], aims["target"]):
            unit.at, unit.state = at, state
            if target >= 0:
                units[target].health -= 1
        units = [unit for unit in units if unit.health > 0]

        if tick % 20 == 0:
            red = sum(unit.team == RED for unit in units)
            seen = sum(bin(byte).count("1") for byte in base64.b64decode(fog["bitmap"]))
            print(f"tick {tick}: {red} red, {len(units) - red} blue, "
                  f"{step['status'].count(1)} arrived; red sees {seen} tiles")
    print(f"buildings: {json.loads(call_match('GET', MATCH, None))['obstacle_count']}")
    call("DELETE", MATCH)


if __name__ == "__main__":
    main()
