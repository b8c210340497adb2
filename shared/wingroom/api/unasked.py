"""What comes back to an agent that did not search: at a prompt, and after an edit."""

from typing import Annotated

from msgspec import Meta

from wingroom.api.base import Label, Request, Result

PROMPT_CHARS = 4000  # of a longer prompt, the start and the end are sent
MOST_PATHS = 20
MOST_SEEN = 2000
MOST_SESSIONS = 100

Seen = Annotated[list[Label], Meta(max_length=MOST_SEEN)]


class PromptRecall(Request, frozen=True):
    """A prompt to recall for."""

    wing: str
    """The wing of the project that the agent works in."""
    prompt: Annotated[str, Meta(max_length=2 * PROMPT_CHARS)]
    """What the user typed."""
    seen: Seen = []
    """The ids of the drawers that the agent has had, which are not quoted again."""
    sessions: Annotated[list[Label], Meta(max_length=MOST_SESSIONS)] = []
    """The ids of conversations of which nothing is quoted, such as the agent's own."""


class EditRecall(Request, frozen=True):
    """Edited files to recall for."""

    wing: str
    """The wing of the project that the agent works in."""
    paths: Annotated[list[Label], Meta(max_length=MOST_PATHS)]
    """The files' paths from the project's root."""
    seen: Seen = []
    """The ids of the drawers that the agent has had, which are not quoted again."""


class Recollection(Result, frozen=True):
    """What is recalled for a prompt.

    `text` is for the agent, and is empty if nothing is worth saying. It quotes `drawer_ids`.

    `lays_down` is true of a prompt that seems to state a decision or a standing rule.
    """

    text: str = ""
    drawer_ids: list[str] = []
    lays_down: bool = False
