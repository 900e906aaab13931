/* The ids that frame_symbols.h hands out, for code that only passes them on. Any thread may hold them. */
#pragma once

#include "profile/ids.h"

DEFINE_ID(function_id);
DEFINE_ID(line_id);
DEFINE_ID(site_id);

#define NO_INDEX UINT32_MAX
/* Stands for all the functions of a module while its symbols are being read. */
#define PLACEHOLDER_NAME "[reading symbols]"
