#include "import/perf/simpleperf.h"

#include "base/compare.h"

#include <simpleperf.pb-c.h>
#include <stdlib.h>

enum file_type { FILE_KERNEL, FILE_KERNEL_MODULE, FILE_ELF };

struct embedded_symbol {
    uint64_t address;
    uint32_t size;
    const char *name;
};

struct embedded_symbols {
    GArray *symbols; /* sorted */
    struct arena names;
    uint64_t bias; /* added to a place, it gives an address */
};

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE(((const struct embedded_symbol *)left)->address,
                   ((const struct embedded_symbol *)right)->address);
}

static int compare_to_range(const void *address, const void *element)
{
    const struct embedded_symbol *symbol = element;
    const uint64_t wanted = *(const uint64_t *)address;
    return wanted < symbol->address ? -1 : wanted - symbol->address >= symbol->size;
}

static struct embedded_symbols *embedded_symbols_new(void)
{
    struct embedded_symbols *file = g_new0(struct embedded_symbols, 1);
    file->symbols = g_array_new(FALSE, FALSE, sizeof(struct embedded_symbol));
    return file;
}

static void read_file(struct cursor entry, GHashTable *by_path)
{
    const char *path = cursor_string(&entry);
    const uint32_t type = cursor_u32(&entry);
    const uint64_t lowest_address = cursor_u64(&entry);
    if (type != FILE_KERNEL && type != FILE_ELF)
        return;
    struct embedded_symbols *file = embedded_symbols_new();
    for (uint32_t count = cursor_u32(&entry); count && !entry.failed; count--) {
        struct embedded_symbol symbol = {.address = cursor_u64(&entry)};
        symbol.size = cursor_u32(&entry);
        symbol.name = arena_string(&file->names, cursor_string(&entry));
        if (!entry.failed)
            g_array_append_val(file->symbols, symbol);
    }
    g_array_sort(file->symbols, compare_addresses);
    /* Older files do not give the offset of the lowest address, which then reads as 0. */
    file->bias = type == FILE_ELF ? lowest_address - cursor_u64(&entry) : 0;
    g_hash_table_insert(by_path, g_strdup(path), file);
}

static const char *text_of(struct arena *arena, ProtobufCBinaryData text)
{
    return text.len ? arena_text(arena, (const char *)text.data, text.len) : "";
}

static void add_message(const Simpleperf__File *message, GHashTable *by_path)
{
    struct embedded_symbols *file = embedded_symbols_new();
    for (size_t i = 0; i < message->n_symbols; i++) {
        const Simpleperf__Symbol *given = message->symbols[i];
        const struct embedded_symbol symbol = {given->address, given->size,
                                               text_of(&file->names, given->name)};
        g_array_append_val(file->symbols, symbol);
    }
    g_array_sort(file->symbols, compare_addresses);
    file->bias = message->elf ? message->lowest_address - message->elf->offset_of_lowest_address : 0;
    g_hash_table_insert(by_path, g_strdup(text_of(&file->names, message->path)), file);
}

static void read_message(struct cursor entry, GHashTable *by_path)
{
    Simpleperf__File *message = simpleperf__file__unpack(NULL, cursor_left(&entry), entry.at);
    if (!message)
        return;
    if (message->type == FILE_KERNEL || message->type == FILE_ELF)
        add_message(message, by_path);
    simpleperf__file__free_unpacked(message, NULL);
}

void simpleperf_read_files(struct cursor section, bool are_messages, GHashTable *by_path)
{
    while (cursor_left(&section)) {
        const struct cursor entry = cursor_slice(&section, cursor_u32(&section));
        if (are_messages)
            read_message(entry, by_path);
        else
            read_file(entry, by_path);
    }
}

/* One "name,type,config" a line, in the order of the attributes. */
static void name_events(const char *lines, struct attribute_table *attributes)
{
    for (uint32_t i = 0; i < attributes->attributes->len && lines[0]; i++) {
        attribute_set_name(attribute_at(attributes, i), lines, strcspn(lines, ",\n"));
        lines += strcspn(lines, "\n");
        lines += lines[0] == '\n';
    }
}

void simpleperf_read_meta(struct cursor section, struct attribute_table *attributes, struct builder *builder)
{
    while (cursor_left(&section)) {
        const char *key = cursor_string(&section);
        const char *value = cursor_string(&section);
        if (g_str_equal(key, "event_type_info"))
            name_events(value, attributes);
        else if (g_str_equal(key, "simpleperf_version"))
            builder_add_fact(builder, "simpleperf", value);
    }
}

const char *embedded_symbols_find(const struct embedded_symbols *symbols, uint64_t place)
{
    const uint64_t address = place + symbols->bias;
    if (!symbols->symbols->len)
        return NULL;
    const struct embedded_symbol *found =
        bsearch(&address, symbols->symbols->data, symbols->symbols->len, sizeof *found, compare_to_range);
    return found ? found->name : NULL;
}

void embedded_symbols_free(struct embedded_symbols *symbols)
{
    g_array_unref(symbols->symbols);
    arena_deinit(&symbols->names);
    g_free(symbols);
}
