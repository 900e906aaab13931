/* Writes the header and the sections of a .grove file. One thread for each struct. */
#pragma once

#include "base/containers/key_map.h"
#include "base/containers/string_pool.h"
#include "base/error.h"
#include "base/grove/format.h"

#include <stdio.h>

struct grove_file {
    FILE *out;
    uint32_t checksum; /* of all that has been written */
    bool is_too_large; /* a section was past the limit, and is missing */
    struct ZSTD_CCtx_s *compressor;
};

struct section_writer {
    GString *bytes;
    struct string_pool strings;
};

/* Write errors are left in the stream. */
void grove_file_begin(struct grove_file *file, FILE *out);
bool grove_file_end(struct grove_file *file, GError **error);

void section_writer_init(struct section_writer *section);
void section_writer_deinit(struct section_writer *section);
/* Appends the section to the file, and empties it. */
void section_writer_flush(struct section_writer *section, struct grove_file *file, const char *tag);

void put_number(struct section_writer *section, uint64_t number);
void put_signed(struct section_writer *section, int64_t number);
void put_bytes(struct section_writer *section, const void *bytes, size_t size);
/* Takes NULL too. A text that the section already has is only referred to. */
void put_string(struct section_writer *section, const char *text);
/* The same for any other object, where `known` has those of its kind and key 0 is none. Returns true if it is
 * new, and the caller then writes it. */
bool put_reference(struct section_writer *section, struct key_map *known, uint64_t key);
