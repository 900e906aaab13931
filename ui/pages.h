/* The pages that are shown over the view. */
#pragma once

#include "ui/app.h"

void pages_show_help(struct app *app);
void pages_show_notes(struct app *app);
/* The selected row's whole name and exact numbers. */
void pages_show_details(struct app *app);

/* The recording's notes and the config file's mistakes. */
unsigned pages_count_notes(const struct app *app);
