/* The part of a source file's path that is worth showing. Any thread. */
#pragma once

/* The base name, in place; with its folder where many files share it, as in `iter/mod.rs` or
 * `serde/src/lib.rs`. The path may end in `:LINE`. */
const char *short_path(const char *path);
