"""Turns a screen that tmux captured with its colours into SVG. Every character is taken to be one cell wide."""
import itertools
import re
from html import escape

WIDTH, HEIGHT, BASELINE, MARGIN = 8, 18, 13, 12
PAPER, INK = "#16181d", "#d4d7dd"
PALETTE = ["#16181d", "#e5656d", "#8fc176", "#e3bd72", "#5fa8ea", "#c57fdc", "#56b9c4", "#d4d7dd",
           "#6b7280", "#ff838a", "#a9dd8f", "#f7d58c", "#82c0fa", "#dd9cf2", "#78d5df", "#ffffff"]
SWITCHES = {1: {"bold": True}, 2: {"dim": True}, 3: {"italic": True}, 7: {"reverse": True},
            22: {"bold": False, "dim": False}, 23: {"italic": False}, 27: {"reverse": False},
            39: {"ink": INK}, 49: {"paper": PAPER}}
PLAIN = {"ink": INK, "paper": PAPER, "bold": False, "dim": False, "italic": False, "reverse": False}
# Bars and guides are drawn as shapes, since no font makes them meet across cells of any size.
EIGHTHS = "▏▎▍▌▋▊▉█"
ARMS = {"─": "lr", "│": "ud", "┆": "ud", "├": "udr", "└": "ur", "┌": "dr", "┐": "dl", "┘": "ul", "┤": "udl"}
REACH = {"l": f"h-{WIDTH / 2:g}", "r": f"h{WIDTH / 2:g}", "u": f"v-{HEIGHT / 2:g}", "d": f"v{HEIGHT / 2:g}"}


def colour_of(number):
    if number < 16:
        return PALETTE[number]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = ((number - 16) // 36, (number - 16) // 6 % 6, (number - 16) % 6)
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def restyle(style, parameters):
    codes = (int(code.partition(":")[0] or 0) for code in parameters.split(";"))
    for code in codes:
        tens, digit = divmod(code, 10)
        if tens in (3, 4, 9, 10) and digit < 9:
            if digit < 8:
                colour = PALETTE[digit + 8 * (tens >= 9)]
            elif next(codes) == 5:
                colour = colour_of(next(codes))
            else:
                colour = "#" + bytes(itertools.islice(codes, 3)).hex()
            style = {**style, "ink" if tens in (3, 9) else "paper": colour}
        else:
            style = {**style, **SWITCHES.get(code, {})} if code else PLAIN
    return style


def runs_of(screen):
    """Yields (row, column, text, style). A style lasts across the ends of lines."""
    style = PLAIN
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for parameters, text in re.findall(r"\x1b\[([\d;:]*)m|([^\x1b]+)", line):
            if text:
                yield row, column, text, style
                column += len(text)
            else:
                style = restyle(style, parameters)


def draw_run(row, column, text, style):
    ink, paper = (style["paper"], style["ink"]) if style["reverse"] else (style["ink"], style["paper"])
    left, top = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
    faint = ' opacity=".6"' * style["dim"]
    font = ' font-weight="bold"' * style["bold"] + ' font-style="italic"' * style["italic"]
    if paper != PAPER:
        yield f'<rect x="{left}" y="{top}" width="{len(text) * WIDTH}" height="{HEIGHT}" fill="{paper}"/>'
    # Each word is placed by itself, so that columns hold whatever the font's width.
    for piece in re.finditer(r"[!-~]+|█+[▏▎▍▌▋▊▉]?|─+|\S", text):
        x, word = left + piece.start() * WIDTH, piece[0]
        if word[0] in EIGHTHS:
            width = sum(EIGHTHS.index(block) + 1 for block in word) * WIDTH / 8
            yield f'<rect x="{x}" y="{top + 3}" width="{width:g}" height="{HEIGHT - 6}" fill="{ink}"{faint}/>'
        elif word[0] == "─":
            yield f'<path d="M{x} {top + HEIGHT / 2:g}h{len(word) * WIDTH}" stroke="{ink}"{faint}/>'
        elif word in ARMS:
            arms = "".join(f"M{x + WIDTH / 2:g} {top + HEIGHT / 2:g}{REACH[arm]}" for arm in ARMS[word])
            yield f'<path d="{arms}" stroke="{ink}"{faint}/>'
        else:
            yield f'<text x="{x}" y="{top + BASELINE}" fill="{ink}"{font}{faint}>{escape(word)}</text>'


def render(screen, columns):
    width, height = columns * WIDTH + 2 * MARGIN, len(screen.splitlines()) * HEIGHT + 2 * MARGIN
    shapes = [shape for run in runs_of(screen) for shape in draw_run(*run)]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="DejaVu Sans Mono, Menlo, Liberation Mono, Consolas, monospace" font-size="13.3">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>', *shapes, "</svg>\n"])
