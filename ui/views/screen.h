/* Divides the screen, and draws all of it. */
#pragma once

#include "ui/app.h"

/* Divides a screen of this size, and tells the request how much of each thing will be in sight. */
void screen_lay_out(struct app *app, struct rect whole);
void screen_draw(struct app *app);

void screen_click_tabs(struct app *app, int x);
