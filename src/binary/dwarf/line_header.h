/* The header of a line program, DWARF 2 to 5: its source files, and how its opcodes are to be read. Any
 * thread. */
#pragma once

#include "base/cursor.h"
#include "binary/state/name_pool.h"

/* What a line program is read from. */
struct line_source {
    struct cursor program; /* from its start in .debug_line */
    struct cursor strings;
    struct cursor line_strings;
    struct cursor shared_strings;      /* those of dwz's file */
    const char *compilation_directory; /* or NULL */
    struct name_pool *names;           /* receives the paths */
};

struct line_file {
    const char *path;   /* or NULL */
    const uint8_t *md5; /* or NULL */
};

struct line_header {
    uint16_t version;
    uint8_t instruction_size;
    bool starts_as_statement;
    int8_t line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    const uint8_t *operand_counts; /* of opcode 1 and up */
    struct cursor opcodes;
    GPtrArray *directories;
};

/* Appends a struct line_file to `files` for each file number from 0. Deinitialize the header even if it
 * fails. */
bool line_header_init(struct line_header *header, const struct line_source *source, GArray *files);
void line_header_deinit(struct line_header *header);
/* The path of one file, without putting together those of the others; or NULL. */
const char *line_header_find_path(const struct line_source *source, uint64_t number);

/* Appends the file that a DW_LNE_define_file adds, which is how `perf inject --jit` names all of them. */
void line_header_define_file(const struct line_header *header, const struct line_source *source,
                             struct cursor operands, GArray *files);
