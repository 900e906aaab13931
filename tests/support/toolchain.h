/* A temporary folder in which a test builds and changes programs. Failures fail the test. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct toolchain {
    char *folder;
    char *programs;  /* the full path of tests/programs */
    GPtrArray *kept; /* the strings that were handed out */
};

struct toolchain *toolchain_new(void);
/* Removes the folder. */
void toolchain_free(struct toolchain *toolchain);

/* Runs a shell command in the folder, with $PROGRAMS set, and returns its output:
 * toolchain_run(toolchain, "gcc -g $PROGRAMS/%s -o program", name). Strings live as long as the toolchain. */
const char *toolchain_run(struct toolchain *toolchain, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The full path of a file in the folder. */
const char *toolchain_path(struct toolchain *toolchain, const char *name);
const char *toolchain_write(struct toolchain *toolchain, const char *name, const char *text);

/* The number of the line that holds "@marker ", with the space, in a file of tests/programs. */
unsigned toolchain_marked_line(struct toolchain *toolchain, const char *source, const char *marker);
