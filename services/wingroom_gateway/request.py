"""A request: its palace, its viewer, and a body that is read within the limits."""

import asyncio
import codecs
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from litestar import Request
from litestar.datastructures import State, UploadFile
from litestar.exceptions import HTTPException

from wingroom.access.viewer import Viewer
from wingroom.errors import BadInputError, LimitError
from wingroom.ingest.uploads import ReadUploads, Upload, read_uploads
from wingroom.palace import Palace
from wingroom_gateway.capacity import Capacity

MOST_VALUES = 1_000_000
# Slow documents must not take the threads that answer searches, nor all of the memory at once.
_UPLOAD_READERS = ThreadPoolExecutor(2, "uploads")


class GatewayRequest(Request[Viewer, None, State]):
    """Routes take this in place of injected dependencies, which cost a search a tenth more."""

    @property
    def palace(self) -> Palace:
        palace: Palace = self.app.state.palace
        return palace

    @property
    def capacity(self) -> Capacity:
        capacity: Capacity = self.app.state.authenticator.capacity
        return capacity

    @property
    def uploads(self) -> ReadUploads | None:
        """What was read of a multipart body's files."""
        return self.state.get("read_uploads")

    async def json(self) -> Any:  # noqa: ANN401  # Litestar checks it against the route's type
        kind = self.content_type[0].lower()
        if kind == "multipart/form-data" and self.url.path == "/api/sources":
            return await self._uploads()
        # A browser posts forms and plain text to any site without asking, but never JSON.
        if kind != "application/json":
            raise HTTPException(
                status_code=415, detail="the body is not JSON; set Content-Type: application/json"
            )
        limit = self.palace.settings.limits.json_depth
        body = (await self.body()).removeprefix(codecs.BOM_UTF8)
        _refuse_too_many_values(body)
        try:
            value = msgspec.json.decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise BadInputError(f"the body is not valid JSON ({error}); correct it") from error
        except RecursionError as error:
            raise _too_deep(limit) from error
        if _is_deeper(value, limit):
            raise _too_deep(limit)
        return value

    async def multipart_fields(self) -> dict[str, str]:
        """The fields of a multipart body, without its files."""
        try:
            form = await self.form()
        except ValueError as error:
            raise BadInputError("the form is malformed, or not UTF-8; send it again") from error
        return {name: value for name, value in form.multi_items() if isinstance(value, str)}

    async def read_files(self, room: str | None) -> ReadUploads:
        """Reads the files of a multipart body into sources, and keeps them as `uploads`."""
        form = await self.form()
        uploads = [
            Upload(upload.filename, await upload.read())
            for _, upload in form.multi_items()
            if isinstance(upload, UploadFile)
        ]
        read = await asyncio.get_running_loop().run_in_executor(
            _UPLOAD_READERS, read_uploads, uploads, room, self.palace.settings.limits
        )
        self.state.read_uploads = read
        return read

    async def _uploads(self) -> dict[str, object]:
        fields = await self.multipart_fields()
        read = await self.read_files(fields.pop("room", None))
        return {**fields, "sources": msgspec.to_builtins(read.sources)}


def _refuse_too_many_values(body: bytes) -> None:
    """Refuses a body with too many JSON values.

    Each becomes an object, so a body of `[],[],...` would take thirty times its size.
    """

    def values(text: bytes) -> int:
        return sum(map(text.count, (b",", b"[", b"{")))

    if values(body) > MOST_VALUES:
        unquoted = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MOST_VALUES)[::2]
        if values(b"".join(unquoted)) > MOST_VALUES:
            raise LimitError(f"the JSON has over {MOST_VALUES:,} values; split the request")


def _is_deeper(value: object, limit: int) -> bool:
    level = [value]
    for _ in range(limit + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    return True


def _too_deep(limit: int) -> LimitError:
    return LimitError(
        f"the JSON nests past the limit of {limit}; flatten it, or raise limits.json_depth"
    )
