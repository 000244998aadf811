"""The Report tab: the wording and sections on the left, and on the right the pages that they give."""

from planner.forms.report import contents_section, words_section
from ui.report.handing_over import HandingOver
from ui.report.preview import ReportPreview
from ui.session import Session
from ui.widgets.basics import column, heading
from ui.widgets.form import Form
from ui.widgets.tab import StudyTab, sides


class ReportTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words, self._contents = Form(session, label_width=8), Form(session, label_width=0)
        self.handing_over, self.preview = HandingOver(session), ReportPreview(session)
        parts = heading("In your own words"), self._words, heading("After page one"), self._contents
        results = column(self.handing_over, (self.preview, 1), gap=8, margin=10)
        self.setLayout(column(sides("Report", column(*parts, None, margin=10), results)))

    def refresh(self) -> None:
        self._words.show_sections([words_section(self.session.study)])
        self._contents.show_sections([contents_section(self.session.study)])
        self.handing_over.refresh()
        self.preview.refresh()
