"""A write that cannot be done says why, and one that is killed leaves nothing behind for long."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from planner.api import InputError, load_study, save_study
from planner.base.files import write_atomically
from tests.studies import study_of


@pytest.mark.parametrize(("code", "cause"), [(errno.EACCES, "folder is read-only"), (errno.EROFS, "disk is read-only")])
def test_a_place_that_takes_no_new_file_is_named(tmp_path, monkeypatch, code, cause):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "open", refuse)  # permissions do not stop an administrator
    with pytest.raises(InputError, match=cause):
        write_atomically(tmp_path / "study.toml", b"new")


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
@pytest.mark.parametrize("name", ["loop", "loop/study.toml"])
def test_a_loop_of_links_is_named(tmp_path, name):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(InputError, match="leads back to itself"):
        save_study(study_of(), tmp_path / name)
    with pytest.raises(InputError, match="symbolic links"):
        load_study(tmp_path / name)
    assert (tmp_path / "loop").is_symlink()


def test_the_next_save_clears_up_after_a_killed_one(tmp_path):
    code = (
        "import os, pathlib, sys; from planner.base.files import write_atomically;"
        "os.fsync = lambda _: os._exit(9); write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "a.toml"], check=False).returncode == 9
    (draft,) = tmp_path.iterdir()
    write_atomically(tmp_path / "b.toml", b"")
    assert draft.exists()  # it could still be another window's save
    (tmp_path / ".mine.0123abcd.tmp").touch()
    for path in tmp_path.iterdir():
        os.utime(path, (time.time() - 120,) * 2)
    write_atomically(tmp_path / "b.toml", b"")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".mine.0123abcd.tmp", "b.toml"]
