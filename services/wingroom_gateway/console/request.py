"""A request from a browser, with its session, its form, and the page that answers it."""

import hmac
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib.resources import files
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

import jinja2
from litestar import MediaType, Response
from litestar.response import Redirect

from wingroom.auth import sessions
from wingroom.errors import BadInputError, ForbiddenError, LimitError
from wingroom.identity import DIARY_WING
from wingroom.ledger.sql.paging import Paged, Window, page_of_list
from wingroom.rooms.wings import list_wings
from wingroom_gateway.auth import Authenticator
from wingroom_gateway.console import filters, links
from wingroom_gateway.query_string import check_query_string
from wingroom_gateway.request import GatewayRequest

Page = Response[str]

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
MOST_FIELDS = 50
USUAL_ROWS = 40
MOST_ROWS = 200  # on a page of a list, which `rows` in the address can ask for

_Item = TypeVar("_Item")


class ConsoleRequest(GatewayRequest):
    @property
    def authenticator(self) -> Authenticator:
        authenticator: Authenticator = self.app.state.authenticator
        return authenticator

    @property
    def cookie_name(self) -> str:
        """Browsers share cookies between ports, and each palace on a machine has its own port."""
        return f"wingroom-{self.headers.get('host', '').rpartition(':')[2][-5:].strip('[]')}"

    @property
    def secret(self) -> str:
        return self.cookies.get(self.cookie_name, "")

    @property
    def proof(self) -> str:
        """What a form sends back, to show that it came from one of this session's pages."""
        return self.signed("form")

    async def on_thread(self, work: Callable[..., _Item], *arguments: object) -> _Item:
        """Draws a page or acts on a form, within the user's share of the gateway's threads."""
        sort = "console", self.user.name, self.method
        return await self.capacity.work.run(partial(work, *arguments), sort)

    def signed(self, text: str) -> str:
        return hmac.new(self.secret.encode(), text.encode(), "sha256").hexdigest()

    def check_proof(self) -> None:
        if not hmac.compare_digest(self.given("proof").encode(), self.proof.encode()):
            raise ForbiddenError("this form is not from your present session; send it again")

    @property
    def address(self) -> str:
        """Gives the address of the page that is shown.

        After a refused form, that is the form's page.
        """
        return str(self.state.get("address") or f"{self.url.path}?{self.url.query}".rstrip("?"))

    def address_with(self, **changes: object) -> str:
        own = urlsplit(self.address)
        parameters = {**dict(parse_qsl(own.query)), **changes}
        query = urlencode({name: value for name, value in parameters.items() if value})
        return f"{own.path}?{query}".rstrip("?")

    @property
    def fields(self) -> dict[str, str]:
        """Gives the fields of the form that was sent."""
        return dict(self.state.get("fields", {}))

    def given(self, name: str) -> str:
        """A field of the form, or else of the address. One that is missing is empty."""
        if "address" in self.state:
            return dict(parse_qsl(urlsplit(self.address).query)).get(name, "").strip()
        return str((self.fields or self.query_params).get(name, "")).strip()

    def optional(self, name: str) -> str | None:
        return self.given(name) or None

    def number(self, name: str, usual: int, most: int = 2**53) -> int:
        given = self.given(name) or str(usual)
        if not (given.isascii() and given.isdigit() and len(given) < 17 and int(given) <= most):
            raise BadInputError(f"{name} is no number up to {most:,}; correct the address")
        return int(given)

    def typed_into(self, action: str, hidden: Mapping[str, object]) -> dict[str, str]:
        """What was typed into one of a page's forms, if that is the one which was just refused."""
        sent = self.fields
        identity = {name: str(value or "") for name, value in hidden.items() if name != "seen"}
        is_same = all(sent.get(name, "") == value for name, value in identity.items())
        return sent if is_same and self.url.path == links.link(action) else {}

    def window(self, name: str = "page", rows: int = USUAL_ROWS) -> Window:
        """The part of a list that the address asks for. Each list on a page has its own name."""
        return Window(self.number(name, 1) or 1, self.number("rows", rows, MOST_ROWS) or rows)

    def paged(
        self, items: Sequence[_Item], name: str = "page", rows: int = USUAL_ROWS
    ) -> Paged[_Item]:
        return page_of_list(items, self.window(name, rows))

    def wings_to_read(self) -> list[str]:
        return [wing.name for wing in list_wings(self.palace, self.user)]

    def wings_to_write(self) -> list[str]:
        """Lists the wings that the viewer writes to, so that no page offers a button in vain."""
        return [w.name for w in list_wings(self.palace, self.user) if w.role != "reader"]

    def wings_to_administer(self) -> list[str]:
        """Lists the wings that the viewer administers.

        The diaries' wing is no one's to administer.
        """
        wings = list_wings(self.palace, self.user)
        return [wing.name for wing in wings if wing.role == "admin" and wing.name != DIARY_WING]

    def page(self, template: str, status: int = 200, **shown: object) -> Page:
        text = (
            templates()
            .get_template(f"{template}.html")
            .render(request=self, viewer=self.scope.get("user"), template=template, **shown)
        )
        return Response(text, media_type=MediaType.HTML, status_code=status, headers=HEADERS)


def go_to(page: str, **parameters: object) -> Redirect:
    return Redirect(links.link(page, **parameters), status_code=303)


async def admit(request: ConsoleRequest) -> None:
    """Checks a request before its page runs.

    A page needs a session unless it says that it is public, so a new one starts out closed.
    """
    request.authenticator.last_used = time.monotonic()
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    request.authenticator.check_browser(host, None, None)  # a link from anywhere may lead here
    check_query_string(request.scope)
    if not request.route_handler.opt.get("public"):
        identify = partial(sessions.viewer_of, request.palace, request.secret)
        request.scope["user"] = await request.capacity.authentication.run(identify)
    if request.method == "POST":
        site = request.headers.get("sec-fetch-site")
        is_own = site == "same-origin" if site else not origin or origin.partition("://")[2] == host
        if not is_own:
            raise ForbiddenError("this form is not from the console; reload its page and try again")
        request.state.fields = await _read_fields(request)


async def _read_fields(request: ConsoleRequest) -> dict[str, str]:
    if "transfer-encoding" in request.headers:
        raise BadInputError("the form does not state its length; send it from a browser")
    length = int(request.headers.get("content-length", 0))
    LimitError.check(
        "the form's size in bytes", length, "body_bytes", request.palace.settings.limits.body_bytes
    )
    if request.content_type[0] == "multipart/form-data":
        fields = await request.multipart_fields()
    else:
        try:
            fields = dict(parse_qsl((await request.body()).decode(), max_num_fields=MOST_FIELDS))
        except ValueError as error:
            raise BadInputError("the form is malformed; reload its page and try again") from error
    if any("\0" in value for value in fields.values()):
        raise BadInputError("the form has a NUL character; remove it")
    return {name: value.replace("\r\n", "\n") for name, value in fields.items()}


@cache
def asset(name: str) -> bytes:
    return (files(__package__) / "static" / name).read_bytes()


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=filters.shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= filters.FILTERS
    environment.globals |= {
        "link": links.link,
        "link_to_named": links.link_to_named,
        "new_key": secrets.token_hex,
    }
    return environment
