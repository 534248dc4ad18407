"""Saving a layer as the user sees it: label rules applied, and split if asked."""

from collections.abc import Sequence
from pathlib import Path

from hitmark.io.formats import export, registry
from hitmark.model.corpus import Corpus, Role
from hitmark.model.problems import plural
from hitmark.model.rules import Rules


def under_rules(corpus: Corpus, rules: Rules) -> tuple[Corpus, list[str]]:
    """The layer with the rules made permanent, and a sentence if they left spans out."""
    documents, left_out = [], 0
    for document in corpus.documents:
        spans = (
            rules.hits(document.spans, corpus.name) if corpus.role is Role.SYSTEM else rules.mentions(document.spans)
        )
        left_out += len(document.spans) - len(spans)
        documents.append(document.but(spans=tuple(s.but(original=None) if s.original else s for s in spans)))
    notes = [f"The label rules leave out {plural(left_out, 'span')}."] if left_out else []
    return corpus.but(documents=tuple(documents)), notes


def plan_files(
    corpus: Corpus, format_name: str, out: Path, shares: tuple[float, float, float] | None = None, seed: int = 0
) -> dict[Path, export.Export]:
    """By destination. With shares, `out` is a folder that gets train, dev and test."""
    if shares is None:
        return {out: export.plan(corpus, format_name)}
    chosen = registry.find(format_name)
    suffix = "" if chosen.file_per_document else chosen.suffix
    parts = export.split(corpus, shares, seed).items()
    return {out / f"{name}{suffix}": export.plan(part, format_name) for name, part in parts if part.documents}


def losses(plans: dict[Path, export.Export]) -> list[str]:
    several = len(plans) > 1
    return [f"{path.stem}: {loss}" if several else loss for path, plan in plans.items() for loss in plan.losses]


def save_files(plans: dict[Path, export.Export], overwrite: bool, inputs: Sequence[Path]) -> None:
    for path, plan in plans.items():
        export.save(plan, path, overwrite, inputs)
