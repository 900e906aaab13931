/* The browser's state. Actions change `request` and the parts around it; the loop sends the request when it
 * has changed, and draws the latest result. Main thread. */
#pragma once

#include "ui/browser.h"
#include "ui/prompt.h"
#include "ui/terminal/terminal.h"
#include "ui/views/overlay.h"

enum focus { FOCUS_VIEW, FOCUS_SOURCE, FOCUS_SIDE_LIST };

/* What a view keeps while another is shown. */
struct view_memory {
    struct folds folds;
    struct node_path cursor;
    struct node_path zoom;
};

struct pane_state {
    struct scroller lines;
    struct scroller items; /* of the side list */
    int first_line;        /* on the screen, below its title and any message */
    int left;              /* columns scrolled past */
    int percent;           /* of the body */
    bool fills_screen;
    uint64_t shown;         /* a hash of the page that `lines` is in */
    bool keeps_cursor;      /* when the next page comes, as after an undo */
    GHashTable *open_items; /* names of variables */
    GRegex *pattern;
};

struct timeline_state {
    struct scroller lanes; /* 0 is all threads together */
    uint32_t bucket;
    bool is_marking;
    uint32_t mark;
    bool is_picker; /* Enter goes back to `return_view` */
    enum view return_view;
    const struct filter *filters_when_opened;
};

struct search_state {
    char *text; /* or NULL */
    GRegex *pattern;
    uint32_t count;
    uint32_t rank;
    double percent;
    struct query counted_in;
    struct view_memory origin; /* while it is being typed */
};

struct layout {
    struct rect header;
    struct rect tabs;
    struct rect filters;
    struct rect view;
    struct rect source;
    struct rect side_list;
    struct rect footer;
    struct rect body;
};

struct app {
    const struct browser_settings *settings;
    struct terminal terminal;
    struct canvas canvas;
    struct layout layout;
    unsigned quit_count; /* presses of q */
    bool has_awaited_export;

    struct request request;
    bool must_ask;
    uint64_t rows_serial; /* of the last request that changed more than the cursor */
    int64_t asked_time;
    struct result *result; /* NULL at first */
    uint64_t taken_seek;
    uint64_t taken_task;
    bool has_lost_cursor; /* and has looked for its function */
    bool follows_hottest; /* these two wait for rows; see folding_finish */
    bool expects_inlines;

    struct scroller rows;
    struct scroller depths; /* of the flame graph */
    uint32_t indent_shift;
    bool has_seen_location; /* a profile without any gets no column for them */
    bool has_function;      /* the one under the cursor, or last there */
    function_id function;
    struct view_memory memories[VIEW_COUNT];
    function_id memory_functions[VIEW_COUNT]; /* selected when each was left */
    enum view view_before_around;
    enum value_style values;
    bool decays;
    double threshold_before; /* while another is being typed */

    enum focus focus;
    struct pane_state pane;
    struct timeline_state timeline;
    struct search_state search;
    struct prompt prompt;
    struct overlay overlay;
    GArray *history; /* see history.h */
    GQueue keys;     /* see keys.h */
    int64_t last_key_time;
    char *message;
    char *overwritten; /* the export that awaits a second Enter */
};

void app_init(struct app *app, const struct browser_settings *settings);
void app_deinit(struct app *app);

/* The request has changed: in what rows there are, or only in where the cursors are. */
void app_ask_rows(struct app *app);
void app_ask_details(struct app *app);
void app_send_request(struct app *app);
void app_take_result(struct app *app, struct result *result);

void app_say(struct app *app, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* All may be NULL. */
const struct listing *app_listing(const struct app *app);
const struct row *app_row(const struct app *app);
const struct annotated_code *app_code(const struct app *app);
const struct annotated_line *app_annotated_line(const struct app *app); /* under the pane's cursor */
const struct event *app_event(const struct app *app);
/* The cursor's row if it is of a function. If not, it tells the user so. */
const struct row *app_function_row(struct app *app);

const struct view_operations *app_main_view(const struct app *app);
const struct view_operations *app_focused_view(const struct app *app);

void app_select_row(struct app *app, uint32_t index);
/* Puts the cursor on the hottest row of the function, once that is found. */
void app_seek_function(struct app *app, function_id function);
void app_show_view(struct app *app, enum view view);

void view_memory_save(struct view_memory *memory, const struct request *request);
void view_memory_restore(const struct view_memory *memory, struct request *request);
void view_memory_deinit(struct view_memory *memory);
