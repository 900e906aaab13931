/* The columns of numbers beside a view's rows, the same in `report` and in the browser. Any thread. */
#pragma once

#include "analysis/rows/row.h"

enum column_kind {
    COLUMN_PERCENT,
    COLUMN_TOTAL,
    COLUMN_SELF,
    COLUMN_OLD,
    COLUMN_NEW,
    COLUMN_CHANGE,
    COLUMN_SAMPLES
};

enum { MOST_COLUMNS = 6 };

struct number_column {
    enum column_kind kind;
    const char *title;
    int width;
};

struct columns {
    struct scale scale;
    struct shape shape;
    enum value_style style;
    int count;
    struct number_column items[MOST_COLUMNS];
};

struct column_choices {
    enum value_style style;
    bool is_table; /* hotspots that are never opened */
    bool shows_samples;
};

struct columns columns_choose(const struct scale *scale, const struct shape *shape,
                              struct column_choices choices);
struct number_text columns_format(const struct columns *columns, enum column_kind kind,
                                  const struct row *row);

/* What a row is ordered and compared by. */
const struct tally *row_measure(const struct row *row, const struct shape *shape);

enum { MOST_KEY_COLUMNS = 8 };

/* The sort keys that have a column of text to themselves, beside the name and the module. */
struct key_columns {
    const char *name_title; /* of the column of names */
    uint32_t count;
    struct key_column {
        const char *title;
        int width;
        uint32_t value; /* an index into a row's values */
    } items[MOST_KEY_COLUMNS];
};

/* `sort` is what query_sort_keys returns. */
struct key_columns key_columns_choose(const struct sort_keys *sort);

/* Whether a sort key has a column of text to itself, beside the name and the module. */
bool sort_key_has_column(const struct sort_keys *sort, enum sort_key key);
int sort_key_width(enum sort_key key);
/* `sort` is NULL outside hotspots. */
bool columns_have_module(const struct snapshot *snapshot, const struct sort_keys *sort);
const char *sort_key_title(enum sort_key key);
const char *graph_mode_name(enum graph_mode mode);
