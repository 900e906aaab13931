/* Runs a command under a small process of ours, which ends everything that the command started as soon as
 * this program is gone, however it went. Start it before any thread. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct supervisor {
    pid_t pid;
    int lifeline; /* closing it gives the order */
    int output;   /* the command's standard output */
    int messages; /* a file that holds its standard error */
};

bool supervisor_start(struct supervisor *supervisor, char *const *words, GError **error);
/* Returns when nothing is left running. */
void supervisor_stop(struct supervisor *supervisor);

/* The start of what the command wrote to standard error, on one line. The caller frees it. */
char *supervisor_messages(const struct supervisor *supervisor);
