#include "symbolize/batch_resolver.h"

#include "base/compare.h"
#include "base/threads/thread.h"
#include "base/threads/worker_pool.h"

#include <stdlib.h>

/* Few enough that threads seldom meet in a unit, and enough that none is left with a long tail. */
enum { SLICES_PER_CORE = 8, SMALLEST_SLICE = 256 };

struct batch_resolver {
    struct binary *binary;
    struct wakeup wakeup;
    struct worker_pool *workers;
    size_t slices_awaited;
};

struct slice {
    struct job job;
    struct batch_resolver *resolver;
    struct resolved_address *const *addresses;
    size_t count;
};

struct batch_resolver *batch_resolver_new(struct binary *binary)
{
    struct batch_resolver *resolver = g_new0(struct batch_resolver, 1);
    resolver->binary = binary;
    wakeup_init(&resolver->wakeup);
    resolver->workers = worker_pool_new(&resolver->wakeup);
    return resolver;
}

void batch_resolver_free(struct batch_resolver *resolver)
{
    worker_pool_free(resolver->workers);
    g_free(resolver);
}

static void locate_slice(struct job *job)
{
    const struct slice *slice = (const struct slice *)job;
    for (size_t i = 0; i < slice->count; i++)
        slice->addresses[i]->location = binary_locate(slice->resolver->binary, slice->addresses[i]->address);
}

static void finish_slice(struct job *job, bool has_run G_GNUC_UNUSED)
{
    g_autofree struct slice *slice = (struct slice *)job;
    slice->resolver->slices_awaited--;
}

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE((*(const struct resolved_address *const *)left)->address,
                   (*(const struct resolved_address *const *)right)->address);
}

void batch_resolver_resolve(struct batch_resolver *resolver, struct resolved_address *batch, size_t count)
{
    g_autofree struct resolved_address **sorted = g_new(struct resolved_address *, count + 1);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &batch[i];
    qsort(sorted, count, sizeof(void *), compare_addresses);
    const size_t length = MAX(count / thread_jobs() / SLICES_PER_CORE, SMALLEST_SLICE);
    for (size_t first = 0; first < count; first += length) {
        const struct slice slice = {
            {locate_slice, finish_slice}, resolver, sorted + first, MIN(length, count - first)};
        worker_pool_submit(resolver->workers, g_memdup2(&slice, sizeof slice), IN_TURN);
        resolver->slices_awaited++;
    }
    /* The symbol table is read here while the workers read the DWARF. */
    for (size_t i = 0; i < count; i++)
        if (!binary_find_symbol(resolver->binary, sorted[i]->address, &sorted[i]->symbol))
            sorted[i]->symbol = (struct symbol){0};
    while (resolver->slices_awaited) {
        wakeup_wait(&resolver->wakeup, NO_DEADLINE);
        worker_pool_collect(resolver->workers);
    }
    /* Where the symbol is ambiguous, the location has the name that goes with its lines. */
    for (size_t i = 0; i < count; i++)
        if (batch[i].symbol.linkage_name && batch[i].location.count)
            batch[i].symbol.linkage_name = batch[i].location.levels[0].linkage_name;
}
