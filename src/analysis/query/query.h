/* A question about a profile, as a plain value: which samples, and how to arrange them. */
#pragma once

#include "analysis/cost/cost.h"
#include "analysis/query/filter.h"
#include "analysis/query/views.h"

enum { MAX_FILTERS = 32 };

enum graph_mode { GRAPH_RELATIVE, GRAPH_ABSOLUTE, GRAPH_FLAT, GRAPH_FOLDED, GRAPH_NONE, GRAPH_MODE_COUNT };

enum frame_key { KEY_FUNCTION, KEY_LINE, KEY_ADDRESS, KEY_COUNT };

/* Which events stand beside the chosen one. */
enum further_events {
    FURTHER_NAMED,    /* only those in `further_names` */
    FURTHER_COUNTERS, /* also those that are worth a column unasked: not tracepoints, and not derived times */
    FURTHER_ALL,
};

/* Which samples count, and what their stacks look like. */
struct scope {
    const char *event_name; /* a name or an index, which outlives the query; or NULL */
    uint32_t event_index;   /* overrides the name, unless NO_INDEX */
    enum further_events further_events;
    uint32_t further_count;
    const char *further_names[MOST_EVENT_SERIES - SIDES]; /* like `event_name` */
    uint32_t filter_count;
    const struct filter *filters[MAX_FILTERS];
    bool compares_runs; /* each input is one run of its side, instead of a part of it */
    bool inline_frames;
    bool fold_recursion;
    bool branch_history;
    bool tells_my_code; /* the selection marks the functions that are not the user's, without hiding them */
    bool infers_frames; /* brings back the callers that a call instruction proves to be missing */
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
    uint32_t order_series; /* a further event that orders the rows; 0 for the chosen event */
    uint32_t order_ratio;  /* one more than the index of a ratio that orders them; or 0 */
    function_id around;    /* of VIEW_AROUND */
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
/* The scope to select with. A view or a filter may need more than the user has set. */
struct scope query_scope(const struct query *query);
/* What the top rows are told apart by; NULL in a view whose top rows are not hotspots. */
const struct sort_keys *query_sort_keys(const struct query *query);

static inline const struct view_traits *shape_traits(const struct shape *shape)
{
    return view_traits(shape->view);
}

/* Adds a column for an event, or for every one with "all". The name outlives the scope. */
bool scope_add_further_event(struct scope *scope, const char *name, GError **error);
void scope_drop_further_events(struct scope *scope);

/* False when there is no room. */
bool scope_add_filter(struct scope *scope, const struct filter *filter);
/* The last of that kind, or NULL. */
const struct filter *scope_find_filter(const struct scope *scope, enum filter_kind kind);
void scope_remove_filters(struct scope *scope, enum filter_kind kind);

/* In which the nodes of this shape open. */
enum direction shape_direction(const struct shape *shape);

bool scope_equal(const struct scope *left, const struct scope *right);
bool shape_equal(const struct shape *left, const struct shape *right);

/* Whether it needs the inline levels and lines of every frame. */
bool query_needs_details(const struct query *query);

/*  The error lists the events that there are. */
bool scope_find_event(const struct scope *scope, const struct summary *summary, event_id *event,
                      GError **error);
/* Fails for a profile without samples, an unknown or unusable event, and a comparison of unlike events. */
bool scope_check(const struct scope *scope, const struct summary *summary, GError **error);

/* A percentage from 0 to 100, with or without its sign. */
bool percent_parse(const char *text, double *percent);
