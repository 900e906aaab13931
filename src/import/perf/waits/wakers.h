/* Names the thread that ended a wait. A thread's own records stop before the end of its exit, which is when
 * it wakes those who wait for it, so these wake-ups are inferred from the exit. Loader thread. */
#pragma once

#include "import/perf/waits/reasons.h"
#include "profile/builder.h"
#include "profile/thread_history.h"

enum { RECENT_EXITS = 32 };

struct thread_exit {
    uint64_t time;
    const char *comm;
    int32_t pid;
    int32_t tid;
    int32_t parent_pid;
    int32_t maker_tid; /* 0 if it began before the recording */
    bool ends_process;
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
bool wakers_have_exit_since(const struct wakers *wakers, uint64_t time);

/* A wait for which no waker was recorded. */
struct unexplained_wait {
    struct time_range time;
    int32_t pid;
    int32_t tid;
    enum thread_state reason;
    enum lock_use lock;
};

struct exit_guess {
    const struct thread_exit *exit; /* that ended the wait, or NULL */
    bool is_doubtful;               /* either way */
};

struct exit_guess wakers_guess_exit(const struct wakers *wakers, const struct unexplained_wait *wait);
