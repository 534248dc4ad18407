"""The SQLite file: making it, opening it, transactions, and its failures in the user's words."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from hitmark.io.store.schema import APPLICATION_ID, FORMAT_VERSION, MIGRATIONS
from hitmark.model.problems import HitmarkError

LOCK_WAIT_SECONDS = 2
_RESTORE = "Restore a backup (File ▸ Restore a backup)."
_ELSEWHERE = "Make it writable, or save a copy elsewhere (File ▸ Save a copy)."
_FAILURES = {
    sqlite3.SQLITE_FULL: ("The disk is full.", "Free some space and try again."),
    sqlite3.SQLITE_IOERR: ("The disk failed, or is full.", "Check the disk and try again."),
    sqlite3.SQLITE_READONLY: ("The project or its folder is read-only.", _ELSEWHERE),
    sqlite3.SQLITE_CANTOPEN: ("The project cannot be opened.", "Check that you may read and write its folder."),
    sqlite3.SQLITE_BUSY: ("Another window or command is writing to the project.", "Try again when it is done."),
    sqlite3.SQLITE_TOOBIG: ("The change is too large to store in one step.", "Do it in parts."),
}


def damaged(path: Path, detail: object) -> HitmarkError:
    return HitmarkError(f"The project file is damaged ({detail}).", _RESTORE, str(path))


def is_project(path: Path) -> bool:
    """Asked of SQLite: closing a file that was opened any other way would drop this program's locks on it."""
    try:
        if not path.is_file():
            return False
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
            # Or else the file is refused as too short while another program is moving its log into it.
            connection.execute("PRAGMA writable_schema = ON")
            return bool(connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except (OSError, sqlite3.Error):
        return False


def create(path: Path) -> None:
    """Built under another name, so that a crash cannot leave half a project."""
    if path.exists():
        raise HitmarkError("A file of this name exists.", "Choose another name.", str(path))
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        with translated(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                _migrate(connection, 0)
                connection.execute("PRAGMA journal_mode = WAL")
            draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


def _failure(path: Path, error: sqlite3.Error) -> HitmarkError:
    if known := _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
        return HitmarkError(*known, str(path))
    return damaged(path, error)


@contextmanager
def translated(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        raise _failure(path, error) from error
    except OSError as error:
        raise HitmarkError(f"{error.strerror}.", "Check the folder and its permissions.", str(path)) from error


class Database:
    """One connection, for one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            raise HitmarkError("There is no such project.", "Check the path.", str(path))
        if not os.access(path, os.R_OK):
            raise HitmarkError("You may not read this file.", "Check its permissions.", str(path))
        if not is_project(path):
            raise HitmarkError("This is not a Hitmark project, or its start is damaged.", _RESTORE, str(path))
        real = path.resolve()
        self.read_only = not (os.access(real, os.W_OK) and os.access(real.parent, os.W_OK))
        mode = "rw"
        if self.read_only:
            # Reading in WAL mode makes files beside the project, unless SQLite is told that nothing writes.
            mode = "ro" if Path(f"{real}-wal").exists() else "ro&immutable=1"
        with translated(path):
            self.connection = sqlite3.connect(
                f"{real.as_uri()}?mode={mode}", uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS
            )
            try:
                self._prepare()
            except BaseException:
                self.connection.close()
                raise

    def _prepare(self) -> None:
        self.connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL")
        version = self.value("PRAGMA user_version")
        if version > FORMAT_VERSION:
            cause = f"A newer Hitmark saved this project (format {version}; this one reads up to {FORMAT_VERSION})."
            raise HitmarkError(cause, "Upgrade Hitmark to open it. The file is unchanged.", str(self.path))
        _migrate(self.connection, version)

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self.connection.execute(sql, values).fetchall()
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            raise _failure(self.path, error) from error

    def value(self, sql: str, *values: object) -> Any:
        """The first cell, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Fail at once where another program is writing."""
        self.rows("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            self.rows(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """All or nothing, and one consistent view. An inner transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        with translated(self.path):
            self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self.connection.execute("COMMIT")
            finally:
                self.connection.rollback()
