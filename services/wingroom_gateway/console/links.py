"""The addresses of pages, and of the things that the audit log names."""

from urllib.parse import urlencode

from wingroom.api.removals import FORGET_PREFIX

# By the key of an audit entry's detail: the page that shows such a thing, and its parameter.
_PAGES_OF_NAMED = {
    "drawer_id": ("drawer", "id"),
    "proposal_id": ("review", "id"),
    "job_id": ("operations", "job"),
    "triple_id": ("graph", "fact"),
    "token_id": ("people", "token"),
    "user": ("audit", "person"),
}


def link(page: str, **parameters: object) -> str:
    given = urlencode({name: value for name, value in parameters.items() if value})
    path = f"/console/{page}".rstrip("/")
    return f"{path}?{given}" if given else path


def link_to_named(key: str, value: object, wing: str | None) -> str | None:
    """The address of what an audit entry's detail names. A count or a flag has none."""
    if not isinstance(value, str):
        return None
    if key == "room":
        return link("wing", wing=wing, room=value)
    if key == "tunnel_id":
        return link("palace", wing=wing)
    if key == "removal_id":
        return link("forget", id=value) if value.startswith(FORGET_PREFIX) else link("wings")
    if key not in _PAGES_OF_NAMED:
        return None
    page, parameter = _PAGES_OF_NAMED[key]
    return link(page, **{parameter: value})
