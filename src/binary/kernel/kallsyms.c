#include "binary/kernel/kallsyms.h"

#include "base/compare.h"

#include <string.h>

/* The list has no sizes, so the last function before a gap would take in all that lies beyond it. */
enum { LONGEST_FUNCTION = 1 << 18 };

/* A kernel has over 100,000 of these and a profile needs few, so they are kept smaller than a symbol table's.
 * Each ends where the next one starts. */
struct kernel_symbol {
    uint64_t start;
    uint32_t name; /* an offset into the names; 0 for a symbol that only ends the one before */
    enum symbol_binding binding;
};

struct kallsyms_line {
    uint64_t address;
    char type;
    const char *name;
    size_t name_length;
    const char *module; /* with its brackets */
    size_t module_length;
};

struct kallsyms_parser {
    struct kallsyms *kallsyms;
    GString *module; /* of the previous line */
    struct address_range *extent;
};

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline size_t word_length(const char *word)
{
    return *word == '\n' ? 0 : strcspn(word, " \t\r\n");
}

static inline bool take_address(const char **text, uint64_t *address)
{
    enum { MOST_DIGITS = 16 };
    const char *start = *text + (**text == '0' && ((*text)[1] | ' ') == 'x' ? 2 : 0), *at = start;
    uint64_t value = 0;
    /* No branch on the kind of digit, which cannot be predicted. Only letters have bit 6. */
    for (; g_ascii_isxdigit(*at); at++)
        value = value << 4 | (uint64_t)((*at & 0xf) + 9 * (*at >> 6));
    *address = value;
    *text = at;
    return at > start && at - start <= MOST_DIGITS && skip_blanks(at) > at;
}

static bool parse_line(const char *text, struct kallsyms_line *line)
{
    if (!take_address(&text, &line->address))
        return false;
    text = skip_blanks(text);
    line->type = *text++;
    if (!line->type || skip_blanks(text) == text)
        return false;
    line->name = skip_blanks(text);
    line->name_length = word_length(line->name);
    line->module = skip_blanks(line->name + line->name_length);
    line->module_length = word_length(line->module);
    return line->name_length && line->address < UINT64_MAX - LONGEST_FUNCTION;
}

static void widen_extent(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
    if (!parser->extent || line->module_length != parser->module->len ||
        (line->module_length && memcmp(line->module, parser->module->str, line->module_length) != 0)) {
        g_string_truncate(parser->module, 0);
        g_string_append_len(parser->module, line->module, (gssize)line->module_length);
        parser->extent = g_hash_table_lookup(parser->kallsyms->extents, parser->module->str);
    }
    if (!parser->extent) {
        parser->extent = g_memdup2(&(struct address_range){UINT64_MAX, 0}, sizeof *parser->extent);
        g_hash_table_insert(parser->kallsyms->extents, g_strdup(parser->module->str), parser->extent);
    }
    parser->extent->start = MIN(parser->extent->start, line->address);
    parser->extent->end = MAX(parser->extent->end, (line->address | (KERNEL_PAGE_SIZE - 1)) + 1);
}

static uint32_t add_name(struct kallsyms *kallsyms, const struct kallsyms_line *line)
{
    const uint32_t offset = (uint32_t)kallsyms->names->len + 1;
    g_string_append_c(kallsyms->names, '\0');
    g_string_append_len(kallsyms->names, line->name, (gssize)line->name_length);
    const char *name = kallsyms->names->str + offset;
    if (name[0] != '_' || !g_str_has_suffix(name, "text"))
        return offset;
    if (!line->module_length)
        g_hash_table_insert(kallsyms->landmarks, g_strdup(name),
                            g_memdup2(&line->address, sizeof line->address));
    return g_str_equal(name, "_etext") || g_str_equal(name, "_einittext") ? 0 : offset;
}

static void add_line(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
    struct kallsyms *kallsyms = parser->kallsyms;
    struct kernel_symbol symbol = {.start = line->address};
    const char type = line->type;
    if (*line->name == '$')
        return;
    if ((type == 't' || type == 'T' || type == 'w' || type == 'W') && kallsyms->names->len < UINT32_MAX) {
        symbol.name = add_name(kallsyms, line);
        symbol.binding = type == 'T' ? BINDING_GLOBAL : type == 'W' ? BINDING_WEAK : BINDING_LOCAL;
        widen_extent(parser, line);
    }
    g_array_append_val(kallsyms->symbols, symbol);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct kernel_symbol *)left)->start, ((const struct kernel_symbol *)right)->start);
}

/* The kernel's own symbols come in order, and only those of its modules do not. */
static void sort_symbols(GArray *symbols)
{
    const struct kernel_symbol *all = (const void *)symbols->data;
    guint sorted = 1;
    while (sorted < symbols->len && all[sorted - 1].start <= all[sorted].start)
        sorted++;
    if (sorted < symbols->len)
        g_array_sort(symbols, compare_starts);
}

static bool is_better_alias(const struct kallsyms *kallsyms, struct kernel_symbol alias,
                            struct kernel_symbol best)
{
    const char *names = kallsyms->names->str;
    const struct symbol_candidate left = {alias.name ? names + alias.name : NULL, .binding = alias.binding};
    const struct symbol_candidate right = {best.name ? names + best.name : NULL, .binding = best.binding};
    return symbol_candidate_rank(&left, &right) < 0;
}

/* Leaves one symbol at each address. Returns whether any is a function. */
static bool choose_among_aliases(struct kallsyms *kallsyms)
{
    struct kernel_symbol *symbols = (void *)kallsyms->symbols->data;
    guint kept = 0;
    bool has_functions = false;
    for (guint i = 0; i < kallsyms->symbols->len; i++) {
        has_functions |= symbols[i].name != 0;
        if (!kept || symbols[kept - 1].start != symbols[i].start)
            symbols[kept++] = symbols[i];
        else if (is_better_alias(kallsyms, symbols[i], symbols[kept - 1]))
            symbols[kept - 1] = symbols[i];
    }
    g_array_set_size(kallsyms->symbols, kept);
    return has_functions;
}

struct kallsyms *kallsyms_read(FILE *file)
{
    struct kallsyms *kallsyms = g_new0(struct kallsyms, 1);
    kallsyms->symbols = g_array_new(FALSE, FALSE, sizeof(struct kernel_symbol));
    kallsyms->names = g_string_new(NULL);
    kallsyms->extents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    kallsyms->landmarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) module = g_string_new(NULL);
    struct kallsyms_parser parser = {.kallsyms = kallsyms, .module = module};
    bool has_zeros = false;
    g_autofree char *text = NULL;
    for (size_t capacity = 0; getline(&text, &capacity, file) > 0;) {
        struct kallsyms_line line;
        if (!parse_line(text, &line))
            continue;
        if (line.address)
            add_line(&parser, &line);
        else
            has_zeros = true;
    }
    sort_symbols(kallsyms->symbols);
    kallsyms->hidden = !choose_among_aliases(kallsyms) && has_zeros;
    if (ferror(file))
        g_clear_pointer(&kallsyms, kallsyms_free);
    return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
    if (!kallsyms)
        return;
    g_hash_table_unref(kallsyms->extents);
    g_hash_table_unref(kallsyms->landmarks);
    g_array_unref(kallsyms->symbols);
    g_string_free(kallsyms->names, TRUE);
    g_free(kallsyms);
}

bool kallsyms_find(const struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol)
{
    const struct kernel_symbol *symbols = (const void *)kallsyms->symbols->data;
    const guint count = kallsyms->symbols->len;
    guint next = 0;
    for (guint high = count; next < high;) {
        const guint middle = next + (high - next) / 2;
        if (symbols[middle].start <= address)
            next = middle + 1;
        else
            high = middle;
    }
    if (!next || !symbols[next - 1].name)
        return false;
    const uint64_t start = symbols[next - 1].start;
    const uint64_t end = MIN(start + LONGEST_FUNCTION, next < count ? symbols[next].start : UINT64_MAX);
    *symbol = (struct symbol){kallsyms->names->str + symbols[next - 1].name, .range = {start, end}};
    return address < end;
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
