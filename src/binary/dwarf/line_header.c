#include "binary/dwarf/line_header.h"

#include <dwarf.h>

enum { MD5_SIZE = 16 };

struct header_parser {
    const struct line_source *source;
    struct cursor fields;
    bool is_64_bit;
    GPtrArray *directories;
    GString *path;
    GArray *files;
    const uint64_t *only_file; /* the number of the one whose path is wanted; NULL for all */
};

/* A directory or a file. */
struct path_entry {
    const char *name;
    uint64_t directory;
    const uint8_t *md5;
};

struct field {
    uint64_t number;
    const char *string;
    const uint8_t *block;
};

static uint64_t read_offset(const struct header_parser *parser, struct cursor *cursor)
{
    return parser->is_64_bit ? cursor_u64(cursor) : cursor_u32(cursor);
}

/* Drops "." and doubled slashes. ".." stays, because what comes before it may be a link. */
static void append_path(GString *path, const char *part)
{
    if (part[0] == '/' || (g_ascii_isalpha(part[0]) && part[1] == ':'))
        g_string_assign(path, part[0] == '/' ? "/" : "");
    while (*part) {
        const size_t length = strcspn(part, "/");
        if (length > 1 || (length == 1 && *part != '.')) {
            if (path->len && path->str[path->len - 1] != '/')
                g_string_append_c(path, '/');
            g_string_append_len(path, part, (gssize)length);
        }
        part += length + (part[length] == '/');
    }
}

/* Directory 0 is that of the compilation, and the others start from it. */
static void add_file(struct header_parser *parser, const struct path_entry *entry)
{
    struct line_file file = {.md5 = entry->md5};
    const bool is_wanted = !parser->only_file || *parser->only_file == parser->files->len;
    if (is_wanted && entry->name && *entry->name && entry->directory < parser->directories->len) {
        g_string_truncate(parser->path, 0);
        append_path(parser->path, parser->directories->pdata[0]);
        if (entry->directory)
            append_path(parser->path, parser->directories->pdata[entry->directory]);
        append_path(parser->path, entry->name);
        file.path = name_pool_add(parser->source->names, parser->path->str);
    }
    g_array_append_val(parser->files, file);
}

static void add_directory(struct header_parser *parser, const struct path_entry *entry)
{
    const char *name = entry->name;
    if (!parser->directories->len && (!name || !*name))
        name = parser->source->compilation_directory;
    g_ptr_array_add(parser->directories, (char *)(name ? name : ""));
}

/* False at the empty name that ends the table. */
static bool read_old_file(struct header_parser *parser)
{
    struct path_entry entry = {.name = cursor_string(&parser->fields)};
    if (!*entry.name)
        return false;
    entry.directory = cursor_uleb(&parser->fields);
    cursor_uleb(&parser->fields); /* modification time */
    cursor_uleb(&parser->fields); /* size */
    add_file(parser, &entry);
    return true;
}

static void read_old_tables(struct header_parser *parser)
{
    struct path_entry entry = {0};
    add_directory(parser, &entry);
    add_file(parser, &entry);
    while (*(entry.name = cursor_string(&parser->fields)))
        add_directory(parser, &entry);
    for (bool has_more = true; has_more;)
        has_more = read_old_file(parser);
}

static const char *string_at(struct cursor section, uint64_t offset)
{
    cursor_take(&section, offset);
    return cursor_string(&section);
}

static struct field read_field(struct header_parser *parser, uint64_t form)
{
    struct cursor *fields = &parser->fields;
    switch (form) {
    case DW_FORM_string:
        return (struct field){.string = cursor_string(fields)};
    case DW_FORM_strp:
        return (struct field){.string = string_at(parser->source->strings, read_offset(parser, fields))};
    case DW_FORM_line_strp:
        return (struct field){.string = string_at(parser->source->line_strings, read_offset(parser, fields))};
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
        return (struct field){.string =
                                  string_at(parser->source->shared_strings, read_offset(parser, fields))};
    case DW_FORM_udata:
        return (struct field){.number = cursor_uleb(fields)};
    case DW_FORM_data1:
        return (struct field){.number = cursor_u8(fields)};
    case DW_FORM_data2:
        return (struct field){.number = cursor_u16(fields)};
    case DW_FORM_data4:
        return (struct field){.number = cursor_u32(fields)};
    case DW_FORM_data8:
        return (struct field){.number = cursor_u64(fields)};
    case DW_FORM_data16:
        return (struct field){.block = cursor_take(fields, MD5_SIZE)};
    default:
        cursor_take(fields, form == DW_FORM_block ? cursor_uleb(fields) : UINT64_MAX);
        return (struct field){0};
    }
}

static struct path_entry read_entry(struct header_parser *parser, struct cursor format)
{
    struct path_entry entry = {0};
    while (cursor_left(&format)) {
        const uint64_t content = cursor_uleb(&format);
        const struct field field = read_field(parser, cursor_uleb(&format));
        if (content == DW_LNCT_path)
            entry.name = field.string;
        else if (content == DW_LNCT_directory_index)
            entry.directory = field.number;
        else if (content == DW_LNCT_MD5)
            entry.md5 = field.block;
    }
    return entry;
}

static void read_table(struct header_parser *parser,
                       void (*add)(struct header_parser *parser, const struct path_entry *entry))
{
    const unsigned field_count = cursor_u8(&parser->fields);
    struct cursor format = parser->fields;
    for (unsigned i = 0; i < 2 * field_count; i++)
        cursor_uleb(&parser->fields);
    format.end = parser->fields.at;
    for (uint64_t left = cursor_uleb(&parser->fields); left && field_count && !parser->fields.failed;
         left--) {
        const struct path_entry entry = read_entry(parser, format);
        add(parser, &entry);
    }
}

static void read_opcode_layout(struct cursor *fields, struct line_header *header)
{
    header->instruction_size = cursor_u8(fields);
    if (header->version >= 4)
        cursor_u8(fields); /* operations in an instruction, for VLIW machines */
    header->starts_as_statement = cursor_u8(fields);
    header->line_base = (int8_t)cursor_u8(fields);
    header->line_range = cursor_u8(fields);
    header->opcode_base = cursor_u8(fields);
    header->operand_counts = cursor_take(fields, header->opcode_base - 1ULL);
}

static bool read_header(struct line_header *header, const struct line_source *source, GArray *files,
                        const uint64_t *only_file)
{
    *header = (struct line_header){.directories = g_ptr_array_new()};
    g_autoptr(GString) path = g_string_new(NULL);
    struct header_parser parser = {.source = source,
                                   .directories = header->directories,
                                   .path = path,
                                   .files = files,
                                   .only_file = only_file};
    struct cursor section = source->program;
    const uint32_t short_length = cursor_u32(&section);
    parser.is_64_bit = short_length == UINT32_MAX;
    struct cursor unit = cursor_slice(&section, parser.is_64_bit ? cursor_u64(&section) : short_length);
    header->version = cursor_u16(&unit);
    if (header->version < 2 || header->version > 5)
        return false;
    cursor_take(&unit, header->version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    parser.fields = cursor_slice(&unit, read_offset(&parser, &unit));
    header->opcodes = unit;
    read_opcode_layout(&parser.fields, header);
    if (header->version >= 5) {
        read_table(&parser, add_directory);
        read_table(&parser, add_file);
    } else {
        read_old_tables(&parser);
    }
    return !parser.fields.failed && header->line_range;
}

bool line_header_init(struct line_header *header, const struct line_source *source, GArray *files)
{
    return read_header(header, source, files, NULL);
}

const char *line_header_find_path(const struct line_source *source, uint64_t number)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct line_file));
    struct line_header header;
    const bool is_listed = read_header(&header, source, files, &number) && number < files->len;
    line_header_deinit(&header);
    return is_listed ? g_array_index(files, struct line_file, number).path : NULL;
}

void line_header_deinit(struct line_header *header)
{
    g_ptr_array_unref(header->directories);
}

void line_header_define_file(const struct line_header *header, const struct line_source *source,
                             struct cursor operands, GArray *files)
{
    g_autoptr(GString) path = g_string_new(NULL);
    struct header_parser parser = {.source = source,
                                   .fields = operands,
                                   .directories = header->directories,
                                   .path = path,
                                   .files = files};
    if (!read_old_file(&parser))
        add_file(&parser, &(struct path_entry){0});
}
