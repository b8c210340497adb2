"""How an ingest is asked for, and what it tells afterwards."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from wingroom.api.ingest import SourcesReceipt
from wingroom.readers.checkout.files import Clutter, Lookalike, Skipped
from wingroom.text.display import inline

SIDE_FILE = "belongs to a chat export or transcript folder"

OnFile = Callable[[int, int], None]  # files read, and found


@dataclass(frozen=True)
class IngestOptions:
    wing: str | None = None
    room: str | None = None
    excludes: tuple[str, ...] = ()  # besides the settings'
    labelled: bool = False  # also read text as a conversation, at its speakers' labels
    share: bool = False  # let the wing's readers see conversations
    only_wing: str | None = None  # a sweep passes over other wings' conversations
    dry_run: bool = False
    confirmed: bool = False  # retire even most of a large root
    force: bool = False  # change a team's files from any branch or commit
    nested: bool = True  # also take the repositories that lie inside, each as a root of its own
    committed_only: bool = False  # in a repository, leave new and edited files as they are stored


@dataclass
class IngestReport:
    """What an ingest stored, and what it left out.

    `errors` are the paths that could not be taken at all. The others were, regardless.
    """

    wings: list[str] = field(default_factory=list)
    created_wings: list[str] = field(default_factory=list)
    job_ids: list[str] = field(default_factory=list)
    drawer_ids: list[str] = field(default_factory=list)  # that a dry run would add
    skipped: list[Skipped] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # broken parts of files that were read
    held_back: list[str] = field(default_factory=list)  # transcripts that a team is not to get
    unknown_records: Counter[str] = field(default_factory=Counter)
    files: int = 0
    unchanged: int = 0
    retired: int = 0
    redacted: int = 0
    messages: int = 0  # that were sent
    sent_chars: int = 0
    foreign_chars: int = 0
    remarks: list[str] = field(default_factory=list)  # such as why a repository got its own wing
    private_dropped: int = 0  # passages in `<private>` tags
    side_files: Counter[str] = field(default_factory=Counter)  # left out, by their export's folder
    kept_out: Counter[str] = field(default_factory=Counter)  # conversations, by the reason

    def left_out(self) -> list[str]:
        """Lines that tell what was kept from the wing because it goes with conversations."""
        lines = [
            f"left out {count} of the files in {folder}: they go with its conversations, "
            "and files are shared; to store one, copy it elsewhere"
            for folder, count in self.side_files.items()
        ]
        for reason, count in self.kept_out.items():
            lines.append(f"left out {count} of the conversations: {reason}")
        lookalikes = [skip for skip in self.skipped if isinstance(skip, Lookalike)]
        return lines + [f"left out {skip.path}: it {skip.reason}" for skip in lookalikes]

    def clutter(self) -> str | None:
        """One line that tells what the built-in rules left out, and how to take it in."""
        by_reason: dict[str, list[str]] = defaultdict(list)
        for skip in self.skipped:
            if isinstance(skip, Clutter):
                by_reason[skip.reason].append(skip.path)
        if not by_reason:
            return None
        kinds = []
        for reason, paths in by_reason.items():
            others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
            kinds.append(f"{inline(min(paths, key=len))}{others} ({reason})")
        return (
            f"left out {', '.join(kinds)}; -v lists them. To take one in, name it, "
            'or add "!PATH" to excludes in .wingroom.toml'
        )

    def add_wing(self, wing: str) -> None:
        if wing not in self.wings:
            self.wings.append(wing)

    def add_remark(self, remark: str | None) -> None:
        if remark and remark not in self.remarks:
            self.remarks.append(remark)

    def add_receipt(self, wing: str, receipt: SourcesReceipt) -> None:
        if receipt.job_id:
            self.job_ids.append(receipt.job_id)
        if receipt.wing_created:
            self.created_wings.append(wing)
        self.drawer_ids += receipt.drawer_ids
