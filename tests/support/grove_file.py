"""Takes a .grove file apart and puts one together, as docs/saved.md describes the container."""
import struct
import zlib

from tests.support.harness import ROOT

# Written by the first release of the format. It stays for good, and is never written again.
VERSION_1 = ROOT / "tests" / "saved" / "version-1.grove"
HEADER_SIZE = 48


def sections_of(content):
    """(tag, size when unpacked, packed bytes)"""
    sections, at = [], HEADER_SIZE
    while at < len(content):
        tag, packed_size, size = struct.unpack_from("<4sII", content, at)
        sections.append((tag, size, content[at + 16:at + 16 + packed_size]))
        at += 16 + packed_size
    return sections


def file_of(sections, version=1, writer=b"callgrove 9.9"):
    content = struct.pack("<8sI32s", b"\x89GROVE\r\n", version, writer)
    checksum = zlib.crc32(content)
    content += struct.pack("<I", checksum)
    for tag, size, packed in sections:
        header = struct.pack("<4sII", tag, len(packed), size)
        checksum = zlib.crc32(header + packed, checksum)
        content += header + struct.pack("<I", checksum) + packed
    return content
