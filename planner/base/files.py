"""Writing a file so that it is either the old one or the whole new one."""

import contextlib
import os
import secrets
import shutil
from pathlib import Path

from planner.base.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Could not write {path}: it is a folder or a device. Choose a file's name.")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError
        with draft.open("xb") as stream:
            if target.is_file():
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {_cause_and_mend(error)} Any earlier file is unchanged.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _cause_and_mend(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "its folder does not exist. Create the folder or choose another."
    if isinstance(error, PermissionError):
        return "it is read-only or open in another program. Close it there or choose another name."
    return f"{(error.strerror or str(error)).lower()}. Choose another place, or free some space."
