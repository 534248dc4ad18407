"""What annotators choose from: labels, reasons and guidelines."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

DEFAULT_REASONS = (
    "government or people",
    "team or organisation",
    "event",
    "product",
    "adjective",
    "demonym",
    "language",
    "part of another name",
    "same spelling",
    "wrong kind",
    "other",
)
LABEL_KEYS = "123456789"
_PALETTE = ("#1f62b8", "#0b7561", "#96600a", "#7445b5", "#b3236b", "#0e6f8e", "#b04a10", "#55701a", "#5b5fc7")


class Label(Struct, frozen=True, omit_defaults=True):
    name: str
    colour: str
    key: str = ""
    definition: str = ""


class LabelSet(Struct, frozen=True):
    labels: tuple[Label, ...] = ()
    reasons: tuple[str, ...] = DEFAULT_REASONS
    guidelines: str = ""

    def but(self, **changes: Any) -> "LabelSet":
        return replace(self, **changes)

    def with_labels(self, names: Iterable[str]) -> "LabelSet":
        """Add the names that are new, each with the next colour and the first free key."""
        labels = {label.name: label for label in self.labels}
        free = [key for key in LABEL_KEYS if all(label.key != key for label in self.labels)]
        for name in names:
            if name not in labels:
                labels[name] = Label(name, _PALETTE[len(labels) % len(_PALETTE)], free.pop(0) if free else "")
        return replace(self, labels=tuple(labels.values()))
