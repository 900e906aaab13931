#include "unwind/rule_table.h"

#include "base/threads/lock.h"

/* The table grows in steps, as each step takes the count's cache line from all readers. */
enum { GROWTH_STEP = 256 };

struct rule_table *rule_table_new(void)
{
    struct rule_table *table = g_new(struct rule_table, 1);
    *table = (struct rule_table){.lock = PTHREAD_MUTEX_INITIALIZER};
    column_init(&table->codes, sizeof(struct known_code));
    refcount_init(&table->refcount);
    return table;
}

void rule_table_release(struct rule_table *table)
{
    if (!refcount_release(&table->refcount))
        return;
    column_deinit(&table->codes);
    g_free(table);
}

struct known_code *rule_table_add(struct rule_table *table, frame_id frame, struct code_site site,
                                  struct rule rule)
{
    HOLD_LOCK(&table->lock);
    if (frame.index >= table->codes.count) {
        column_reach(&table->codes, frame.index | (GROWTH_STEP - 1));
        atomic_store(&table->count, table->codes.count);
    }
    struct known_code *code = column_at(&table->codes, frame.index);
    if (!atomic_load(&code->is_known)) {
        code->rule = rule;
        code->site = site;
        atomic_store(&code->is_known, true);
    }
    return code;
}
