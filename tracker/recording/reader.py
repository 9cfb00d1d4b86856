"""A recording as a source. It needs no index, so a file that was cut short still plays."""

import contextlib
import json
import math
import struct
from collections.abc import Iterator
from pathlib import Path

from mcap.exceptions import McapError
from mcap.reader import SeekingReader
from mcap.records import Attachment, Chunk, DataEnd, McapRecord, Message, Metadata
from mcap.stream_reader import MAGIC_SIZE, StreamReader, breakup_chunk
from zstandard import ZstdError

from tracker.recording import layout
from tracker.sources.source import BadFrame, Reading, Source, log
from wiring.problem import Problem

LARGEST_BYTES = 2**27
# Lengths in a damaged file can be anything.
DAMAGE = (McapError, ZstdError, struct.error, ValueError, LookupError, OverflowError, MemoryError)


class RecordingFile(Source):
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, path.open("rb")
        self._warned = False
        try:
            self._open()
        except Problem:
            self.close()
            raise

    def _records(self, offset: int) -> Iterator[McapRecord]:
        self._file.seek(offset)
        return StreamReader(self._file, True, True, record_size_limit=LARGEST_BYTES).records

    def _open(self) -> None:
        has_frames = False
        with contextlib.suppress(*DAMAGE):
            for record in self._records(MAGIC_SIZE):
                if isinstance(record, Metadata) and record.name == layout.NAME:
                    if (version := int(record.metadata["version"])) > layout.VERSION:
                        raise Problem(
                            f"{self._path} has version {version}, but this release reads "
                            f"version {layout.VERSION}. Upgrade Melody Triangle."
                        )
                    self.settings = json.loads(record.metadata["settings"])
                elif isinstance(record, Attachment) and record.name == layout.STATE:
                    self.state = record.data
                elif isinstance(record, Chunk | Message):
                    has_frames, self._first_ns = True, getattr(record, "message_start_time", 0)
                    break
        if not has_frames:
            raise Problem(f"{self._path} has no frames: it was cut short at its very start.")
        if self.settings is None:
            raise Problem(f"{self._path} is an MCAP file, but not from: melody-triangle record")

    def _offset(self, start_ns: float) -> int:
        with contextlib.suppress(*DAMAGE, OSError):
            self._file.seek(0)
            reader = SeekingReader(self._file, record_size_limit=LARGEST_BYTES)
            if start_ns > self._first_ns and (summary := reader.get_summary()):
                earlier = (c for c in summary.chunk_indexes if c.message_end_time < start_ns)
                return max(chunk.chunk_start_offset for chunk in earlier)
        return MAGIC_SIZE

    def _frame(self, chunk: Chunk, last: float) -> Reading:
        with contextlib.suppress(*DAMAGE):
            if chunk.uncompressed_size <= LARGEST_BYTES:
                *_, message = breakup_chunk(chunk, validate_crc=True)
                if isinstance(message, Message) and (frame := layout.unpack(message.data)).t > last:
                    return frame
        seconds = (chunk.message_start_time - self._first_ns) / 1e9
        cause = f"{self._path}: the frame at {seconds:.2f} s is damaged"
        return BadFrame(max(last, self._first_ns / 1e9), cause)

    def read(self, start: float) -> Iterator[Reading]:
        start_ns, last, seconds = self._first_ns + round(start * 1e9), -math.inf, 0.0
        with contextlib.suppress(*DAMAGE):
            for record in self._records(self._offset(start_ns)):
                if isinstance(record, DataEnd):
                    return
                if isinstance(record, Chunk) and (not start or record.message_end_time >= start_ns):
                    yield (reading := self._frame(record, last))
                    last = last if isinstance(reading, BadFrame) else reading.t
                    seconds = (record.message_end_time - self._first_ns) / 1e9
        if not self._warned:
            self._warned = True
            log.warning("%s is cut short or damaged after %.2f s.", self._path, seconds)

    def close(self) -> None:
        self._file.close()
