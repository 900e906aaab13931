#include "ui/actions/actions.h"

#include "ui/actions/arranging.h"
#include "ui/actions/filtering.h"
#include "ui/actions/folding.h"
#include "ui/actions/grouping.h"
#include "ui/actions/help/context.h"
#include "ui/actions/help/explaining.h"
#include "ui/actions/help/help.h"
#include "ui/actions/live.h"
#include "ui/actions/my_code.h"
#include "ui/actions/navigation.h"
#include "ui/actions/search.h"
#include "ui/actions/sharing.h"
#include "ui/actions/source/source_folder.h"
#include "ui/actions/source/source_pane.h"
#include "ui/actions/wakers.h"
#include "ui/app.h"

/* Each is a file in ui/views. */
extern const struct view_class summary_view, hotspots_view, top_down_view, bottom_up_view, flame_view,
    timeline_view, lines_view, around_view;

/* An action that is a function with its second argument filled in. */
#define ACTION(name, function, argument)                                                                     \
    static void name(struct model *model)                                                                    \
    {                                                                                                        \
        function(model, argument);                                                                           \
    }

ACTION(next_match, search_continue, 1)
ACTION(previous_match, search_continue, -1)
ACTION(next_hot_line, source_pane_next_hot_line, 1)
ACTION(previous_hot_line, source_pane_next_hot_line, -1)
ACTION(grow_pane, source_pane_resize, 1)
ACTION(shrink_pane, source_pane_resize, -1)
/* These mean something only in the views that define them. */
ACTION(no_order, model_say, "this view has no order to turn round")
ACTION(no_mark, model_say, "threads are chosen in the timeline")
ACTION(no_zoom, model_say, "there is nothing to zoom out of in this view")
ACTION(no_range, model_say, "a range is marked in the timeline")

#define MOTION(name, motion)                                                                                 \
    static void name(struct app *app)                                                                        \
    {                                                                                                        \
        const struct view_instance *view = screen_focused_view(&app->screen, &app->model);                   \
        view->class->operations->move(view->state, &app->model, motion);                                     \
    }

MOTION(up, MOVE_UP)
MOTION(down, MOVE_DOWN)
MOTION(left, MOVE_LEFT)
MOTION(right, MOVE_RIGHT)
MOTION(page_up, MOVE_PAGE_UP)
MOTION(page_down, MOVE_PAGE_DOWN)
MOTION(first, MOVE_FIRST)
MOTION(last, MOVE_LAST)

static void focus(struct model *model)
{
    if (!grouping_focus_on_value(model))
        filtering_focus(model);
}

static void help(struct app *app)
{
    help_toggle(&app->model, screen_view_under_overlay(&app->screen, &app->model));
}

static void repaint(struct app *app G_GNUC_UNUSED)
{
    terminal_repaint();
}

/* The line to edit comes from the pane, so the key first opens that, and then waits for it. */
static void edit(struct app *app)
{
    struct model *model = &app->model;
    if (model->request.pane.is_open)
        source_pane_edit(model, &app->terminal);
    else if (source_pane_open(model))
        model->next_action = keymap_action(model->settings->keymap, "edit");
}

static void quit(struct app *app)
{
    const char *path = sharing_current_export(&app->model);
    app->quit_count++;
    if (!path)
        return;
    app->has_awaited_export = true;
    g_autofree char *key = model_key_of(&app->model, "quit");
    model_say(&app->model, "quitting once %s is written; %s again abandons it", path, key);
}

const struct action actions[] = {
    {"Basics", "help", "? F1", "this help", .run_in_app = help, .traits = ACTS_AT_ONCE | ACTS_ON_OVERLAY},
    {NULL, "quit", "q", "quit", .run_in_app = quit, .traits = ACTS_AT_ONCE | QUITS},
    {NULL, "open", "Enter +", "open or close the row; zoom; choose", .run = folding_toggle,
     .traits = ACTS_ON_OVERLAY},
    {NULL, "undo", "Esc Backspace", "undo the last jump, zoom or filter", .run = navigation_back,
     .traits = ACTS_AT_ONCE | ACTS_ON_OVERLAY, .applies = context_can_undo},
    {NULL, "search", "/", "search by regular expression", .run = search_begin,
     .traits = OPENS_PROMPT | ACTS_ON_OVERLAY},
    {NULL, "next-match", "n", "next match", .run = next_match, .applies = context_has_search},
    {NULL, "previous-match", "N", "previous match", .run = previous_match, .applies = context_has_search},
    {NULL, "notes", "!", "notes: what is wrong with the recording", .run = explaining_show_notes,
     .applies = context_has_notes},
    {NULL, "details", "=", "the row's whole name and exact numbers", .run = explaining_show_details,
     .applies = context_has_row},

    {"Views", "summary", "0", "summary: the lines that matter, in words", .view = &summary_view},
    {NULL, "hotspots", "1", "hotspots: where the time is spent", .view = &hotspots_view},
    {NULL, "top-down", "2", "top-down: from the roots to callees", .view = &top_down_view},
    {NULL, "bottom-up", "3", "bottom-up: from the leaves to callers", .view = &bottom_up_view},
    {NULL, "flame", "4", "flame graph", .view = &flame_view},
    {NULL, "timeline", "5", "timeline: threads and functions over time", .view = &timeline_view},
    {NULL, "lines-view", "6", "lines: your own source lines, costliest first", .view = &lines_view},
    {NULL, "around", "c", "callers and callees of this function", .run = navigation_go_around,
     .view = &around_view, .applies = context_has_function},
    {NULL, "wakers", "b", "who ended these waits, and what they did", .run = wakers_show,
     .applies = context_has_waits},
    {NULL, "previous-event", "[", "previous event", .run = arranging_previous_event,
     .applies = context_has_events},
    {NULL, "next-event", "]", "next event", .run = arranging_next_event, .applies = context_has_events},
    {NULL, "more-events", "#", "the other events as columns", .run = arranging_toggle_further_events,
     .applies = context_has_events},

    {"Rows", "inlines", "i", "show what is inlined into this row", .run = folding_toggle_inlines,
     .applies = context_can_show_inlines},
    {NULL, "all-inlines", "I", "inline frames everywhere", .run = arranging_toggle_inline_frames},
    {NULL, "lines", "L", "split this row by source line", .run = folding_toggle_lines,
     .applies = context_has_code},
    {NULL, "hottest-path", "H", "follow the hottest path from here", .run = folding_follow_hottest,
     .applies = context_can_fold},
    {NULL, "open-subtree", "e", "open all below this row", .run = folding_open_subtree,
     .applies = context_can_fold},
    {NULL, "open-all", "E", "open all rows", .run = folding_open_all, .applies = context_can_fold},
    {NULL, "close-all", "C", "close all rows", .run = folding_close_all, .applies = context_can_fold},

    {"Source", "source", "s", "source, at this row's hottest line", .run = source_pane_toggle,
     .applies = context_has_code},
    {NULL, "instructions", "a", "instructions", .run = source_pane_toggle_instructions,
     .traits = ACTS_ON_PANE, .applies = context_has_code},
    {NULL, "variables", "v", "variables at the selected line", .run = source_pane_toggle_variables,
     .traits = ACTS_ON_PANE, .applies = context_has_code},
    {NULL, "instances", "w", "where this function was inlined", .run = source_pane_toggle_instances,
     .applies = context_has_code},
    {NULL, "edit", "o", "open $EDITOR at the line", .run_in_app = edit, .traits = ACTS_ON_PANE,
     .applies = context_has_code},
    {NULL, "next-pane", "Tab", "the other pane, or the flame chart", .run = source_pane_next_focus,
     .applies = context_has_other_pane},
    {NULL, "next-hot-line", "}", "next hot line", .run = next_hot_line, .traits = ACTS_ON_PANE,
     .applies = context_has_pane},
    {NULL, "previous-hot-line", "{", "previous hot line", .run = previous_hot_line, .traits = ACTS_ON_PANE,
     .applies = context_has_pane},
    {NULL, "pane-samples", "P", "this node's samples, or the whole profile's",
     .run = source_pane_toggle_scope, .applies = context_has_pane},
    {NULL, "pane-shares", "$", "shares of the function, or of the whole", .run = source_pane_toggle_shares,
     .applies = context_has_pane},
    {NULL, "source-folder", ".", "say where a missing source file is", .run = source_folder_ask,
     .traits = ACTS_ON_PANE | OPENS_PROMPT, .applies = context_lacks_source},
    {NULL, "whole-file", "*", "the whole file", .run = source_pane_toggle_whole_file, .traits = ACTS_ON_PANE,
     .applies = context_has_pane},
    {NULL, "syntax", "A", "AT&T or Intel syntax", .run = source_pane_toggle_syntax,
     .applies = context_has_pane},
    {NULL, "full-screen", "z", "let the pane fill the screen", .run = source_pane_toggle_full_screen,
     .applies = context_has_pane},
    {NULL, "grow-pane", ")", "a larger pane", .run = grow_pane, .applies = context_has_pane},
    {NULL, "shrink-pane", "(", "a smaller pane", .run = shrink_pane, .applies = context_has_pane},

    {"Filters", "focus", "f", "only samples through this function", .run = focus, .applies = context_has_row},
    {NULL, "ignore", "F", "drop samples through this function", .run = filtering_ignore,
     .applies = context_has_function},
    {NULL, "hide", "x", "hide this function, charging its callers", .run = filtering_hide,
     .applies = context_has_function},
    {NULL, "my-code", "J", "hide all but your own code", .run = my_code_toggle,
     .applies = context_has_modules},
    {NULL, "my-code-rule", "&", "which code is yours; add or drop a folder", .run = my_code_show_rule},
    {NULL, "hide-module", "X", "hide this module, charging its callers", .run = filtering_hide_module,
     .applies = context_has_modules},
    {NULL, "only-module", "d", "only samples that end in this module", .run = filtering_only_module,
     .applies = context_has_modules},
    {NULL, "kernel", "K", "hide kernel frames, charging their callers", .run = filtering_toggle_kernel,
     .applies = context_has_modules},
    {NULL, "user-only", "U", "leave out the time spent in the kernel", .run = filtering_toggle_user_only,
     .applies = context_has_modules},
    {NULL, "recursion", "r", "fold recursion", .run = filtering_toggle_recursion},
    {NULL, "threads", "t", "choose threads", .run = navigation_pick_threads},
    {NULL, "first-half", "<", "only the first half of the time", .run = filtering_first_half,
     .applies = context_has_times},
    {NULL, "second-half", ">", "only the second half of the time", .run = filtering_second_half,
     .applies = context_has_times},
    {NULL, "mark", "Space", "in the timeline, add or remove a thread", .run = no_mark,
     .applies = context_is_timeline},
    {NULL, "range", "V", "in the timeline, start or end a range", .run = no_range,
     .applies = context_is_timeline},
    {NULL, "zoom-out", "-", "in the timeline, zoom out", .run = no_zoom, .applies = context_is_timeline},
    {NULL, "filter", ":", "type a filter, such as cpu 0-1", .run = filtering_prompt, .traits = OPENS_PROMPT},

    {"Arrangement", "mode", "m", "graph-rel, graph-abs, flat, folded, none", .run = arranging_next_mode,
     .applies = context_can_fold},
    {NULL, "units", "u", "percent, weight or samples", .run = arranging_next_units},
    {NULL, "threshold", "%", "the threshold for rows", .run = arranging_ask_threshold, .traits = OPENS_PROMPT,
     .applies = context_can_fold},
    {NULL, "order", "O", "open into callers or callees; invert", .run = no_order},
    {NULL, "children", "T", "order hotspots by self or total", .run = arranging_toggle_children},
    {NULL, "sort", "S", "what a hotspot is: function, thread, line", .run = arranging_ask_sort,
     .traits = OPENS_PROMPT},
    {NULL, "group", "@", "group by label, category or thread", .run = grouping_pick_key},
    {NULL, "order-column", "^", "order the rows by the next column", .run = arranging_next_order,
     .applies = context_can_fold},
    {NULL, "match-by", "M", "match frames by function, line or address", .run = arranging_next_key},
    {NULL, "branches", "B", "branch history", .run = arranging_toggle_branches,
     .applies = context_has_branches},
    {NULL, "by-change", "D", "order a comparison by the change", .run = arranging_toggle_by_change,
     .applies = context_is_comparison},
    {NULL, "normalize", "~", "compare weights or shares", .run = arranging_toggle_normalize,
     .applies = context_is_comparison},

    {"Sharing", "copy-name", "y", "copy the function's name", .run = sharing_copy_name,
     .applies = context_has_function},
    {NULL, "copy-path", "Y", "copy the call path, or the line's file", .run = sharing_copy_path,
     .applies = context_has_function},
    {NULL, "export", "W", "export what is filtered to a file", .run = sharing_ask_export,
     .traits = OPENS_PROMPT},

    {"Live", "pause", "p", "pause", .run = live_toggle_pause, .applies = context_is_live},
    {NULL, "zero", "Z", "start again from zero", .run = live_zero, .applies = context_is_live},
    {NULL, "decay", "R", "decay on and off", .run = live_toggle_decay, .applies = context_is_live},

    {"Moving", "up", "Up k", "up", .run_in_app = up, .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "down", "Down j", "down", .run_in_app = down, .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "left", "Left h", "close, or go to the parent", .run_in_app = left,
     .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "right", "Right l", "open, or go to the first child", .run_in_app = right,
     .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "page-up", "PgUp Ctrl-B", "a page up", .run_in_app = page_up, .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "page-down", "PgDn Ctrl-F", "a page down", .run_in_app = page_down,
     .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "first", "g Home", "to the top", .run_in_app = first, .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "last", "G End", "to the bottom", .run_in_app = last, .traits = MOVES | ACTS_ON_OVERLAY},
    {NULL, "repaint", "Ctrl-L", "draw the screen again", .run_in_app = repaint, .traits = ACTS_ON_OVERLAY},
    {0},
};

void keymap_init_default(struct keymap *keymap)
{
    keymap_init(keymap, actions);
}
