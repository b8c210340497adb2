"""`taxonomy` and `tunnels`: what leads to a room, and where it leads."""

from typing import Annotated, Literal

from msgspec import Meta

from wingroom.api.base import Request, Result
from wingroom.api.drawers import Drawer
from wingroom.api.taxonomy import TaxonomyEdit, TaxonomyEntry
from wingroom.api.tunnels import NewTunnel, Tunnel
from wingroom.client import Client
from wingroom.errors import NotFoundError
from wingroom.identity import name_key
from wingroom_mcp.tool import Brief, Caller, needed, tool


class TaxonomyArguments(Request, frozen=True):
    action: Literal["list", "edit"]
    wing: str | None = None
    room: str | None = None
    keywords: list[str] | None = None


class Taxonomy(Result, frozen=True):
    action: str
    entries: list[TaxonomyEntry]


class TunnelArguments(Request, frozen=True):
    action: Literal["list", "create", "find", "follow", "delete"] = "list"
    from_wing: str | None = None
    from_room: str | None = None
    to_wing: str | None = None
    to_room: str | None = None
    label: str | None = None
    id: str | None = None
    limit: Annotated[int, Meta(ge=1, description="How many drawers follow brings.")] = 5


class Tunnels(Brief, frozen=True):
    tunnels: list[Tunnel]
    drawers: list[Drawer] | None = None


@tool("destroys")
def taxonomy(caller: Caller, asked: TaxonomyArguments) -> Taxonomy:
    """List the keywords that route a search to each room, or replace one room's keywords."""
    if asked.action == "list":
        return Taxonomy("list", caller.client.taxonomy(asked.wing))
    edit = TaxonomyEdit(
        needed(asked.wing, "wing", "edit"),
        needed(asked.room, "room", "edit"),
        needed(asked.keywords, "keywords", "edit"),
    )
    return Taxonomy("edit", [caller.client.edit_taxonomy(edit)])


@tool("destroys")
def tunnels(caller: Caller, asked: TunnelArguments) -> Tunnels:
    """Links between the rooms of two wings. `list` them; `find` those between from_wing and
    to_wing; `follow` those that leave from_wing and from_room, for the drawers beyond; `create`
    one from its two ends and a label; `delete` a hand-made one by its two ends or its id."""
    client = caller.client
    match asked.action:
        case "list" | "find":
            wings = filter(None, (asked.from_wing, asked.to_wing))
            return Tunnels(client.tunnels(*wings))
        case "follow":
            wing = needed(asked.from_wing, "from_wing", "follow")
            room = needed(asked.from_room, "from_room", "follow")
            followed = client.follow_tunnels(wing, room, asked.limit)
            return Tunnels(followed.tunnels, followed.drawers)
        case "create":
            return Tunnels([client.create_tunnel(_between(asked))])
        case "delete":
            return Tunnels([client.delete_tunnel(asked.id or _id_of(_between(asked), client))])


def _between(asked: TunnelArguments) -> NewTunnel:
    return NewTunnel(
        needed(asked.from_wing, "from_wing", asked.action),
        needed(asked.from_room, "from_room", asked.action),
        needed(asked.to_wing, "to_wing", asked.action),
        needed(asked.to_room, "to_room", asked.action),
        asked.label,
    )


def _id_of(wanted: NewTunnel, client: Client) -> str:
    ends = _ends([wanted.from_wing, wanted.to_wing], [wanted.from_room, wanted.to_room])
    for each in client.tunnels(wanted.from_wing, wanted.to_wing):
        if each.id and _ends(each.wings, [each.room, each.to_room or each.room]) == ends:
            return each.id
    raise NotFoundError("no hand-made tunnel joins those rooms; see which do with the action list")


def _ends(wings: list[str], rooms: list[str]) -> set[tuple[str, str]]:
    """Gives a tunnel's two ends, in no order, since it goes both ways."""
    return set(zip(map(name_key, wings), map(name_key, rooms), strict=True))
