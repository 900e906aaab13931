/* The filtered profile, for other tools. Any thread that has the selection and its frame symbols to itself.
 */
#pragma once

#include "analysis/selection/chains.h"
#include "session/workspace.h"

#include <stdio.h>

struct export_job {
    const struct selection *selection;
    const struct query *query; /* its threshold leaves out light chains */
    enum value_style values;   /* VALUE_COUNT weighs by samples */
    FILE *out;
    const atomic_bool *cancel; /* or NULL */
    bool keeps_small_frames;   /* the user chose the threshold, so a picture merges nothing above it */
};

/* Writers ask this as they go, and may then stop anywhere. */
static inline bool export_should_stop(const struct export_job *job)
{
    return ferror(job->out) || is_cancelled(job->cancel);
}

struct export_format {
    const char *name;
    const char *suffix;
    bool needs_details;
    bool is_binary;
    bool can_compare;
    void (*write)(const struct export_job *job);
};

/* Both return NULL if no format fits. */
const struct export_format *export_format_named(const char *name);
const struct export_format *export_format_of_path(const char *path);

/* Writes to `path`, unless it is one of the settings' inputs; without a path, to the job's stream. */
bool export_selection(const struct session_settings *settings, struct export_job job,
                      const struct export_format *format, const char *path, GError **error);

void export_write_folded(const struct export_job *job);
void export_write_pprof(const struct export_job *job);
void export_write_speedscope(const struct export_job *job);
void export_write_svg(const struct export_job *job);

/* The selection's chains from root to leaf, for the formats that list them. */
struct export_chains {
    struct stack_view stack_view;
    struct stack_cursor *cursors;
    uint32_t cursor_count;
    struct chains chains;
};

void export_chains_init(struct export_chains *all, const struct export_job *job);
void export_chains_deinit(struct export_chains *all);
bool export_keeps_chain(const struct export_job *job, const struct export_chains *all, uint32_t chain);
