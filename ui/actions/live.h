/* The keys of `callgrove top`. */
#pragma once

#include "ui/model/model.h"

void live_toggle_pause(struct model *model);
void live_toggle_decay(struct model *model);
void live_zero(struct model *model);
