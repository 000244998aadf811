import io
import re
from dataclasses import replace
from functools import cache

import docx
import lxml.html
import pytest
from pypdf import PdfReader

from planner.base.tabular import ResultTable
from planner.plan.plan import make_plan
from planner.report.compose import compose_report, justification_text
from planner.report.export import render_report
from planner.report.formats import FORMATS
from planner.report.model import Equation, Heading, NumberedTable
from planner.report.numbering import numbered
from planner.report.risk_formulas import risk_formula
from planner.report.text import printable
from planner.study.file import parse_study
from planner.study.report_settings import APPENDICES, SECTIONS
from tests.every_goal import all_goals, study_with
from tests.report.cases import AWKWARD, CASES, PILOT, awkward_study, full_study
from tests.report.readers import attachment_of, listing_of, pdf_pages, squeezed, text_of
from tests.studies import study_of


def printed(study):
    return study.changed(report=(study.report.to_document() if study.report else {}) | {"print_study": True})


STUDIES = {"full": full_study, "awkward": lambda: printed(awkward_study()), "plain": lambda: printed(study_of())}


@cache
def written(name, suffix):
    return render_report(compose_report(STUDIES[name]()), suffix)


def headings(report):
    return [block.text.rpartition(". ")[2] for block in report.blocks if isinstance(block, Heading)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_has_the_answer_the_justification_and_every_section(suffix):
    study, text = full_study(), squeezed(text_of(written("full", suffix), suffix))
    assert f"Thestudyneeds{make_plan(study).collection.invitations:,}invitations" in text
    assert squeezed(justification_text(study)) in text and "format=3" not in text
    names = [name for name in APPENDICES if name != "Check by simulation"]
    places = [text.index(squeezed(f"Appendix {chr(65 + place)}. {name}")) for place, name in enumerate(names)]
    assert places == sorted(places)
    tables = [block for block in compose_report(study).blocks if isinstance(block, NumberedTable)]
    assert tables and all(f"Table{table.number}." in text for table in tables)


def test_a_crowded_page_one_is_set_smaller_in_word_too():
    def sizes(study):
        document = docx.Document(io.BytesIO(render_report(compose_report(study), "docx")))
        return {run.font.size and run.font.size.pt for run in document.paragraphs[4].runs}

    short = study_of(report={"omit": list(SECTIONS)})
    assert sizes(short) == {None}
    assert 8 <= min(sizes(short.with_value(("report", "why"), "A reason of some length. " * 90))) < 10.5


def test_page_one_holds_the_whole_justification():
    assert squeezed(justification_text(full_study())) in squeezed(pdf_pages(written("full", "pdf"))[0])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("name", ["awkward", "plain"])
def test_the_study_file_runs_again_when_copied_out(name, suffix):
    listing = listing_of(written(name, suffix), suffix)
    if (name, suffix) == ("plain", "pdf"):  # a short one shares a numbered page
        listing = listing.rpartition("\n")[0]
    assert parse_study(listing) == STUDIES[name]()


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_study_is_attached(suffix):
    assert parse_study(attachment_of(written("awkward", suffix), suffix)) == STUDIES["awkward"]()


def test_notes_folders_and_the_datas_labels_stay_behind():
    data = {"files": [{"path": "/secret/claims.csv", "size": 1, "sha256": "0"}], "where": ["client=secret"]}
    pilot = PILOT | {"file": "C:\\secret\\claims.csv"}
    scenario = {"name": "Old", "priors": study_of().priors, "goals": study_of().goals, "pilot": pilot}
    study = printed(study_of(notes="A secret.", data=data, pilot=pilot, scenarios=[scenario]))
    page = render_report(compose_report(study), "html")
    assert b"secret" not in page and b"claims.csv" in page
    assert make_plan(parse_study(attachment_of(page, "html"))).n == make_plan(study).n


def test_the_report_keys_of_format_1_still_work():
    text = """format = 1
        priors.index = {family = "gamma", mean = 1.9, variance = 0.6}
        goals = [{target = "index", method = "ml", loss = "squared", max_risk = 0.05}]
        [report]
        author = "Ada"
        why = "It halves the error."
        source = "A survey."
        paper = "letter"
        omit = ["prior", "densities", "against-n", "summary", "recruitment", "pilot", "sensitivity", "formulas",
            "assumptions", "study-file"]"""
    report = compose_report(parse_study(text))
    assert (report.author, report.paper, headings(report)[2:]) == ("Ada", "letter", ["References"])
    assert not PdfReader(io.BytesIO(render_report(report, "pdf"))).attachments


@pytest.mark.parametrize("suffix", FORMATS)
def test_users_text_comes_out_as_text(suffix):
    text = text_of(written("awkward", suffix), suffix)
    before = squeezed(text[: text.index("format = 3")])
    typed = [AWKWARD.partition(" 李")[0], "Жук", "=A $x$ <i>", "$<u>#¥", "=1+1 <b>$a$</b>", "=<b>$f$.csv", "<O'Neil>"]
    typed += [] if suffix == "pdf" else ["李明", "محمد", "नमस्ते 😀"]
    assert [words for words in typed if squeezed(printable(words)) not in before] == []
    assert not re.search("[\x07\x1b\u202e\ufffe]", text)


def test_the_web_page_needs_no_other_file_and_its_figures_are_vectors():
    page = lxml.html.fromstring(written("full", "html").decode())
    assert len(page.xpath("//figure//svg")) == len(compose_report(full_study()).figures) > 6
    assert not page.xpath("//script | //link | //img | //image | //*[@src]")
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', written("full", "html").decode())) <= set(ids)


def test_the_pdf_holds_no_bitmap():
    assert b"/Subtype/Image" not in written("full", "pdf").replace(b" ", b"")


def test_every_formula_is_typeset_in_every_format():
    formulas = {found.latex: found for goal in all_goals() for found in [risk_formula(study_with(goal).problem(goal))]}
    report = replace(compose_report(study_of()), blocks=tuple(numbered(formulas.values())))
    body = docx.Document(io.BytesIO(render_report(report, "docx"))).element.body
    assert len(body.xpath(".//m:oMath")) == len(formulas) and body.xpath(".//m:f") and body.xpath(".//m:rad")
    assert not set("()[]|\\") & set("".join(body.xpath(".//m:t/text()")))  # brackets are structures, not signs
    page = lxml.html.fromstring(render_report(report, "html").decode())
    assert len(page.xpath("//math")) == len(page.xpath("//svg")) == len(formulas)
    text = text_of(render_report(report, "pdf"), "pdf")
    assert "\\" not in text and f"({len(formulas)})" in text


def test_a_certain_risk_is_tabulated_once():
    table = next(block for block in compose_report(CASES["fixed"]()).blocks if isinstance(block, NumberedTable))
    assert table.columns == ("n", "Mean squared error") and ("83", "0.0496") in table.rows


def test_sections_that_are_empty_or_unwanted_are_left_out():
    assert not {"Collecting the data", "Pilot data"} & set(headings(compose_report(study_of())))
    bare = compose_report(study_of(report={"omit": list(SECTIONS), "paper": "letter"}))
    assert headings(bare) == ["What could spoil it", "Sample-size justification"]
    assert not [block for block in bare.blocks if isinstance(block, Equation | NumberedTable)]
    (page,) = PdfReader(io.BytesIO(render_report(bare, "pdf"))).pages
    assert round(page.mediabox.width) == 612
    assert all(squeezed(bare.headline) in squeezed(text_of(render_report(bare, kind), kind)) for kind in FORMATS)


def test_a_wide_table_goes_on_below_with_its_first_column():
    wide = ResultTable("Wide", tuple(f"c{place}" for place in range(20)), (tuple(range(20)),) * 2)
    parts = list(numbered([wide]))
    assert [name for part in parts for name in part.columns[1:]] == list(wide.columns[1:])
    assert all(part.columns[0] == "c0" and len(part.columns) <= 10 for part in parts)
