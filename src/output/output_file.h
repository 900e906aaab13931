/* A file that appears whole or not at all: it is written beside its place, and then moved there. One
 * is open at a time, on any thread. */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct output_file {
    FILE *stream;
    char *path;   /* as given */
    char *target; /* behind symbolic links; NULL for a device or a pipe, which is written directly */
};

/* Whether the path leads to what the descriptor has open, as /dev/stdout does. */
bool path_is_open_as(const char *path, int descriptor);

/* Refuses a path that is one of the NULL-terminated `inputs`, or inside one. */
bool output_file_open(struct output_file *file, const char *path, const char *const *inputs, GError **error);
/* Either of these closes the file. Discarding keeps what was at the path before. */
bool output_file_commit(struct output_file *file, GError **error);
void output_file_discard(struct output_file *file);

/* For a program that writes on its main thread and has no handlers of its own: from now on, a signal that
 * ends the program first removes what is half written. */
void output_file_watch_signals(void);

/* For a program that is ending, from any thread: removes what is half written, and lets nothing more start.
 */
void output_file_give_up(void);
