/* What actions change and views draw: the request, the latest result, and the little that several views
 * share. An action only changes it. The loop notices by itself what is new in the request, and sends it. Main
 * thread. */
#pragma once

#include "ui/model/overlay.h"
#include "ui/model/prompt.h"
#include "ui/model/settings.h"
#include "ui/model/view.h"

enum focus { FOCUS_VIEW, FOCUS_SOURCE, FOCUS_SIDE_LIST };

struct navigation {
    struct tree_position positions[VIEW_COUNT]; /* where each view was left */
    enum view before_around;
    bool is_picking_threads; /* the timeline was opened for that, and Enter goes back */
    enum view before_picking;
    const struct filter *threads_before_picking;
};

struct source_pane {
    struct scroller lines;
    bool keeps_line; /* when the next code comes, as after an undo */
    int percent;     /* of the screen's body */
    bool fills_screen;
    bool shows_shares_of_whole; /* and not of the function that its title names */
};

/* Of the request's pattern. */
struct row_search {
    struct search_outcome outcome;
    struct query counted_in;
};

/* Of the source pane or the threads, which the browser holds whole and so searches itself. */
struct list_search {
    GRegex *pattern; /* or NULL */
    /* Moves to the next match, starting `first` items from the cursor and going by `step`. */
    bool (*find)(void *state, struct model *model, int first, int step);
    void *state;
};

struct exports {
    GQueue paths;  /* of those that are not finished, oldest first */
    char *taken;   /* the path of a file that exists, which a second Enter will replace */
    char *outcome; /* of those that quitting waited for: the first failure, else the last success */
    bool has_failed;
};

/* What was last said of the results, so that it is said once. */
struct announced {
    const char *warning;
    const char *my_code;
    const char *source_problem;
};

struct model {
    const struct browser_settings *settings;
    const struct view_class *views[VIEW_COUNT];
    struct canvas canvas;

    struct request request;
    struct result *result; /* NULL at first */
    /* The rest of an action, which needs the rows that it asked for. It returns false to wait for the next
     * result. Any key drops it. */
    bool (*when_answered)(struct model *model);
    const struct action *next_action; /* an action sets it to run another, as if that were the next key */
    struct announced said;
    bool has_seen_location; /* a profile without any gets no column for them */

    enum focus focus;
    enum value_style values;
    bool decays;
    struct navigation navigation;
    GArray *history; /* see history.h; NULL at first */
    struct source_pane pane;
    struct row_search search;
    struct list_search list_search;
    struct exports exports;
    struct prompt prompt;
    struct overlay overlay;
    char *message; /* until the next key */
};

void model_init(struct model *model, const struct browser_settings *settings);
void model_deinit(struct model *model);

void model_say(struct model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The view that is asked for. For a moment, the rows may still be those of the one before. */
static inline enum view model_view(const struct model *model)
{
    return model->request.query.shape.view;
}

static inline const struct view_traits *model_traits(const struct model *model)
{
    return view_traits(model_view(model));
}

static inline struct row_cursor *model_cursor(struct model *model)
{
    return &model->request.position.cursor;
}

static inline uint32_t model_row_index(const struct model *model)
{
    return model->request.position.cursor.row;
}

/* All may be NULL. */
const struct listing *model_listing(const struct model *model);
const struct event *model_event(const struct model *model);
const struct row *model_row(const struct model *model); /* under the cursor */
const struct annotated_code *model_code(const struct model *model);
const struct annotated_line *model_code_line(const struct model *model); /* under the pane's cursor */

/* The cursor's row if it is of a function. If not, it tells the user so. */
const struct row *model_function_row(struct model *model);
/* The row's hottest line: "" if it has none, and NULL while it is being looked up. */
const char *model_location(const struct model *model, uint32_t index);
/* NULL for a row that the session has not yet been told is in sight. */
const struct row_details *model_details(const struct model *model, uint32_t index);
bool model_row_is_mine(const struct model *model, uint32_t index);
/* Whether the user has inline frames on, or the view or a filter needs them. */
bool model_has_inline_frames(const struct model *model);
/* The recording's notes and the config file's mistakes. */
unsigned model_count_notes(const struct model *model);
/* Of the filters, those that narrow or hide anything. */
unsigned model_count_filters(const struct model *model);
/* The first key of an action, for a message. The caller frees it. */
char *model_key_of(const struct model *model, const char *action_name);

/* Does nothing if there is no such row. */
void model_select_row(struct model *model, uint32_t index);
/* Makes the cursor stay with the row that it is on, even if that is only the first by default. */
void model_pin_cursor(struct model *model);
/* Goes back to a position that was copied from the request. */
void model_restore_position(struct model *model, const struct tree_position *position);
/* Shows the view as it was left. */
void model_show_view(struct model *model, enum view view);
void model_open_prompt(struct model *model, const struct prompt_kind *kind);
void model_clear_row_search(struct model *model);
