"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from mlcore.corpus.spans import Spans, describe_spans

_MAX_LISTED = 1000


@dataclass
class Disagreement:
    line: int
    position: int
    delivered: str
    kept: str


@dataclass
class ImportReport:
    project: str
    split: str
    dry_run: bool
    name: str = "the delivery"
    format: str = ""
    encoding: str = ""
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    # Reviewed utterances for which the delivery has other labels, and the first of them.
    disagreeing: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)
    in_train_and_test: int = 0
    new_types: list[str] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "disagreements": list(map(vars, self.disagreements)),
            "notes": dict(+self.notes),
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "ImportReport":
        report = cls(**fields)
        report.disagreements = [Disagreement(**one) for one in fields["disagreements"]]
        report.notes = Counter(fields["notes"])
        return report

    def disagree(self, line: int, position: int, text: str, delivered: Spans, kept: Spans) -> None:
        self.disagreeing += 1
        if len(self.disagreements) < _MAX_LISTED:
            both = describe_spans(text, delivered), describe_spans(text, kept)
            self.disagreements.append(Disagreement(line, position, *both))

    @property
    def summary(self) -> str:
        encoding = self.encoding.removesuffix("-sig")
        kind = f" ({', '.join(filter(None, [self.format, encoding]))})" if self.format else ""
        counts = f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"
        target = f"the {self.split} split of {self.project}"
        if self.dry_run:
            return f"Checked {self.name}{kind} and stored nothing. In {target}: would be {counts}."
        return f"Imported {self.name}{kind} into {target}: {counts}."

    @property
    def remarks(self) -> list[str]:
        remarks = [f"New entity types: {', '.join(self.new_types)}"] * bool(self.new_types)
        counts = {
            **self.notes,
            "utterances whose text is in both train and test": self.in_train_and_test,
            "verdicts that the delivery disagrees with, and that stand": self.disagreeing,
        }
        return remarks + [f"{what[0].upper()}{what[1:]}: {n:,}" for what, n in counts.items() if n]

    def __str__(self) -> str:
        listed = (
            f"  line {one.line}, position {one.position}: {one.delivered or 'no entities'}; "
            f"the verdict has {one.kept or 'no entities'}"
            for one in self.disagreements
        )
        return "\n".join([self.summary, *self.remarks, *listed])
