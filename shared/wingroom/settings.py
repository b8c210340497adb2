"""Settings, and their precedence: flag, variable, `.wingroom.toml`, `config.toml`."""

import math
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from wingroom.errors import BadInputError

CONFIG_FILE = "config.toml"
PROJECT_FILE = ".wingroom.toml"
MIB = 1024 * 1024

Positive = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0, lt=2.0**63)]
Backend = Literal["onnx", "model2vec", "api"]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class EmbedSettings(Section, frozen=True):
    """Which model makes the vectors.

    With neither `backend` nor `model` set, a palace keeps the model it has.
    """

    backend: Backend | None = None
    model: str | None = None
    api_endpoint: str | None = None
    api_model: str | None = None
    api_key_env: str | None = None
    threads: Positive | None = None
    query_prefix: str | None = None
    passage_prefix: str | None = None


class RerankSettings(Section, frozen=True):
    backend: Literal["onnx", "anthropic", "openai"] = "onnx"
    model: str | None = None
    api_endpoint: str | None = None
    api_key_env: str | None = None
    timeout_seconds: Seconds = 20


class Limits(Section, frozen=True):
    query_chars: Positive = 8192
    top_k: Positive = 200
    note_bytes: Positive = MIB
    file_bytes: Positive = 8 * MIB
    body_bytes: Positive = 32 * MIB
    json_depth: Positive = 200
    requests_per_minute: Positive = 6000
    handoff_bytes: Positive = 8192
    inbox_messages: Positive = 16
    inbox_bytes: Positive = 32 * 1024
    document_bytes: Positive = 512 * MIB
    document_pages: Positive = 10_000
    unpacked_bytes: Positive = 1024 * MIB
    reader_memory_bytes: Positive = 2048 * MIB
    reader_seconds: Seconds = 120


class SearchSettings(Section, frozen=True):
    log_recalls: bool = True


class HookSettings(Section, frozen=True):
    recall: bool = True
    refresh: bool = True


class GatewaySettings(Section, frozen=True):
    idle_seconds: Seconds = 900
    allowed_hosts: tuple[str, ...] = ()
    threads: Positive = 24
    queue: Positive = 256


class Deadlines(Section, frozen=True):
    silence_seconds: Seconds = 2.5  # a server that answers nothing for so long is skipped
    call_seconds: Seconds = 10  # for a query to an index, the graph or the embedding API
    statement_seconds: Seconds = 30
    lock_seconds: Seconds = 15  # over `idle_seconds`, so that a write outwaits a frozen holder
    idle_seconds: Seconds = 10  # within a transaction
    long_seconds: Seconds = 3600  # in place of `statement_seconds` and `lock_seconds`
    client_seconds: Seconds = 10  # for a request's headers, and for each part of its body


USUAL_DEADLINES = Deadlines()


class JobSettings(Section, frozen=True):
    lease_seconds: Seconds = 30
    attempts: Positive = 4
    concurrency: Positive | None = None


class IndexSettings(Section, frozen=True):
    """For a team's indexes. They take effect at the next rebuild."""

    shards: Positive = 1
    replicas: Annotated[int, Meta(ge=0)] = 0
    quantize: bool = False  # Qdrant searches a copy of each vector that is a quarter of the size
    on_disk: bool = False  # Qdrant need not hold the full vectors in memory


class Settings(Section, frozen=True):
    palace: str = "~/.wingroom"
    url: str | None = None
    token: str | None = None
    wing: str | None = None
    excludes: tuple[str, ...] = ()
    db_path: str = "palace.db"
    database_url: str | None = None  # setting this makes the palace a team's
    redis_url: str = "redis://localhost:6379/0"
    opensearch_url: str = "http://localhost:9200"
    qdrant_url: str = "http://localhost:6333"
    qdrant_api_key: str | None = None
    neo4j_url: str | None = None  # without it, a team's ledger answers graph queries
    indexes: IndexSettings = IndexSettings()
    embed: EmbedSettings = EmbedSettings()
    rerank: RerankSettings = RerankSettings()
    search: SearchSettings = SearchSettings()
    limits: Limits = Limits()
    gateway: GatewaySettings = GatewaySettings()
    deadlines: Deadlines = Deadlines()
    jobs: JobSettings = JobSettings()
    hooks: HookSettings = HookSettings()
    sweep_excludes: tuple[str, ...] = ()  # folders whose conversations are never stored

    @property
    def folder(self) -> Path:
        return Path(self.palace)

    @property
    def sweeps_folder(self) -> Path:
        return self.folder / "sweeps"

    @property
    def database_file(self) -> Path:
        return _located(self.db_path, self.folder, "db_path")


class ProjectSettings(Section, frozen=True):
    """What a repository may set. Never a url or token: a clone must not redirect its reader."""

    wing: str | None = None
    excludes: tuple[str, ...] = ()
    sweep: bool = True  # false keeps its conversations out


def palace_folder(given: str | Path | None = None) -> Path:
    """Finds the palace's folder without reading a file, since the settings may be broken."""
    named = given or os.environ.get("WINGROOM_PALACE") or Settings().palace
    return Path(os.path.expanduser(named)).resolve()  # noqa: PTH111  # Path's own can raise


def load_settings(palace: str | Path | None = None) -> Settings:
    """The settings of a palace: its `config.toml`, overridden by `WINGROOM_*` variables."""
    folder = palace_folder(palace)
    if folder.exists() and not folder.is_dir():
        raise BadInputError(f"{folder} is a file; give --palace a folder")
    values = _read_toml(folder / CONFIG_FILE)
    _convert(values, Settings, str(folder / CONFIG_FILE))
    if values.get("url") not in (None, os.environ.get("WINGROOM_URL") or values.get("url")):
        values.pop("token", None)  # a saved token goes only to the gateway that it was saved for
    for name, (section, key, value) in _variables(os.environ).items():
        _convert({section: {key: value}} if section else {key: value}, Settings, name)
        table = values.setdefault(section, {}) if section else values
        table[key] = value
    for section in ("embed", "rerank"):
        if model := values.get(section, {}).get("model"):
            base = None if os.environ.get(f"WINGROOM_{section.upper()}_MODEL") else folder
            values[section]["model"] = model_location(model, base)
    return _convert(values | {"palace": str(folder)}, Settings, "settings")


def read_project_file(root: Path) -> ProjectSettings:
    file = root / PROJECT_FILE
    return _convert(_read_toml(file), ProjectSettings, str(file))


def load_project_settings(root: Path, settings: Settings) -> ProjectSettings:
    """The settings in force inside the repository or folder at `root`."""
    project = read_project_file(root)
    return ProjectSettings(
        wing=os.environ.get("WINGROOM_WING") or project.wing or settings.wing,
        excludes=settings.excludes + project.excludes,
        sweep=project.sweep,
    )


def model_location(model: str, base: Path | None = None) -> str:
    """A model's name as it is, or its folder in full: the gateway runs from somewhere else."""
    folder = _located(model, base or Path(), "the model")
    is_folder = model.startswith((".", "~")) or (folder / "tokenizer.json").is_file()
    return str(folder.resolve()) if is_folder else model


def cache_folder() -> Path:
    """Where files that can be made again are kept. All palaces share it."""
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "wingroom"


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Counts the cores that this process may run on, within its container's CPU limit."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    # Version 2 of cgroups keeps a quota and its period in one file, and version 1 in two.
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError):
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdecimal():  # no limit is `max`, or -1
                return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def _located(path: str, base: Path, what: str) -> Path:
    try:
        located = base / Path(path).expanduser()
        with suppress(FileNotFoundError, NotADirectoryError):
            located.stat()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BadInputError(f"{what} {path[:60]!r} cannot be used ({cause}); correct it") from error
    return located


def _read_toml(file: Path) -> dict[str, Any]:
    if not file.exists():
        return {}
    import tomllib  # most commands run with no file, and need not pay for the parser

    from wingroom.text.encodings import decode

    try:
        data = file.read_bytes()
        # Every search and hook reads these files, and loading the decoder would double its time.
        is_plain = data.isascii() and b"\0" not in data
        return tomllib.loads(data.decode() if is_plain else decode(data))
    except OSError as error:
        raise BadInputError(f"cannot read {file}: {error.strerror}; check the file") from error
    except RecursionError as error:
        raise BadInputError(f"{file} is nested too deeply; flatten it") from error
    except (tomllib.TOMLDecodeError, BadInputError) as error:
        raise BadInputError(f"{file} is not valid TOML: {error}; correct it") from error
    except ValueError as error:  # Python reads no number of more than some thousand digits
        raise BadInputError(
            f"{file} is not valid TOML: a number is too long; correct it"
        ) from error


def _variables(environ: Mapping[str, str]) -> dict[str, tuple[str, str, object]]:
    """The variables that are set, as (section, key, value): `WINGROOM_EMBED_MODEL`, say."""
    defaults = msgspec.structs.asdict(Settings())
    sections = {"": defaults} | {
        name: msgspec.structs.asdict(value)
        for name, value in defaults.items()
        if isinstance(value, Section)
    }
    found: dict[str, tuple[str, str, object]] = {}
    for section, keys in sections.items():
        for key, default in keys.items():
            name = "_".join(filter(None, ("wingroom", section, key))).upper()
            if text := environ.get(name):
                found[name] = section, key, text.split(",") if isinstance(default, tuple) else text
    return found


_S = TypeVar("_S", bound=Section)


def _convert(values: Mapping[str, object], kind: type[_S], origin: str) -> _S:
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object contains unknown field", "unknown key").replace("$.", "")
        raise BadInputError(f"{origin}: {' '.join(cause.split())}; correct or remove it") from error
