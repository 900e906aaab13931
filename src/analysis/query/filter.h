/* One narrowing of a profile. Immutable, so any thread may read it; its maker keeps it for as long as a
 * query may refer to it. */
#pragma once

#include "analysis/query/symbol_ids.h"
#include "base/error.h"
#include "profile/snapshot.h"

enum filter_kind {
    /* These look at a sample, */
    FILTER_COMMS,
    FILTER_PIDS,
    FILTER_TIDS,
    FILTER_CPUS,
    FILTER_TIME,
    /* these at its stack, */
    FILTER_MODULES,
    FILTER_USER_ONLY,
    FILTER_FOCUS,
    FILTER_IGNORE,
    /* and these take frames out of it. */
    FILTER_HIDE,
    FILTER_HIDE_MODULES,
    FILTER_HIDE_KERNEL,
};

/* A new list or span replaces the last of its kind. Other filters add up. */
static inline bool filter_kind_replaces(enum filter_kind kind)
{
    return kind <= FILTER_MODULES;
}

/* Both ends are inside. */
struct number_range {
    uint64_t first;
    uint64_t last;
};

enum time_basis {
    TIME_ABSOLUTE,    /* nanoseconds, as recorded */
    TIME_SINCE_START, /* nanoseconds from the first sample of each input */
    TIME_SHARE,       /* billionths of each input's span */
};

enum { WHOLE_SPAN = 1000000000 };

struct filter {
    enum filter_kind kind;
    char *label; /* for the user: "focus cook" */
    char **names;
    GArray *ranges;
    enum time_basis time_basis;
    GRegex *pattern;
    function_id function; /* where there is no pattern */
};

/* `name` is that of the option, without dashes; `value` is NULL for one that takes none. */
struct filter *filter_parse(const char *name, const char *value, GError **error);

struct filter *filter_new_function(enum filter_kind kind, function_id function, const char *name);
struct filter *filter_new_module(enum filter_kind kind, const char *module);
struct filter *filter_new_threads(const int32_t *tids, size_t count, const char *label);
struct filter *filter_new_interval(enum time_basis basis, struct number_range range);
void filter_free(struct filter *filter);

/* The error says what is wrong with the expression. */
GRegex *pattern_compile(const char *expression, bool ignore_case, GError **error);
bool pattern_matches(const GRegex *pattern, const char *name);

struct frame_symbols;

/* Each is true for a kind of filter that does not look at that thing, except the last. */
bool filter_keeps_context(const struct filter *filter, const struct context *context);
bool filter_keeps_time(const struct filter *filter, const struct input *input, uint64_t time);
bool filter_matches_function(const struct filter *filter, const struct frame_symbols *symbols,
                             function_id function);
