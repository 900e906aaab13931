#include "profile/name_location.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

struct text_range {
    const char *start;
    const char *end;
};

/* Only these make a word a file, since `connect example.com:80` and `Queue.run:12` have the same shape. */
static const char *const source_suffixes[] = {
    "py",  "pyx", "js", "mjs", "cjs", "jsx",  "ts", "mts",   "cts",    "tsx", "rb",  "rake", "erb",
    "php", "lua", "pl", "pm",  "jl",  "java", "kt", "scala", "groovy", "clj", "erl", "ex",   "exs",
    "cs",  "go",  "rs", "c",   "h",   "cc",   "hh", "cpp",   "hpp",    "cxx", "zig", "dart", "swift"};

static bool has_source_suffix(const char *start, const char *end)
{
    const char *dot = memrchr(start, '.', (size_t)(end - start));
    if (!dot || dot == start)
        return false;
    const size_t length = (size_t)(end - dot - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(source_suffixes); i++)
        if (strlen(source_suffixes[i]) == length && memcmp(source_suffixes[i], dot + 1, length) == 0)
            return true;
    return false;
}

/* Takes ":12" off the end. */
static bool take_number(struct text_range *text, uint32_t *number)
{
    const char *digits = text->end;
    while (digits > text->start && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits == text->end || digits == text->start || digits[-1] != ':' || text->end - digits > 9)
        return false;
    *number = (uint32_t)g_ascii_strtoull(digits, NULL, 10);
    text->end = digits - 1;
    return true;
}

/* Takes off ":LINE" or ":LINE:COLUMN", and returns the line or 0. */
static uint32_t take_line(struct text_range *text)
{
    uint32_t line = 0;
    if (take_number(text, &line))
        take_number(text, &line);
    return line;
}

static const char *find_in(struct text_range text, const char *word)
{
    return memmem(text.start, (size_t)(text.end - text.start), word, strlen(word));
}

/* A path may hold parentheses itself, so the last one is matched from the end. */
static bool find_in_parentheses(struct text_range *text, uint32_t *line)
{
    size_t open = 0;
    const char *at = text->end;
    while (at > text->start && (open += (at[-1] == ')') - (at[-1] == '(')) > 0)
        at--;
    if (at <= text->start + 1)
        return false;
    *text = (struct text_range){at, text->end - 1};
    *line = take_line(text);
    return *line || at[-2] == ' ';
}

/* An absolute path may hold blanks; any other is the last word. */
static bool find_after_name(struct text_range *text)
{
    const char *blank = find_in(*text, " file://") ?: find_in(*text, " /");
    if (!blank)
        blank = memrchr(text->start, ' ', (size_t)(text->end - text->start));
    text->start = blank ? blank + 1 : text->end;
    return blank != NULL;
}

static bool find_path(struct text_range *text, uint32_t *line)
{
    if (text->end[-1] == ')')
        return find_in_parentheses(text, line);
    if (g_str_has_prefix(text->start, "py::")) {
        const char *colon = strchr(text->start + strlen("py::"), ':');
        text->start = colon ? colon + 1 : text->end;
        return colon != NULL;
    }
    *line = take_line(text);
    if (!*line)
        return false;
    const char *colon = memchr(text->start, ':', (size_t)(text->end - text->start));
    if (colon && has_source_suffix(text->start, colon)) {
        text->end = colon;
        return true;
    }
    return find_after_name(text);
}

char *path_of_script_url(const char *url)
{
    return (g_str_has_prefix(url, "file:///")
                ? g_uri_unescape_segment(url + strlen("file://"), url + strcspn(url, "?#"), NULL)
                : NULL)
               ?: g_strdup(url);
}

char *name_find_location(const char *name, uint32_t *line)
{
    struct text_range text = {name, name + strlen(name)};
    /* FlameGraph's scripts mark the kind of a frame with a suffix such as _[j]. */
    if (text.end - name > 4 && text.end[-1] == ']' && g_str_has_prefix(text.end - 4, "_["))
        text.end -= 4;
    *line = 0;
    if (name[0] && find_path(&text, line) && has_source_suffix(text.start, text.end)) {
        g_autofree char *url = g_strndup(text.start, (size_t)(text.end - text.start));
        g_autofree char *path = path_of_script_url(url);
        /* What still has a scheme, such as node: or https:, is no file. */
        if (!g_uri_peek_scheme(path))
            return g_steal_pointer(&path);
    }
    *line = 0;
    return NULL;
}

void input_level_locate(struct input_level *level, struct profile *profile)
{
    if (level->file || !level->name)
        return;
    uint32_t line;
    g_autofree char *path = name_find_location(level->name, &line);
    level->file = string_pool_add(&profile->strings, path);
    level->line = level->line ?: line;
}
