/* A file that appears whole or not at all: it is written beside its place, and then moved there. */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct output_file {
    FILE *stream;
    char *path;   /* as given */
    char *target; /* behind symbolic links; NULL for a device or a pipe, which is written directly */
    char *temporary;
};

/* Refuses a path that is one of the NULL-terminated `inputs`, or inside one. */
bool output_file_open(struct output_file *file, const char *path, const char *const *inputs, GError **error);
/* Each ends the file's life. */
bool output_file_commit(struct output_file *file, GError **error);
void output_file_abandon(struct output_file *file);
