/* The options of `record` and `top`. Main thread. */
#pragma once

#include "cli/option_spec.h"

#include <stdint.h>

struct record_options {
    GPtrArray *events;       /* each as -e gave it, which may be a list */
    GArray *pids;            /* pid_t, without repeats */
    GPtrArray *perf_options; /* words that perf gets last, so that they win */
    const char *frequency;   /* or NULL, as are the next two */
    const char *call_graph;
    const char *output;
    double duration;    /* in seconds, or 0 */
    uint64_t keep_size; /* the limit on all kept copies, in bytes */
    bool all_cpus;
    bool wall;
    bool exits_as_command;
};

/* Where a common option has the same name or letter, these win. */
extern const struct option_spec record_option_specs[];

void record_options_init(struct record_options *record);
void record_options_deinit(struct record_options *record);

/* Whether --perf-option gave this option of perf's, as in `-c` and `--count`. */
bool record_options_pass(const struct record_options *record, char letter, const char *name);
