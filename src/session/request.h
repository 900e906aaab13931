/* All that the browser asks to see, as one value. Asking twice gives the same answer, so the session may drop
 * a request in favour of a later one. */
#pragma once

#include "annotate/side_list.h"
#include "session/position.h"

/* How much of the view is in sight. */
struct viewport {
    uint32_t columns;
    uint32_t rows;
    uint32_t rows_above_cursor;
    bool wants_locations; /* the hottest line of each row in sight */
    uint32_t timeline_columns;
    uint32_t timeline_lanes; /* the most that can be in sight */
};

struct pane_request {
    bool is_open;
    bool covers_whole_profile; /* not only the samples of the cursor's node */
    struct annotation_options options;
    const char *landing_file; /* or NULL, to land on the hottest line */
    uint32_t landing_line;
    enum side_list_kind side_list;
    uint32_t line; /* that the side list is about */
};

struct request {
    uint64_t serial; /* the result repeats it */
    struct query query;
    struct tree_position position;
    struct viewport viewport;
    struct pane_request pane;
    char *pattern;           /* that is searched for among the rows, or NULL */
    const char *sought_name; /* of a function to look up once all names are known, or NULL; not copied */
    const char *source_maps; /* "OLD=NEW" lines that the user has added, as an interned string; or NULL */
    bool wants_all_lines;    /* of every frame, although the rows may not need them */
    bool is_paused;
};

enum request_change {
    CHANGE_NONE,
    CHANGE_DETAILS, /* the rows stay, but the pane or the locations may not */
    CHANGE_ROWS,
};

/* `to` is overwritten without being freed. */
void request_copy(struct request *to, const struct request *from);
void request_deinit(struct request *request);

/* `shown` is the rows that answered `before`, or NULL. A cursor that moves among them needs no new rows. */
enum request_change request_compare(const struct request *before, const struct request *after,
                                    const struct listing *shown);

/* Also goes back to the usual order, since the columns of further events shift. */
void query_choose_event(struct query *query, uint32_t event_index);

/* Smart case: a pattern without capitals ignores case. */
GRegex *search_compile(const char *pattern, GError **error);
