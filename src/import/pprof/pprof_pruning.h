/* Which functions a pprof profile asks to have dropped, with all that they call. Loader thread. */
#pragma once

#include "import/pprof/pprof_message.h"

/* By the function's index. NULL if the profile asks for nothing, or if its patterns cannot be used, which
 * becomes a fault of the input. The caller frees it. */
bool *pprof_find_dropped_functions(struct pprof_message *message);
