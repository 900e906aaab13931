/* The inside of struct saved_module, for the files that implement it. */
#pragma once

#include "base/containers/arena.h"
#include "base/threads/once.h"
#include "binary/saved/saved_module.h"

#include <stdatomic.h>

/* A section that is unpacked and read when it is first needed. */
struct saved_part {
    GBytes *packed; /* or NULL */
    struct once once;
    struct section_reader section;
    struct arena storage;
    GPtrArray *labels;
    GPtrArray *locations;
};

/* Rows that are sorted by their first field, a uint64_t. */
struct sorted_rows {
    char *rows;
    size_t row_size;
    uint32_t count;
};

struct saved_module {
    struct arena storage;
    struct binary_status status;
    bool has_source;
    GHashTable *files; /* struct saved_file, by path */
    atomic_bool is_damaged;

    struct saved_part names;
    struct sorted_rows shifts;
    struct sorted_rows symbols;
    struct sorted_rows points;

    struct saved_part code;
    struct machine machine;
    struct sorted_rows chunks;
    struct sorted_rows instructions;
    GArray *outlines;
    GPtrArray *outline_ranges; /* a struct range_map for each inline level */
};

/* Runs `read` on the part's section, the first time. */
void saved_part_load(struct saved_module *module, struct saved_part *part,
                     void (*read)(struct saved_module *module, struct section_reader *section));
const struct function_label *saved_part_get_label(struct saved_part *part);
const struct source_location *saved_part_get_location(struct saved_part *part);

/* Reads a count, and makes room for as many rows. */
void sorted_rows_begin(struct sorted_rows *rows, struct saved_part *part, size_t row_size);
/* Reads the key of a row, and returns the row. */
void *sorted_rows_get(struct sorted_rows *rows, struct saved_part *part, uint32_t index);
/* The last row whose key is at most `key`, or NULL. */
const void *sorted_rows_find(const struct sorted_rows *rows, uint64_t key);

/* NULL unless a frame has this address. */
const struct source_location *saved_locate_sampled(struct saved_module *module, uint64_t address);
void saved_load_code(struct saved_module *module);
void saved_read_outlines(struct saved_module *module, struct section_reader *section);
void saved_free_outlines(struct saved_module *module);
