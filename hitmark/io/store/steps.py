"""Writing a change's steps. Each first checks that the project is as the step expects."""

from collections import Counter
from typing import NoReturn

import msgspec

from hitmark.io.store.contents import Contents
from hitmark.model.editing.changes import (
    CarriedEdit,
    DocumentEdit,
    LayerEdit,
    RecordEdit,
    SpanEdit,
    StatusEdit,
    Step,
    record_text,
)
from hitmark.model.problems import HitmarkError
from hitmark.model.spans import Span

_encode = msgspec.json.Encoder().encode
_PART = "layer = ? AND document = ?"


def write_step(project: Contents, step: Step) -> None:
    match step:
        case SpanEdit():
            _write_spans(project, step)
        case StatusEdit():
            _expect(project, project.status(step.document, step.layer) == step.before)
            project.db.rows(f"UPDATE parts SET status = ? WHERE {_PART}", step.after, *_part(project, step))
        case CarriedEdit():
            _expect(project, project.carried(step.document, step.layer) == step.before)
            carried = record_text(step.after)
            project.db.rows(f"UPDATE parts SET carried = ? WHERE {_PART}", carried, *_part(project, step))
        case DocumentEdit():
            _write_document(project, step)
        case LayerEdit():
            _write_layer(project, step)
        case RecordEdit():
            _expect(project, project.record_text(step.kind, step.key) == step.before)
            write_record(project, step.kind, step.key, step.after)


def write_record(project: Contents, kind: str, key: str, text: str | None) -> None:
    if text is None:
        project.db.rows("DELETE FROM records WHERE kind = ? AND key = ?", kind, key)
    else:
        project.db.rows("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", kind, key, text)


def _stale(project: Contents) -> NoReturn:
    cause = "What this edit changes was changed first by another window or command."
    raise HitmarkError(cause, "Look at it again, then repeat the edit.", str(project.path))


def _expect(project: Contents, holds: object) -> None:
    if not holds:
        _stale(project)


def _part(project: Contents, step: SpanEdit | StatusEdit | CarriedEdit) -> tuple[int, int]:
    layer, document = project.layer_position(step.layer), project.document_position(step.document)
    if layer is None or document is None:
        _stale(project)
    project.db.rows("INSERT OR IGNORE INTO parts (layer, document) VALUES (?, ?)", layer, document)
    return layer, document


def _write_spans(project: Contents, step: SpanEdit) -> None:
    db, part = project.db, _part(project, step)
    if step.before:
        wanted, starts = Counter(step.before), {span.start for span in step.before}
        sql = f"SELECT start, serial, body FROM spans WHERE {_PART} AND start BETWEEN ? AND ?"
        doomed = []
        for start, serial, body in db.rows(sql, *part, min(starts), max(starts)):
            if start in starts and wanted[span := project.decode(body, Span)]:
                wanted[span] -= 1
                doomed.append((*part, start, serial))
        _expect(project, len(doomed) == len(step.before))
        db.each(f"DELETE FROM spans WHERE {_PART} AND start = ? AND serial = ?", doomed)
    if step.after:
        if any(span.original for span in step.after):
            raise ValueError("a span made by a label rule cannot be stored; use span.stored")
        first = db.value(f"SELECT serial FROM parts WHERE {_PART}", *part)
        rows = ((*part, s.start, serial, s.end, _encode(s).decode()) for serial, s in enumerate(step.after, first))
        db.each("INSERT INTO spans VALUES (?, ?, ?, ?, ?, ?)", rows)
        longest = max(span.end - span.start for span in step.after)
        sql = f"UPDATE parts SET serial = ?, longest = max(longest, ?) WHERE {_PART}"
        db.rows(sql, first + len(step.after), longest, *part)


def _write_document(project: Contents, step: DocumentEdit) -> None:
    db, position = project.db, step.position
    _expect(
        project, db.value("SELECT id FROM documents WHERE position = ?", position) == (step.before and step.before.id)
    )
    if step.before:
        in_any_layer = "layer IN (SELECT position FROM layers) AND document = ?"
        _expect(project, not db.value(f"SELECT 1 FROM spans WHERE {in_any_layer} LIMIT 1", position))
        db.rows(f"DELETE FROM parts WHERE {in_any_layer}", position)
        db.rows("DELETE FROM texts WHERE document = ?", position)
        db.rows("DELETE FROM documents WHERE position = ?", position)
    if added := step.after:
        _expect(project, project.document_position(added.id) is None)
        db.rows(
            "INSERT INTO documents VALUES (?, ?, ?, ?)", position, added.id, added.tokenised, record_text(added.meta)
        )
        db.rows("INSERT INTO texts VALUES (?, ?)", position, added.text)


def _write_layer(project: Contents, step: LayerEdit) -> None:
    db, position = project.db, step.position
    name = db.value("SELECT name FROM layers WHERE position = ?", position)
    _expect(project, (None if name is None else project.layer(name)) == step.before)
    if layer := step.after:
        _expect(project, project.layer_position(layer.name) in (None, position))
        db.rows("INSERT OR REPLACE INTO layers VALUES (?, ?, ?)", position, layer.name, record_text(layer))
    else:
        _expect(project, not db.value("SELECT 1 FROM spans WHERE layer = ? LIMIT 1", position))
        for table in ("parts", "counts", "totals"):
            db.rows(f"DELETE FROM {table} WHERE layer = ?", position)
        db.rows("DELETE FROM layers WHERE position = ?", position)
