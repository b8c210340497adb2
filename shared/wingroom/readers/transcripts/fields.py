"""Reading a JSON object whose fields may be missing, or of any type."""

from wingroom.text.encodings import storable

_LABEL_CHARS = 300  # two of them joined still fit a message's id


class Fields(dict[str, object]):
    """A field of the wrong type reads as an empty one."""

    def text(self, *keys: str) -> str:
        """The first of these fields that holds text."""
        for key in keys:
            if isinstance(value := self.get(key), str) and value:
                return value
        return ""

    def label(self, *keys: str) -> str | None:
        """Text that is fit to be an id, a name or a title."""
        return as_label(self.text(*keys))

    def child(self, key: str) -> "Fields":
        value = self.get(key)
        return Fields(value) if isinstance(value, dict) else Fields()

    def parts(self, key: str) -> list["Fields"]:
        """Content as blocks, whether it is a string, one block, or a list of either."""
        value = self.get(key)
        parts = value if isinstance(value, list) else [value]
        return [
            Fields(part) if isinstance(part, dict) else Fields(type="text", text=part)
            for part in parts
            if isinstance(part, dict | str)
        ]

    def prose(self, key: str) -> str:
        """The text of the blocks under `key`, without reasoning."""
        texts = (part.text("text") for part in self.parts(key) if not _is_reasoning(part))
        return "\n\n".join(filter(None, texts))


def as_label(text: str) -> str | None:
    return storable(text.strip()[:_LABEL_CHARS]) or None


def _is_reasoning(part: Fields) -> bool:
    return bool(part.get("thought")) or part.text("type").startswith(("thinking", "reasoning"))
