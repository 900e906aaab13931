/* Cuts the bytes of a source file into lines that are fit to show. Any thread. */
#pragma once

#include "binary/source/language.h"
#include "binary/source_file.h"

size_t source_count_lines(const uint8_t *bytes, size_t size);

/* Fills in the lines of `file`, at most `line_count` of them. `language` may be NULL. */
void source_split_lines(struct source_file *file, const uint8_t *bytes, size_t size, uint32_t line_count,
                        const struct language *language);
