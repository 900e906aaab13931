/* A question about a profile, as a plain value: which samples, and how to arrange them. */
#pragma once

#include "analysis/query/filter.h"
#include "analysis/query/views.h"

enum { MAX_FILTERS = 32 };

enum graph_mode { GRAPH_RELATIVE, GRAPH_ABSOLUTE, GRAPH_FLAT, GRAPH_FOLDED, GRAPH_NONE, GRAPH_MODE_COUNT };

enum frame_key { KEY_FUNCTION, KEY_LINE, KEY_ADDRESS, KEY_COUNT };
enum sort_key {
    SORT_COMM,
    SORT_PID,
    SORT_TID,
    SORT_CPU,
    SORT_DSO,
    SORT_SYMBOL,
    SORT_SRCLINE,
    SORT_SRCFILE,
    SORT_KEY_COUNT
};

extern const char *const sort_key_names[SORT_KEY_COUNT];

struct sort_keys {
    uint32_t count;
    enum sort_key keys[SORT_KEY_COUNT];
};

/* Which samples count, and what their stacks look like. */
struct scope {
    const char *event_name; /* a name or an index, which outlives the query; or NULL */
    uint32_t event_index;   /* overrides the name, unless NO_INDEX */
    uint32_t filter_count;
    const struct filter *filters[MAX_FILTERS];
    bool inline_frames;
    bool fold_recursion;
    bool branch_history;
    bool infers_frames;    /* brings back the callers that a call instruction proves to be missing */
    struct sort_keys sort; /* samples that differ in one of these keys are kept apart */
};

/* What the nodes are, and their order. */
struct shape {
    enum view view;
    enum graph_mode mode;
    enum direction hotspot_direction;
    enum frame_key key;
    bool inverted;  /* the flame graph */
    bool by_total;  /* hotspots */
    bool by_change; /* in a comparison */
    bool normalize;
    function_id around; /* of VIEW_AROUND */
};

struct query {
    struct scope scope;
    struct shape shape;
    double threshold; /* percent */
    double percent_limit;
};

struct query query_default(void);
/* The same question in a view that text can show: a flame graph as its tree, a timeline as its threads. */
struct query query_as_text(const struct query *query);
/* What the top rows are told apart by; NULL in a view whose top rows are not hotspots. */
const struct sort_keys *query_sort_keys(const struct query *query);

static inline const struct view_traits *shape_traits(const struct shape *shape)
{
    return view_traits(shape->view);
}

bool sort_keys_parse(const char *list, struct sort_keys *sort, GError **error);
bool sort_keys_have(const struct sort_keys *sort, enum sort_key key);
/* The key whose value names a hotspot. The others are columns beside it. */
enum sort_key sort_keys_title(const struct sort_keys *sort);

/* False when there is no room. */
bool scope_add_filter(struct scope *scope, const struct filter *filter);
/* The last of that kind, or NULL. */
const struct filter *scope_find_filter(const struct scope *scope, enum filter_kind kind);
void scope_remove_filters(struct scope *scope, enum filter_kind kind);

bool scope_equal(const struct scope *left, const struct scope *right);
bool shape_equal(const struct shape *left, const struct shape *right);

/* Whether it needs the inline levels and lines of every frame. */
bool query_needs_details(const struct query *query);

/* The error lists the events that there are. */
bool scope_find_event(const struct scope *scope, const struct summary *summary, event_id *event,
                      GError **error);
/* Fails for a profile without samples, an unknown event, and a comparison of unlike events. */
bool scope_check(const struct scope *scope, const struct summary *summary, GError **error);

/* A percentage from 0 to 100, with or without its sign. */
bool percent_parse(const char *text, double *percent);
