"""Writing the document from the routes' signatures and docstrings.

A route's module is its tag, and its function's name is its operation id. Its decorator may add:

- `refuses`: error statuses besides those that follow from what it takes;
- `also_answers`: other statuses that come with its usual body;
- `fields_of`: the request whose fields describe the parameters of the same name;
- `takes_upload`: its body may be a multipart form of files.
"""

import inspect
import sys
from collections import defaultdict
from functools import cache
from http import HTTPStatus
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import msgspec
from litestar import Response
from litestar.constants import RESERVED_KWARGS
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg
from litestar.response import Stream

from wingroom import __version__
from wingroom.api.base import IDEMPOTENCY_HEADER
from wingroom.api.branches import BRANCH_HEADER
from wingroom_gateway.errors import Error
from wingroom_gateway.openapi import schemas, statuses
from wingroom_gateway.openapi.schemas import Schema, schema_of
from wingroom_gateway.resends import KEY, ONCE_ONLY
from wingroom_gateway.routes import ROUTES

_ABOUT = (
    "The long-term memory that a team and its coding agents share. A palace has a wing for each "
    "project; a wing has a room for each topic; and a drawer is a verbatim piece of a file, a "
    "note or a conversation. Every error is a JSON object with an `error` field."
)
_TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "description": "A user's token, or the palace owner's. `serve` on loopback needs none.",
}
_UPLOAD = {
    "title": "Upload",
    "description": "Files for the gateway to read, as `wingroom ingest` would.",
    "type": "object",
    "required": ["wing", "file"],
    "properties": {
        "wing": {"type": "string", "description": "The wing, which is created if it is new."},
        "room": {"type": "string", "description": "One room for all of the files."},
        "dry_run": {"type": "boolean", "description": "Tell what would happen, and store nothing."},
        "file": {
            "type": "array",
            "items": {"type": "string", "format": "binary"},
            "description": "Text files and documents. Each replaces an earlier upload of its name.",
        },
    },
}
_BRANCH = {
    "name": BRANCH_HEADER,
    "in": "header",
    "description": "Hashes of the branch that the caller is on. Its memories then rank as current.",
    "schema": {"type": "string"},
}
_RESEND = {
    "name": IDEMPOTENCY_HEADER,
    "in": "header",
    "description": "Random and secret. For an hour, the same request with it is done only once.",
    "schema": {"type": "string", "pattern": f"^{KEY.pattern}$"},
}
_BOUNDS = ("ge", "gt", "le", "lt", "min_length", "max_length", "pattern")


@cache
def encoded_document() -> bytes:
    return msgspec.json.encode(_document())


def _document() -> Schema:
    paths: dict[str, Schema] = defaultdict(dict)
    tags, kinds = {}, [Error]
    for route in ROUTES:
        (path,), (method,) = route.paths, route.http_methods
        hints = get_type_hints(route.fn, include_extras=True)
        paths[path.replace(":str", "")][method.lower()] = _operation(route, hints)
        tags[_tag(route)] = sys.modules[route.fn.__module__].__doc__
        kinds += [hints.get("data", NoneType), _result_type(hints)]
    return {
        "openapi": "3.1.0",
        "info": {"title": "Wingroom", "version": __version__, "description": _ABOUT},
        "servers": [{"url": "/"}],
        "security": [{"token": []}],
        "tags": [{"name": name, "description": about} for name, about in tags.items()],
        "paths": paths,
        "components": {
            "schemas": schemas.components(kinds) | {"Upload": _UPLOAD},
            "responses": statuses.refusal_responses(),
            "headers": statuses.HEADERS,
            "securitySchemes": {"token": _TOKEN},
        },
    }


def _tag(route: HTTPRouteHandler) -> str:
    return route.fn.__module__.rpartition(".")[2]


def _operation(route: HTTPRouteHandler, hints: dict[str, Any]) -> Schema:
    needs_token = route.security is None
    parameters = [
        _parameter(route, argument, hints[name])
        for name, argument in inspect.signature(route.fn).parameters.items()
        if name not in RESERVED_KWARGS
    ]
    refusals = statuses.refusals_of(
        needs_token=needs_token,
        takes_input=bool(parameters) or "data" in hints,
        takes_body="data" in hints,
        may_write="GET" not in route.http_methods,
    )
    responses = {
        status: {"$ref": f"#/components/responses/{statuses.REFUSALS[status].name}"}
        for status in (*refusals, *route.opt.get("refuses", ()))
    }
    for status in (route.status_code, *route.opt.get("also_answers", ())):
        responses[status] = _answer(route, status, _result_type(hints))
    operation: Schema = {
        "operationId": route.fn.__name__,
        "tags": [_tag(route)],
        "summary": route.fn.__name__.replace("_", " ").capitalize(),
        "description": inspect.getdoc(route.fn),
        "parameters": parameters,
        "responses": {str(status): responses[status] for status in sorted(responses)},
    }
    if "data" in hints:
        operation["requestBody"] = _body(route, hints["data"])
    (path,) = route.paths
    if "GET" not in route.http_methods and path.replace(":str", "") in ONCE_ONLY:
        parameters.append(_RESEND)
    if needs_token:
        parameters.append(_BRANCH)
    else:
        operation["security"] = []
    return operation


def _parameter(route: HTTPRouteHandler, argument: inspect.Parameter, hint: object) -> Schema:
    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    declared = next((mark for mark in marks if isinstance(mark, ParameterKwarg)), ParameterKwarg())
    bounds = msgspec.Meta(**{name: getattr(declared, name) for name in _BOUNDS})
    schema = schema_of(Annotated[_without_none(kind), bounds])
    if argument.default not in (argument.empty, None):
        schema["default"] = argument.default
    description = declared.description
    if description is None and "fields_of" in route.opt:
        description = schemas.field_descriptions(route.opt["fields_of"])[argument.name]
    (path,) = route.paths
    return {
        "name": declared.query or argument.name,
        "in": "path" if f"{{{argument.name}:" in path else "query",
        "description": description,
        "required": argument.default is argument.empty,
        "schema": schema,
    }


def _body(route: HTTPRouteHandler, hint: object) -> Schema:
    kind = _without_none(hint)
    content = {"application/json": {"schema": schema_of(kind)}}
    if route.opt.get("takes_upload"):
        content["multipart/form-data"] = {"schema": {"$ref": "#/components/schemas/Upload"}}
    return {"required": kind is hint, "content": content}


def _answer(route: HTTPRouteHandler, status: int, kind: object) -> Schema:
    headers = statuses.header_references()
    for header in route.response_headers or ():
        headers[header.name] = {"description": header.description, "schema": {"type": "string"}}
    answer: Schema = {"description": HTTPStatus(status).phrase, "headers": headers}
    if kind is bytes:
        media_type = route.media_type.partition(";")[0]
        binary = {} if media_type.startswith("text/") else {"format": "binary"}
        answer["content"] = {media_type: {"schema": {"type": "string", **binary}}}
    elif kind is not NoneType:
        answer["content"] = {"application/json": {"schema": schema_of(kind)}}
    return answer


def _result_type(hints: dict[str, Any]) -> Any:  # noqa: ANN401  # a type hint
    result = hints["return"]
    if get_origin(result) is Response:
        return get_args(result)[0]
    return bytes if result is Stream else result


def _without_none(hint: object) -> object:
    """Takes None out of a type, since an optional parameter or body is left out, and never null."""
    if get_origin(hint) not in (Union, UnionType):
        return hint
    (kind,) = (each for each in get_args(hint) if each is not NoneType)
    return kind
