"""Writes pprof's protocol buffer, field by field."""


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def message(*fields):
    """Each field is its number and an integer or bytes."""
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int)
                    else varint(number << 3 | 2) + varint(len(value)) + value for number, value in fields)


class Profile:
    def __init__(self, *measures, default=None, packed=True, period=None, drop=None, keep=None):
        """A measure is a name and a unit. A period is a name, a unit and a number."""
        self.strings = {b"": 0}
        self.packed = packed
        self.last_id = 0
        self.fields = [(1, message((1, self.text(name)), (2, self.text(unit))))
                       for name, unit in measures or [("samples", "count")]]
        self.fields += [(number, self.text(text)) for number, text in ((14, default), (7, drop), (8, keep)) if text]
        if period:
            self.fields += [(11, message((1, self.text(period[0])), (2, self.text(period[1])))), (12, period[2])]

    def text(self, text):
        return self.strings.setdefault(text if isinstance(text, bytes) else text.encode(), len(self.strings))

    def add_entry(self, table, *fields):
        self.last_id += 1000003  # ids need not be dense
        self.fields.append((table, message((1, self.last_id), *fields)))
        return self.last_id

    def mapping(self, path, start=0, offset=0, has_functions=True, build_id=""):
        return self.add_entry(3, (2, start), (3, start + 2**24), (4, offset), (5, self.text(path)),
                              (6, self.text(build_id)), (7, int(has_functions)))

    def line(self, name, file="", number=0):
        return message((1, self.add_entry(5, (2, self.text(name)), (4, self.text(file)))), (2, number))

    def location(self, *levels, mapping=0, address=0):
        """The levels go innermost first. Each is a name, or a name, a file and a line."""
        lines = [self.line(*level) if isinstance(level, tuple) else self.line(level) for level in levels]
        return self.add_entry(4, (2, mapping), (3, address), *((4, line) for line in lines))

    def repeated(self, number, values):
        return [(number, b"".join(map(varint, values)))] if self.packed else [(number, value) for value in values]

    def label(self, key, value):
        """The value is a string, a number, or a number and its unit."""
        if isinstance(value, str):
            return message((1, self.text(key)), (2, self.text(value)))
        number, unit = value if isinstance(value, tuple) else (value, "")
        return message((1, self.text(key)), (3, number), (4, self.text(unit)))

    def sample(self, locations, *values, labels=None):
        """The locations go leaf first; a name stands for a new one."""
        ids = [location if isinstance(location, int) else self.location(location) for location in locations]
        self.fields.append((2, message(*self.repeated(1, ids), *self.repeated(2, values),
                                       *((3, self.label(*label)) for label in (labels or {}).items()))))
        return self

    def encode(self):
        return message(*self.fields, *((6, text) for text in self.strings))
