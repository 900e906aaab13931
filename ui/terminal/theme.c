#include "ui/terminal/theme.h"

#include <curses.h>
#include <math.h>

enum { NONE = DEFAULT_COLOUR, BLACK_256 = 16, WHITE_256 = 231, GREY_256 = 250 };

static const struct {
    const char *name;
    struct look rich;
    struct look basic;
    uint32_t monochrome;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {"plain", {NONE, NONE, 0}, {NONE, NONE, 0}, 0},
    [STYLE_FAINT] = {"faint", {244, NONE, 0}, {NONE, NONE, A_DIM}, A_DIM},
    [STYLE_STRONG] = {"strong", {NONE, NONE, A_BOLD}, {NONE, NONE, A_BOLD}, A_BOLD},
    [STYLE_HEADER] = {"header", {WHITE_256, 238, 0}, {NONE, NONE, A_REVERSE}, A_REVERSE},
    [STYLE_SELECTED] = {"selected", {WHITE_256, 25, A_BOLD}, {COLOR_BLACK, COLOR_CYAN, 0}, A_REVERSE},
    [STYLE_RESTING] = {"resting",
                       {WHITE_256, 240, 0},
                       {NONE, NONE, A_UNDERLINE | A_BOLD},
                       A_UNDERLINE | A_BOLD},
    [STYLE_KEY] = {"key", {32, NONE, A_BOLD}, {COLOR_CYAN, NONE, A_BOLD}, A_BOLD},
    [STYLE_WARNING] = {"warning", {BLACK_256, 214, 0}, {COLOR_BLACK, COLOR_YELLOW, 0}, A_BOLD | A_REVERSE},
    [STYLE_FILTER] = {"filter", {133, NONE, A_BOLD}, {COLOR_MAGENTA, NONE, A_BOLD}, A_BOLD},
    [STYLE_MATCH] = {"match",
                     {BLACK_256, 213, A_UNDERLINE},
                     {COLOR_BLACK, COLOR_MAGENTA, A_UNDERLINE},
                     A_UNDERLINE},
    [STYLE_BAR] = {"bar", {67, NONE, 0}, {COLOR_BLUE, NONE, 0}, 0},
    [STYLE_HOT] = {"hot", {167, NONE, A_BOLD}, {COLOR_RED, NONE, A_BOLD}, A_BOLD},
    [STYLE_WARM] = {"warm", {172, NONE, 0}, {COLOR_YELLOW, NONE, 0}, 0},
    [STYLE_KERNEL] = {"kernel", {68, NONE, 0}, {COLOR_CYAN, NONE, 0}, 0},
    [STYLE_INLINED] = {"inlined", {36, NONE, 0}, {COLOR_GREEN, NONE, 0}, 0},
    [STYLE_LOCATION] = {"location", {101, NONE, 0}, {NONE, NONE, 0}, 0},
    [STYLE_GROWN] = {"grown", {167, NONE, A_BOLD}, {COLOR_RED, NONE, A_BOLD}, A_BOLD},
    [STYLE_SHRUNK] = {"shrunk", {33, NONE, A_BOLD}, {COLOR_BLUE, NONE, A_BOLD}, A_BOLD},
    [STYLE_KEYWORD] = {"keyword", {133, NONE, 0}, {COLOR_MAGENTA, NONE, 0}, A_BOLD},
    [STYLE_TYPE] = {"type", {31, NONE, 0}, {COLOR_CYAN, NONE, 0}, 0},
    [STYLE_LITERAL] = {"literal", {71, NONE, 0}, {COLOR_GREEN, NONE, 0}, 0},
    [STYLE_COMMENT] = {"comment", {244, NONE, 0}, {NONE, NONE, A_DIM}, A_DIM},
    [STYLE_DIRECTIVE] = {"directive", {136, NONE, 0}, {COLOR_YELLOW, NONE, 0}, 0},
    [STYLE_MINE] = {"mine", {166, NONE, A_BOLD}, {COLOR_YELLOW, NONE, A_BOLD}, A_BOLD},
    [STYLE_WAIT_CPU] = {"wait-cpu", {117, 131, 0}, {COLOR_CYAN, COLOR_RED, 0}, 0},
    [STYLE_WAIT_LOCK] = {"wait-lock", {117, 97, 0}, {COLOR_CYAN, COLOR_MAGENTA, 0}, 0},
    [STYLE_WAIT_IO] = {"wait-io", {117, 94, 0}, {COLOR_CYAN, COLOR_YELLOW, 0}, 0},
};

void theme_init(struct theme *theme)
{
    *theme = (struct theme){.is_chosen = {false}};
}

static bool parse_colour(const char *word, int16_t *colour)
{
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white"};
    guint64 number;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(word, names[i])) {
            *colour = (int16_t)(DEFAULT_COLOUR + (int)i);
            return true;
        }
    }
    if (!g_ascii_string_to_unsigned(word, 10, 0, UINT8_MAX, &number, NULL))
        return false;
    *colour = (int16_t)number;
    return true;
}

static uint32_t parse_attribute(const char *word)
{
    return g_str_equal(word, "bold")        ? A_BOLD
           : g_str_equal(word, "dim")       ? A_DIM
           : g_str_equal(word, "underline") ? A_UNDERLINE
           : g_str_equal(word, "reverse")   ? A_REVERSE
                                            : 0;
}

bool theme_set(struct theme *theme, const char *style_name, const char *description, GError **error)
{
    size_t style = 0;
    while (style < STYLE_COUNT && !g_str_equal(style_name, styles[style].name))
        style++;
    if (style == STYLE_COUNT)
        return error_set(error, "nothing on the screen is called %s", style_name);
    struct look look = {NONE, NONE, 0};
    int16_t *colour = &look.foreground;
    g_auto(GStrv) words = g_strsplit_set(description, " \t", -1);
    for (char **word = words; *word; word++) {
        look.attributes |= parse_attribute(*word);
        if (g_str_equal(*word, "on"))
            colour = &look.background;
        else if (**word && !parse_attribute(*word) && !parse_colour(*word, colour))
            return error_set(error, "%s is no colour, number to 255, bold, dim, underline or reverse", *word);
    }
    theme->chosen[style] = look;
    theme->is_chosen[style] = true;
    return true;
}

struct look theme_look(const struct theme *theme, enum style style, int colours)
{
    const struct look *chosen = &theme->chosen[style];
    if (theme->is_chosen[style] && MAX(chosen->foreground, chosen->background) < colours)
        return *chosen;
    return colours >= 256 ? styles[style].rich
           : colours >= 8 ? styles[style].basic
                          : (struct look){NONE, NONE, styles[style].monochrome};
}

enum style heat_style(double percent)
{
    return percent >= 5 ? STYLE_HOT : percent >= 0.5 ? STYLE_WARM : STYLE_PLAIN;
}

enum {
    FAMILY_MINE,
    FIRST_LIBRARY_FAMILY,
    LIBRARY_FAMILIES = 3,
    FAMILY_KERNEL = FIRST_LIBRARY_FAMILY + LIBRARY_FAMILIES
};

static struct look look_in_family(size_t family, const char *function, int colours)
{
    static const int16_t families[][4] = {{209, 215, 216, 222},
                                          {150, 114, 151, 157},
                                          {187, 186, 144, 193},
                                          {250, 252, 188, 249},
                                          {110, 117, 152, 153}};
    static const int16_t basic[] = {COLOR_YELLOW, COLOR_GREEN, COLOR_GREEN, COLOR_WHITE, COLOR_CYAN};
    if (colours >= 256)
        return (struct look){BLACK_256, families[family][g_str_hash(function) % G_N_ELEMENTS(families[0])],
                             0};
    return colours >= 8 ? (struct look){COLOR_BLACK, basic[family], 0}
                        : (struct look){NONE, NONE, family == FAMILY_MINE ? A_BOLD : 0};
}

struct look theme_flame_look(const char *module, const char *function, bool is_kernel, int colours)
{
    return look_in_family(is_kernel ? FAMILY_KERNEL
                                    : FIRST_LIBRARY_FAMILY + g_str_hash(module) % LIBRARY_FAMILIES,
                          function, colours);
}

struct look theme_my_flame_look(const char *function, int colours)
{
    return look_in_family(FAMILY_MINE, function, colours);
}

struct look theme_change_look(double change, int colours)
{
    static const int16_t grown[] = {224, 217, 210, 203};
    static const int16_t shrunk[] = {189, 153, 111, 69};
    const size_t strength = MIN((size_t)(fabs(change) * G_N_ELEMENTS(grown)), G_N_ELEMENTS(grown) - 1);
    if (colours >= 256)
        return (struct look){BLACK_256,
                             (int16_t)(change == 0  ? GREY_256
                                       : change > 0 ? grown[strength]
                                                    : shrunk[strength]),
                             0};
    if (colours >= 8)
        return (struct look){COLOR_BLACK, change == 0 ? COLOR_WHITE : change > 0 ? COLOR_RED : COLOR_BLUE, 0};
    return (struct look){NONE, NONE, change == 0 ? A_DIM : 0};
}
