#include "base/threads/parallel_for.h"

#include <glib.h>
#include <sched.h>

struct share {
    void (*run)(void *data, unsigned part, struct span span);
    void *data;
    unsigned part;
    struct span span;
    pthread_t thread;
};

struct parallelism parallelism_of_all_cores(void)
{
    return (struct parallelism){thread_jobs(), .shortest_span = 8192};
}

static void *run_share(void *data)
{
    thread_set_name("span");
    const struct share *share = data;
    share->run(share->data, share->part, share->span);
    return NULL;
}

/* In a virtual machine, Linux often queues a new thread behind its maker, although another core is idle. So
 * the threads are moved off the caller's core, and then left free again. */
static void move_away(const struct share *shares, unsigned parts)
{
    cpu_set_t allowed;
    const int own = sched_getcpu();
    if (parts < 2 || own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(own, &others);
    for (unsigned part = 1; part < parts; part++) {
        pthread_setaffinity_np(shares[part].thread, sizeof others, &others);
        pthread_setaffinity_np(shares[part].thread, sizeof allowed, &allowed);
    }
}

unsigned parallel_for(struct parallelism parallelism, uint32_t count,
                      void (*run)(void *data, unsigned part, struct span span), void *data)
{
    const unsigned parts = CLAMP(count / parallelism.shortest_span, 1, parallelism.size);
    struct share shares[MOST_THREADS];
    for (unsigned part = 1; part < parts; part++) {
        const struct span span = {(uint64_t)count * part / parts, (uint64_t)count * (part + 1) / parts};
        shares[part] = (struct share){run, data, part, .span = span};
        shares[part].thread = thread_start(run_share, &shares[part]);
    }
    move_away(shares, parts);
    run(data, 0, (struct span){0, count / parts});
    for (unsigned part = 1; part < parts; part++)
        pthread_join(shares[part].thread, NULL);
    return parts;
}
