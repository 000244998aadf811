"""The Report tab: the wording and sections on the left, and on the right the pages that they give."""

from PySide6.QtWidgets import QWidget

from planner.forms.report import contents_section, words_section
from ui.report.handing_over import HandingOver
from ui.report.preview import ReportPreview
from ui.session import Session
from ui.widgets.basics import column, heading
from ui.widgets.form import Form
from ui.widgets.tab import StudyTab


class ReportForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._form, self._contents = Form(session, label_width=8), Form(session, label_width=0)
        self.setLayout(column(heading("In your own words"), self._form, heading("After page one"), self._contents))

    def refresh(self) -> None:
        self._form.show_sections([words_section(self._session.study)])
        self._contents.show_sections([contents_section(self._session.study)])


class ReportTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.settings, self.handing_over, self.preview = (
            ReportForm(session),
            HandingOver(session),
            ReportPreview(session),
        )
        results = column(self.handing_over, self.preview, gap=8, margin=10)
        results.setStretch(1, 1)
        self.lay_out("Report", column(self.settings, None, margin=10), results)

    def refresh(self) -> None:
        self.settings.refresh()
        self.handing_over.refresh()
        self.preview.refresh()
