"""Requests that Schemathesis makes from the OpenAPI document.

None may be answered with a 5xx, and each answer must be as the document says: its status, its
headers, its content type and its body.

`python -m tests.fuzzing` is the long form; with `team`, on the stack that is up.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from requests.exceptions import InvalidHeader, InvalidURL
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup

from infra.stack import Stack
from tests.described import CONFORMANCE
from tests.driver import Driver
from wingroom.api.memories import RememberRequest

LONG_EXAMPLES = 60
CHECKS = [not_a_server_error, *CONFORMANCE]


class Outcome(NamedTuple):
    statuses: Counter
    succeeded: set  # the routes that gave a result to check, and not only errors
    failures: dict


def fuzz(palace, examples):
    old, new = (
        palace.client.remember(RememberRequest(f"We use {x} for login.", "fuzz"))
        for x in ("Auth0", "Clerk")
    )
    # Random names would all end at "no such wing", so most give way to real ones.
    real = dict.fromkeys(("wing", "from_wing", "to_wing"), "fuzz") | {
        "proposal_id": new.proposals[0].id
    }
    real |= dict.fromkeys(("drawer_id", "source_drawer", "supersedes", "cursor"), old.drawer_id)
    real |= dict.fromkeys(
        ("at", "as_of", "timestamp", "valid_from", "date_from", "now"), "0001-01-01"
    )
    real |= dict.fromkeys(
        ("valid_to", "known_at", "date_to", "ended", "before"), "9999-12-31T23:59:59"
    )
    url, token = (
        (palace.url, palace.token) if palace.url else (palace.address.url, palace.address.token)
    )
    statuses, succeeded, failures, choose = Counter(), set(), {}, random.Random(0)

    def realistic(value):
        if isinstance(value, dict):
            return {
                key: real[key]
                if key in real and isinstance(own, str) and choose.random() < 0.8
                else realistic(own)
                for key, own in value.items()
            }
        return list(map(realistic, value)) if isinstance(value, list) else value

    def send(case):
        case.body, case.query, case.path_parameters = map(
            realistic, (case.body, case.query, case.path_parameters)
        )
        try:
            answer = case.call(url, headers={"Authorization": f"Bearer {token}"}, timeout=120)
        except (InvalidHeader, InvalidURL, UnicodeError):  # it cannot be sent at all
            return
        statuses[answer.status_code] += 1
        if answer.status_code < 300:
            succeeded.add(case.operation.label)
        failures.update(_failures(case, answer))

    # Without `security`, or many requests would only try a wrong token.
    document = palace.http("GET", "/schema").body | {"security": []}
    schema = schemathesis.openapi.from_dict(document)
    for operation in (each.ok() for each in schema.get_all_operations()):
        for mode in schemathesis.GenerationMode if operation.path != "/api/stop" else ():
            takes_input = operation.body or operation.query
            if takes_input or mode == schemathesis.GenerationMode.POSITIVE:
                _each_example(operation.as_strategy(generation_mode=mode), examples, send)
    return Outcome(statuses, succeeded, failures)


def _failures(case, answer):
    try:
        case.validate_response(answer, checks=CHECKS)
    except FailureGroup as group:
        for failure in group.exceptions:
            told = failure.title, failure.message[:300], answer.content[:300]
            yield (case.operation.label, failure.title), (*told, case.query, case.body)


def _each_example(strategy, examples, act):
    @seed(0)
    @settings(
        max_examples=examples,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        deadline=None,
        database=None,
    )
    @given(strategy)
    def each(example):
        act(example)

    try:
        each()
    except Unsatisfiable:  # nothing that it takes can be wrong
        return


if __name__ == "__main__":
    os.environ["HF_HUB_OFFLINE"] = "1"  # a random name must not be looked for on the hub
    team = (Stack().url("gateway-1"), Stack().token) if sys.argv[1:] == ["team"] else ()
    with Driver(Path(tempfile.mkdtemp(prefix="wingroom-fuzz-")), *team) as driver:
        counts, succeeded, failed = fuzz(driver, LONG_EXAMPLES)
    lines = (f"{label}: {ascii(case)[:900]}" for (label, _), case in failed.items())
    summary = f"{counts.total():,} requests: {dict(counts)}; {len(succeeded)} routes gave a result"
    sys.stdout.write("\n".join([*lines, summary, ""]))
    sys.exit(bool(failed))
