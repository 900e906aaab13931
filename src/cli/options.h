/* The command line as a value, and the parser that fills it in from the tables of options. Main thread. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/rows/number_text.h"
#include "annotate/annotated_code.h"
#include "cli/option_spec.h"
#include "cli/record/record_options.h"
#include "session/settings.h"

#include <stdio.h>

/* For what is on by default only on a terminal. */
enum choice { CHOICE_DEFAULT, CHOICE_ON, CHOICE_OFF };

struct options {
    GPtrArray *operands;
    GPtrArray *given;         /* the specs of the options on the command line, as against defaults */
    GPtrArray *inputs;        /* from -i */
    const char *base;         /* from --base */
    const char *dropped_base; /* one that a later --base has replaced; or NULL */
    guint first_new;          /* with --vs, the operand that follows it */
    GPtrArray *base_inputs;
    struct session_settings session;
    GPtrArray *debug_dirs;
    GPtrArray *source_maps;

    struct query query;
    GPtrArray *filters;
    const char *around;
    enum value_style values;
    bool has_call_graph;
    bool has_threshold; /* on the command line */
    bool limits_rows;   /* there or in the config file, the user has said which rows are too small */
    bool has_key;

    bool has_gate;
    double gate_percent;
    bool shows_changes;

    bool wants_help;
    bool wants_version;
    bool wants_keys;
    bool wants_text;
    bool wants_json;
    bool shows_samples;
    enum choice short_names;
    struct annotation_options code;
    bool shows_variables;
    bool shows_instances;
    const char *format;
    const char *output;
    bool omits_source;
    struct record_options record;
};

void options_init(struct options *options);
void options_deinit(struct options *options);

/* `arguments[0]` is the command's name. */
bool options_parse(struct options *options, unsigned groups, int count, char **arguments, GError **error);
const struct option_spec *options_find(const char *name, unsigned groups);
bool options_were_given(const struct options *options, const char *name);
/* The name of a given option that means something only in a comparison, or NULL. */
const char *options_needing_comparison(const struct options *options);
bool options_want_short_names(const struct options *options);
/* Whether the text of a comparison has the columns and rows that say more of each change. */
bool options_want_changes(const struct options *options);
void options_write_help(FILE *out, unsigned groups);

/* The settings for reading the -i files and the operands from `first` on, or else ./perf.data.
 * The operands before --vs are the base. */
const struct session_settings *options_session(struct options *options, guint first);
/* Fails if --vs is not between two lists of operands. */
bool options_check_sides(const struct options *options, guint first, GError **error);
const struct binary_settings *options_binaries(struct options *options);
