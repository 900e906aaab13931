/* The part of a source file's path that is worth showing. Any thread. */
#pragma once

/* The base name, in place; with its folder where many files share it, as in `iter/mod.rs` or
 * `serde/src/lib.rs`. The path may end in `:LINE`. */
const char *short_path(const char *path);

/* A set of paths, to shorten each of them only so far that it differs from the others. One thread at a time.
 */
struct distinct_paths;

struct distinct_paths *distinct_paths_new(void);
void distinct_paths_free(struct distinct_paths *paths);
/* The path must outlive the set, and be added only once. */
void distinct_paths_add(struct distinct_paths *paths, const char *path);
/* The short path, with as many more folders as tell it from the other paths of the set. */
const char *distinct_paths_get(const struct distinct_paths *paths, const char *path);
