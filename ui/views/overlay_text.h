/* The pages that are shown over the view. */
#pragma once

#include "ui/app.h"

void overlay_text_show_help(struct app *app);
void overlay_text_show_notes(struct app *app);
/* The selected row's whole name and exact numbers. */
void overlay_text_show_details(struct app *app);

/* The recording's notes and the config file's mistakes. */
unsigned overlay_text_count_notes(const struct app *app);
