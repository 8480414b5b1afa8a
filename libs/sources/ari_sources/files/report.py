"""What any import says about how it read a file."""

from msgspec import Struct

MOST_REMARKS = 1000
SAMPLE_ROWS = 3


class Remarks(Struct):
    """All are counted, and the first `MOST_REMARKS` kept."""

    count: int = 0
    first: list[str] = []

    def add(self, remark: str) -> None:
        self.count += 1
        if self.count <= MOST_REMARKS:
            self.first.append(remark)

    def extend(self, others: "Remarks") -> None:
        self.count += others.count
        self.first += others.first[: MOST_REMARKS - len(self.first)]


class FileReport(Struct):
    """`columns` gives the heading that filled each field."""

    name: str
    columns: dict[str, str]
    unread: list[str]
