"""Merging returned copies into the project that they came from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from hitmark.io.folders import SUFFIX
from hitmark.io.store.contents import Contents
from hitmark.io.store.database import is_project
from hitmark.io.store.project import Project
from hitmark.io.team.handout import HANDED_OUT, TICKET, Ticket
from hitmark.io.team.people import new_layers
from hitmark.model.corpus import Document, Status
from hitmark.model.editing.changes import LABELS, Change, SpanEdit, StatusEdit, Step, change
from hitmark.model.problems import HitmarkError, Problem, Progress, no_progress, plural
from hitmark.model.review.merging import Conflict, Part, Side, merge
from hitmark.model.spans import Relevance, Span

# Records in the project, changed with the merge so that they are undone with it.
_MERGED = "merged"  # a `Part` under a ticket's id and a document's
_MERGED_REVISION = "merged revision"  # the copy's revision under a ticket's id
_IMPORT = "Import it as an annotator's layer instead."


class Returned(Struct):
    """What one file brings."""

    path: Path
    person: str
    documents: int = 0  # those that change
    added: int = 0
    removed: int = 0
    conflicts: int = 0

    def __str__(self) -> str:
        news = (
            f"{plural(self.added, 'span')} added and {self.removed:,} removed in {plural(self.documents, 'document')}"
        )
        open_ = f"; {plural(self.conflicts, 'conflict')}" if self.conflicts else ""
        return f"{self.person} ({self.path.name}): {news if self.documents else 'nothing new'}{open_}."


class Merge(Struct, frozen=True):
    change: Change
    files: tuple[Returned, ...]
    problems: tuple[Problem, ...]


def plan_merge(
    project: Contents, paths: Sequence[Path], prefer: Side | None = None, progress: Progress = no_progress
) -> Merge:
    """One change for all the files. A folder stands for the project files in it."""
    with project.db.transaction():
        planner = _Planner(project, prefer, progress)
        for path in _files(project, paths):
            with Project(path) as copy, copy.db.transaction():
                planner.add(copy)
        people = list(dict.fromkeys(returned.person for returned in planner.files))
        steps = [*new_layers(project, people), *planner.steps()]
    return Merge(change(f"Merge the work of {', '.join(people)}", steps), tuple(planner.files), tuple(planner.problems))


def _files(project: Contents, paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            inside = [p for p in sorted(path.iterdir()) if p.suffix.lower() == SUFFIX and not p.name.startswith(".")]
            inside = [p for p in inside if p.is_file() and not p.samefile(project.path)]
            if not inside:
                raise HitmarkError("This folder holds no returned copy.", f"Copies end in {SUFFIX}.", str(path))
            yield from inside
        elif path.exists() and path.samefile(project.path):
            raise HitmarkError("This is the project itself.", "Give the copies that came back.", str(path))
        elif path.is_file() and path.suffix != SUFFIX and not is_project(path):
            raise HitmarkError("This is not a handed-out copy.", _IMPORT, str(path))
        else:
            yield path


class _Planner:
    """Keeps the project as it will be, since two files may bring the same person's document."""

    def __init__(self, project: Contents, prefer: Side | None, progress: Progress) -> None:
        self.project, self.prefer, self.progress = project, prefer, progress
        self.files: list[Returned] = []
        self.problems: list[Problem] = []
        self.edits: list[Step] = []
        self.parts: dict[tuple[str, str], Part] = {}
        self.bases: dict[str, Part] = {}
        self.revisions: dict[str, int] = {}
        self.labels: dict[str, None] = {}

    def add(self, copy: Project) -> None:
        ticket = copy.record(*TICKET, Ticket)
        if ticket is None:
            remedy = "Export its layer, and import that as an annotator's."
            raise HitmarkError("This project is not a handed-out copy.", remedy, str(copy.path))
        if copy.layer_position(ticket.person) is None:
            cause = f"The layer of {ticket.person} was removed from this copy."
            raise HitmarkError(cause, "Open the copy and undo that.", str(copy.path))
        if not any(self.project.document_position(d) is not None for d in copy.document_ids()):
            cause = "None of its documents is in this project."
            raise HitmarkError(cause, "Merge it into the project that it came from.", str(copy.path))
        returned = Returned(copy.path, ticket.person)
        self.files.append(returned)
        if not self._is_current(copy, ticket):
            return
        for document in copy.documents(ticket.person, None, self.progress):
            self._add_document(copy, ticket, document, returned)
        for layer in copy.layers():
            stray = layer.name != ticket.person and layer.name not in copy.systems() and copy.label_usage(layer.name)
            if stray:
                cause = f"Its layer {layer.name} has {plural(stray.total(), 'span')}, which a merge does not take."
                self.problems.append(Problem(cause, "Export that layer and import it.", str(copy.path)))

    def _is_current(self, copy: Project, ticket: Ticket) -> bool:
        """An earlier save of a copy would look like a decision to take the later work back."""
        merged = self.revisions.get(ticket.id) or self.project.record(_MERGED_REVISION, ticket.id, int) or 0
        if copy.revision() < merged and self.prefer is not Side.RETURNED:
            cause = "A later save of this copy has been merged, so this one was passed over."
            self.problems.append(Problem(cause, "To go back to it, prefer the returned file.", str(copy.path)))
            return False
        if copy.revision() != merged:
            self.revisions[ticket.id] = copy.revision()
        return True

    def _add_document(self, copy: Project, ticket: Ticket, document: Document, returned: Returned) -> None:
        project, person, name = self.project, ticket.person, document.id

        def report(cause: str, remedy: str, place: str = "") -> None:
            self.problems.append(Problem(cause, remedy, str(copy.path), f"document {name}{place}"))

        if project.document_position(name) is None:
            return report("The project has no such document, so it was left out.", "Add the text, then merge again.")
        if project.text(name) != document.text:
            return report("Its text is not the project's, so it was left out.", "Hand the document out again.")
        key = f"{ticket.id} {name}"
        base = (
            self.bases.get(key) or project.record(_MERGED, key, Part) or copy.record(HANDED_OUT, name, Part) or Part()
        )
        ours = self.parts.get((person, name)) or Part(tuple(project.spans(name, person)), project.status(name, person))
        if ours == Part():
            base = ours  # the person or the document was removed here, and is being brought back whole
        if any(not 0 <= span.start < span.end <= len(document.text) for span in document.spans):
            return report("A span lies outside the text, so the document was left out.", "Ask for the file again.")
        status = document.status or (Status.IN_PROGRESS if document.spans else None)
        merged = merge(base, ours, Part(document.spans, status), self.prefer)
        for conflict in merged.conflicts:
            remedy = "The project's was kept; merge again, preferring one side."
            report(_in_words(conflict, document.text), remedy, f", characters {conflict.start}–{conflict.end}")
        if merged.base.status != base.status or Counter(merged.base.spans) != Counter(base.spans):
            self.bases[key] = merged.base
        if merged.added or merged.removed or merged.status != ours.status:
            self.edits.append(StatusEdit(name, person, ours.status, merged.status))
            self.edits.append(SpanEdit(name, person, merged.removed, merged.added))
            self.parts[person, name] = Part(merged.spans, merged.status)
            self.labels.update(dict.fromkeys(span.label for span in merged.added))
            returned.documents += 1
        returned.added += len(merged.added)
        returned.removed += len(merged.removed)
        returned.conflicts += len(merged.conflicts)
        return None

    def steps(self) -> Iterator[Step]:
        project = self.project
        yield from self.edits
        yield from (project.record_edit(_MERGED, key, base) for key, base in self.bases.items())
        yield from (project.record_edit(_MERGED_REVISION, key, number) for key, number in self.revisions.items())
        labels = project.label_set()
        if (more := labels.with_labels(self.labels)) != labels:
            yield project.record_edit(*LABELS, more)


def _in_words(conflict: Conflict, text: str) -> str:
    def described(span: Span) -> str:
        relevance = "" if span.relevance is Relevance.RELEVANT else span.relevance.replace("_", " ")
        details = ", ".join(filter(None, (span.label, relevance, span.reason, span.note[:40])))
        return f"“{span.text(text)[:60]}” ({details})"

    ours, theirs = (" and ".join(map(described, side[:3])) or "nothing" for side in (conflict.ours, conflict.theirs))
    return f"Both sides changed this: the project has {ours}, the returned file {theirs}."
