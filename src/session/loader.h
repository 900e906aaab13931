/* The thread that reads the inputs and publishes snapshots. Any thread may call these. */
#pragma once

#include "base/threads/wakeup.h"
#include "binary/binary_set.h"
#include "profile/snapshot.h"
#include "session/settings.h"

struct loader;

struct loader_news {
    struct snapshot *snapshot; /* the latest, for the caller to release; NULL if it was taken before */
    bool is_done;
    const char *error; /* or NULL; lives as long as the loader */
};

/* Starts at once. The settings and the wake-up outlive it. */
struct loader *loader_new(const struct session_settings *settings, struct wakeup *wakeup);
void loader_stop(struct loader *loader);
/* After loader_stop, and once no snapshot or binary is in use. */
void loader_free(struct loader *loader);

struct profile *loader_profile(struct loader *loader);
struct binary_set *loader_binaries(const struct loader *loader);
struct loader_news loader_take_news(struct loader *loader);

/* For a live profile. */
void loader_set_decay(struct loader *loader, bool decays);
void loader_forget_samples(struct loader *loader);
