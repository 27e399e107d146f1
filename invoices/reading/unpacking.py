"""Takes the documents out of archives and emails."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from invoices.reading import limits
from invoices.reading.emails import Covering, eml_documents, msg_documents
from invoices.reading.formats import Format, format_of
from invoices.reading.values import Unreadable

LITTER = {"thumbs.db", "desktop.ini"}
TOO_LARGE = "The archive unpacks to more than the limit of 500 MB. Send it in parts."
TOO_DEEP = "Archives are opened only two levels deep. Unpack this one and send its files."


@dataclass(frozen=True, slots=True)
class Part:
    """A file from inside another. `path` holds its bytes, unless `refusal` says why not."""

    name: str
    path: Path | None = None
    refusal: str = ""
    # For an email's own message: how many of the files just before it were attached to it.
    covers: int = 0


class _OverLimit(Unreadable):
    """Refuses the outermost file, at whatever depth the limit was passed."""


def unpack(data: bytes, folder: Path) -> list[Part]:
    """Write every document to the folder, under names of our own choosing."""
    parts = list(_Unpacker(folder).parts(data, format_of(data), prefix="", depth=1))
    if not parts:
        raise Unreadable("There is no document inside. Send it again with its files.")
    return parts


class _Unpacker:
    def __init__(self, folder: Path) -> None:
        self.folder, self.files, self.bytes, self.written = folder, 0, 0, 0

    def parts(self, data: bytes, form: Format, *, prefix: str, depth: int) -> Iterator[Part]:
        if depth > limits.ARCHIVE_DEPTH:
            raise Unreadable(TOO_DEEP)
        members = self._zipped(data) if form == Format.ZIP else self._attached(data, form)
        before = self.written
        for name, content in members:
            try:
                if isinstance(content, Unreadable):
                    raise content
                if (inner := format_of(content)).holds_files:
                    yield from self.parts(
                        content, inner, prefix=f"{prefix}{name}/", depth=depth + 1
                    )
                else:
                    covers = self.written - before if isinstance(content, Covering) else 0
                    yield Part(prefix + name, self._write(content), covers=covers)
            except _OverLimit:
                raise
            except Unreadable as refusal:
                yield Part(prefix + name, refusal=str(refusal))

    def _zipped(self, data: bytes) -> Iterator[tuple[str, bytes | Unreadable]]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not _is_litter(entry)]
            self._count([entry.file_size for entry in entries])
            yield from ((entry.filename, _inflated(archive, entry)) for entry in entries)

    def _attached(self, data: bytes, form: Format) -> Iterator[tuple[str, bytes | Unreadable]]:
        documents = eml_documents(data) if form == Format.EML else msg_documents(data)
        self._count([len(content) for _, content in documents if isinstance(content, bytes)])
        yield from documents

    def _count(self, sizes: list[int]) -> None:
        self.files += len(sizes)
        self.bytes += sum(sizes)
        if self.files > limits.ARCHIVE_FILES:
            raise _OverLimit(limits.TOO_MANY_FILES)
        if self.bytes > limits.ARCHIVE_BYTES:
            raise _OverLimit(TOO_LARGE)

    def _write(self, content: bytes) -> Path:
        self.written += 1
        path = self.folder / str(self.written)
        path.write_bytes(content)
        return path


def _is_litter(entry: zipfile.ZipInfo) -> bool:
    """Folders, and what macOS, Windows and Office leave in them."""
    path = PurePosixPath(entry.filename.casefold())
    is_hidden = path.name.startswith(("._", ".ds_store", "~$")) or "__macosx" in path.parts
    return entry.filename.endswith("/") or is_hidden or path.name in LITTER


def _inflated(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | Unreadable:
    if entry.flag_bits & 1:
        return Unreadable(limits.PROTECTED)
    try:
        limits.check_size(entry.file_size)
        with archive.open(entry) as file:
            return file.read(entry.file_size)  # No more than it declared, whatever it holds.
    except Unreadable as refusal:
        return refusal
    except NotImplementedError:
        return Unreadable("The file is compressed in an unusual way. Send it unzipped.")
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError):
        return Unreadable(limits.DAMAGED)
