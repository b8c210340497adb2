"""Users, their tokens, and their roles in wings."""

from datetime import datetime
from typing import Literal

from wingroom.api.base import Request, Result

RoleName = Literal["reader", "writer", "admin"]


class NewUser(Request, frozen=True):
    """A user to add."""

    name: str
    """The name that grants and citations will use."""
    admin: bool = False
    """Whether they administer the whole palace."""


class User(Result, frozen=True):
    name: str
    admin: bool


class NewToken(Request, frozen=True):
    """A token to create."""

    user: str
    """The name of the user whose token it is."""
    expires: str | None = None
    """A time, or a span such as `90d` or `12h`. Without it the token never expires."""


class Token(Result, frozen=True):
    """A user's token. `token` is given once, on creation: the ledger keeps only its hash."""

    id: str
    user: str
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    token: str | None = None


class NewGrant(Request, frozen=True):
    """A role to give."""

    user: str
    """A user's name, or `everyone`."""
    wing: str
    """The wing that the role is in."""
    role: RoleName
    """A reader searches, a writer also stores, and an admin also manages the wing."""


class Grant(Result, frozen=True):
    user: str
    wing: str
    role: RoleName


class Revocation(Request, frozen=True):
    """A role or tokens to take away."""

    subject: str
    """A token, a token's id, or a user whose tokens all go. With `wing`, a user."""
    wing: str | None = None
    """The wing in which the user loses their role."""


class Revoked(Result, frozen=True):
    revoked: int


class SignInLink(Result, frozen=True):
    """A link whose `path`, on the gateway, signs a browser in to the console once."""

    path: str
    expires_at: datetime
