/* Names the thread that ended a wait. A thread's own records stop before the end of its exit, which is when
 * it wakes those who wait for it, so these wake-ups are inferred from the exit. Loader thread. */
#pragma once

#include "profile/builder.h"
#include "profile/thread_history.h"

enum { RECENT_EXITS = 32 };

struct thread_exit {
    uint64_t time;
    const char *comm;
    int32_t pid;
    int32_t tid;
    int32_t parent_pid;
};

struct wakers {
    struct builder *builder;
    struct tuple_table labels;
    struct thread_exit exits[RECENT_EXITS]; /* a ring */
    uint64_t exit_count;
};

void wakers_init(struct wakers *wakers, struct builder *builder);
void wakers_deinit(struct wakers *wakers);

/* `comm` is in the profile's pool, or NULL. */
label_set_id wakers_label(struct wakers *wakers, int32_t tid, const char *comm);

void wakers_add_exit(struct wakers *wakers, const struct thread_exit *exit);
/* The exit that ended a wait in the process `pid` for which no waker was recorded, or NULL. */
const struct thread_exit *wakers_find_exit(const struct wakers *wakers, int32_t pid, enum thread_state reason,
                                           struct time_range wait);
