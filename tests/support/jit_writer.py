"""Writes jitdump files, by jitdump-specification.txt, in either byte order."""
import struct

V8_PADDING = 0xDEADBEEF
X86_64 = 62


class JitDump:
    def __init__(self, time=1000, big_endian=False, padding=0, flags=0):
        self.order = ">" if big_endian else "<"
        self.content = self.pack("6I2Q", 0x4A695444, 1, 40, X86_64, padding, 100, time, flags)
        self.functions = 0

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def add(self, kind, time, body):
        self.content += self.pack("IIQ", kind, 16 + len(body), time) + body
        return self

    def load(self, name, address, code=bytes(0x40), time=1000):
        self.functions += 1
        fields = self.pack("2I4Q", 100, 100, address, address, len(code), self.functions)
        return self.add(0, time, fields + name.encode() + b"\0" + code)

    def move(self, function, old, new, time, size=0x40):
        """Functions count from 1."""
        return self.add(1, time, self.pack("2I5Q", 100, 100, new, old, new, size, function))

    def lines(self, address, *entries, time=1000):
        """An entry is an address, a line, the bytes of a file's name, and maybe a column."""
        body = b"".join(self.pack("QII", at, line, *column or [0]) + name + b"\0" for at, line, name, *column in entries)
        return self.add(2, time, self.pack("2Q", address, len(entries)) + body)
