#include "binary/jit/jit_dump.h"

#include "base/containers/key_map.h"
#include "base/threads/lock.h"
#include "binary/jit/jit_lines.h"

enum { FILE_HEADER_SIZE = 40, RECORD_HEADER_SIZE = 16, FLAG_ARCH_TIMESTAMP = 1, PLACE_SHIFT = 32 };
enum record_type { JIT_CODE_LOAD, JIT_CODE_MOVE, JIT_CODE_DEBUG_INFO };

#define JITDUMP_MAGIC 0x4a695444U
#define V8_PADDING 0xdeadbeefU      /* what V8 writes into the header's unused field */
#define LLVM_FOLDER "/llvm-IR-jit-" /* nothing in the file says that LLVM wrote it */
#define MINUTE UINT64_C(60000000000)

struct jit_function {
    const char *name;
    size_t code_offset;  /* in the file */
    const uint8_t *code; /* a copy, once it has been asked for */
    uint32_t size;
    uint32_t first_line;
    uint32_t line_count;
};

struct jit_dump {
    pthread_mutex_t lock;
    struct jit_dump_header header;
    bool swap;
    enum jit_writer writer;
    uint64_t header_time;
    const uint8_t *bytes;
    size_t size;
    size_t size_read;
    GArray *functions;
    GArray *loads;
    GArray *lines;
    struct key_map function_of_index; /* by the code_index that a move refers to */
    GHashTable *early_lines;          /* by address, the debug records whose code is still to come */
    struct v8_positions positions;
    struct string_pool names;
    struct arena code;
};

struct jit_dump *jit_dump_new(const char *path)
{
    struct jit_dump *dump = g_new(struct jit_dump, 1);
    *dump = (struct jit_dump){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .writer = strstr(path, LLVM_FOLDER) ? JIT_LLVM : JIT_OTHER,
        .functions = g_array_new(FALSE, FALSE, sizeof(struct jit_function)),
        .loads = g_array_new(FALSE, FALSE, sizeof(struct jit_load)),
        .lines = g_array_new(FALSE, FALSE, sizeof(struct jit_line)),
        .early_lines =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_bytes_unref),
    };
    string_pool_init(&dump->names);
    return dump;
}

void jit_dump_free(struct jit_dump *dump)
{
    if (!dump)
        return;
    g_array_unref(dump->functions);
    g_array_unref(dump->loads);
    g_array_unref(dump->lines);
    key_map_deinit(&dump->function_of_index);
    g_hash_table_unref(dump->early_lines);
    v8_positions_deinit(&dump->positions);
    string_pool_deinit(&dump->names);
    arena_deinit(&dump->code);
    g_free(dump);
}

static bool read_header(struct jit_dump *dump, const uint8_t *bytes, size_t size)
{
    dump->swap = load_u32(bytes, false) != JITDUMP_MAGIC;
    struct cursor header = cursor_over(bytes, size, dump->swap);
    const uint32_t magic = cursor_u32(&header);
    cursor_u32(&header); /* the version; later ones only add kinds of record */
    const uint32_t header_size = cursor_u32(&header);
    if (magic != JITDUMP_MAGIC || header_size < FILE_HEADER_SIZE)
        return false;
    dump->header.elf_machine = (uint16_t)cursor_u32(&header);
    dump->header.big_endian = dump->swap != (G_BYTE_ORDER == G_BIG_ENDIAN);
    if (cursor_u32(&header) == V8_PADDING)
        dump->writer = JIT_V8;
    cursor_u32(&header); /* pid */
    dump->header_time = cursor_u64(&header);
    dump->header.counts_cycles = cursor_u64(&header) & FLAG_ARCH_TIMESTAMP;
    dump->size_read = header_size;
    return true;
}

static void add_load(struct jit_dump *dump, uint64_t time, uint64_t start, uint32_t function)
{
    const uint32_t size = g_array_index(dump->functions, struct jit_function, function).size;
    const struct jit_load load = {time, {start, start + size}, ((uint64_t)function + 1) << PLACE_SHIFT};
    if (load.addresses.start < load.addresses.end)
        g_array_append_val(dump->loads, load);
}

static void read_lines(struct jit_dump *dump, struct jit_function *function, uint64_t address)
{
    GBytes *record = g_hash_table_lookup(dump->early_lines, &address);
    if (!record)
        return;
    const struct cursor entries =
        cursor_over(g_bytes_get_data(record, NULL), g_bytes_get_size(record), dump->swap);
    function->first_line = dump->lines->len;
    jit_lines_read(
        (struct jit_lines_input){
            entries, {address, address + function->size}, function->name, dump->writer, &dump->positions},
        &dump->names, dump->lines);
    function->line_count = dump->lines->len - function->first_line;
    g_hash_table_remove(dump->early_lines, &address);
}

static void read_load(struct jit_dump *dump, uint64_t time, struct cursor body)
{
    cursor_take(&body, 2 * sizeof(uint32_t) + sizeof(uint64_t)); /* pid, tid and vma */
    const uint64_t address = cursor_u64(&body);
    const uint64_t size = cursor_u64(&body);
    const uint64_t index = cursor_u64(&body);
    const char *name = cursor_string(&body);
    if (body.failed || !size || size > cursor_left(&body))
        return;
    struct jit_function function = {string_pool_add(&dump->names, name), (size_t)(body.at - dump->bytes),
                                    .size = (uint32_t)size};
    read_lines(dump, &function, address);
    key_map_set(&dump->function_of_index, index, dump->functions->len);
    g_array_append_val(dump->functions, function);
    add_load(dump, time, address, dump->functions->len - 1);
}

static void read_move(struct jit_dump *dump, uint64_t time, struct cursor body)
{
    cursor_take(&body, 2 * sizeof(uint32_t) + 2 * sizeof(uint64_t)); /* pid, tid, vma and the old address */
    const uint64_t address = cursor_u64(&body);
    cursor_u64(&body); /* the size, which cannot change */
    const uint32_t function = key_map_get(&dump->function_of_index, cursor_u64(&body));
    if (!body.failed && function != KEY_MAP_ABSENT)
        add_load(dump, time, address, function);
}

static void read_debug_info(struct jit_dump *dump, struct cursor body)
{
    const uint64_t address = cursor_u64(&body);
    g_hash_table_insert(dump->early_lines, g_memdup2(&address, sizeof address),
                        g_bytes_new(body.at, cursor_left(&body)));
}

static void read_record(struct jit_dump *dump, uint32_t type, uint64_t time, struct cursor body)
{
    /* V8 and CPython date the header by another clock than the records. */
    if (!dump->header.time)
        dump->header.time = time - dump->header_time < MINUTE ? dump->header_time : time;
    if (type == JIT_CODE_LOAD)
        read_load(dump, time, body);
    else if (type == JIT_CODE_MOVE)
        read_move(dump, time, body);
    else if (type == JIT_CODE_DEBUG_INFO)
        read_debug_info(dump, body);
}

/* A file that ends inside a header or a record is still being written, or its process was killed. */
bool jit_dump_update(struct jit_dump *dump, const uint8_t *bytes, size_t size)
{
    HOLD_LOCK(&dump->lock);
    dump->bytes = bytes;
    dump->size = size;
    if (!dump->size_read && size >= FILE_HEADER_SIZE && !read_header(dump, bytes, size))
        return false;
    while (dump->size_read && dump->size_read + RECORD_HEADER_SIZE <= size) {
        struct cursor rest = cursor_over(bytes + dump->size_read, size - dump->size_read, dump->swap);
        const uint32_t type = cursor_u32(&rest);
        const uint32_t record_size = cursor_u32(&rest);
        const uint64_t time = cursor_u64(&rest);
        if (record_size < RECORD_HEADER_SIZE)
            return false;
        const struct cursor body = cursor_slice(&rest, record_size - RECORD_HEADER_SIZE);
        if (body.failed)
            break;
        read_record(dump, type, time, body);
        dump->size_read += record_size;
    }
    return true;
}

struct jit_dump_header jit_dump_header(struct jit_dump *dump)
{
    HOLD_LOCK(&dump->lock);
    return dump->header;
}

bool jit_dump_load(struct jit_dump *dump, uint32_t index, struct jit_load *load)
{
    HOLD_LOCK(&dump->lock);
    if (index < dump->loads->len)
        *load = g_array_index(dump->loads, struct jit_load, index);
    return index < dump->loads->len;
}

static struct jit_function *function_at(const struct jit_dump *dump, uint64_t place)
{
    const uint64_t index = (place >> PLACE_SHIFT) - 1;
    if (index >= dump->functions->len)
        return NULL;
    struct jit_function *function = &g_array_index(dump->functions, struct jit_function, index);
    return (uint32_t)place < function->size ? function : NULL;
}

bool jit_dump_find(struct jit_dump *dump, uint64_t place, struct symbol *symbol)
{
    HOLD_LOCK(&dump->lock);
    const struct jit_function *function = function_at(dump, place);
    const uint64_t start = place - (uint32_t)place;
    if (function)
        *symbol = (struct symbol){.linkage_name = function->name[0] ? function->name : NULL,
                                  .range = {start, start + function->size},
                                  .literal_name = true};
    return function;
}

bool jit_dump_line(struct jit_dump *dump, uint64_t place, const char **file, uint32_t *line)
{
    HOLD_LOCK(&dump->lock);
    const struct jit_function *function = function_at(dump, place);
    if (!function || !function->line_count)
        return false;
    const struct jit_line *found =
        jit_lines_find(&g_array_index(dump->lines, struct jit_line, function->first_line),
                       function->line_count, (uint32_t)place);
    if (found) {
        *file = found->file;
        *line = found->line;
    }
    return found;
}

const uint8_t *jit_dump_code(struct jit_dump *dump, uint64_t place, size_t *size)
{
    HOLD_LOCK(&dump->lock);
    struct jit_function *function = function_at(dump, place);
    *size = 0;
    if (!function || function->code_offset + function->size > dump->size)
        return NULL;
    if (!function->code)
        function->code = arena_copy(&dump->code, dump->bytes + function->code_offset, function->size);
    *size = function->size - (uint32_t)place;
    return function->code + (uint32_t)place;
}
