/* A reference count on C11 atomics, which ThreadSanitizer follows, unlike GLib's. Any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct refcount {
    atomic_uint holders;
};

static inline void refcount_init(struct refcount *refcount)
{
    atomic_init(&refcount->holders, 1);
}

static inline void refcount_retain(struct refcount *refcount)
{
    atomic_fetch_add_explicit(&refcount->holders, 1, memory_order_relaxed);
}

/* True for the last holder, who frees the object. */
static inline bool refcount_release(struct refcount *refcount)
{
    return atomic_fetch_sub_explicit(&refcount->holders, 1, memory_order_acq_rel) == 1;
}
