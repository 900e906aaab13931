#include "binary/kernel/kallsyms.h"

#include "binary/symbols/text_line.h"

/* The list has no sizes, so the last function before a gap would take in all that lies beyond it. */
enum { LONGEST_FUNCTION = 1 << 18 };

struct kallsyms_line {
    uint64_t address;
    char type;
    struct cursor name;
    struct cursor module;
};

struct kallsyms_parser {
    struct kallsyms *kallsyms;
    GString *module; /* of the previous line */
    struct address_range *extent;
};

static bool word_is(struct cursor word, const char *text, size_t length)
{
    return cursor_left(&word) == length && (!length || memcmp(word.at, text, length) == 0);
}

static bool parse_line(struct cursor text, struct kallsyms_line *line)
{
    if (!text_line_hex(&text, &line->address))
        return false;
    const struct cursor type = text_line_word(&text);
    line->name = text_line_word(&text);
    line->module = text_line_word(&text);
    if (cursor_left(&type) != 1 || !cursor_left(&line->name))
        return false;
    line->type = (char)*type.at;
    return line->address < UINT64_MAX - LONGEST_FUNCTION;
}

static void widen_extent(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
    if (!parser->extent || !word_is(line->module, parser->module->str, parser->module->len)) {
        g_string_truncate(parser->module, 0);
        g_string_append_len(parser->module, (const char *)line->module.at,
                            (gssize)cursor_left(&line->module));
        parser->extent = g_hash_table_lookup(parser->kallsyms->extents, parser->module->str);
    }
    if (!parser->extent) {
        parser->extent = g_memdup2(&(struct address_range){UINT64_MAX, 0}, sizeof *parser->extent);
        g_hash_table_insert(parser->kallsyms->extents, g_strdup(parser->module->str), parser->extent);
    }
    parser->extent->start = MIN(parser->extent->start, line->address);
    parser->extent->end = MAX(parser->extent->end, (line->address | (KERNEL_PAGE_SIZE - 1)) + 1);
}

static void add_line(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
    struct kallsyms *kallsyms = parser->kallsyms;
    struct symbol_candidate candidate = {.start = line->address, .end = line->address + LONGEST_FUNCTION};
    const char type = g_ascii_tolower(line->type);
    if (*line->name.at == '$')
        return;
    if (type == 't' || type == 'w') {
        const char *name =
            arena_text(&kallsyms->functions.names, (const char *)line->name.at, cursor_left(&line->name));
        if (name[0] == '_' && g_str_has_suffix(name, "text") && !cursor_left(&line->module))
            g_hash_table_insert(kallsyms->landmarks, (char *)name,
                                g_memdup2(&line->address, sizeof line->address));
        candidate.name = strcmp(name, "_etext") == 0 || strcmp(name, "_einittext") == 0 ? NULL : name;
        candidate.binding = line->type == 'T'   ? BINDING_GLOBAL
                            : line->type == 'W' ? BINDING_WEAK
                                                : BINDING_LOCAL;
        widen_extent(parser, line);
    }
    symbol_table_add(&kallsyms->functions, &candidate);
}

struct kallsyms *kallsyms_parse(const uint8_t *bytes, size_t size)
{
    struct kallsyms *kallsyms = g_new0(struct kallsyms, 1);
    symbol_table_init(&kallsyms->functions);
    kallsyms->extents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    kallsyms->landmarks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) module = g_string_new(NULL);
    struct kallsyms_parser parser = {.kallsyms = kallsyms, .module = module};
    bool has_zeros = false;
    for (struct cursor text = cursor_over(bytes, size, false); cursor_left(&text);) {
        struct kallsyms_line line;
        if (!parse_line(text_line_next(&text), &line))
            continue;
        if (line.address)
            add_line(&parser, &line);
        else
            has_zeros = true;
    }
    symbol_table_finish(&kallsyms->functions);
    kallsyms->hidden = has_zeros && !kallsyms->functions.count;
    return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
    if (!kallsyms)
        return;
    g_hash_table_unref(kallsyms->extents);
    g_hash_table_unref(kallsyms->landmarks);
    symbol_table_deinit(&kallsyms->functions);
    g_free(kallsyms);
}

const struct address_range *kallsyms_extent(const struct kallsyms *kallsyms, const char *module)
{
    /* A module's file may have dashes where its name has underscores. */
    g_autofree char *name = g_strdelimit(g_strdup(module ? module : ""), "-", '_');
    return g_hash_table_lookup(kallsyms->extents, name);
}

bool kallsyms_landmark(const struct kallsyms *kallsyms, const char *name, uint64_t *address)
{
    const uint64_t *found = g_hash_table_lookup(kallsyms->landmarks, name);
    if (found)
        *address = *found;
    return found;
}
