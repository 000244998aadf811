"""The Report tab: the wording and sections on the left, and on the right the pages that they give."""

from ui.report.handing_over import HandingOver
from ui.report.preview import Preview
from ui.report.settings import SettingsForm
from ui.session import Session
from ui.widgets.basics import column
from ui.widgets.tab import StudyTab


class ReportTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.settings, self.handing_over, self.preview = SettingsForm(session), HandingOver(session), Preview(session)
        results = column(self.handing_over, self.preview, gap=8, margin=10)
        results.setStretch(1, 1)
        self.lay_out("Report", column(self.settings, None, margin=10), results)

    def refresh(self) -> None:
        self.settings.refresh()
        self.handing_over.refresh()
        self.preview.refresh()
