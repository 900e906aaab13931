/* A long step polls a flag that another thread sets when the answer is no longer wanted. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A NULL flag is never set. */
static inline bool is_cancelled(const atomic_bool *cancel)
{
    return cancel && atomic_load_explicit(cancel, memory_order_relaxed);
}

/* For a tight loop: looks at the flag only at every 1,024th turn. */
static inline bool is_cancelled_at(const atomic_bool *cancel, size_t turn)
{
    return turn % 1024 == 0 && is_cancelled(cancel);
}
