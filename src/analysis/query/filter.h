/* One narrowing of a profile. Immutable, so any thread may read it; its maker keeps it for as long as a
 * query may refer to it. */
#pragma once

#include "analysis/keys/sort_keys.h"
#include "analysis/query/pattern.h"
#include "analysis/query/ranges.h"

/* Each has a row in the table of filter.c. */
enum filter_kind {
    FILTER_COMMS,
    FILTER_PIDS,
    FILTER_TIDS,
    FILTER_CPUS,
    FILTER_LABEL,
    FILTER_CATEGORIES,
    FILTER_TIME,
    FILTER_MODULES,
    FILTER_USER_ONLY,
    FILTER_FOCUS,
    FILTER_IGNORE,
    FILTER_HIDE,
    FILTER_HIDE_MODULES,
    FILTER_HIDE_KERNEL,
    FILTER_MY_CODE,
    FILTER_MY_PATHS,
    FILTER_MINE,
    FILTER_NOT_MINE,
    FILTER_WAKERS,
};

enum filter_effect {
    KEEPS_BY_KEY, /* the samples with certain values of a sort key */
    KEEPS_BY_TIME,
    KEEPS_BY_LEAF,     /* the samples whose innermost function matches */
    KEEPS_BY_FUNCTION, /* the samples in whose stack any function matches */
    DROPS_BY_FUNCTION,
    HIDES_FUNCTIONS,   /* their cost goes to their callers */
    HIDES_OTHERS_CODE, /* the same for every function that is not the user's */
    DECIDES_MY_CODE,   /* names folders or modules, and narrows nothing by itself */
    FOLLOWS_WAKERS,    /* replaces the waits that earlier filters keep by what their wakers did meanwhile */
};

struct filter {
    enum filter_kind kind;
    enum filter_effect effect;
    char *label;         /* for the user: "focus cook" */
    struct sort_key key; /* of KEEPS_BY_KEY */
    char **names;
    GArray *ranges; /* struct number_range */
    enum time_basis time_basis;
    GRegex *pattern;
    function_id function; /* where there is no pattern */
    bool has_line;        /* only this line of the function matches */
    line_id line;
};

/* Whether a new filter of that kind takes the place of the last, as lists and spans do. Others add up. */
bool filter_kind_replaces(enum filter_kind kind);

/* `name` is that of the option, without dashes; `value` is NULL for one that takes none. */
struct filter *filter_parse(const char *name, const char *value, GError **error);

struct filter *filter_new_function(enum filter_kind kind, function_id function, const char *name);
/* Keeps the samples that pass through one line of a function. */
struct filter *filter_new_line(function_id function, line_id line, const char *place);
/* For a kind that takes a list of names, even if the one name has a comma in it. */
struct filter *filter_new_module(enum filter_kind kind, const char *module);
struct filter *filter_new_threads(const int32_t *tids, size_t count, const char *label);
struct filter *filter_new_interval(enum time_basis basis, struct number_range range);
/* An empty value keeps the samples that lack the label. */
struct filter *filter_new_label(const char *key, const char *value);
void filter_free(struct filter *filter);

/* For KEEPS_BY_KEY. */
bool filter_keeps_value(const struct filter *filter, struct key_value value);
/* For KEEPS_BY_TIME: whether it keeps an instant, and how much it keeps of a span that starts at `time`. */
bool filter_keeps_time(const struct filter *filter, const struct input *input, uint64_t time);
uint64_t filter_kept_duration(const struct filter *filter, const struct input *input, uint64_t time,
                              uint64_t duration);
/* For the effects that go by function. */
enum pattern_outcome filter_match_function(const struct filter *filter, const struct frame_symbols *symbols,
                                           function_id id);
