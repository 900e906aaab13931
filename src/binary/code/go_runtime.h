/* What Go's runtime does to stacks, which its call frame information does not say. Any thread. */
#pragma once

#include "binary/binary.h"

/* Whether the function at `address` starts a stack or moves to another, so that what lies above its frame is
 * not its caller's. It reads symbols only for a Go program. */
bool go_runtime_ends_stack(struct binary *binary, uint64_t address);
