/* The rule of each frame that has been unwound through. Any thread: it is read without a lock, and a rule
 * never changes. */
#pragma once

#include "base/containers/column.h"
#include "base/threads/refcount.h"
#include "profile/ids.h"
#include "unwind/rule.h"

#include <pthread.h>

struct known_code {
    atomic_bool is_known;
    struct rule rule;
    struct code_site site;
    /* Without CFI: the way to the function's return from after this call, and from this very instruction.
     * NULL until it has been searched for. */
    _Atomic(const struct rule *) epilogues[2];
};

struct rule_table {
    struct column codes; /* by frame */
    atomic_uint count;
    pthread_mutex_t lock;
    struct refcount refcount;
};

struct rule_table *rule_table_new(void);
void rule_table_release(struct rule_table *table);

/* If another thread was sooner, its rule stays. */
struct known_code *rule_table_add(struct rule_table *table, frame_id frame, struct code_site site,
                                  struct rule rule);

/* NULL for a frame that has no rule yet. */
static inline struct known_code *rule_table_find(const struct rule_table *table, frame_id frame)
{
    if (G_UNLIKELY(frame.index >= atomic_load_explicit(&table->count, memory_order_acquire)))
        return NULL;
    struct known_code *code = column_at(&table->codes, frame.index);
    return G_LIKELY(atomic_load_explicit(&code->is_known, memory_order_acquire)) ? code : NULL;
}
