/* The contents of compressed sections. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"

bool elf_section_is_compressed(const struct elf_section *section);

/* The size of the contents, compressed or not. 0 when the section's header is not believable. */
uint64_t elf_section_inflated_size(const struct elf_file *file, const struct elf_section *section);

/* Writes that many bytes to `target`, and gives the file's pages back to the system. */
bool elf_section_inflate(const struct elf_file *file, const struct elf_section *section, uint8_t *target);

/* The MiniDebugInfo in .gnu_debugdata: a file of its own with more symbols. NULL if there is none. */
struct elf_file *elf_file_unpack_mini_debug_info(const struct elf_file *file);
