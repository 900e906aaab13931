#include "analysis/names/name_syntax.h"

#include "analysis/names/short_name.h"

#include <glib.h>
#include <string.h>

static const char OPENERS[] = "<([{";
static const char CLOSERS[] = ">)]}";
static const char OPERATOR[] = "operator";

bool name_is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

bool name_span_starts_with(const struct name_syntax *name, struct text_span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return span_length(span) >= length && memcmp(name->text + span.start, prefix, length) == 0;
}

bool name_span_equals(const struct name_syntax *name, struct text_span span, const char *text)
{
    return span_length(span) == strlen(text) && name_span_starts_with(name, span, text);
}

static bool is_at(const struct name_syntax *name, size_t at, size_t end, const char *text)
{
    return at < end && name->text[at] == text[0] &&
           name_span_starts_with(name, (struct text_span){at, end}, text);
}

static size_t step_over(const struct name_syntax *name, size_t at)
{
    return name->group_ends[at] ? name->group_ends[at] : at + 1;
}

size_t name_find(const struct name_syntax *name, struct text_span span, const char *needle)
{
    for (size_t at = span.start; at < span.end; at = step_over(name, at))
        if (is_at(name, at, span.end, needle))
            return at;
    return span.end;
}

/* Brackets */

/* The length of `operator<<` or the like, whose signs are no brackets; 0 if none starts here. */
static size_t operator_length(const char *text, size_t at)
{
    if (text[at] != 'o' || (at && name_is_word_character(text[at - 1])) ||
        strncmp(text + at, OPERATOR, strlen(OPERATOR)) != 0)
        return 0;
    static const char *const SIGNS[] = {
        "<=>", "<<=", ">>=", "->*", "()", "[]", "<<", ">>", "<=", ">=", "->", "==",     "!=",       "&&",
        "||",  "++",  "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", " new[]", " delete[]"};
    const char *sign = text + at + strlen(OPERATOR);
    /* LLVM prints `operator< <char>` without the blank. */
    if (sign[0] == '<' && sign[1] == '<' && name_is_word_character(sign[2]))
        return strlen(OPERATOR) + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (strncmp(sign, SIGNS[i], strlen(SIGNS[i])) == 0)
            return strlen(OPERATOR) + strlen(SIGNS[i]);
    return *sign && strchr("<>=!+-*/%&|^~,", *sign) ? strlen(OPERATOR) + 1 : 0;
}

struct open_brackets {
    uint32_t *offsets;
    size_t depth;
    size_t counts[sizeof OPENERS];
};

static size_t kind_of_opener(char opener)
{
    return (size_t)(strchr(OPENERS, opener) - OPENERS);
}

/* A `<` may be a comparison, so other brackets close across it, while a `>` closes across nothing. */
static void close_bracket(struct name_syntax *name, struct open_brackets *open, size_t kind, size_t at)
{
    const char *text = name->text;
    if (!open->counts[kind] ||
        (text[at] == '>' && (text[at - 1] == '-' || text[open->offsets[open->depth - 1]] != '<')))
        return;
    uint32_t start;
    do {
        start = open->offsets[--open->depth];
        open->counts[kind_of_opener(text[start])]--;
    } while (text[start] != OPENERS[kind]);
    name->group_ends[start] = (uint32_t)at + 1;
}

static void pair_brackets(struct name_syntax *name, size_t length)
{
    struct open_brackets open = {.offsets = g_new0(uint32_t, length + 1)};
    for (size_t at = 0; at < length; at++) {
        const char character = name->text[at];
        if (name_is_word_character(character)) {
            at += MAX(operator_length(name->text, at), 1) - 1;
        } else if (strchr(OPENERS, character)) {
            open.offsets[open.depth++] = (uint32_t)at;
            open.counts[kind_of_opener(character)]++;
        } else if (strchr(CLOSERS, character)) {
            close_bracket(name, &open, (size_t)(strchr(CLOSERS, character) - CLOSERS), at);
        }
    }
    g_free(open.offsets);
}

/* Paths */

/* The end of the group that `opener` opens at `at`, or `at` if there is none. */
static size_t skip_group(const struct name_syntax *name, size_t at, size_t end, char opener)
{
    const bool is_group = at < end && name->text[at] == opener && name->group_ends[at];
    return is_group && name->group_ends[at] <= end ? name->group_ends[at] : at;
}

static size_t skip_qualifiers(const struct name_syntax *name, size_t at, size_t end)
{
    static const char *const QUALIFIERS[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++)
        at += is_at(name, at, end, QUALIFIERS[i]) ? strlen(QUALIFIERS[i]) : 0;
    return at;
}

static size_t skip_identifier(const struct name_syntax *name, size_t at, size_t end)
{
    const char *also = name->is_dotted ? "-%~`" : "~'`";
    while (at < end && (name_is_word_character(name->text[at]) || strchr(also, name->text[at])))
        at++;
    return at;
}

/* The type in `operator std::string` goes on to the parameters or, in a list, to the next item. */
static size_t skip_converted_type(const struct name_syntax *name, size_t at, size_t end)
{
    while (at < end && name->text[at] != '(' && name->text[at] != ',')
        at = step_over(name, at);
    return MIN(at, end);
}

static size_t skip_word(const struct name_syntax *name, size_t at, size_t end)
{
    if (at >= end)
        return at;
    const char first = name->text[at];
    const size_t operator_end = at + operator_length(name->text, at);
    if (operator_end > at)
        return MIN(operator_end, end);
    if (is_at(name, at, end, "operator "))
        return skip_converted_type(name, at, end);
    if (first == '<' || first == '{' || is_at(name, at, end, "(anonymous ") ||
        (name->is_dotted && is_at(name, at, end, "(*")))
        return skip_group(name, at, end, first);
    return skip_identifier(name, at, end);
}

static struct text_span find_arguments(const struct name_syntax *name, struct text_span word, size_t end)
{
    size_t at = word.end;
    if (name->text[at - 1] == '<' && is_at(name, at, end, " <"))
        at++;
    else if (is_at(name, at, end, "::<") && !is_at(name, at, end, "::<impl "))
        at += strlen("::");
    /* Go's type arguments look like the address in `libc.so.6[0x1234]`. */
    const bool is_square = name->is_dotted && is_at(name, at, end, "[") && !is_at(name, at, end, "[0x");
    const size_t after = skip_group(name, at, end, is_square ? '[' : '<');
    return after > at ? (struct text_span){at, after} : (struct text_span){word.end, word.end};
}

static bool read_part(const struct name_syntax *name, struct text_span separator, size_t end,
                      struct name_part *part)
{
    const struct text_span word = {separator.end, skip_word(name, separator.end, end)};
    if (!span_length(word))
        return false;
    const size_t abi_tag_end = is_at(name, word.end, end, "[abi:") ? skip_group(name, word.end, end, '[') : 0;
    const struct text_span arguments =
        find_arguments(name, (struct text_span){word.start, MAX(word.end, abi_tag_end)}, end);
    const size_t list_end = skip_group(name, arguments.end, end, '(');
    const size_t qualified_end = skip_qualifiers(name, list_end, end);
    const bool encloses = list_end > arguments.end && is_at(name, qualified_end, end, "::");
    const size_t part_end = encloses ? qualified_end : arguments.end;
    *part = (struct name_part){separator, word, arguments, {arguments.end, part_end}, part_end};
    return true;
}

bool name_first_part(const struct name_syntax *name, size_t at, size_t end, struct name_part *part)
{
    return read_part(name, (struct text_span){at, at}, end, part);
}

static size_t separator_length(const struct name_syntax *name, size_t at, size_t end)
{
    /* The longer ones come first. Maps of a JVM have `Ljava/lang/String;::length`. */
    static const char *const DOTTED[] = {";::", "::.", "::", ":.", "..", ".", "/"};
    if (!name->is_dotted)
        return is_at(name, at, end, "::") ? strlen("::") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(DOTTED); i++)
        if (is_at(name, at, end, DOTTED[i]))
            return strlen(DOTTED[i]);
    return 0;
}

bool name_next_part(const struct name_syntax *name, size_t end, struct name_part *part)
{
    const size_t length = separator_length(name, part->end, end);
    return length && read_part(name, (struct text_span){part->end, part->end + length}, end, part);
}

/* The whole name */

static bool take_suffix(const struct name_syntax *name, struct text_span *rest, const char *suffix)
{
    const size_t length = strlen(suffix);
    const bool is_there = span_length(*rest) > length && is_at(name, rest->end - length, rest->end, suffix);
    rest->end -= is_there ? length : 0;
    return is_there;
}

/* Takes a group off the end, with the blank before it. The span that is returned has the blank. */
static struct text_span take_last_group(const struct name_syntax *name, struct text_span *rest, char opener)
{
    const size_t end = rest->end;
    for (size_t at = rest->start; at + 1 < rest->end; at = step_over(name, at))
        if (at > rest->start && name->text[at] == ' ' && skip_group(name, at + 1, end, opener) == end)
            rest->end = at;
    return (struct text_span){rest->end, end};
}

static size_t find_v8_place(const struct name_syntax *name, struct text_span rest)
{
    static const char *const STARTS[] = {" /", " file:", " node:"};
    size_t first = rest.end;
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++)
        first = name_find(name, (struct text_span){rest.start, first}, STARTS[i]);
    const char *blank = memrchr(name->text + rest.start, ' ', span_length(rest));
    return first == rest.end && blank ? (size_t)(blank - name->text) : first;
}

/* `JS:*churn /srv/app.js:3:14`, where the sign is the tier that compiled it. */
static bool parse_v8(struct name_syntax *name, struct text_span rest)
{
    static const char *const KINDS[] = {
        "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (!name_span_starts_with(name, rest, KINDS[i]) || name->text[rest.start + strlen(KINDS[i])] == ':')
            continue;
        rest.start = MIN(rest.end, rest.start + strlen(KINDS[i]) +
                                       strspn(name->text + rest.start + strlen(KINDS[i]), "*~^+'"));
        const size_t blank = find_v8_place(name, rest);
        name->path = (struct text_span){rest.start, blank};
        name->place = (struct text_span){MIN(blank + 1, rest.end), rest.end};
        return true;
    }
    return false;
}

/* `Builtin:ArrayPrototypePush` */
static void take_v8_stub_kind(struct name_syntax *name, struct text_span *rest)
{
    static const char *const KINDS[] = {"Builtin:", "BytecodeHandler:", "Stub:"};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS) && !rest->start; i++) {
        if (name_span_starts_with(name, *rest, KINDS[i]) && g_ascii_isalpha(name->text[strlen(KINDS[i])])) {
            rest->start = strlen(KINDS[i]);
            name->lead = (struct text_span){0, rest->start};
        }
    }
}

/* `py::Parser.parse:/srv/parser.py` */
static bool parse_python(struct name_syntax *name, struct text_span rest)
{
    if (!name_span_starts_with(name, rest, "py::"))
        return false;
    rest.start += strlen("py::");
    const size_t colon = name_find(name, rest, ":");
    if (colon == rest.end || name->text[colon + 1] == ':')
        return false;
    name->path = (struct text_span){rest.start, colon};
    name->place = (struct text_span){colon + 1, rest.end};
    return true;
}

static bool is_file_name(const struct name_syntax *name, struct text_span span)
{
    const char *dot = memrchr(name->text + span.start, '.', span_length(span));
    return dot && g_ascii_isalpha(dot[1]);
}

/* `run (util.c)` or `churn app.js:3`, but not the words of `Young GC` or `int Table.find`. */
static void take_place(struct name_syntax *name, struct text_span *rest)
{
    struct text_span before = *rest;
    struct text_span place = take_last_group(name, &before, '(');
    const size_t blank = name_find(name, *rest, " ");
    if (!span_length(place) && blank > rest->start && blank < rest->end) {
        const struct text_span after = {blank + 1, rest->end};
        const size_t colon = name_find(name, after, ":");
        const bool has_line = colon + 1 < rest->end && g_ascii_isdigit(name->text[colon + 1]);
        if ((has_line || take_suffix(name, &before, ".py")) && name_find(name, after, " ") == rest->end)
            place = (struct text_span){blank, rest->end};
    }
    if (span_length(place) && is_file_name(name, place)) {
        name->place = (struct text_span){place.start + 1, place.end};
        rest->end = place.start;
    }
}

static bool has_dots(const struct name_syntax *name, struct text_span span)
{
    return name_find(name, span, ".") < span.end || name_find(name, span, "/") < span.end;
}

/* Whether a path, and perhaps parameters, are all that there is from `start` on. If not, `*stop` says how
 * far they went. */
static bool parse_function(struct name_syntax *name, size_t start, size_t end, size_t *stop)
{
    struct name_part part;
    *stop = start;
    if (!name_first_part(name, start, end, &part))
        return false;
    while (name_next_part(name, end, &part))
        continue;
    const size_t list_end = skip_group(name, part.end, end, '(');
    const size_t qualified_end = skip_qualifiers(name, list_end, end);
    /* .NET ends a name with its tier: `[OptimizedTier1]`. */
    *stop = list_end > part.end ? skip_group(name, qualified_end, end, '[') : part.end;
    if (*stop != end)
        return false;
    name->path = (struct text_span){start, part.end};
    name->parameters = (struct text_span){part.end, list_end};
    name->qualifiers = (struct text_span){list_end, qualified_end};
    return true;
}

/* Words before a function are its return type, unless they say what it is, as in "thunk to". */
static bool accept_lead(struct name_syntax *name, struct text_span lead)
{
    struct text_span words = lead;
    if (take_suffix(name, &words, " to ") || take_suffix(name, &words, " for ")) {
        name->lead = (struct text_span){0, lead.end};
        return true;
    }
    const bool is_scoped = name_find(name, name->path, "::") < name->path.end || has_dots(name, name->path);
    const bool is_template = name->text[name->path.end - 1] == '>';
    return !span_length(lead) || (span_length(name->parameters) && (is_scoped || is_template));
}

static bool parse_source_name(struct name_syntax *name, struct text_span rest)
{
    name->is_dotted = has_dots(name, rest);
    size_t stop;
    for (size_t start = rest.start; start < rest.end;
         start = name_find(name, (struct text_span){stop, rest.end}, " ") + 1)
        if (parse_function(name, start, rest.end, &stop))
            return accept_lead(name, (struct text_span){rest.start, start});
    return false;
}

void name_syntax_init(struct name_syntax *name, const char *text)
{
    const size_t length = strlen(text);
    *name = (struct name_syntax){.text = text, .group_ends = g_new0(uint32_t, length + 1)};
    pair_brackets(name, length);
    struct text_span rest = {0, length};
    take_suffix(name, &rest, OLD_NAME_SUFFIX);
    name->tag = (struct text_span){take_last_group(name, &rest, '[').start, length};
    if (parse_v8(name, rest) || parse_python(name, rest))
        return;
    if (take_suffix(name, &rest, "@plt"))
        name->stub = (struct text_span){rest.end, rest.end + strlen("@plt")};
    /* async-profiler marks the kind of a frame in folded stacks. */
    static const char *const MARKS[] = {"_[j]", "_[i]", "_[k]", "_[0]", "_[1]"};
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++)
        take_suffix(name, &rest, MARKS[i]);
    take_v8_stub_kind(name, &rest);
    take_place(name, &rest);
    name->has_path = parse_source_name(name, rest);
    if (!name->has_path) {
        name->path = rest;
        name->parameters = name->qualifiers = (struct text_span){0};
    }
}

void name_syntax_deinit(struct name_syntax *name)
{
    g_free(name->group_ends);
}
