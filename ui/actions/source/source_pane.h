/* Opening the source pane, and moving through it. source_view.c draws it. */
#pragma once

#include "ui/model/model.h"
#include "ui/terminal/terminal.h"

/* Scrolls the line to the middle. */
void source_pane_go_to(struct model *model, uint32_t line);
/* In order of cost: 1 for the next cooler line, -1 for the next hotter. */
void source_pane_next_hot_line(struct model *model, int step);
void source_pane_show_side_list(struct model *model, enum side_list_kind kind);
/* False, after telling the user, if no function is selected. */
bool source_pane_open(struct model *model);
void source_pane_close(struct model *model);

void source_pane_toggle(struct model *model);
void source_pane_toggle_instructions(struct model *model);
void source_pane_toggle_variables(struct model *model);
void source_pane_toggle_instances(struct model *model);
void source_pane_toggle_syntax(struct model *model);
void source_pane_toggle_scope(struct model *model);
void source_pane_toggle_shares(struct model *model);
void source_pane_toggle_whole_file(struct model *model);
void source_pane_toggle_full_screen(struct model *model);
void source_pane_resize(struct model *model, int step);
void source_pane_next_focus(struct model *model);
/* Lends the terminal to $EDITOR, at the line of the open pane. */
void source_pane_edit(struct model *model, struct terminal *terminal);

/* For the views of the source and of its side list alike. Without a search, the matches are the hot lines. */
bool source_pane_search(void *state, struct model *model);
bool source_pane_next_match(void *state, struct model *model);
bool source_pane_previous_match(void *state, struct model *model);

#define SOURCE_PANE_SEARCH_ACTIONS                                                                           \
    {"search", source_pane_search}, {"next-match", source_pane_next_match},                                  \
    {                                                                                                        \
        "previous-match", source_pane_previous_match                                                         \
    }
