"""Talking to Neo4j, and how a version of a triple is held there."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from urllib.parse import unquote, urlsplit

from msgspec.structs import asdict
from neo4j import GraphDatabase, Record, Transaction, TrustCustomCAs
from neo4j.exceptions import ConfigurationError, DriverError, Neo4jError

from wingroom.backends.tls import private_ca
from wingroom.errors import BadInputError, UnavailableError
from wingroom.ledger.triples import TripleRow
from wingroom.times import from_micros, to_micros

CONNECT_SECONDS = 3
TRANSACTION_SECONDS = 30
_TIMES = ("valid_from", "valid_to", "recorded_at", "known_from", "known_to")


class Cypher:
    """A transaction. Values reach it only as parameters."""

    def __init__(self, transaction: Transaction, prefix: str) -> None:
        self._transaction, self._prefix = transaction, prefix

    def __call__(self, statement: str, **values: object) -> list[Record]:
        """Runs a Cypher statement.

        `@` in a statement starts the name of a label, a type or an index, which is prefixed.
        """
        parameters = {name: _stored(value) for name, value in values.items()}
        return list(self._transaction.run(statement.replace("@", self._prefix), parameters))


class Neo4jServer:
    """All that it makes is named with `prefix`, and it leaves the rest of the database alone."""

    def __init__(self, url: str, prefix: str = "Wingroom") -> None:
        self._prefix = prefix
        try:
            parts = urlsplit(url)
            login = parts.username and (unquote(parts.username), unquote(parts.password or ""))
            self._database = parts.path.strip("/") or None
            scheme = parts.scheme
            encryption: dict[str, Any] = {}
            authority = private_ca(url)
            if authority:  # the driver takes one only with a scheme that says nothing of TLS
                scheme = scheme.partition("+")[0]
                encryption = {"encrypted": True, "trusted_certificates": TrustCustomCAs(authority)}
            self._driver = GraphDatabase.driver(
                f"{scheme}://{parts.netloc.rpartition('@')[2]}",
                auth=login or None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                liveness_check_timeout=0,  # or a pooled connection to a hung server blocks for long
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                **encryption,
            )
        except (ConfigurationError, ValueError) as error:
            raise BadInputError(
                "neo4j_url is no address; write bolt://HOST:7687 or bolt://USER:PASSWORD@HOST:7687"
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[Cypher]:
        try:
            with (
                self._driver.session(database=self._database) as session,
                session.begin_transaction(timeout=TRANSACTION_SECONDS) as transaction,
            ):
                yield Cypher(transaction, self._prefix)
        except (DriverError, Neo4jError, OSError) as error:
            # Its message may quote a value, and a log holds no stored text.
            cause = error.code if isinstance(error, Neo4jError) else type(error).__name__
            raise UnavailableError(
                f"Neo4j does not answer ({cause}); check that it is running"
            ) from error

    def ping(self) -> None:
        with self.transaction() as cypher:
            cypher("RETURN 1")

    def close(self) -> None:
        self._driver.close()


def properties_of(row: TripleRow) -> dict[str, object]:
    return {name: _stored(value) for name, value in asdict(row).items()}


def row_of(properties: Mapping[str, Any]) -> TripleRow:
    values: dict[str, Any] = {
        name: from_micros(value) if name in _TIMES else value for name, value in properties.items()
    }
    return TripleRow(**values)


def _stored(value: object) -> object:
    return to_micros(value) if isinstance(value, datetime) else value
