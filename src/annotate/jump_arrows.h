/* Gives each jump within a function a lane for its arrow. One worker. */
#pragma once

#include "annotate/annotated_code.h"

void annotated_code_draw_jumps(struct annotated_code *code);
