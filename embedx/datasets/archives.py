"""Find the files in folders and zip archives."""

import shutil
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from natsort import natsorted

from embedx.datasets.limits import MAX_FILES, check_size
from embedx.errors import EmbedxError, quoted
from embedx.files import safe_name


def _wanted(parts: Sequence[str]) -> bool:
    """Not one of the files that operating systems and office programs leave about."""
    return not any(part.startswith(("__MACOSX", "~$")) or part[:1] == "." != part[1:2] for part in parts) and (
        parts[-1].lower() not in ("thumbs.db", "desktop.ini")
    )


def list_files(paths: Sequence[Path]) -> list[Path]:
    """Each file, and the files inside each folder."""
    files: list[Path] = []
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise EmbedxError(f"There is no file {quoted(str(path))}. Check the path.")
        inside = (p for p in path.rglob("*") if p.is_file() and _wanted(p.relative_to(path).parts))
        files += [path] if path.is_file() else natsorted(p for p, _ in zip(inside, range(MAX_FILES + 1), strict=False))
    _check_count(len(files), paths[0].name if paths else "")
    for file in files:
        check_size(file.name, file.stat().st_size, file.stat().st_size)
    return files


def _check_count(files: int, source: str) -> None:
    if not files:
        raise EmbedxError(f"{quoted(source)} holds no files. Choose one that holds some data.")
    if files > MAX_FILES:
        raise EmbedxError(f"{quoted(source)} holds over {MAX_FILES:,} files, which is the limit. Merge them first.")


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise EmbedxError(f"{quoted(path.name)} is damaged or cut short. Download or save it again.") from error


def unzip(path: Path, folder: Path) -> list[Path]:
    """The files in an archive, or the file itself if it is none. Office documents are zips, but not archives."""
    if not is_zip(path):
        return [path]
    with open_zip(path) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return [path]
        members = [m for m in archive.infolist() if not m.is_dir() and _wanted(PurePosixPath(m.filename).parts)]
        _check_count(len(members), path.name)
        check_size(path.name, sum(member.file_size for member in members), path.stat().st_size)
        members = natsorted(members, key=lambda member: member.filename)
        # Only the last part of a name is used, so no member can land outside the folder.
        files = [folder / str(i) / safe_name(PurePosixPath(member.filename).name) for i, member in enumerate(members)]
        try:
            for member, file in zip(members, files, strict=True):
                file.parent.mkdir(parents=True)
                with archive.open(member) as packed, file.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise EmbedxError(f"{quoted(path.name)} is damaged or has a password. Unpack it yourself first.") from error
    return files
