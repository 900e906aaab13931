/* What to load, and how. Its strings outlive whatever it is given to. */
#pragma once

#include "binary/settings.h"

struct session_settings {
    const char *const *paths;      /* NULL-terminated */
    const char *const *base_paths; /* likewise; or NULL */
    bool is_live;                  /* the one path is only a name for `live_descriptor` */
    int live_descriptor;
    bool wants_history;
    bool skips_inferring; /* no query will ask for inferred frames */
    bool full_source_paths;
    bool short_paths; /* "iter/mod.rs" or "net/util.c", where the base name is not enough */
    struct binary_settings binaries;
    /* Called while the analysis thread waits, with what debuginfod is fetching or with NULL. May be NULL
     * itself. */
    void (*show_progress)(const char *download);
};
