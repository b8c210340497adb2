"""Parsing with anydoc, and writing the blocks that it finds as plain Markdown.

Its own Markdown is not used: that escapes punctuation, which would hide a secret from redaction
and a name from a search. Only `to_document` is called, which has no hosted mode.
"""

import textwrap
from collections.abc import Iterable, Sequence

import anydoc
from anydoc import Block, Inline

from wingroom.readers.documents.document import Cause, Part, UnreadableError
from wingroom.readers.documents.tables import markdown_table


def parse(data: bytes) -> anydoc.Document:
    try:
        return anydoc.to_document(data)
    except anydoc.EncryptedError as error:
        raise UnreadableError.encrypted() from error
    except anydoc.ResourceLimitError as error:
        reason = f"larger than its parser takes ({error.limit}); split it"
        raise UnreadableError(Cause.TOO_LARGE, reason) from error


def sections(document: anydoc.Document, unit: str = "section") -> list[Part]:
    """Cut a document at its headings. Each part is cited by its own, and is under those above."""
    parts = []
    trail: dict[int, str] = {}  # the headings in force, by level
    texts: list[str] = []
    has_body = False
    for block in document.blocks:
        text = _block(block)
        if not text.strip():
            continue
        if block.kind == "heading":
            if has_body:  # a heading with nothing under it joins the next one
                parts.append(_section(texts, trail, unit))
                texts, has_body = [], False
            level = block.level or 1
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = text.lstrip("# ")
        else:
            has_body = True
        texts.append(text)
    notes = "\n\n".join(markdown(note.blocks) for note in document.notes)
    return [*parts, _section(texts, trail, unit), Part(notes, "footnotes")]


def _section(texts: Sequence[str], trail: dict[int, str], unit: str) -> Part:
    titles = list(trail.values())
    return Part("\n\n".join(texts), f"{unit} {titles[-1]}" if titles else None, "\n".join(titles))


def markdown(blocks: Iterable[Block], between: str = "\n\n") -> str:
    return between.join(text for text in map(_block, blocks) if text.strip())


def _block(block: Block) -> str:
    if block.kind == "heading":
        title = " ".join(_inlines(block.content).split())
        return title and f"{'#' * (block.level or 1)} {title}"
    if block.list:
        return _list(block.list)
    if block.table:
        return _table(block.table)
    if block.blocks:
        return textwrap.indent(markdown(block.blocks), "> ")
    if block.kind == "code_block":
        return f"```\n{block.text}\n```"
    return (block.text or _inlines(block.content)).strip()


def _list(listed: anydoc.List) -> str:
    items = []
    for number, item in enumerate(listed.items, listed.start):
        usual_marker = "-" if listed.marker == "bullet" else f"{number}."
        marker = item.marker_label or usual_marker
        if text := markdown(item.blocks, "\n"):
            items.append(f"{marker} {textwrap.indent(text, '  ').lstrip()}")
    return "\n".join(items)


def _table(table: anydoc.Table) -> str:
    grid = [[markdown(slot.cell.blocks) if slot.cell else "" for slot in row] for row in table.grid]
    if table.kind == "layout":
        return "\n\n".join(cell for row in grid for cell in row if cell)
    return markdown_table(grid)


def _inlines(inlines: Sequence[Inline] | None) -> str:
    return "".join(map(_inline, inlines or ()))


def _inline(inline: Inline) -> str:
    if inline.kind == "line_break":
        return "\n"
    if inline.kind == "checkbox":
        return "[x] " if inline.checked else "[ ] "
    if inline.kind == "image":
        return f" {inline.alt} " if inline.alt else ""
    if inline.target:
        label, address = _inlines(inline.content), inline.target.value
        is_shown = not address.startswith("http") or address in label
        return label if is_shown else f"{label} ({address})"
    if inline.style and inline.style.strike and inline.text:  # it no longer holds
        return f"~~{inline.text}~~"
    return inline.text or ""
