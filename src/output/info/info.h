/* What a profile holds and where its names came from, as text or JSON. These read files. */
#pragma once

#include "session/workspace.h"

#include <stdio.h>

void info_write_text(FILE *out, struct workspace *workspace, const char *my_code, const struct notes *notes);
void info_write_json(FILE *out, struct workspace *workspace, const char *my_code, const struct notes *notes);
