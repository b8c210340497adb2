"""Sending transcripts: ask which messages the palace lacks, and send only those."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from wingroom.api.conversations import Message, Outline
from wingroom.api.ingest import MessagesRequest, Root, Source, SourcesRequest
from wingroom.client.address import is_older
from wingroom.client.batching import batches
from wingroom.client.client import Client
from wingroom.client.opt_outs import OptOuts
from wingroom.client.report import IngestOptions, IngestReport
from wingroom.identity import MAX_PATH_CHARS, digest
from wingroom.readers.messages import clean_messages, mark_of
from wingroom.readers.transcripts import Conversation, Findings
from wingroom.text.cleanup import cleaned_text
from wingroom.text.encodings import storable
from wingroom.text.languages.foreign import is_foreign

MESSAGE_CHARS = 500_000  # a longer message is sent in parts, so that no limit ever loses one
# No person writes a prompt this long: a script has poured data into it. Its ends hold the request.
PROMPT_CHARS = 200_000
PROMPT_END_CHARS = 10_000
MESSAGE_BYTES = 250  # about what a message takes in a request, besides its text
LABEL_CHARS = 200


class _Piece(NamedTuple):
    """A message, or a part of a long one, and what was taken out of it."""

    message: Message
    secrets: int = 0
    private_passages: int = 0
    cut_chars: int = 0


_Part = tuple[Source, list[_Piece]]  # some messages of a conversation


class ConversationSender:
    def __init__(self, client: Client, options: IngestOptions, report: IngestReport) -> None:
        self._client = client
        self._options = options
        self._report = report

    def allowed(self, file: Path, found: Iterable[Conversation]) -> Iterator[Conversation]:
        """Passes over the conversations that a setting keeps out, and reports which setting."""
        for conversation in found:
            reason = self._opt_outs.exclusion(file) or self._opt_outs.reason(conversation.cwd)
            if reason:
                self._report.kept_out[reason] += 1
            else:
                yield conversation

    def send(self, wing: str, root: Root | None, path: str, found: Iterable[Conversation]) -> bool:
        """False if the palace had all of it. Once this returns, all of it is acknowledged."""
        parts = (part for conversation in found for part in self._parts(path, conversation))
        limits = self._client.settings.limits
        sent = [
            self._send_batch(wing, root, batch)
            for batch in batches(
                parts, lambda part: sum(map(_size, part[0].messages or ())), limits
            )
        ]
        return any(sent)

    def note(self, file: Path, findings: Findings) -> None:
        """Report what a reader passed over."""
        self._report.unknown_records += findings.unknown
        for member, line, reason in findings.problems:
            where = _cited(str(file), member)
            if line:
                where += f":{line}"
            self._report.problems.append(f"{where}: {reason}")

    @cached_property
    def _opt_outs(self) -> OptOuts:
        return OptOuts(self._client.settings)

    @cached_property
    def _gateway_takes_branches(self) -> bool:
        """Tells whether the gateway is new enough.

        A 0.1.0 gateway would refuse a conversation that names its branch or its parent.
        """
        return not is_older(self._client.gateway_version(), "0.2.0")

    def _parts(self, path: str, conversation: Conversation) -> Iterator[_Part]:
        bare = Source(
            source_file=_cited(path, conversation.member),
            room=self._options.room,
            session_id=_label(conversation.id),
            harness=conversation.harness,
            title=conversation.title and _label(cleaned_text(conversation.title).text),
            reader_version=conversation.version,
        )
        if (conversation.branch or conversation.parent_id) and self._gateway_takes_branches:
            branch, parent = _label(conversation.branch), _label(conversation.parent_id)
            bare = replace(bare, branch=branch, parent_session_id=parent)
        pieces, limits = self._pieces(conversation), self._client.settings.limits
        for batch in batches(pieces, lambda piece: _size(piece.message), limits):
            yield replace(bare, messages=[piece.message for piece in batch]), batch

    def _pieces(self, conversation: Conversation) -> Iterator[_Piece]:
        turns = count()
        for message, secrets, private_passages in clean_messages(conversation.messages):
            if message is None:  # it is never sent, so it is counted whenever it is read
                self._report.private_dropped += private_passages
                continue
            kept, cut_chars = _ends_of_huge_prompt(message)
            for number, part in enumerate(_split(kept)):
                placed = replace(part, turn=next(turns), name=_label(part.name))
                if number == 0:  # what was taken out of a message is counted once
                    yield _Piece(placed, secrets, private_passages, cut_chars)
                else:
                    yield _Piece(placed)

    def _send_batch(self, wing: str, root: Root | None, parts: list[_Part]) -> bool:
        options, report = self._options, self._report
        outlines = [_outline(source) for source, _ in parts]
        wanted = self._client.wanted(MessagesRequest(wing, outlines, root, options.share))
        new = []
        for (source, pieces), places in zip(parts, wanted.places, strict=True):
            if messages := [(source.messages or [])[place] for place in places]:
                new.append(replace(source, messages=messages))
                text = "\n".join(message.content for message in messages)
                report.messages += len(messages)
                report.redacted += sum(pieces[place].secrets for place in places)
                report.private_dropped += sum(pieces[place].private_passages for place in places)
                report.problems += [
                    _cut_warning(source, pieces[place])
                    for place in places
                    if pieces[place].cut_chars
                ]
                report.sent_chars += len(text)
                report.foreign_chars += len(text) * is_foreign(text, prose=False)
        if wanted.kept_out:
            why = f"the wing for {wing} was removed; `wingroom restore` or `init` lets them in"
            report.kept_out[why] += len(wanted.kept_out)
        if len(wanted.kept_out) < len(parts):
            report.add_wing(wing)
        if new:
            request = SourcesRequest(wing, new, root, options.share, options.dry_run)
            report.add_receipt(wing, self._client.store(request))
        return bool(new)


def _outline(source: Source) -> Outline:
    marks = [mark_of(message, source.source_file, source.room) for message in source.messages or ()]
    return Outline(
        source.source_file, marks, source.session_id, source.harness, source.reader_version
    )


def _ends_of_huge_prompt(message: Message) -> tuple[Message, int]:
    """What is stored of a message, and how many characters that leaves out."""
    text = message.content
    if message.role != "user" or len(text) <= PROMPT_CHARS:
        return message, 0
    cut = len(text) - 2 * PROMPT_END_CHARS
    kept = (text[:PROMPT_END_CHARS], f"[{cut:,} characters left out]", text[-PROMPT_END_CHARS:])
    return replace(message, content="\n\n".join(kept)), cut


def _cut_warning(source: Source, piece: _Piece) -> str:
    line = f":{piece.message.line}" if piece.message.line else ""
    return (
        f"{source.source_file}{line}: left out the middle {piece.cut_chars:,} characters "
        "of a huge prompt; to keep them, ingest that text as a file"
    )


def _split(message: Message) -> Iterator[Message]:
    id_ = _label(message.id)
    for number, start in enumerate(range(0, len(message.content), MESSAGE_CHARS)):
        content = message.content[start : start + MESSAGE_CHARS]
        yield replace(message, content=content, id=f"{id_}+{number}" if number else id_)


def _size(message: Message) -> int:
    return len(message.content) + MESSAGE_BYTES


def _cited(path: str, member: str | None) -> str:
    if member:
        path = f"{path}!{member}"
    return storable(path)[:MAX_PATH_CHARS]


def _label(text: str | None) -> str | None:
    """Shortens a name for the gateway, and keeps it distinct."""
    text = text and storable(text)
    return f"{text[: LABEL_CHARS - 32]}{digest(text)}" if text and len(text) > LABEL_CHARS else text
