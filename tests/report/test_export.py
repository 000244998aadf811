import errno
import json
import os
import subprocess
import sys

import pytest

from planner.base.progress import Cancelled
from planner.cli.main import main
from planner.report.export import export_report
from planner.study.file import save_study
from tests.report.readers import text_of
from tests.studies import study_of


@pytest.fixture
def study_file(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    return tmp_path / "study.toml"


@pytest.mark.parametrize("suffix", ["pdf", "DOCX", "html"])
def test_the_command_writes_the_format_that_the_name_asks_for(study_file, suffix, capsys):
    output = study_file.with_suffix(f".{suffix}")
    assert main(["report", str(study_file), "-o", str(output), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"output": str(output), "n": 183}
    assert "183 observations" in text_of(output.read_bytes(), suffix.lower())


def test_the_command_needs_no_display_and_no_qt(study_file):
    source = "import sys; from planner.cli.main import main; main(sys.argv[1:]); print('PySide6' in sys.modules)"
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith("QT_")}
    command = [sys.executable, "-c", source, "report", "study.toml", "-o", "out.pdf"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=bare, cwd=study_file.parent)
    assert done.stdout.split()[-1] == "False" and not done.stderr
    assert sorted(path.name for path in study_file.parent.iterdir()) == ["out.pdf", "study.toml"]


@pytest.mark.parametrize(("name", "cause"), [("out.txt", "must end in .pdf"), ("no/out.pdf", "folder does not exist")])
def test_a_wrong_name_is_refused_with_the_cause(study_file, name, cause, capsys):
    assert main(["report", str(study_file), "-o", str(study_file.parent / name)]) == 2
    assert cause in capsys.readouterr().err


def test_the_study_is_never_overwritten_even_under_another_name(study_file, capsys):
    before, alias = study_file.read_bytes(), study_file.with_suffix(".html")
    alias.hardlink_to(study_file)
    for study, output in ((alias, alias), (study_file, alias)):
        assert main(["report", str(study), "-o", str(output)]) == 2
        assert "the study itself" in capsys.readouterr().err
    assert study_file.read_bytes() == alias.read_bytes() == before


def test_a_full_disk_leaves_the_earlier_file_whole(study_file, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    output = study_file.with_suffix(".pdf")
    output.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    assert main(["report", str(study_file), "-o", str(output)]) == 2
    assert "no space left" in capsys.readouterr().err
    assert output.read_bytes() == b"earlier" and len(list(output.parent.iterdir())) == 2


def test_cancelling_at_the_last_moment_writes_nothing(tmp_path):
    def cancel_at_the_end(share):
        if share == 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        export_report(study_of(), tmp_path / "out.html", cancel_at_the_end)
    assert not list(tmp_path.iterdir())


def test_an_unknown_section_is_named(study_file, capsys):
    study_file.write_text(study_file.read_text() + '\n[report]\nomit = ["formula"]\n')
    assert main(["report", str(study_file), "-o", str(study_file.with_suffix(".pdf"))]) == 2
    assert "report.omit[1]" in capsys.readouterr().err
