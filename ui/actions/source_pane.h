/* Opening the source pane, and moving through it. source_view.c draws it. */
#pragma once

#include "ui/app.h"

/* Puts the pane's cursor where a page that has just come says to look. */
void source_pane_follow(struct app *app);

/* The second also scrolls the line to the middle. */
void source_pane_select(struct app *app, uint32_t line);
void source_pane_go_to(struct app *app, uint32_t line);
/* In order of cost: 1 for the next cooler line, -1 for the next hotter. */
void source_pane_next_hot_line(struct app *app, int step);
void source_pane_show_side_list(struct app *app, enum side_list_kind kind);
void source_pane_close(struct app *app);

void source_pane_toggle(struct app *app);
void source_pane_toggle_instructions(struct app *app);
void source_pane_toggle_variables(struct app *app);
void source_pane_toggle_instances(struct app *app);
void source_pane_toggle_syntax(struct app *app);
void source_pane_toggle_scope(struct app *app);
void source_pane_toggle_whole_file(struct app *app);
void source_pane_toggle_full_screen(struct app *app);
void source_pane_resize(struct app *app, int step);
void source_pane_next_focus(struct app *app);
void source_pane_edit(struct app *app);
