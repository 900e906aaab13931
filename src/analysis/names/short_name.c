#include "analysis/names/short_name.h"

#include "analysis/names/name_writer.h"
#include "base/text.h"

#include <string.h>

/* A short form keeps the arguments and parameters that fit into this many bytes. */
enum { USUAL_LENGTH = 48 };

/* Each step leaves out one thing more than the one before. The order is that of the enum. */
enum {
    USUAL_OMISSIONS = OMIT_TYPE_PATHS | OMIT_PATH | OMIT_TRAITS,
    MOST_USUAL_OMISSIONS = 2 * OMIT_PARAMETERS - 1,
    ALL_OMISSIONS = 2 * OMIT_TAG - 1,
    /* What a user leaves out when typing a name from memory. */
    DETAILS = OMIT_TYPE_PATHS | OMIT_TRAITS | OMIT_ARGUMENT_BRACKETS | OMIT_PLACE | OMIT_TAG,
};

static unsigned omit_more(unsigned omitted)
{
    return 2 * omitted + 1;
}

bool name_is_one_word(const char *name)
{
    while (name_is_word_character(*name))
        name++;
    return !*name;
}

static void write_short(const struct name_syntax *name, GString *out)
{
    unsigned omitted = USUAL_OMISSIONS;
    name_write(name, omitted, out);
    while (out->len > USUAL_LENGTH && omitted != MOST_USUAL_OMISSIONS) {
        omitted = omit_more(omitted);
        name_write(name, omitted, out);
    }
}

char *name_short(const char *name)
{
    if (name_is_one_word(name))
        return g_strdup(name);
    struct name_syntax syntax;
    name_syntax_init(&syntax, name);
    GString *out = g_string_new(NULL);
    write_short(&syntax, out);
    name_syntax_deinit(&syntax);
    return g_string_free(out, FALSE);
}

static char *with_ellipsis(const char *text, const char *ellipsis)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        const bool is_ellipsis = strncmp(text, NAME_ELLIPSIS, strlen(NAME_ELLIPSIS)) == 0;
        g_string_append_len(out, is_ellipsis ? ellipsis : text, is_ellipsis ? -1 : 1);
        text += is_ellipsis ? strlen(NAME_ELLIPSIS) : 1;
    }
    return g_string_free(out, FALSE);
}

static char *cut_end(const char *text, int width, const char *ellipsis)
{
    int room = width - text_width(ellipsis);
    if (room < 0)
        return g_strdup("");
    const char *end = text;
    while (*end && (room -= text_character_width(g_utf8_get_char(end))) >= 0)
        end = g_utf8_next_char(end);
    return g_strdup_printf("%.*s%s", (int)(end - text), text, ellipsis);
}

char *name_fit(const char *name, int width, const char *ellipsis)
{
    g_autofree char *fitted = with_ellipsis(name, ellipsis);
    if (text_width(fitted) <= width)
        return g_steal_pointer(&fitted);
    struct name_syntax syntax;
    name_syntax_init(&syntax, name);
    g_autoptr(GString) out = g_string_new(NULL);
    bool fits = false;
    for (unsigned omitted = 0; !fits && omitted <= ALL_OMISSIONS; omitted = omit_more(omitted)) {
        name_write(&syntax, omitted, out);
        g_free(fitted);
        fitted = with_ellipsis(out->str, ellipsis);
        fits = text_width(fitted) <= width;
    }
    name_syntax_deinit(&syntax);
    return fits ? g_steal_pointer(&fitted) : cut_end(fitted, width, ellipsis);
}

/* Matching */

/* The form in which names are compared: no blanks, and one `…` for a run of dots. */
static char *comparable(const char *text)
{
    GString *out = g_string_new(NULL);
    for (; *text; text++) {
        if (text[0] == '.' && text[1] == '.') {
            text += strspn(text, ".") - 1;
            g_string_append(out, NAME_ELLIPSIS);
        } else if (*text != ' ') {
            g_string_append_c(out, *text);
        }
    }
    return g_string_free(out, FALSE);
}

static enum name_match match_form(const char *typed, const char *form, enum name_match if_equal)
{
    g_autofree char *text = comparable(form);
    if (!g_str_has_suffix(text, typed))
        return NAME_MATCH_NONE;
    const size_t skipped = strlen(text) - strlen(typed);
    return !skipped ? if_equal : strchr(":./", text[skipped - 1]) ? NAME_MATCH_LAST_PARTS : NAME_MATCH_NONE;
}

static enum name_match match_written(const char *typed, const struct name_syntax *name, unsigned omitted,
                                     GString *out)
{
    name_write(name, omitted, out);
    const enum name_match match =
        match_form(typed, out->str, omitted & OMIT_PACKAGE ? NAME_MATCH_LAST_PARTS : NAME_MATCH_SHORT);
    /* The end of `churn main.js:3` is part of a place, and no name. */
    const bool ends_in_place = span_length(name->place) && !(omitted & OMIT_PLACE);
    return ends_in_place && match == NAME_MATCH_LAST_PARTS && !(omitted & OMIT_PACKAGE) ? NAME_MATCH_NONE
                                                                                        : match;
}

/* Tries every form that a screen can show, with and without parameters, and those that people type. */
static enum name_match match_forms(const char *typed, const struct name_syntax *name, GString *out)
{
    enum name_match best = NAME_MATCH_NONE;
    for (unsigned omitted = 0; omitted <= ALL_OMISSIONS; omitted = omit_more(omitted)) {
        const unsigned forms[] = {omitted, omitted | OMIT_PARAMETER_BRACKETS, omitted | DETAILS,
                                  omitted | DETAILS | OMIT_PARAMETER_BRACKETS};
        for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
            const enum name_match match = match_written(typed, name, forms[i], out);
            best = MAX(best, match);
        }
    }
    return best;
}

/* A JIT function goes by the name of any of its tiers. */
static bool is_same_undecorated(const char *typed, const struct name_syntax *name, GString *out)
{
    struct name_syntax other;
    name_syntax_init(&other, typed);
    g_autoptr(GString) undecorated = g_string_new(NULL);
    name_write(&other, 0, undecorated);
    name_syntax_deinit(&other);
    name_write(name, 0, out);
    return g_string_equal(undecorated, out);
}

static enum name_match match_structure(const char *typed, const char *compared, const char *name)
{
    struct name_syntax syntax;
    name_syntax_init(&syntax, name);
    g_autoptr(GString) out = g_string_new(NULL);
    /* Every form holds the function's own name, so this rules out nearly all of a profile at once. */
    name_write(&syntax, ALL_OMISSIONS, out);
    g_autofree char *own_name = comparable(out->str);
    own_name[strcspn(own_name, ":.@(")] = '\0';
    const enum name_match match = !strstr(compared, own_name) ? NAME_MATCH_NONE
                                  : is_same_undecorated(typed, &syntax, out)
                                      ? NAME_MATCH_SHORT
                                      : match_forms(compared, &syntax, out);
    name_syntax_deinit(&syntax);
    return match;
}

static bool is_name_or_overload(const char *typed, const char *name)
{
    const size_t length = strlen(typed);
    if (strncmp(name, typed, length) != 0)
        return false;
    if (name[length] != '(')
        return !name[length];
    /* In `run(int)::{lambda#1}` and in `store.(*Table).Find`, the parenthesis opens no parameters. */
    struct name_syntax syntax;
    name_syntax_init(&syntax, name);
    const bool is_overload = !syntax.has_path || syntax.parameters.start == length;
    name_syntax_deinit(&syntax);
    return is_overload;
}

enum name_match name_match(const char *typed, const char *name, const char *shown)
{
    g_autofree char *printed = text_printable(name);
    if (g_str_equal(typed, name) || is_name_or_overload(typed, printed))
        return NAME_MATCH_EXACT;
    g_autofree char *compared = comparable(typed);
    if (!compared[0])
        return NAME_MATCH_NONE;
    if (shown && match_form(compared, shown, NAME_MATCH_SHORT) == NAME_MATCH_SHORT)
        return NAME_MATCH_SHORT;
    return name_is_one_word(printed) ? NAME_MATCH_NONE : match_structure(typed, compared, printed);
}
