"""A file's content as lines of UTF-8, whatever its compression and encoding, within the size limits."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from claimcheck import limits
from claimcheck.encoding import decoder_for, encoding_of
from claimcheck.errors import ClaimcheckError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BLOCK = 1 << 18
_BOMB_RATIO = 100  # real transcripts shrink about sevenfold


@dataclass(frozen=True, slots=True)
class Compression:
    """`best_ratio` is the most that data can grow when it is unpacked."""

    name: str
    magic: bytes
    best_ratio: int
    open: Callable[[IO[bytes]], io.BufferedIOBase]


_COMPRESSIONS = (
    Compression("gzip", b"\x1f\x8b", 1032, lambda file: gzip.GzipFile(fileobj=file, mode="rb")),
    Compression("zstd", b"\x28\xb5\x2f\xfd", 32768, zstd.ZstdFile),
)


def lines(file: IO[bytes], size: int, offset: int) -> Iterator[tuple[bytes, bool]]:
    """Each line from `offset` of the decoded content, and whether a line feed ends it. `size` is the file's."""
    _check_size(size)
    yield from _split(_content(file, size, offset))


def first_lines(file: IO[bytes]) -> Iterator[bytes]:
    """The lines of a file's start, for a caller that wants a few. A packed file is not measured first."""
    packing = _compression_of(file.read(4))
    file.seek(0)
    return (line for line, _ in _split(_decoded(_unpacked(file, packing) if packing else _blocks(file))))


def _split(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    unfinished: list[bytes] = []
    length = 0
    for block in blocks:
        *whole, rest = [line[:-1] for line in io.BytesIO(block + b"\n")]  # three times as fast as `split`
        length += len(whole[0] if whole else rest)
        if length > limits.LINE_BYTES:
            raise ClaimcheckError(f"a line is longer than the limit of {limits.LINE_BYTES // limits.MIB} MiB")
        if whole:
            whole[0] = b"".join([*unfinished, whole[0]])
            unfinished, length = [], len(rest)
            for line in whole:
                yield line, True
        unfinished.append(rest)
    if length:
        yield b"".join(unfinished), False


def _content(file: IO[bytes], size: int, offset: int) -> Iterator[bytes]:
    head = file.read(64)
    if packing := _compression_of(head):
        if size * packing.best_ratio > limits.TRANSCRIPT_BYTES:
            _measure(file, size, packing)
        return _skipping(_decoded(_unpacked(file, packing)), offset)
    if not _is_utf8(head):
        file.seek(0)
        return _skipping(_decoded(_blocks(file)), offset)
    file.seek(offset)
    return _blocks(file)


def _compression_of(head: bytes) -> Compression | None:
    return next((packing for packing in _COMPRESSIONS if head.startswith(packing.magic)), None)


def _measure(file: IO[bytes], size: int, packing: Compression) -> None:
    """Refuses packed data that is too large before any is parsed, and a bomb before much is unpacked."""
    total = 0
    for block in _unpacked(file, packing):
        total += len(block)
        ratio = total / file.tell()
        if total > limits.LINE_BYTES and ratio > _BOMB_RATIO and ratio * size > limits.TRANSCRIPT_BYTES:
            limit = limits.TRANSCRIPT_BYTES // limits.MIB
            raise ClaimcheckError(f"the data grows {ratio:.0f}-fold, which takes it past the limit of {limit} MiB")


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(_BLOCK):
        yield block


def _unpacked(file: IO[bytes], packing: Compression) -> Iterator[bytes]:
    file.seek(0)
    total = 0
    try:
        with packing.open(file) as packed:
            while block := packed.read(_BLOCK):
                total += len(block)
                _check_size(total)
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error, zstd.ZstdError) as error:
        raise ClaimcheckError(f"the {packing.name} data is damaged or cut off") from error


def _decoded(blocks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(blocks, b"")
    if _is_utf8(first):
        yield first
        yield from blocks
        return
    decoder = decoder_for(first)
    yield decoder.decode(first).encode()
    for block in blocks:
        yield decoder.decode(block).encode()


def _skipping(blocks: Iterator[bytes], count: int) -> Iterator[bytes]:
    for block in blocks:
        if count < len(block):
            yield block[count:]
        count = max(0, count - len(block))


def _is_utf8(head: bytes) -> bool:
    """A run of zero bytes is what a crash leaves in a log. It is a damaged line, and says nothing of the encoding."""
    return head.startswith(bytes(4)) or encoding_of(head).startswith("utf-8")


def _check_size(size: int) -> None:
    if size > limits.TRANSCRIPT_BYTES:
        raise ClaimcheckError(f"the transcript is larger than the limit of {limits.TRANSCRIPT_BYTES // limits.MIB} MiB")
