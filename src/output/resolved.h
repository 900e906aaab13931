/* The frames at an address, innermost first: a line of text for each, or one line of JSON for all. */
#pragma once

#include "symbolize/batch_resolver.h"

#include <stdio.h>

struct resolved_style {
    const char *module;
    bool is_json;
    bool full_source_paths;
    bool keep_mangled;
};

/* Names and paths recur far more often than they differ, so each is made fit to print only once. */
struct resolved_writer {
    FILE *out;
    struct resolved_style style;
    GHashTable *names; /* as written, by the address of the linkage name */
    GHashTable *files; /* the same for paths */
};

void resolved_writer_init(struct resolved_writer *writer, FILE *out, struct resolved_style style);
void resolved_writer_deinit(struct resolved_writer *writer);

void resolved_write(struct resolved_writer *writer, const struct resolved_address *resolved);
