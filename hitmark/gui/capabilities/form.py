"""A dialog that stays open, with the reason, when what was typed cannot be used."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QLineEdit, QPlainTextEdit, QWidget

from hitmark.gui import theme
from hitmark.gui.capabilities.details import prose, say
from hitmark.gui.widgets import column
from hitmark.model.problems import HitmarkError


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(46 * self.fontMetrics().horizontalAdvance("m"))
        self.error = prose()
        self.error.setStyleSheet(f"color: {theme.ink('#c0362c').name()}")
        self.error.hide()
        self._buttons = QDialogButtonBox()
        self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: QWidget | QLayout | None) -> None:
        self.setLayout(column(*parts, self.error, self._buttons, margin=16, spacing=10))

    def submit(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.submit()
        except HitmarkError as error:
            say(self.error, f"{error.problem.cause} {error.problem.remedy}".strip())
        else:
            super().accept()


def fields(named: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    for name, field in named.items():
        field.setAccessibleName(name)
        form.addRow(name, field)
    return form


def line(text: str = "", hint: str = "") -> QLineEdit:
    return QLineEdit(text, placeholderText=hint)


def lines(text: str = "", hint: str = "", height: int = 2) -> QPlainTextEdit:
    made = QPlainTextEdit(text, placeholderText=hint, tabChangesFocus=True)
    made.setFixedHeight(height * made.fontMetrics().lineSpacing() + 14)
    return made


def each_line(field: QPlainTextEdit) -> tuple[str, ...]:
    return tuple(text.strip() for text in field.toPlainText().splitlines() if text.strip())


def each_word(field: QLineEdit) -> tuple[str, ...]:
    """What commas or semicolons separate."""
    return tuple(text.strip() for text in field.text().replace(";", ",").split(",") if text.strip())
