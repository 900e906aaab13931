/* The part of a source file's path that is worth showing. Any thread. */
#pragma once

#include "base/path_endings.h"

/* The base name, in place; with its folder where many files share it, as in `iter/mod.rs` or
 * `serde/src/lib.rs`. The path may end in `:LINE`. */
const char *short_path(const char *path);

/* Once for each path that may be shown. */
void short_path_declare(struct path_endings *endings, const char *path);
/* The short path, with as many more folders as tell it from the others that were declared. */
const char *short_path_among(const struct path_endings *endings, const char *path);
