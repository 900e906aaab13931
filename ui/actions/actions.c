#include "ui/actions/actions.h"

#include "ui/actions/arranging.h"
#include "ui/actions/filtering.h"
#include "ui/actions/folding.h"
#include "ui/actions/live.h"
#include "ui/actions/navigation.h"
#include "ui/actions/search.h"
#include "ui/actions/sharing.h"
#include "ui/actions/source_pane.h"
#include "ui/views/overlay_text.h"
#include "ui/views/timeline_view.h"

/* An action that is a function with its second argument filled in. */
#define ACTION(name, function, argument)                                                                     \
    static void name(struct app *app)                                                                        \
    {                                                                                                        \
        function(app, argument);                                                                             \
    }

static void move_focused(struct app *app, enum motion motion)
{
    app_focused_view(app)->move(app, motion);
}

ACTION(up, move_focused, MOVE_UP)
ACTION(down, move_focused, MOVE_DOWN)
ACTION(left, move_focused, MOVE_LEFT)
ACTION(right, move_focused, MOVE_RIGHT)
ACTION(page_up, move_focused, MOVE_PAGE_UP)
ACTION(page_down, move_focused, MOVE_PAGE_DOWN)
ACTION(first, move_focused, MOVE_FIRST)
ACTION(last, move_focused, MOVE_LAST)
ACTION(hotspots, navigation_switch_view, VIEW_HOTSPOTS)
ACTION(top_down, navigation_switch_view, VIEW_TOP_DOWN)
ACTION(bottom_up, navigation_switch_view, VIEW_BOTTOM_UP)
ACTION(flame, navigation_switch_view, VIEW_FLAME)
ACTION(timeline, navigation_switch_view, VIEW_TIMELINE)
ACTION(next_match, search_continue, 1)
ACTION(previous_match, search_continue, -1)
ACTION(next_hot_line, source_pane_next_hot_line, 1)
ACTION(previous_hot_line, source_pane_next_hot_line, -1)
ACTION(grow_pane, source_pane_resize, 1)
ACTION(shrink_pane, source_pane_resize, -1)

static void activate(struct app *app)
{
    app_focused_view(app)->activate(app);
}

static void undo(struct app *app)
{
    if (app->overlay.lines)
        overlay_close(&app->overlay);
    else
        navigation_back(app);
}

static void help(struct app *app)
{
    if (app->overlay.lines && g_str_equal(app->overlay.title, "Keys"))
        overlay_close(&app->overlay);
    else
        overlay_text_show_help(app);
}

static void repaint(struct app *app G_GNUC_UNUSED)
{
    terminal_repaint();
}

static void quit(struct app *app)
{
    app->quit_count++;
    if (!sharing_is_exporting(app))
        return;
    app->has_awaited_export = true;
    g_autofree char *key = keymap_describe(app->settings->keymap, action_named("quit"), 1);
    app_say(app, "quitting once %s is written; %s again abandons it", app->request.task.argument, key);
}

const struct action actions[] = {
    {"Basics", "help", "? F1", "this help", help, ACTS_ON_OVERLAY},
    {NULL, "quit", "q", "quit", quit, 0},
    {NULL, "open", "Enter +", "open or close the row; zoom; choose", activate, ACTS_ON_OVERLAY},
    {NULL, "undo", "Esc Backspace", "undo the last jump, zoom or filter", undo, ACTS_ON_OVERLAY},
    {NULL, "search", "/", "search by regular expression", search_begin, OPENS_PROMPT},
    {NULL, "next-match", "n", "next match", next_match, 0},
    {NULL, "previous-match", "N", "previous match", previous_match, 0},
    {NULL, "notes", "!", "notes: what is wrong with the recording", overlay_text_show_notes, 0},
    {NULL, "details", "=", "the row's whole name and exact numbers", overlay_text_show_details, 0},

    {"Views", "hotspots", "1", "hotspots: where the time is spent", hotspots, 0},
    {NULL, "top-down", "2", "top-down: from the roots to callees", top_down, 0},
    {NULL, "bottom-up", "3", "bottom-up: from the leaves to callers", bottom_up, 0},
    {NULL, "flame", "4", "flame graph", flame, 0},
    {NULL, "timeline", "5", "timeline: threads over time", timeline, 0},
    {NULL, "around", "c", "callers and callees of this function", navigation_toggle_around, 0},
    {NULL, "previous-event", "[", "previous event", arranging_previous_event, 0},
    {NULL, "next-event", "]", "next event", arranging_next_event, 0},

    {"Rows", "inlines", "i", "show what is inlined into this row", folding_toggle_inlines, 0},
    {NULL, "all-inlines", "I", "inline frames everywhere", arranging_toggle_inline_frames, 0},
    {NULL, "lines", "L", "split this row by source line", folding_toggle_lines, 0},
    {NULL, "hottest-path", "H", "follow the hottest path from here", folding_follow_hottest, 0},
    {NULL, "open-subtree", "e", "open all below this row", folding_open_subtree, 0},
    {NULL, "open-all", "E", "open all rows", folding_open_all, 0},
    {NULL, "close-all", "C", "close all rows", folding_close_all, 0},

    {"Source", "source", "s", "source, at this row's hottest line", source_pane_toggle, 0},
    {NULL, "instructions", "a", "instructions", source_pane_toggle_instructions, ACTS_ON_PANE},
    {NULL, "variables", "v", "variables at the selected line", source_pane_toggle_variables, ACTS_ON_PANE},
    {NULL, "instances", "w", "where this function was inlined", source_pane_toggle_instances, 0},
    {NULL, "edit", "o", "open $EDITOR at the line", source_pane_edit, ACTS_ON_PANE},
    {NULL, "next-pane", "Tab", "the other pane", source_pane_next_focus, 0},
    {NULL, "next-hot-line", "}", "next hot line", next_hot_line, ACTS_ON_PANE},
    {NULL, "previous-hot-line", "{", "previous hot line", previous_hot_line, ACTS_ON_PANE},
    {NULL, "pane-samples", "P", "this node's samples, or the whole profile's", source_pane_toggle_scope, 0},
    {NULL, "whole-file", "*", "the whole file", source_pane_toggle_whole_file, ACTS_ON_PANE},
    {NULL, "syntax", "A", "AT&T or Intel syntax", source_pane_toggle_syntax, 0},
    {NULL, "full-screen", "z", "let the pane fill the screen", source_pane_toggle_full_screen, 0},
    {NULL, "grow-pane", ")", "a larger pane", grow_pane, 0},
    {NULL, "shrink-pane", "(", "a smaller pane", shrink_pane, 0},

    {"Filters", "focus", "f", "only samples through this function", filtering_focus, 0},
    {NULL, "ignore", "F", "drop samples through this function", filtering_ignore, 0},
    {NULL, "hide", "x", "hide this function, charging its callers", filtering_hide, 0},
    {NULL, "hide-module", "X", "hide this module, charging its callers", filtering_hide_module, 0},
    {NULL, "only-module", "d", "only samples that end in this module", filtering_only_module, 0},
    {NULL, "kernel", "K", "hide kernel frames, charging their callers", filtering_toggle_kernel, 0},
    {NULL, "user-only", "U", "leave out the time spent in the kernel", filtering_toggle_user_only, 0},
    {NULL, "recursion", "r", "fold recursion", filtering_toggle_recursion, 0},
    {NULL, "threads", "t", "choose threads", navigation_pick_threads, 0},
    {NULL, "first-half", "<", "only the first half of the time", filtering_first_half, 0},
    {NULL, "second-half", ">", "only the second half of the time", filtering_second_half, 0},
    {NULL, "mark", "Space", "in the timeline, add or remove a thread", timeline_toggle_thread, 0},
    {NULL, "range", "V", "in the timeline, start or end a range", timeline_mark_range, 0},
    {NULL, "filter", ":", "type a filter, such as cpu 0-1", filtering_prompt, OPENS_PROMPT},

    {"Arrangement", "mode", "m", "graph-rel, graph-abs, flat, folded, none", arranging_next_mode, 0},
    {NULL, "units", "u", "percent, weight or samples", arranging_next_units, 0},
    {NULL, "threshold", "%", "the threshold for rows", arranging_ask_threshold, OPENS_PROMPT},
    {NULL, "order", "O", "open into callers or callees; invert", arranging_toggle_order, 0},
    {NULL, "children", "T", "order hotspots by self or total", arranging_toggle_children, 0},
    {NULL, "sort", "S", "what a hotspot is: function, thread, line", arranging_ask_sort, OPENS_PROMPT},
    {NULL, "match-by", "M", "match frames by function, line or address", arranging_next_key, 0},
    {NULL, "branches", "B", "branch history", arranging_toggle_branches, 0},
    {NULL, "by-change", "D", "order a comparison by the change", arranging_toggle_by_change, 0},
    {NULL, "normalize", "~", "compare weights or shares", arranging_toggle_normalize, 0},

    {"Sharing", "copy-name", "y", "copy the function's name", sharing_copy_name, 0},
    {NULL, "copy-path", "Y", "copy the call path, or the line's file", sharing_copy_path, 0},
    {NULL, "export", "W", "export what is filtered to a file", sharing_ask_export, OPENS_PROMPT},

    {"Live", "pause", "p", "pause", live_toggle_pause, 0},
    {NULL, "zero", "Z", "start again from zero", live_zero, 0},
    {NULL, "decay", "R", "decay on and off", live_toggle_decay, 0},

    {"Moving", "up", "Up k", "up", up, ACTS_ON_OVERLAY},
    {NULL, "down", "Down j", "down", down, ACTS_ON_OVERLAY},
    {NULL, "left", "Left h", "close, or go to the parent", left, ACTS_ON_OVERLAY},
    {NULL, "right", "Right l", "open, or go to the first child", right, ACTS_ON_OVERLAY},
    {NULL, "page-up", "PgUp Ctrl-B", "a page up", page_up, ACTS_ON_OVERLAY},
    {NULL, "page-down", "PgDn Ctrl-F", "a page down", page_down, ACTS_ON_OVERLAY},
    {NULL, "first", "g Home", "to the top", first, ACTS_ON_OVERLAY},
    {NULL, "last", "G End", "to the bottom", last, ACTS_ON_OVERLAY},
    {NULL, "repaint", "Ctrl-L", "draw the screen again", repaint, ACTS_ON_OVERLAY},
    {0},
};

const struct action *action_named(const char *name)
{
    for (const struct action *action = actions; action->name; action++)
        if (g_str_equal(action->name, name))
            return action;
    return NULL;
}
