#include "output/resolved.h"

#include "base/text.h"
#include "output/json.h"
#include "output/print.h"
#include "symbolize/brief_name.h"

#include <inttypes.h>

void resolved_writer_init(struct resolved_writer *writer, FILE *out, struct resolved_style style)
{
    *writer = (struct resolved_writer){out, style, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                       g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void resolved_writer_deinit(struct resolved_writer *writer)
{
    g_hash_table_unref(writer->names);
    g_hash_table_unref(writer->files);
}

static char *encode(const struct resolved_writer *writer, const char *text)
{
    if (!writer->style.is_json)
        return text_printable(text ? text : "[unknown]");
    json_t *value = json_text(text);
    char *encoded = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    return encoded;
}

static const char *name_of(struct resolved_writer *writer, const char *linkage_name, bool is_literal)
{
    char *name = g_hash_table_lookup(writer->names, linkage_name);
    if (name)
        return name;
    g_autofree char *brief =
        linkage_name ? brief_name_new(linkage_name, is_literal, writer->style.keep_mangled) : NULL;
    name = encode(writer, brief);
    g_hash_table_insert(writer->names, (void *)linkage_name, name);
    return name;
}

static const char *file_of(struct resolved_writer *writer, const char *path)
{
    char *file = g_hash_table_lookup(writer->files, path);
    if (!file) {
        const bool is_whole = writer->style.is_json || writer->style.full_source_paths;
        file = encode(writer, is_whole ? path : text_base_name(path));
        g_hash_table_insert(writer->files, (void *)path, file);
    }
    return file;
}

static void write_text_frame(struct resolved_writer *writer, const struct resolved_address *resolved,
                             const char *name, const struct source_level *level, bool is_inlined)
{
    const struct symbol *symbol = &resolved->symbol;
    fprintf(writer->out, "0x%" PRIx64 "  %s  ", resolved->address, name);
    if (level->file && level->line) {
        fprintf(writer->out, "%s:%u", file_of(writer, level->file), level->line);
    } else if (symbol->linkage_name) {
        fprintf(writer->out, "%s+0x%" PRIx64, name_of(writer, symbol->linkage_name, symbol->literal_name),
                resolved->address - symbol->range.start);
    } else {
        print_text(writer->out, writer->style.module);
        fprintf(writer->out, "[0x%" PRIx64 "]", resolved->address);
    }
    fputs(is_inlined ? "  (inlined)\n" : "\n", writer->out);
}

/* The last frame is the one that is not inlined. */
static void write_json_frame(struct resolved_writer *writer, const char *name,
                             const struct source_level *level, bool is_inlined)
{
    fprintf(writer->out, "{\"symbol\": %s, \"file\": %s, \"line\": ", name, file_of(writer, level->file));
    if (level->line)
        fprintf(writer->out, "%u", level->line);
    else
        fputs("null", writer->out);
    fputs(is_inlined ? ", \"inlined\": true}, " : ", \"inlined\": false}]}\n", writer->out);
}

void resolved_write(struct resolved_writer *writer, const struct resolved_address *resolved)
{
    const struct source_level lineless = {0};
    const struct source_location location =
        resolved->location.count ? resolved->location : (struct source_location){1, &lineless};
    if (writer->style.is_json)
        fprintf(writer->out, "{\"address\": \"0x%" PRIx64 "\", \"frames\": [", resolved->address);
    for (uint32_t i = location.count; i-- > 0;) {
        const struct source_level *level = &location.levels[i];
        /* The function itself goes by its symbol, as it does in every view. */
        const char *name = i == 0 && resolved->symbol.linkage_name
                               ? name_of(writer, resolved->symbol.linkage_name, resolved->symbol.literal_name)
                               : name_of(writer, level->linkage_name, level->literal_name);
        if (writer->style.is_json)
            write_json_frame(writer, name, level, i > 0);
        else
            write_text_frame(writer, resolved, name, level, i > 0);
    }
}
