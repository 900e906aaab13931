/* An ELF file of either class and byte order, with its headers checked against its size. It keeps no
 * descriptor, and does not change once it is open, so any thread may read it. */
#pragma once

#include "base/build_id.h"
#include "base/cursor.h"
#include "base/mapped_file.h"
#include "binary/elf/segment.h"

#include <gelf.h>

struct elf_section {
    const char *name; /* never NULL */
    uint32_t type;
    uint32_t link;
    uint64_t flags;
    uint64_t address;
    uint64_t size;
    const uint8_t *bytes; /* NULL when they are not in the file */
};

struct elf_file {
    char *path; /* for a file in memory, a description */
    const uint8_t *bytes;
    size_t size;
    struct mapped_file mapping; /* has no bytes for a small file, and nothing for one in memory */
    GElf_Ehdr header;
    bool is_64_bit;
    bool swap;
    bool damaged;    /* it is cut short, or its headers make no sense */
    bool debug_only; /* it has the layout of a program, but not its code */
    struct build_id build_id;
    struct elf_section *sections;
    size_t section_count;
    struct segment *segments;
    size_t segment_count;
};

/* Takes over `mapping`, also when it returns NULL because that holds no ELF file. */
struct elf_file *elf_file_from_mapping(struct mapped_file *mapping);
/* The same for bytes from g_malloc. */
struct elf_file *elf_file_from_memory(const char *description, void *bytes, size_t size);
struct elf_file *elf_file_open(const char *path);
void elf_file_free(struct elf_file *file);

bool elf_has_magic(const uint8_t *bytes, size_t size);

/* A libelf handle for one thread, which ends it. */
Elf *elf_begin_in_memory(const uint8_t *bytes, size_t size);

/* These find only sections whose bytes are in the file. `file` may be NULL. */
const struct elf_section *elf_file_section(const struct elf_file *file, const char *name);
const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type);
/* ".debug_NAME" or ".zdebug_NAME". */
const struct elf_section *elf_file_debug_section(const struct elf_file *file, const char *name);

struct cursor elf_section_cursor(const struct elf_file *file, const struct elf_section *section);
/* NULL unless a terminated string starts there. */
const char *elf_section_string(const struct elf_section *section, uint64_t offset);

static inline uint64_t elf_read_word(const struct elf_file *file, struct cursor *cursor)
{
    return file->is_64_bit ? cursor_u64(cursor) : cursor_u32(cursor);
}

/* The build id among ELF notes. */
struct build_id elf_notes_build_id(struct cursor notes);
