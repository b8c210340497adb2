"""Where things go in the console's pictures. Nothing here knows of HTML."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple, TypeVar

from wingroom.api.graph import Triple
from wingroom.text.triples import entity_key

MAP_ASPECT = 1.2  # over 1, tiles come out wider than high, which suits the names in them
FAN_ANGLE = 0.6  # between the far nodes behind one neighbour, where there is room
RINGS = ((0, 0), (250, 150), (410, 250))  # half the width and the height of each hop's ring
RING_NODES = 12  # more neighbours than this overlap on a ring, and go in two columns
RING_NAME_CHARS = 22  # so do longer names
BEND = 30  # parts two links that run opposite ways, and their labels
ROW_HEIGHT = 26
COLUMN_X = 150  # from the centre to where a column's names begin

_T = TypeVar("_T")


class Box(NamedTuple):
    """A rectangle, in percent of the picture."""

    x: float = 0
    y: float = 0
    width: float = 100
    height: float = 100


def tiles(sized: Sequence[tuple[_T, float]], box: Box) -> Iterator[tuple[_T, Box]]:
    """A treemap: the largest come first, and each half of the weight gets its share of the box."""
    if len(sized) < 2:
        yield from ((item, box) for item, _ in sized)
        return
    total, cut = sum(size for _, size in sized), 1
    while cut < len(sized) - 1 and sum(size for _, size in sized[: cut + 1]) <= total / 2:
        cut += 1
    share = sum(size for _, size in sized[:cut]) / total
    x, y, width, height = box
    if width * MAP_ASPECT >= height:
        parts = (
            Box(x, y, width * share, height),
            Box(x + width * share, y, width * (1 - share), height),
        )
    else:
        parts = (
            Box(x, y, width, height * share),
            Box(x, y + height * share, width, height * (1 - share)),
        )
    yield from tiles(sized[:cut], parts[0])
    yield from tiles(sized[cut:], parts[1])


class Node(NamedTuple):
    name: str
    x: float
    y: float
    hop: int


class Edge(NamedTuple):
    start: Node
    end: Node
    label: str
    bend: float = 0  # how far its middle stands to the left of a straight line

    def point(self, share: float) -> tuple[float, float]:
        """Where the link is, after this share of its way."""
        across, down = self.end.x - self.start.x, self.end.y - self.start.y
        aside = 4 * share * (1 - share) * self.bend / (math.hypot(across, down) or 1)
        x = self.start.x + across * share + down * aside
        y = self.start.y + down * share - across * aside
        return round(x, 1), round(y, 1)


def neighbourhood(
    entity: str, ever: Sequence[Triple], held: Sequence[Triple]
) -> tuple[list[Node], list[Edge]]:
    """Places go by all that `ever` held, so that nothing jumps when the date moves."""
    names, links = {entity_key(entity): entity}, defaultdict(list)
    for triple in reversed(ever):
        one, other = entity_key(triple.subject), entity_key(triple.object)
        names |= {one: triple.subject, other: triple.object}
        links[one].append(other)
        links[other].append(one)
    centre = entity_key(entity)
    near = sorted(set(links[centre]) - {centre})
    far = list(
        dict.fromkeys(key for own in near for key in links[own] if key not in (centre, *near))
    )
    angles = {centre: 0.0} | {key: math.tau * (n + 0.5) / len(near) for n, key in enumerate(near)}
    behind = {key: [each for each in far if each in links[key]] for key in near}
    for parent, own in behind.items():
        step = min(FAN_ANGLE, math.tau / len(near) / max(len(own), 1) * 1.5)
        for place, key in enumerate(own):
            angles.setdefault(key, angles[parent] + step * (place + 1 - len(own) / 2))
    nodes = {}
    for hop, keys in enumerate(([centre], near, far)):
        for key in keys:
            x, y = RINGS[hop][0] * math.cos(angles[key]), RINGS[hop][1] * math.sin(angles[key])
            nodes[key] = Node(names[key], round(x, 1), round(y, 1), hop)
    labels = defaultdict(list)
    for triple in held:
        ends = entity_key(triple.subject), entity_key(triple.object)
        if nodes.keys() >= set(ends):
            labels[ends].append(triple.predicate)
    edges = [
        Edge(nodes[one], nodes[other], ", ".join(own), BEND if (other, one) in labels else 0)
        for (one, other), own in labels.items()
    ]
    shown = {nodes[centre], *(node for edge in edges for node in edge[:2])}
    return sorted(shown), edges


def fits_rings(entity: str, triples: Sequence[Triple]) -> bool:
    """Tells whether the entity's neighbours are few enough, and their names short enough."""
    names = {entity_key(name) for triple in triples for name in (triple.subject, triple.object)}
    neighbours = names - {entity_key(entity)}
    return len(neighbours) <= RING_NODES and all(len(name) <= RING_NAME_CHARS for name in names)


class Branch(NamedTuple):
    """The neighbours on one side of the centre that one predicate links to it, in one direction."""

    predicate: str
    is_incoming: bool
    side: int  # -1 for the left, and 1 for the right
    y: float  # of its label; each neighbour has a row of its own under that
    nodes: list[Node]


def columns(entity: str, held: Sequence[Triple]) -> list[Branch]:
    """Lists many neighbours on both sides of the centre, by predicate and then by name."""
    links = {}
    for triple in held:
        is_incoming = entity_key(triple.subject) != entity_key(entity)
        name = triple.subject if is_incoming else triple.object
        links[triple.predicate, is_incoming, entity_key(name)] = name
    ordered = sorted(links)
    half = math.ceil(len(ordered) / 2)
    branches = []
    for side, own in ((-1, ordered[:half]), (1, ordered[half:])):
        row = 1
        for (predicate, is_incoming), group in groupby(own, key=lambda link: link[:2]):
            nodes = [
                Node(links[link], side * COLUMN_X, place * ROW_HEIGHT, 1)
                for place, link in enumerate(group, row + 1)
            ]
            branches.append(Branch(predicate, is_incoming, side, row * ROW_HEIGHT, nodes))
            row += len(nodes) + 1
    return branches


class Axis(NamedTuple):
    first: datetime
    last: datetime

    @classmethod
    def over(cls, times: Sequence[datetime]) -> "Axis":
        """Makes an axis that spans some times, with a margin on each side where time allows one."""
        first, last = min(times), max(times)
        margin = max((last - first) / 20, timedelta(days=2))
        try:
            return cls(first - margin, last + margin)
        except OverflowError:
            return cls(first, last)

    def percent(self, time: datetime) -> float:
        return round(min(max((time - self.first) / (self.last - self.first), 0), 1) * 100, 2)
