/* The keys of `callgrove top`. */
#pragma once

#include "ui/app.h"

void live_toggle_pause(struct app *app);
void live_toggle_decay(struct app *app);
void live_zero(struct app *app);
