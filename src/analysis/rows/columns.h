/* The columns of numbers beside a view's rows, the same in `report` and in the browser. Any thread. */
#pragma once

#include "analysis/cost/ratios.h"
#include "analysis/rows/row.h"

enum column_kind {
    COLUMN_PERCENT,
    COLUMN_TOTAL,
    COLUMN_SELF,
    COLUMN_OLD,
    COLUMN_NEW,
    COLUMN_CHANGE,
    COLUMN_OWN_CHANGE, /* as a percentage of the row's old weight */
    COLUMN_SAMPLES,
    COLUMN_EVENT, /* a further event */
    COLUMN_RATIO,
};

enum { MOST_COLUMNS = 7 + MOST_EVENT_SERIES + MOST_RATIOS };

struct number_column {
    enum column_kind kind;
    const char *title;
    int width;
    uint32_t index; /* of its series, or of its ratio */
};

struct columns {
    struct scale scale;
    struct shape shape;
    struct ratios ratios;
    enum value_style style;
    int count;
    struct number_column items[MOST_COLUMNS];
};

struct column_choices {
    enum value_style style;
    bool is_table; /* hotspots that are never opened */
    bool shows_samples;
    bool omits_own_change;
};

struct columns columns_choose(const struct scale *scale, const struct shape *shape,
                              struct column_choices choices);
/* The columns of further events and ratios go by what the row is ordered by: a hotspot's
 * self, or else its total. */
struct number_text column_format(const struct columns *columns, const struct number_column *column,
                                 const struct row *row);
/* Whether it is a ratio that rests on too few samples. */
bool column_is_uncertain(const struct columns *columns, const struct number_column *column,
                         const struct row *row);
/* Makes the shape order its rows by that column. False if it cannot. */
bool column_set_order(const struct number_column *column, struct shape *shape);

/* What a row is ordered and compared by. */
const struct tally *row_measure(const struct row *row, const struct shape *shape);

/* The sort keys that have a column of text to themselves, beside the name and the module. */
struct key_columns {
    const char *name_title; /* of the column of names */
    uint32_t count;
    struct key_column {
        const char *title;
        int width;
        uint32_t value; /* an index into a row's values */
    } items[MOST_SORT_KEYS];
};

/* `sort` is what query_sort_keys returns. */
struct key_columns key_columns_choose(const struct sort_keys *sort);

/* `sort` is NULL outside hotspots. */
bool columns_have_module(const struct snapshot *snapshot, const struct sort_keys *sort);

const char *graph_mode_name(enum graph_mode mode);
