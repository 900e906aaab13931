/* The source files that have been shown, each read once. Any thread. */
#pragma once

#include "analysis/rows/line_costs.h"
#include "annotate/annotation.h"
#include "binary/binary_set.h"
#include "binary/source_file.h"

struct source_cache;

struct source_cache *source_cache_new(const struct binary_settings *settings, struct binary_set *binaries);
void source_cache_free(struct source_cache *cache);

/* "OLD=NEW" lines to try before those of the settings, as a string that lasts. It does not wait for a file
 * that is being read. */
void source_cache_set_maps(struct source_cache *cache, const char *maps);

/* The binary that a site is in, or NULL. */
struct binary *source_cache_binary(struct source_cache *cache, const struct annotated_site *site);
/* `site` is some code that was compiled from the file. The result lives as long as the cache. */
const struct source_file *source_cache_get(struct source_cache *cache, const char *path,
                                           const struct annotated_site *site);

/* One line, printable and without its indent; or NULL. If `problem` is given, it is set to why the line is
 * missing or may not fit the build, or to NULL. It may read the file. Both live as long as the cache. */
const char *source_cache_line(struct source_cache *cache, const struct source_position *position,
                              const char **problem);
