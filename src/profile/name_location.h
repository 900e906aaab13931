/* Finds the source file and line that profilers and runtimes write into a function's name. Any thread.
 *
 *     fib (w.py:2)                 py-spy           JS:*fib /app/w.js:1:13     V8
 *     fib - /app/w.rb:2            rbspy            py::fib:/app/w.py          CPython
 *     /app/w.py:fib:2              Austin           Fib.of(Fib.java:2)         Java
 */
#pragma once

#include "profile/profile.h"

/* The path, which the caller frees, or NULL if the name has none. `*line` is 0 unless it has a line too. */
char *name_find_location(const char *name, uint32_t *line);

/* Gives a level that has no file the file and line in its name. Loader thread. */
void input_level_locate(struct input_level *level, struct profile *profile);

/* The path of a file:// URL, and a copy of any other text. The caller frees it. */
char *path_of_script_url(const char *url);
