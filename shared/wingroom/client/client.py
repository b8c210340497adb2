"""The client: a method for each route, and two that also wait for their jobs."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from msgspec.structs import replace

from wingroom.api.drawers import Restored
from wingroom.api.removals import FORGET_PREFIX
from wingroom.client.calls.about import AboutCalls
from wingroom.client.calls.activity import ActivityCalls
from wingroom.client.calls.base import path_of
from wingroom.client.calls.branches import BranchCalls
from wingroom.client.calls.content import ContentCalls
from wingroom.client.calls.curation import CurationCalls
from wingroom.client.calls.graph import GraphCalls
from wingroom.client.calls.history import HistoryCalls
from wingroom.client.calls.recall import RecallCalls
from wingroom.client.calls.removals import RemovalCalls
from wingroom.client.calls.rooms import RoomCalls
from wingroom.client.calls.sessions import SessionCalls
from wingroom.client.calls.unasked import UnaskedCalls
from wingroom.client.calls.upkeep import UpkeepCalls
from wingroom.client.calls.wings import WingCalls
from wingroom.errors import BadInputError, UnavailableError
from wingroom.settings import load_settings

if TYPE_CHECKING:
    from wingroom.client.report import IngestReport

AnyPath = str | os.PathLike[str]


class Client(
    ContentCalls,
    RoomCalls,
    RecallCalls,
    UpkeepCalls,
    GraphCalls,
    CurationCalls,
    ActivityCalls,
    BranchCalls,
    HistoryCalls,
    AboutCalls,
    SessionCalls,
    UnaskedCalls,
    WingCalls,
    RemovalCalls,
):
    """Failures are raised as the classes of `wingroom.errors`. Use one client for each thread.

    With no `url`, here or in the settings, the palace's own gateway is started when first needed.
    `timeout` bounds, in seconds, each wait for a connection or an answer.
    """

    def __init__(
        self,
        palace: str | Path | None = None,
        *,
        url: str | None = None,
        token: str | None = None,
        timeout: float | None = None,
    ) -> None:
        settings = load_settings(palace)
        if url:  # a token from the settings belongs to the settings' gateway, and goes nowhere else
            settings = replace(settings, url=url, token=token)
        super().__init__(replace(settings, token=token or settings.token), timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def ingest(
        self,
        paths: AnyPath | Iterable[AnyPath],
        wing: str | None = None,
        room: str | None = None,
        *,
        excludes: Sequence[str] = (),
        share: bool = False,
        dry_run: bool = False,
        confirmed: bool = False,
        force: bool = False,
        wait: Literal["keywords", "vectors", "none"] = "keywords",
    ) -> "IngestReport":
        """Stores files, folders and transcripts, and waits until they can be found by `wait`.

        The wing is by default each path's repository's. If a path cannot be taken, the others
        still are, and then `BadInputError` says why. `ingesting.ingest` gives more control.
        """
        from wingroom.client.ingesting import ingest  # slow to import
        from wingroom.client.report import IngestOptions
        from wingroom.client.waiting import unfinished_ingests, wait_for

        if wait not in ("keywords", "vectors", "none"):
            raise BadInputError(f"cannot wait for {wait!r}; give keywords, vectors or none")
        if isinstance(excludes, str):
            raise TypeError(f"ingest() takes a list of excludes, such as [{excludes!r}]")
        if not isinstance(wing, str | None):
            raise TypeError("ingest() takes several paths as one list, and then the wing's name")
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        if "" in given:  # which would mean the current folder
            raise BadInputError("a path is empty; name a file or folder")
        options = IngestOptions(
            wing,
            room,
            tuple(excludes),
            share=share,
            dry_run=dry_run,
            confirmed=confirmed,
            force=force,
        )
        report = ingest(self, [Path(path) for path in given], options)
        if wait != "none" and not dry_run:
            wait_for(self, [*unfinished_ingests(self, report.wings), *report.job_ids], wait)
        if report.errors:
            raise BadInputError(". ".join(report.errors))
        return report

    def restore(self, drawer_id: str, *, wait: bool = True) -> Restored:
        """Undoes a deletion, by a drawer's id or a removal's, and waits until it can be found.

        Text that was purged comes back with the next ingest or sweep. If an index is out, the
        deletion is undone all the same, and the result's job finishes when the index is back.
        """
        from wingroom.client.waiting import wait_for

        restored = self._call("POST", f"{path_of('drawers', drawer_id)}/restore", Restored)
        # The next sweep has to look at unchanged transcripts too.
        if not restored.job_id or drawer_id.startswith(FORGET_PREFIX):
            for stamps in self.settings.sweeps_folder.glob("*.json"):
                stamps.unlink(missing_ok=True)
        if wait and restored.job_id:
            with suppress(UnavailableError):
                wait_for(self, [restored.job_id], "keywords")
        return restored
