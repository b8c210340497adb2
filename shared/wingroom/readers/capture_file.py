"""Reading captures from JSON that a person or another tool wrote."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import msgspec

from wingroom.api.captures import Capture
from wingroom.errors import BadInputError
from wingroom.text.encodings import BinaryError, decode, storable
from wingroom.times import parse_time

_EXAMPLE = '{"task": "...", "summary": "..."}'
_FIELDS = Capture.__struct_fields__
# Memory Layer's names, and the ones that people guess.
_SPELLINGS = {
    "task_title": "task",
    "title": "task",
    "user_prompt": "prompt",
    "agent_summary": "summary",
    "note": "notes",
    "files_changed": "files",
    "changed_files": "files",
    "git_commit": "commit",
    "commit_sha": "commit",
    "output": "command_output",
    "timestamp": "at",
}
# Where a capture goes and who wrote it are the command's and the token's to say.
_PASSED_OVER = ("project", "writer_id", "writer_name", "agent_id", "agent_name")
_STATUSES = {
    spelling: status
    for status, spellings in {
        "passed": "passed pass passing ok success succeeded green",
        "failed": "failed fail failing failure error red",
        "skipped": "skipped skip ignored not_run",
    }.items()
    for spelling in spellings.split()
}
_GAP = re.compile(r"[\s\ufeff\x1a\x1e]*")  # files that were joined keep their marks
_FENCED = re.compile(
    r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[ \t]*\w*+(?P<json>.*?)(?:(?P=fence)[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)


def read_captures(data: bytes, name: str) -> list[Capture]:
    """A JSON object, an array of them, or one after another, as in JSON Lines. It may be fenced."""
    try:
        text = decode(data)
    except BinaryError as error:
        raise BadInputError(f"{name} is binary; give JSON, such as {_EXAMPLE}") from error
    captures = []
    for line, value in _values(_unfenced(text), name):
        if isinstance(value, list):
            places = (f"{name}:{line}, capture {n}" for n in range(1, len(value) + 1))
            captures += list(map(_capture, value, places))
        else:
            captures.append(_capture(value, f"{name}:{line}"))
    if not captures:
        raise BadInputError(f"{name} holds no capture; give JSON, such as {_EXAMPLE}")
    return captures


def _unfenced(text: str) -> str:
    """What Markdown's code fences hold, if the text is no bare JSON. Each line keeps its number."""
    if text.lstrip().startswith(("{", "[")):
        return text
    kept, end = [], 0
    for block in _FENCED.finditer(text):
        if block["json"].lstrip().startswith(("{", "[")):
            kept += ["\n" * text.count("\n", end, block.start("json")), block["json"]]
            end = block.end("json")
    return "".join(kept) or text


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    """Each with its first line. A line break typed inside a string is taken as meant."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_object)
    line, counted, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            begun = f", in what starts at line {line}" if error.lineno > line else ""
            raise BadInputError(
                f"{name}:{error.lineno} is not valid JSON ({cause}{begun}); correct it"
            ) from error
        except RecursionError as error:
            raise BadInputError(f"{name}:{line} is nested too deeply; flatten it") from error
        except ValueError as error:
            raise BadInputError(f"{name}:{line}: {error}; correct it") from error
        yield line, value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Makes a JSON object with its keys in one spelling, and without nulls."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        key = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s-]", "_", storable(key).strip()).lower()
        if value is None:
            continue
        if key in found and found[key] != _storable(value):
            raise ValueError(f"{key[:60]!r} is given twice")
        found[key] = _storable(value)
    return found


def _storable(value: object) -> object:
    if isinstance(value, list):
        return [_storable(each) for each in value if each is not None]
    return storable(value) if isinstance(value, str) else value


def _capture(value: object, where: str) -> Capture:
    if not isinstance(value, dict):
        raise BadInputError(f"{where} is no JSON object; write a capture as {_EXAMPLE}")
    try:
        capture = msgspec.convert(_fields(value, where), Capture, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("$.", "")
        raise BadInputError(f"{where}: {cause}; correct that field") from error
    except RecursionError as error:
        raise BadInputError(f"{where} is nested too deeply; flatten it") from error
    if capture.at is not None:
        parse_time(capture.at, f"{where}: the field `at`,")
    if not any(
        getattr(capture, f) for f in _FIELDS if f not in ("at", "origin", "idempotency_key")
    ):
        raise BadInputError(f"{where} says nothing; give it a summary, notes or files")
    return capture


def _fields(given: dict[str, Any], where: str) -> dict[str, Any]:
    given = dict(given)
    if given.pop("dry_run", False):
        raise BadInputError(f"{where} asks for a dry run, which a capture has not; remove dry_run")
    candidates, diff = (
        _listed(given.pop("structured_candidates", [])),
        given.pop("git_diff_summary", ""),
    )
    fields: dict[str, Any] = {}
    for key, value in given.items():
        field = _SPELLINGS.get(key, key)
        if field in fields and fields[field] != value:
            raise BadInputError(f"{where} gives `{field}` twice, once as `{key}`; keep one")
        if field in _FIELDS:
            fields[field] = value
        elif key not in _PASSED_OVER:
            near = get_close_matches(key, _FIELDS, 1)
            advice = (
                f"did you mean `{near[0]}`?" if near else f"the fields are {', '.join(_FIELDS)}"
            )
            raise BadInputError(f"{where} has the unknown field `{key[:60]}`; {advice}")
    for field in ("notes", "files", "tests"):
        fields[field] = _listed(fields.get(field, []))
    fields["tests"] = list(map(_test, fields["tests"]))
    fields["files"] = list(map(_file, fields["files"]))
    _add_candidates(fields, candidates, where)
    if diff:  # it is what git printed, and no statement of anyone's
        outputs = [fields.get("command_output"), diff]
        fields["command_output"] = "\n\n".join(str(each) for each in outputs if each)
    return {field: value for field, value in fields.items() if value != ""}


def _add_candidates(fields: dict[str, Any], candidates: list[object], where: str) -> None:
    """A memory that Memory Layer's caller had worded already becomes a note, with its files."""
    listed = set(map(str, fields["files"]))
    for candidate in candidates:
        if not isinstance(candidate, dict) or not candidate.get("canonical_text"):
            raise BadInputError(
                f"{where} has a structured candidate with no canonical_text; add it"
            )
        fields["notes"].append(candidate["canonical_text"])
        for source in _listed(candidate.get("sources", [])):
            path = isinstance(source, dict) and source.get("file_path")
            if path and str(path) not in listed:
                listed.add(str(path))
                fields["files"].append(path)


def _file(file: object) -> object:
    if isinstance(file, dict) and isinstance(change := file.get("change"), str):
        return file | {"change": change.strip().lower()}
    return file


def _test(test: object) -> object:
    if isinstance(test, dict) and isinstance(status := test.get("status"), str):
        return test | {"status": _STATUSES.get(status.strip().lower().replace(" ", "_"), status)}
    return test


def _listed(value: object) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if each != ""]
