"""The account of a read: what was understood, and where every row went."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dropped:
    reason: str  # as shown to the owner: "fees and postage"
    rows: int
    examples: tuple[str, ...] = ()  # product ids and titles only: never a customer's details


@dataclass(frozen=True, kw_only=True)
class Reading:
    files: tuple[str, ...] = ()  # names, without their folders
    layout: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # part played: header
    rows_read: int = 0
    dropped: tuple[Dropped, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on anything else that the owner should know

    @property
    def rows_kept(self) -> int:
        return self.rows_read - sum(dropped.rows for dropped in self.dropped)
