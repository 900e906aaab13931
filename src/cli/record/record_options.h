/* The options of `record` and `top`. Main thread. */
#pragma once

#include "cli/option_spec.h"

struct record_options {
    GPtrArray *arguments; /* for perf record */
    const char *output;
    const char *pid;
    bool all_cpus;
    bool has_frequency;
    bool has_call_graph;
};

/* Where a common option has the same name or letter, these win. */
extern const struct option_spec record_option_specs[];

void record_options_init(struct record_options *record);
void record_options_deinit(struct record_options *record);
