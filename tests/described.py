"""Holding one answer of the gateway to its OpenAPI document."""

import json

import requests
import schemathesis
from schemathesis.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CONFORMANCE = [
    status_code_conformance,
    response_headers_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def assert_described(document, method, path, answer):
    """Checks the status, headers and body of an answer that `driver.request` gave."""
    case = schemathesis.openapi.from_dict(document)[path][method].Case()
    response = schemathesis.Response(
        status_code=answer.status,
        headers={name: [value] for name, value in answer.headers.items()},
        content=json.dumps(answer.body).encode(),
        request=requests.Request(method, f"http://localhost{path}").prepare(),
        elapsed=0,
        verify=False,
    )
    case.validate_response(response, checks=CONFORMANCE)
