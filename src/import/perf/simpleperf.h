/* What Android's simpleperf adds to perf.data: the symbols that its samples hit, and its events' names. */
#pragma once

#include "import/perf/attributes.h"

struct embedded_symbols;

/* Adds a struct embedded_symbols to `by_path` for each file. Newer files have protocol buffer messages. */
void simpleperf_read_files(struct cursor section, bool are_messages, GHashTable *by_path);
void simpleperf_read_meta(struct cursor section, struct attribute_table *attributes, struct builder *builder);

const char *embedded_symbols_find(const struct embedded_symbols *symbols, uint64_t place);
void embedded_symbols_free(struct embedded_symbols *symbols);
