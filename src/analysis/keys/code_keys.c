/* The keys that say which code a sample is in. */
#include "analysis/keys/sort_keys.h"

#include "analysis/symbols/frame_symbols.h"

enum { FILE_WIDTH = 16 };

static const struct function *function_at(const struct frame_symbols *symbols, site_id site)
{
    return frame_symbols_function(symbols, symbols->sites[site.index].function);
}

static const struct code_line *line_at(const struct frame_symbols *symbols, site_id site)
{
    return frame_symbols_line(symbols, symbols->sites[site.index].line);
}

/* Without the module, so that a function that two modules have is one row unless `dso` is a key too. */
static struct key_value symbol_of(const struct frame_symbols *symbols, site_id site)
{
    const struct function_identity *identity = &function_at(symbols, site)->identity;
    return (struct key_value){identity->signature, .number = (intptr_t)identity->discriminator};
}

static const char *describe_symbol(struct frame_symbols *symbols, site_id site)
{
    return function_at(symbols, site)->name;
}

static struct key_value dso_of(const struct frame_symbols *symbols, site_id site)
{
    return (struct key_value){.text = function_at(symbols, site)->identity.module};
}

static const char *describe_dso(struct frame_symbols *symbols, site_id site)
{
    return dso_of(symbols, site).text;
}

/* Where the line is not known, each address is a row. */
static struct key_value srcline_of(const struct frame_symbols *symbols, site_id site)
{
    const struct code_line *line = line_at(symbols, site);
    const int64_t number = line->is_old ? -(int64_t)line->number : line->number;
    return line->file ? (struct key_value){line->file, number, .is_number = true}
                      : (struct key_value){.number = (int64_t)line->frame_plus_one};
}

static const char *describe_srcline(struct frame_symbols *symbols, site_id site)
{
    const char *text = frame_symbols_describe_line(symbols, symbols->sites[site.index].line);
    return text[0] ? text : NULL;
}

/* Where the line is not known, each function is a row. */
static struct key_value source_line_of(const struct frame_symbols *symbols, site_id site)
{
    return line_at(symbols, site)->file
               ? srcline_of(symbols, site)
               : (struct key_value){.number = symbols->sites[site.index].function.index};
}

static struct key_value srcfile_of(const struct frame_symbols *symbols, site_id site)
{
    return (struct key_value){.text = line_at(symbols, site)->file};
}

static const char *describe_srcfile(struct frame_symbols *symbols, site_id site)
{
    const char *file = line_at(symbols, site)->file;
    return file ? frame_symbols_describe_file(symbols, file) : NULL;
}

const struct key_descriptor symbol_key = {"symbol", "Function", .name_rank = 2, .of_site = symbol_of,
                                          .describe = describe_symbol};
const struct key_descriptor dso_key = {"dso", "Module", .placement = IN_MODULE_COLUMN, .of_site = dso_of,
                                       .describe = describe_dso};
const struct key_descriptor srcline_key = {"srcline",
                                           "Line",
                                           .placement = AFTER_NAME,
                                           .name_rank = 1,
                                           .needs_details = true,
                                           .is_of_line = true,
                                           .of_site = srcline_of,
                                           .describe = describe_srcline};
const struct key_descriptor srcfile_key = {"srcfile",
                                           "File",
                                           FILE_WIDTH,
                                           .needs_details = true,
                                           .is_of_line = true,
                                           .of_site = srcfile_of,
                                           .describe = describe_srcfile};

const struct key_descriptor source_line_key = {"symbol",
                                               "Function",
                                               .name_rank = 1,
                                               .needs_details = true,
                                               .is_of_line = true,
                                               .of_site = source_line_of,
                                               .describe = describe_symbol};
