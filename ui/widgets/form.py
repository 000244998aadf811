"""A form made from declarations. It marks a wrong field where it is, and lets only valid studies through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QWidget

from planner.base.errors import InputError
from planner.base.formatting import capitalised, listing
from planner.base.inputs import Text
from planner.forms.entries import Entry, take_valid
from planner.forms.items import Item, Section
from planner.study.study import Study
from ui.session import Origin, Rejection, Session
from ui.theme import ALERT
from ui.widgets.basics import show_long_texts, text_label
from ui.widgets.fields import Field, field_for
from ui.widgets.places import bring_into_view

_Slot = tuple["Form", str]


def _identity(item: Item) -> tuple[object, ...]:
    """While this stays the same the widget is kept, and with it the focus."""
    kind = item.kind
    return item.key, type(kind), kind.label, kind.help, getattr(kind, "percent", False), getattr(kind, "low", 0)


def _look(item: Item) -> tuple[object, ...]:
    return _identity(item), item.caption, item.joins


@dataclass
class _Refusal:
    """What the user put in a field, and the study does not have."""

    entry: Entry
    error: InputError
    is_readable: bool = True  # if so, it may become valid when another field changes


@dataclass
class _Typing:
    """How things stood when typing in a field began. Each keystroke starts again from here, so none leaves a trace."""

    study: Study
    item: Item
    waiting: dict[_Slot, Entry]  # the other fields' refused entries, in any form


class Form(QWidget):
    """A valid entry reaches the study at once. An invalid one turns red, and the study keeps the earlier value."""

    edited = Signal()  # before the study changes

    def __init__(
        self,
        session: Session,
        label_width: int,
        names: Mapping[str, str] | None = None,
        editor: Callable[[Item], Field] = field_for,
    ) -> None:
        """`names` are those of the tab's other items by key, for an error that lies with one of them."""
        super().__init__()
        self._session, self._names = session, {} if names is None else names
        self._editor = editor
        self._rows: dict[str, Item] = {}
        self._sections: dict[str, Section] = {}
        self._labels: dict[str, QLabel] = {}
        self.fields: dict[str, Field] = {}
        self._refused: dict[str, _Refusal] = {}  # oldest first
        self._typing: _Typing | None = None
        self._messages: dict[str, QLabel] = {}
        self._places: dict[str, int] = {}  # in the grid, where each line has three rows: label, field and message
        self._shared_lines: list[QHBoxLayout] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("0") * label_width)
        self._grid.setColumnStretch(1, 1)
        session.opened.connect(self._start_over)
        session.jumped.connect(self._forget_all_but_words)

    def show_sections(self, sections: Sequence[Section], rare: bool = False) -> None:
        """Shows either the usual items or the rare ones."""
        shown = [(item, section) for section in sections for item in section.items if item.is_rare == rare]
        rows, self._sections = [item for item, _ in shown], {item.key: section for item, section in shown}
        outdated = self._rebuild(rows) if [*map(_look, rows)] != [*map(_look, self._rows.values())] else []
        self._rows = {row.key: row for row in rows}
        for row in rows:
            refusal = self._refused.get(row.key)
            self.fields[row.key].show_blank(row.blank)
            if refusal and (self._is_typing(row.key) or refusal.entry.item.value == row.value):
                refusal.entry = replace(refusal.entry, section=self._sections[row.key], item=row)
            elif not self._long_text(row.key):
                self.fields[row.key].show(row.value, row.kind)
                if refusal:  # the value has been set another way since, as by dragging it
                    outdated.append(row.key)
        if outdated:
            self._drop(*outdated)
        self.setVisible(bool(rows))

    def _rebuild(self, rows: Sequence[Item]) -> list[str]:
        """Returns the keys of the invalid fields that have gone."""
        wanted = set(map(_identity, rows))
        gone = [key for key, row in self._rows.items() if _identity(row) not in wanted]
        self._show_long_texts(gone)
        invalid = [key for key in gone if self._refused.pop(key, None)]
        for key in gone:
            if self._typing and self._typing.item.key == key:
                self._typing = None
            for widget in (self.fields.pop(key).widget, self._labels.pop(key)):
                self._discard(widget)
        for row in rows:
            if row.key not in self.fields:
                self._create(row)
        self._lay_out(rows)
        self._rows = {row.key: row for row in rows}
        self._mark()
        return invalid

    def _lay_out(self, rows: Sequence[Item]) -> None:
        """Widgets keep their parent as they move, and so the focus."""
        for shared in self._shared_lines:
            self._grid.removeItem(shared)
            while shared.takeAt(0):
                pass
            shared.deleteLater()
        self._shared_lines = []
        lines: list[list[Item]] = []
        for row in rows:
            if not (row.joins and lines):
                lines.append([])
            lines[-1].append(row)
            self._places[row.key] = 3 * (len(lines) - 1)
            field, label = self.fields[row.key], self._labels[row.key]
            self._grid.removeWidget(label)
            self._grid.removeWidget(field.widget)
            label.setText(row.kind.label if row.caption is None else row.caption)
            label.setWordWrap(len(lines[-1]) == 1 and self._grid.columnMinimumWidth(0) > 0)
            label.setMinimumWidth(40 if label.wordWrap() else 0)
        for line in lines:
            self._place(line)
        for row in rows:
            self._labels[row.key].setVisible(self.fields[row.key].labelled and row.caption != "")
            self.fields[row.key].widget.show()

    def _place(self, line: Sequence[Item]) -> None:
        field, place = self.fields[line[0].key], self._places[line[0].key]
        if field.labelled:
            self._grid.addWidget(self._labels[line[0].key], place, 0, 1, 1 + field.wide)
        if len(line) == 1:
            self._grid.addWidget(field.widget, place + field.wide, 1 - field.wide, 1, 1 + field.wide)
            return
        shared = QHBoxLayout()
        shared.setSpacing(5)
        for row in line:
            if row is not line[0]:
                shared.addWidget(self._labels[row.key])
            shared.addWidget(self.fields[row.key].widget, self.fields[row.key].share_line())
        self._grid.addLayout(shared, place, 1 - field.wide, 1, 1 + field.wide)
        self._shared_lines.append(shared)

    def _discard(self, widget: QWidget) -> None:
        self._grid.removeWidget(widget)
        widget.hide()
        widget.deleteLater()

    def _create(self, row: Item) -> None:
        field = self.fields[row.key] = self._editor(row)
        label = self._labels[row.key] = text_label()
        label.setParent(self)
        label.setBuddy(field.widget)
        label.setToolTip(field.widget.toolTip())
        field.setObjectName(row.key)
        field.edited.connect(self._edited)
        field.finished.connect(self._finished)

    def _owner(self, key: str) -> tuple[int, str]:
        """What the session knows this field's gestures and faults by."""
        return id(self), key

    def _is_typing(self, key: str) -> bool:
        return bool(self._typing and self._typing.item.key == key and self._session.is_in_gesture(self._owner(key)))

    def _edited(self) -> None:
        key = self.sender().objectName()
        if self.fields.get(key) is self.sender():  # or it is a keystroke that reached a field on its way out
            self._take(key)

    def _finished(self) -> None:
        if self._is_typing(self.sender().objectName()):
            self._session.end_gesture()

    def _take(self, key: str) -> None:
        session, own = self._session, (self, key)
        if self._typing is None or not self._is_typing(key):
            session.end_gesture()
            self._typing = _Typing(session.study, self._rows[key], self._waiting(own))
        typing = self._typing
        entries = {slot: entry for slot, entry in typing.waiting.items() if slot[0]._still_holds(entry)}
        entry, unreadable = self._read(typing.item)
        if unreadable is None:
            entries[own] = entry
        elif (part := self.fields[key].valid_part(typing.item.value)) is not None:
            entries[own] = replace(entry, value=part)
        study, errors = self._with_entries(typing, entries)
        refusals = {
            slot: error and _Refusal(entries[slot], slot[0]._blamed(error, slot[1])) for slot, error in errors.items()
        }
        refusals[own] = _Refusal(entry, unreadable, is_readable=False) if unreadable else refusals[own]
        are_new = {(form, other) for form, other in refusals if other not in form._refused} | {own}
        for (form, other), refusal in refusals.items():
            form._refused.pop(other, None)
            form._refused |= {other: refusal} if refusal else {}
            form._mark()
        self.edited.emit()
        session.commit(study, self._owner(key), self._origin(key))
        for form, other in refusals:
            form._report(other, is_new=(form, other) in are_new)

    def _with_entries(
        self, typing: _Typing, entries: dict[_Slot, Entry]
    ) -> tuple[Study, dict[_Slot, InputError | None]]:
        """An entry that stands alone is made in the study as it was before this field's latest run of edits."""
        own = self, typing.item.key
        if entries.keys() - {own}:
            self._session.end_run()
        if list(entries) != [own]:
            return take_valid(typing.study, entries)
        start, item = self._session.run_start(self._owner(own[1]), typing.study, typing.item)
        study, errors = take_valid(start, {own: replace(entries[own], item=item)})
        return typing.study if errors[own] else study, errors

    def _waiting(self, own: _Slot) -> dict[_Slot, Entry]:
        forms = [form for form in self.window().findChildren(Form) if form.isVisible()] if self._session.fault else []
        refused = {(form, key): refusal for form in forms for key, refusal in form._refused.items()}
        return {slot: refusal.entry for slot, refusal in refused.items() if refusal.is_readable and slot != own}

    def _read(self, item: Item) -> tuple[Entry, InputError | None]:
        value, error = None, None
        try:
            value = self.fields[item.key].value()
            if isinstance(item.kind, Text) and isinstance(value, str):
                item.kind.check(value)
        except InputError as caught:
            error = InputError(caught.message)
        return Entry(self._sections[item.key], item, value), error

    def _still_holds(self, entry: Entry) -> bool:
        """An entry that went in with an earlier keystroke of another field is as unsettled as that keystroke."""
        key = entry.item.key
        return key in self._refused or (key in self.fields and bool(self._read(entry.item)[0].value == entry.value))

    def _blamed(self, error: InputError, edited: str) -> InputError:
        """An edit may make another input wrong, which the message must then name."""
        key = next((part for part in reversed(error.path) if isinstance(part, str)), None)
        if key is None or key in self.fields or key in self._rows[edited].states or error.message[:1].isupper():
            return error
        name = "the question" if key == "target" else f"“{self._names.get(key, capitalised(key.replace('_', ' ')))}”"
        return InputError(f"With this, {name} {error.message}")

    def _origin(self, key: str) -> Origin:
        return Origin(self._rows[key].name, partial(self._show_field, key))

    def _show_field(self, key: str) -> None:
        if key in self.fields:
            bring_into_view(self.fields[key].widget)
            self.fields[key].take_focus()

    def _long_text(self, key: str) -> str:
        refusal = self._refused.get(key)
        value = refusal.entry.value if refusal and not refusal.is_readable else ""
        return value if isinstance(value, str) else ""

    def _message(self, key: str) -> str:
        error = self._refused[key].error
        blamed = next((str(part) for part in reversed(error.path) if part in self.fields), key)
        return error.message if error.message[:1].isupper() else f"“{self._rows[blamed].kind.label}” {error.message}"

    def _mark(self) -> None:
        """Each invalid field is red, with its mend below it."""
        for key in [key for key in self._messages if key not in self._refused]:
            self._discard(self._messages.pop(key))
            if key in self.fields:
                self.fields[key].widget.setPalette(QPalette())
        taken: set[int] = set()
        for key in self._refused:
            if key not in self._messages:
                self._messages[key] = text_label(role=ALERT)
                palette = QPalette()
                for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Highlight, QPalette.ColorRole.Window):
                    palette.setColor(role, self.palette().color(ALERT))
                self.fields[key].widget.setPalette(palette)
            message = self._messages[key]
            message.setText(capitalised(self._message(key)))
            self._grid.removeWidget(message)
            self._grid.addWidget(message, self._places[key] + 2, 0, 1, 2)
            message.setVisible(self._places[key] not in taken)  # a line explains one fault at a time
            taken.add(self._places[key])

    def _report(self, key: str, is_new: bool = False) -> None:
        if key not in self._refused:
            self._session.set_fault(self._owner(key), "")
            return
        words = self._long_text(key)
        rejection = Rejection(self._origin(key), partial(self._drop, key), words, partial(self._retype, key, words))
        self._session.set_fault(self._owner(key), self._message(key), rejection if is_new else None)

    def _retype(self, key: str, words: str) -> None:
        if key in self.fields:
            self.fields[key].show(words, self._rows[key].kind)
            self._take(key)

    def _drop(self, *keys: str) -> None:
        for key in keys:
            if self._refused.pop(key, None):
                self.fields[key].show(self._rows[key].value, self._rows[key].kind)
            if self._typing and self._typing.item.key == key:
                self._typing = None
            elif self._typing:
                self._typing.waiting.pop((self, key), None)
        self._mark()
        for key in keys:
            self._report(key)

    def _show_long_texts(self, keys: Sequence[str]) -> None:
        texts = [(self._origin(key).label, self._long_text(key)) for key in keys if self._long_text(key)]
        if texts:
            show_long_texts(self, texts)

    def _start_over(self) -> None:
        self._typing = None
        self._drop(*self._refused)

    def _forget_all_but_words(self) -> None:
        self._typing = None
        self._drop(*(key for key in self._refused if not self._long_text(key)))

    def forget_input(self) -> None:
        """Drops whatever is typed but invalid, and says so, as when the form turns to another goal."""
        self._show_long_texts(list(self._refused))
        if self._refused:
            labels = listing([f"“{self._origin(key).label}”" for key in self._refused])
            self._session.announced.emit(f"What was typed in {labels} was not valid, so the earlier value stays.")
        if self._typing:
            self._session.end_run(self._owner(self._typing.item.key))
        self._start_over()
