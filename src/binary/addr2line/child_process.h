/* A program that is talked to in lines, and that cannot outlive this one. One thread at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct child_process {
    GPid pid; /* 0 when it is not running */
    int socket;
    GString *received;
    size_t consumed;
    bool timed_out;
};

bool child_process_start(struct child_process *child, const char *const *arguments);
/* Ends it and all that it started, and reaps it. */
void child_process_stop(struct child_process *child);

bool child_process_send(struct child_process *child, const char *text);

/* The next line, valid until the next call. NULL if the program ended, wrote an endless line, or had nothing
 * to say by `deadline`, a time of g_get_monotonic_time. */
char *child_process_read_line(struct child_process *child, gint64 deadline);
