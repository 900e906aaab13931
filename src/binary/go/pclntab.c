#include "binary/go/pclntab.h"

static const uint32_t MAGICS[] = {[PCLNTAB_1_2] = 0xfffffffb,
                                  [PCLNTAB_1_16] = 0xfffffffa,
                                  [PCLNTAB_1_18] = 0xfffffff0,
                                  [PCLNTAB_1_20] = 0xfffffff1};

/* Places in a function's lists of tables and of data. Before Go 1.13 they were others, and no inlined call of
 * such a program passes the checks here. */
enum { INLINED_CALLS_TABLE = 2, INLINE_TREE_DATA = 3, INLINE_TREE_DATA_1_2 = 4 };
enum { NO_VALUE = -1 };

static uint64_t read_word(const struct pclntab *table, struct cursor *cursor)
{
    return table->word_size == sizeof(uint64_t) ? cursor_u64(cursor) : cursor_u32(cursor);
}

static struct cursor advanced(struct cursor cursor, uint64_t offset)
{
    cursor_take(&cursor, offset);
    return cursor;
}

/* The size of a function's start, and of each half of an entry in the index. */
static size_t address_size(const struct pclntab *table)
{
    return table->version >= PCLNTAB_1_18 ? sizeof(uint32_t) : table->word_size;
}

static uint64_t read_address(const struct pclntab *table, struct cursor *cursor)
{
    return table->version >= PCLNTAB_1_18 ? cursor_u32(cursor) : read_word(table, cursor);
}

static void find_parts(struct pclntab *table, struct cursor *header)
{
    if (table->version == PCLNTAB_1_2) {
        table->names = table->files = table->values = table->whole;
        table->index = *header;
        cursor_take_array(header, 2 * (uint64_t)table->function_count + 1, table->word_size);
        table->units = advanced(table->whole, cursor_u32(header));
        return;
    }
    read_word(table, header); /* the number of files */
    table->text_start = table->version >= PCLNTAB_1_18 ? read_word(table, header) : 0;
    struct cursor *const parts[] = {&table->names, &table->units, &table->files, &table->values,
                                    &table->index};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = advanced(table->whole, read_word(table, header));
}

bool pclntab_init(struct pclntab *table, struct cursor bytes)
{
    *table = (struct pclntab){.whole = bytes};
    const uint32_t magic = cursor_u32(&bytes);
    while (table->version < PCLNTAB_1_20 && magic != MAGICS[table->version])
        table->version++;
    const uint16_t padding = cursor_u16(&bytes);
    table->instruction_size = cursor_u8(&bytes);
    table->word_size = cursor_u8(&bytes);
    if (magic != MAGICS[table->version] || padding || table->instruction_size - 1U >= sizeof(uint32_t) ||
        (table->word_size != sizeof(uint32_t) && table->word_size != sizeof(uint64_t)))
        return false;
    const uint64_t count = read_word(table, &bytes);
    table->function_count = (uint32_t)count;
    find_parts(table, &bytes);
    return !bytes.failed && count && count < UINT32_MAX &&
           count < cursor_left(&table->index) / (2 * address_size(table));
}

/* NULL unless a whole string starts there. The limit keeps the time linear when many records name one long
 * string. */
static const char *string_at(struct cursor strings, uint64_t offset)
{
    enum { LONGEST_STRING = 1 << 16 };
    const uint8_t *before = cursor_take(&strings, offset);
    const size_t room = MIN(cursor_left(&strings), LONGEST_STRING);
    return before && room && *strings.at && memchr(strings.at, 0, room) ? (const char *)strings.at : NULL;
}

static uint64_t start_of(const struct pclntab *table, uint32_t index)
{
    struct cursor entry = advanced(table->index, 2 * (uint64_t)index * address_size(table));
    return table->text_start + read_address(table, &entry);
}

static void find_inline_tree(const struct pclntab *table, struct cursor data, uint8_t count,
                             struct go_function *function)
{
    const unsigned wanted = table->version == PCLNTAB_1_2 ? INLINE_TREE_DATA_1_2 : INLINE_TREE_DATA;
    const size_t size = address_size(table);
    cursor_take(&data, -(size_t)(data.at - table->whole.at) & (size - 1)); /* it is aligned */
    cursor_take_array(&data, wanted, size);
    function->inline_tree = read_address(table, &data);
    function->has_inline_tree = wanted < count && !data.failed &&
                                function->inline_tree != (table->version >= PCLNTAB_1_18 ? UINT32_MAX : 0);
}

bool pclntab_function_at(const struct pclntab *table, uint32_t index, struct go_function *function)
{
    *function = (struct go_function){.range = {start_of(table, index), start_of(table, index + 1)}};
    struct cursor entry = advanced(table->index, (2 * (uint64_t)index + 1) * address_size(table));
    struct cursor record =
        advanced(table->version == PCLNTAB_1_2 ? table->whole : table->index, read_address(table, &entry));
    const uint64_t start = table->text_start + read_address(table, &record);
    function->name = string_at(table->names, cursor_u32(&record));
    cursor_take_array(&record, 3, sizeof(uint32_t)); /* its arguments, deferred calls and stack depths */
    function->files = cursor_u32(&record);
    function->lines = cursor_u32(&record);
    const uint32_t table_count = cursor_u32(&record);
    function->unit = table->version >= PCLNTAB_1_16 ? cursor_u32(&record) : 0;
    cursor_take(&record,
                (table->version >= PCLNTAB_1_20 ? sizeof(uint32_t) : 0) + 3); /* its first line; flags */
    const uint8_t data_count = cursor_u8(&record);
    const bool is_whole = !record.failed;
    struct cursor tables = cursor_slice(&record, (uint64_t)table_count * sizeof(uint32_t));
    cursor_take_array(&tables, INLINED_CALLS_TABLE, sizeof(uint32_t));
    function->inlined_calls = cursor_u32(&tables);
    find_inline_tree(table, record, data_count, function);
    return is_whole && function->name && start == function->range.start && start < function->range.end;
}

bool pclntab_find_function(const struct pclntab *table, uint64_t address, struct go_function *function)
{
    uint32_t low = 0;
    for (uint32_t high = table->function_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (start_of(table, middle) <= address)
            low = middle;
        else
            high = middle;
    }
    return pclntab_function_at(table, low, function) && function->range.start <= address &&
           address < function->range.end;
}

static inline uint32_t read_varint(struct cursor *cursor)
{
    return cursor_left(cursor) && *cursor->at < 0x80 ? *cursor->at++ : (uint32_t)cursor_uleb(cursor);
}

/* A table is a list of steps: a change of the value, in zigzag form, and the length of code for which it then
 * holds. After the first step, no change ends it. */
static int32_t value_at(const struct pclntab *table, uint32_t offset, uint64_t offset_in_function)
{
    struct cursor steps = advanced(table->values, offset);
    uint32_t value = (uint32_t)NO_VALUE;
    for (uint64_t reached = 0; offset;) {
        const uint32_t change = read_varint(&steps);
        const uint32_t length = read_varint(&steps);
        if ((!change && reached) || steps.failed)
            break;
        value += change & 1 ? ~(change >> 1) : change >> 1;
        reached += (uint64_t)length * table->instruction_size;
        if (offset_in_function < reached)
            return (int32_t)value;
    }
    return NO_VALUE;
}

static bool find_line(const struct pclntab *table, const struct go_function *function, uint64_t offset,
                      struct source_level *level)
{
    const int32_t file = value_at(table, function->files, offset);
    const int32_t line = value_at(table, function->lines, offset);
    struct cursor entry =
        advanced(table->units, ((uint64_t)function->unit + (uint32_t)file) * sizeof(uint32_t));
    const uint32_t path = cursor_u32(&entry);
    *level = (struct source_level){.file = string_at(table->files, path), .line = (uint32_t)line};
    return file >= 0 && line > 0 && !entry.failed && level->file;
}

struct inlined_call {
    const char *name;
    uint32_t call_site; /* an offset in the function that has the line of the call */
};

static bool read_inlined_call(const struct pclntab *table, const struct go_function *function,
                              struct cursor tree, uint32_t index, struct inlined_call *call)
{
    const bool is_new = table->version >= PCLNTAB_1_20;
    cursor_take(&tree, is_new ? index * 16ULL + 4 : index * 20ULL + 12);
    const uint32_t name = cursor_u32(&tree);
    *call = (struct inlined_call){string_at(table->names, name), cursor_u32(&tree)};
    return !tree.failed && call->name && (name ? !call->name[-1] : call->call_site != 0) &&
           call->call_site < function->range.end - function->range.start;
}

bool pclntab_fits_inline_tree(const struct pclntab *table, const struct go_function *function,
                              struct cursor inline_tree)
{
    struct inlined_call call;
    return read_inlined_call(table, function, inline_tree, 0, &call) &&
           value_at(table, function->inlined_calls, call.call_site) == NO_VALUE;
}

uint32_t pclntab_locate(const struct pclntab *table, const struct go_function *function,
                        struct cursor inline_tree, uint64_t address,
                        struct source_level levels[MAX_INLINE_LEVELS])
{
    uint64_t offset = address - function->range.start;
    int32_t inner = INT32_MAX;
    for (uint32_t count = 0; count < MAX_INLINE_LEVELS && find_line(table, function, offset, &levels[count]);
         count++) {
        const int32_t index = value_at(table, function->inlined_calls, offset);
        if (index < 0) {
            levels[count].linkage_name = function->name;
            return count + 1;
        }
        struct inlined_call call;
        /* A call is listed after the one that it is inlined into. */
        if (index >= inner || !read_inlined_call(table, function, inline_tree, (uint32_t)index, &call))
            break;
        levels[count].linkage_name = call.name;
        offset = call.call_site;
        inner = index;
    }
    return 0;
}
