/* The keys that change how the same samples are arranged and written. */
#pragma once

#include "ui/app.h"

void arranging_next_mode(struct app *app);
void arranging_next_key(struct app *app);
void arranging_next_units(struct app *app);
void arranging_next_event(struct app *app);
void arranging_previous_event(struct app *app);

void arranging_toggle_inline_frames(struct app *app);
void arranging_toggle_order(struct app *app);
void arranging_toggle_children(struct app *app);
void arranging_toggle_branches(struct app *app);
void arranging_toggle_by_change(struct app *app);
void arranging_toggle_normalize(struct app *app);

void arranging_ask_threshold(struct app *app);
void arranging_ask_sort(struct app *app);
