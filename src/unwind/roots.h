/* The functions at which a stack ends although their unwind tables do not say so. Any thread. */
#pragma once

#include "binary/binary.h"

/* Whether the code starts a process or a thread, and so has no caller. */
bool code_starts_thread(struct binary *binary, uint64_t address);

/* Whether nothing but such code lies above it. A whole chain of frame pointers often ends here, as start-up
 * code may keep no frame pointer. */
bool code_is_near_root(struct binary *binary, uint64_t address);
