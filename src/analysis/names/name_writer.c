#include "analysis/names/name_writer.h"

#include "analysis/names/short_path.h"

#include <string.h>

/* What is nested deeper is left out, which bounds the recursion. */
enum { DEEPEST_NESTING = 32 };

static const char ANONYMOUS[] = "(anonymous)";
/* Go puts this before each type argument. */
static const char GO_SHAPE[] = "go.shape.";

struct writer {
    const struct name_syntax *name;
    unsigned omitted;
    GString *out;
    int nesting;        /* of all brackets */
    int argument_depth; /* of lists of template arguments */
};

/* NOLINTBEGIN(misc-no-recursion): types nest, and DEEPEST_NESTING bounds the depth. */
static void write_types(struct writer *writer, struct text_span span);

static void write_span(struct writer *writer, struct text_span span)
{
    g_string_append_len(writer->out, writer->name->text + span.start, (gssize)span_length(span));
}

static bool starts_with_any(const struct name_syntax *name, struct text_span span,
                            const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (name_span_starts_with(name, span, *prefixes))
            return true;
    return false;
}

/* Whether the span is the prefix and then digits, as in `func12`. */
static bool is_numbered(const struct name_syntax *name, struct text_span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return name_span_starts_with(name, span, prefix) && span_length(span) > length &&
           strspn(name->text + span.start + length, "0123456789") >= span_length(span) - length;
}

/* Kinds of parts */

/* A scope that programmers never write. */
static bool is_implicit(const struct name_syntax *name, const struct name_part *part)
{
    static const char *const SCOPES[] = {
        "__cxx11", "__cxx1998", "__ndk1", "__Cr", "_V2", "__1", "__2", "__8", "(anonymous namespace)"};
    if (name->text[part->end] != ':')
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(SCOPES); i++)
        if (name_span_equals(name, part->word, SCOPES[i]))
            return true;
    return name_span_starts_with(name, part->word, "{impl#") ||
           name_span_equals(name, part->word, "{{impl}}");
}

/* A closure says nothing without the function that holds it, so the two count as one name. */
static bool is_closure(const struct name_syntax *name, const struct name_part *part)
{
    static const char *const STARTS[] = {"{", "$_", "'lambda", "<lambda", NULL};
    if (!name->is_dotted)
        return starts_with_any(name, part->word, STARTS);
    return !name_span_equals(name, part->separator, "::") &&
           (is_numbered(name, part->word, "func") || is_numbered(name, part->word, "gowrap") ||
            is_numbered(name, part->word, "deferwrap") || is_numbered(name, part->word, "") ||
            name_span_equals(name, part->word, "abi0"));
}

static bool is_call_operator(const struct name_syntax *name, const struct name_part *part)
{
    return name_span_equals(name, part->word, "operator()");
}

/* Arguments */

static struct text_span trim_blanks(const struct name_syntax *name, struct text_span span)
{
    while (span.start < span.end && name->text[span.start] == ' ')
        span.start++;
    while (span.start < span.end && name->text[span.end - 1] == ' ')
        span.end--;
    return span;
}

static bool is_default_argument(const struct name_syntax *name, struct text_span argument)
{
    static const char *const STANDARD[] = {"std::__1::", "std::__ndk1::", "std::__Cr::", "std::"};
    static const char *const IN_STANDARD[] = {"allocator<",
                                              "char_traits<",
                                              "less<",
                                              "equal_to<",
                                              "hash<",
                                              "default_delete<",
                                              "hash::random::RandomState",
                                              "collections::hash::map::RandomState",
                                              NULL};
    static const char *const OTHERS[] = {"alloc::alloc::Global", "(__gnu_cxx::_Lock_policy)2", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(STANDARD); i++)
        if (name_span_starts_with(name, argument, STANDARD[i]))
            return starts_with_any(
                name, (struct text_span){argument.start + strlen(STANDARD[i]), argument.end}, IN_STANDARD);
    return starts_with_any(name, argument, OTHERS);
}

/* What is inside the brackets, without the defaults at its end. The first argument is never a default. */
static struct text_span chosen_arguments(const struct name_syntax *name, struct text_span group)
{
    const struct text_span list = span_inside(group);
    size_t chosen_end = name_find(name, list, ",");
    for (size_t comma = chosen_end; comma < list.end;) {
        const size_t start = comma + 1;
        comma = name_find(name, (struct text_span){start, list.end}, ",");
        if (!is_default_argument(name, trim_blanks(name, (struct text_span){start, comma})))
            chosen_end = comma;
    }
    return trim_blanks(name, (struct text_span){list.start, chosen_end});
}

static int deepest_arguments(unsigned omitted)
{
    return omitted & OMIT_ARGUMENTS          ? 0
           : omitted & OMIT_NESTED_ARGUMENTS ? 1
           : omitted & OMIT_DEEP_ARGUMENTS   ? 2
                                             : DEEPEST_NESTING;
}

static void write_group(struct writer *writer, struct text_span group, struct text_span content,
                        bool is_elided)
{
    g_string_append_c(writer->out, writer->name->text[group.start]);
    if (is_elided && span_length(content))
        g_string_append(writer->out, NAME_ELLIPSIS);
    else
        write_types(writer, content);
    g_string_append_c(writer->out, writer->name->text[group.end - 1]);
}

static void write_arguments(struct writer *writer, const struct name_part *part)
{
    const struct name_syntax *name = writer->name;
    if (!span_length(part->arguments) || writer->omitted & OMIT_ARGUMENT_BRACKETS)
        return;
    if (name->text[part->word.end - 1] == '<')
        g_string_append_c(writer->out, ' ');
    /* Nobody writes an operator's arguments: they follow from its operands. */
    const bool is_deduced = writer->omitted & OMIT_PATH &&
                            name_span_starts_with(name, part->word, "operator") &&
                            !name_is_word_character(name->text[part->word.end - 1]);
    const bool is_elided = is_deduced || writer->argument_depth >= deepest_arguments(writer->omitted);
    writer->argument_depth++;
    write_group(writer, part->arguments, chosen_arguments(name, part->arguments), is_elided);
    writer->argument_depth--;
}

/* Words */

/* `basic_string<char>` is `string`, and so for the streams and the views. */
static bool write_standard_alias(struct writer *writer, const struct name_part *part)
{
    const struct name_syntax *name = writer->name;
    if (!name_span_starts_with(name, part->word, "basic_") || !span_length(part->arguments))
        return false;
    const struct text_span arguments = chosen_arguments(name, part->arguments);
    const bool is_wide = name_span_equals(name, arguments, "wchar_t");
    if (!is_wide && !name_span_equals(name, arguments, "char"))
        return false;
    g_string_append(writer->out, is_wide ? "w" : "");
    write_span(writer, (struct text_span){part->word.start + strlen("basic_"), part->word.end});
    return true;
}

static struct text_span skip_prefix(const struct name_syntax *name, struct text_span span, const char *prefix)
{
    span.start += name_span_starts_with(name, span, prefix) ? strlen(prefix) : 0;
    return span;
}

static struct text_span span_after(size_t at, const char *word, size_t end)
{
    return (struct text_span){MIN(at + strlen(word), end), end};
}

/* Whether it is `T`, `&T` or `&mut F`, which say less than their trait does. */
static bool is_type_parameter(const struct name_syntax *name, struct text_span type)
{
    type = skip_prefix(name, skip_prefix(name, type, "&"), "mut ");
    return span_length(type) == 1 && g_ascii_isupper(name->text[type.start]);
}

/* `<Type as Trait>` and `<impl Trait for Type>` become `Type`. As in Rust, `<&Type>` and `<[T]>` keep their
 * brackets. */
static void write_implementing_type(struct writer *writer, struct text_span group)
{
    const struct name_syntax *name = writer->name;
    const struct text_span inside = skip_prefix(name, span_inside(group), "impl ");
    const size_t as_word = name_find(name, inside, " as ");
    const size_t for_word = name_find(name, inside, " for ");
    struct text_span type = {inside.start, as_word};
    struct text_span trait = span_after(as_word, " as ", inside.end);
    if (for_word < as_word) {
        type = span_after(for_word, " for ", inside.end);
        trait = (struct text_span){inside.start, for_word};
    }
    type = is_type_parameter(name, type) && span_length(trait) ? trait : type;
    const bool is_path = name_is_word_character(name->text[type.start]) || name->text[type.start] == '<';
    if (is_path && name_find(name, type, " ") == type.end)
        write_types(writer, type);
    else
        write_group(writer, group, type, false);
}

/* `{{closure}}` loses a pair of braces, and `{lambda(int)#1}` its parameters. */
static void write_closure(struct writer *writer, struct text_span group)
{
    const struct name_syntax *name = writer->name;
    if (name->group_ends[group.start + 1] == group.end - 1)
        group = span_inside(group);
    const size_t list = name_find(name, span_inside(group), "(");
    const size_t list_end = name->group_ends[list];
    write_span(writer, (struct text_span){group.start, list});
    if (list_end && !(writer->omitted & OMIT_TYPE_PATHS))
        write_types(writer, (struct text_span){list, list_end});
    write_span(writer, (struct text_span){MAX(list, list_end), group.end});
}

static void write_word(struct writer *writer, struct text_span word)
{
    const struct name_syntax *name = writer->name;
    const char first = name->text[word.start];
    if (first == '{' && name->text[word.start + 1] == ' ') {
        write_group(writer, word, span_inside(word), writer->omitted & OMIT_DEEP_ARGUMENTS); /* Go's struct */
    } else if (first == '{') {
        write_closure(writer, word);
    } else if (first == '<' && writer->omitted & OMIT_TRAITS && !name->is_dotted &&
               name->text[word.end] == ':') {
        write_implementing_type(writer, word);
    } else if (name_span_starts_with(name, word, "(*") && writer->omitted & OMIT_PACKAGE) {
        write_types(writer, skip_prefix(name, span_inside(word), "*"));
    } else if (first == '<' || first == '(') {
        write_group(writer, word, span_inside(word), false);
    } else if (name_span_starts_with(name, word, "operator ")) {
        g_string_append(writer->out, "operator ");
        write_types(writer, skip_prefix(name, word, "operator "));
    } else {
        write_span(writer, word);
    }
}

static void write_part(struct writer *writer, const struct name_part *part, bool is_standard)
{
    if (!is_standard || !write_standard_alias(writer, part)) {
        write_word(writer, part->word);
        write_arguments(writer, part);
    }
    if (!(writer->omitted & OMIT_TYPE_PATHS))
        write_types(writer, part->parameters);
}

/* Paths */

/* Where a path may be cut: offsets of its parts. */
struct path_cuts {
    size_t package; /* after the last slash */
    size_t owner;
    size_t own_name;
    size_t named_parts; /* since `package` */
    size_t end;
};

static struct path_cuts find_cuts(const struct name_syntax *name, struct name_part part, size_t end)
{
    struct path_cuts cuts = {part.word.start, part.word.start, part.word.start, 1, part.end};
    for (bool follows_closure = false; name_next_part(name, end, &part);) {
        cuts.end = part.end;
        if (is_implicit(name, &part) || (follows_closure && is_call_operator(name, &part)))
            continue;
        follows_closure = is_closure(name, &part);
        /* A Go package's last folder may be only its version. */
        if (follows_closure || (name->text[part.separator.start] == '/' && is_numbered(name, part.word, "v")))
            continue;
        cuts.owner = cuts.own_name;
        cuts.own_name = part.word.start;
        cuts.named_parts++;
        if (name->text[part.separator.start] == '/') {
            cuts.package = cuts.owner = part.word.start;
            cuts.named_parts = 1;
        }
    }
    return cuts;
}

/* A Go function keeps its package. Java's packages have dots between them, and then a class. */
static size_t start_of_short_path(const struct name_syntax *name, const struct path_cuts *cuts)
{
    if (!name->is_dotted)
        return cuts->owner;
    const bool is_method =
        span_length(name->parameters) || (cuts->own_name && name->text[cuts->own_name - 1] == ':');
    return is_method || (cuts->named_parts > 3 && g_ascii_isupper(name->text[cuts->owner])) ? cuts->owner
                                                                                            : cuts->package;
}

static size_t start_of_path(const struct writer *writer, const struct path_cuts *cuts)
{
    if (writer->nesting)
        return writer->omitted & OMIT_TYPE_PATHS ? cuts->own_name : 0;
    /* A path that ends in a slash and a word is a file's or a route's, and not a function's. */
    if (writer->name->is_dotted && cuts->named_parts == 1)
        return writer->omitted & OMIT_OWNER ? cuts->own_name : 0;
    return writer->omitted & OMIT_OWNER     ? cuts->own_name
           : writer->omitted & OMIT_PACKAGE ? cuts->owner
           : writer->omitted & OMIT_PATH    ? start_of_short_path(writer->name, cuts)
                                            : 0;
}

/* Returns the offset after the path. */
static size_t write_path(struct writer *writer, struct name_part part, size_t end)
{
    const struct name_syntax *name = writer->name;
    const struct path_cuts cuts = find_cuts(name, part, end);
    const size_t start = start_of_path(writer, &cuts);
    const bool is_standard = name_span_equals(name, part.word, "std");
    bool has_written = false;
    bool follows_closure = false;
    do {
        const bool is_implied =
            follows_closure && writer->omitted & OMIT_PATH && is_call_operator(name, &part);
        follows_closure = is_closure(name, &part);
        if (part.word.start < start || is_implied || (part.end < cuts.end && is_implicit(name, &part)))
            continue;
        if (has_written)
            write_span(writer, skip_prefix(name, part.separator, ";"));
        write_part(writer, &part, is_standard);
        has_written = true;
    } while (name_next_part(name, end, &part));
    return cuts.end;
}

/* Writes whatever may be between brackets: paths, with any punctuation around them. */
static void write_types(struct writer *writer, struct text_span span)
{
    const struct name_syntax *name = writer->name;
    if (writer->nesting == DEEPEST_NESTING) {
        g_string_append(writer->out, span_length(span) ? NAME_ELLIPSIS : "");
        return;
    }
    writer->nesting++;
    for (size_t at = span.start; at < span.end;) {
        struct name_part part;
        if (name_span_starts_with(name, (struct text_span){at, span.end}, GO_SHAPE))
            at += strlen(GO_SHAPE);
        else if (name_first_part(name, at, span.end, &part))
            at = write_path(writer, part, span.end);
        else
            g_string_append_c(writer->out, name->text[at++]);
    }
    writer->nesting--;
}

/* NOLINTEND(misc-no-recursion) */

/* The whole name */

static void write_parameters(struct writer *writer)
{
    const struct name_syntax *name = writer->name;
    if (!span_length(name->parameters) || writer->omitted & OMIT_PARAMETER_BRACKETS)
        return;
    write_group(writer, name->parameters, span_inside(name->parameters), writer->omitted & OMIT_PARAMETERS);
    write_span(writer, name->qualifiers);
}

/* The end of `app.js:3` in `app.js:3:14`. */
static size_t length_without_column(const char *place)
{
    const char *column = strrchr(place, ':');
    const char *line = column ? memrchr(place, ':', (size_t)(column - place)) : NULL;
    return line && g_ascii_isdigit(line[1]) && g_ascii_isdigit(column[1]) ? (size_t)(column - place)
                                                                          : strlen(place);
}

static void write_place(struct writer *writer)
{
    const struct name_syntax *name = writer->name;
    g_string_append_c(writer->out, ' ');
    if (!(writer->omitted & OMIT_PATH)) {
        write_span(writer, name->place);
        return;
    }
    const bool has_brackets =
        name->text[name->place.start] == '(' && name->group_ends[name->place.start] == name->place.end;
    const struct text_span span = has_brackets ? span_inside(name->place) : name->place;
    g_autofree char *place = g_strndup(name->text + span.start, span_length(span));
    const char *tail = short_path(place);
    g_string_append(writer->out, has_brackets ? "(" : "");
    g_string_append_len(writer->out, tail, (gssize)length_without_column(tail));
    g_string_append(writer->out, has_brackets ? ")" : "");
}

/* In JavaScript's and Python's names, which come with a place, a class may stand before a dot. */
static struct text_span scripted_own_name(const struct name_syntax *name)
{
    const char *dot = memrchr(name->text + name->path.start, '.', span_length(name->path));
    return dot && span_length(name->place) && name_is_word_character(dot[1])
               ? (struct text_span){(size_t)(dot + 1 - name->text), name->path.end}
               : name->path;
}

void name_write(const struct name_syntax *name, unsigned omitted, GString *out)
{
    struct writer writer = {name, omitted, g_string_truncate(out, 0), 0, 0};
    const bool is_anonymous = span_length(name->place) &&
                              (!span_length(name->path) || name_span_equals(name, name->path, ANONYMOUS));
    struct name_part part;
    if (!(omitted & OMIT_PACKAGE))
        write_span(&writer, name->lead);
    if (name->has_path && name_first_part(name, name->path.start, name->path.end, &part))
        write_path(&writer, part, name->path.end);
    else if (is_anonymous)
        g_string_append(out, omitted & OMIT_OWNER ? "()" : ANONYMOUS);
    else
        write_span(&writer, omitted & OMIT_OWNER ? scripted_own_name(name) : name->path);
    write_parameters(&writer);
    write_span(&writer, name->stub);
    if (span_length(name->place) && (is_anonymous || !(omitted & OMIT_PLACE)))
        write_place(&writer);
    if (!(omitted & OMIT_TAG))
        write_span(&writer, name->tag);
    if (!out->len)
        g_string_append(out, name->text);
}
