#include "ui/terminal/canvas.h"

#include "analysis/names/short_name.h"
#include "base/text.h"

#include <curses.h>

struct rect canvas_size(void)
{
    return (struct rect){0, 0, COLS, LINES};
}

void canvas_begin(void)
{
    erase();
}

void canvas_finish(void)
{
    refresh();
}

struct rect rect_take_top(struct rect *area, int height)
{
    const struct rect taken = {area->x, area->y, area->width, CLAMP(height, 0, area->height)};
    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

struct rect rect_take_bottom(struct rect *area, int height)
{
    height = CLAMP(height, 0, area->height);
    area->height -= height;
    return (struct rect){area->x, area->y + area->height, area->width, height};
}

struct rect rect_take_right(struct rect *area, int width)
{
    width = CLAMP(width, 0, area->width);
    area->width -= width;
    return (struct rect){area->x + area->width, area->y, width, area->height};
}

struct pen pen_at(const struct canvas *canvas, struct rect area, int line)
{
    const bool is_inside = line >= 0 && line < area.height;
    return (struct pen){canvas, area.x, area.y + line, .end = is_inside ? area.x + area.width : area.x};
}

void pen_force_look(struct pen *pen, struct look look)
{
    pen->is_forced = true;
    pen->forced = look;
}

void pen_force(struct pen *pen, enum style style)
{
    pen_force_look(pen, theme_look(pen->canvas->theme, style, pen->canvas->colours));
}

static void put_printable(struct pen *pen, enum style style, const char *text)
{
    const struct look look =
        pen->is_forced ? pen->forced : theme_look(pen->canvas->theme, style, pen->canvas->colours);
    const bool has_colour = look.foreground != DEFAULT_COLOUR || look.background != DEFAULT_COLOUR;
    const int pair = has_colour ? alloc_pair(look.foreground, look.background) : 0;
    for (; *text && pen->x < pen->end; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        const int width = text_character_width(character);
        wchar_t letters[CCHARW_MAX + 1] = {(wchar_t)character};
        /* Combining marks go into the cell of the letter before them. */
        for (size_t count = 1; count < CCHARW_MAX && pen->canvas->unicode; count++) {
            character = g_utf8_get_char(g_utf8_next_char(text));
            if (!character || text_character_width(character) != 0)
                break;
            letters[count] = (wchar_t)character;
            text = g_utf8_next_char(text);
        }
        const bool is_whole = pen->x + width <= pen->end &&
                              (letters[0] < 0x80 || (pen->canvas->unicode && wcwidth(letters[0]) == width));
        cchar_t cell;
        setcchar(&cell, is_whole ? letters : L"?", look.attributes, (short)MAX(pair, 0), NULL);
        for (int part = 0; part < (is_whole ? MIN(width, 1) : width) && pen->x + part < pen->end; part++)
            mvadd_wch(pen->y, pen->x + part, &cell);
        pen->x = MIN(pen->x + width, pen->end);
    }
}

void pen_put(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *printable = text_printable(text);
    put_printable(pen, style, printable);
}

void pen_printf(struct pen *pen, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_put(pen, style, text);
}

void pen_put_short(struct pen *pen, enum style style, const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *fitted =
        text_elide(printable, CLAMP(width, 0, pen_room(pen)), canvas_glyph(pen->canvas, "…", ".."));
    put_printable(pen, style, fitted);
}

void pen_put_cut(struct pen *pen, enum style style, const char *text)
{
    const int end = pen->end;
    if (text_printable_width(text) > pen_room(pen))
        pen_put_last(pen, STYLE_FAINT, canvas_glyph(pen->canvas, "…", ".."));
    pen_put(pen, style, text);
    pen->x = pen->end < end ? end : pen->x;
    pen->end = end;
}

void pen_put_name(struct pen *pen, enum style style, const char *name, int width)
{
    g_autofree char *printable = text_printable(name);
    g_autofree char *fitted =
        name_fit(printable, CLAMP(width, 0, pen_room(pen)), canvas_glyph(pen->canvas, "…", ".."));
    put_printable(pen, style, fitted);
}

void pen_put_field(struct pen *pen, enum style style, const char *text, int width)
{
    const int end = pen->x + width;
    pen_put_short(pen, style, text, width);
    pen_fill_to(pen, STYLE_PLAIN, " ", end);
}

void pen_put_last(struct pen *pen, enum style style, const char *text)
{
    const int width = text_printable_width(text);
    if (width > pen_room(pen))
        return;
    struct pen tail = *pen;
    tail.x = pen->end -= width;
    pen_put(&tail, style, text);
}

void pen_fill_to(struct pen *pen, enum style style, const char *piece, int x)
{
    g_autoptr(GString) filling = g_string_new(NULL);
    for (int column = pen->x; column < MIN(x, pen->end); column++)
        g_string_append(filling, piece);
    put_printable(pen, style, filling->str);
}

void pen_put_bar(struct pen *pen, enum style style, double share, int width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const int end = pen->x + width;
    const int length = (int)(CLAMP(share, 0, 1) * width * 8 + 0.5);
    pen_fill_to(pen, style, canvas_glyph(pen->canvas, "█", "#"), pen->x + length / 8);
    pen_put(pen, style, canvas_glyph(pen->canvas, eighths[length % 8], length % 8 >= 4 ? "=" : ""));
    pen_fill_to(pen, STYLE_PLAIN, " ", end);
}

int wrapped_height(const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    int height = 0;
    for (const char *at = printable; *at; at = text_find_break(at, width - 2))
        height++;
    return height;
}

void canvas_put_wrapped(const struct canvas *canvas, struct rect area, enum style style, const char *text)
{
    g_autofree char *printable = text_printable(text);
    const char *at = printable;
    for (int line = 0; line < area.height; line++) {
        struct pen pen = pen_at(canvas, area, line);
        const char *end = text_find_break(at, area.width - 2);
        pen_printf(&pen, style, " %.*s ", (int)(end - at), at);
        pen_fill_to(&pen, STYLE_PLAIN, " ", pen.end);
        at = end;
    }
}
