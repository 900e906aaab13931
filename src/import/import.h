/* Reads one profile of any format into a builder. The format is told from the content. Loader thread. */
#pragma once

#include "binary/binary_set.h"
#include "profile/builder.h"

enum wait_result { WAIT_READY, WAIT_IDLE, WAIT_STOPPED };

struct importer {
    struct builder *builder;
    struct binary_set *binaries; /* for unwinding */
    bool wants_history;          /* add each sample's branch history */
    bool is_live;                /* the stream may never end, so memory must not grow with it */

    /* Called when a pipe has nothing to read, with the builder's listener. NULL waits without end. */
    enum wait_result (*wait)(void *listener, int descriptor);
};

/* "-" is standard input. Errors name the file. What was read before an error stays in the builder. */
bool import_path(const struct importer *importer, const char *path, enum side side, GError **error);

/* The caller keeps the descriptor. */
bool import_descriptor(const struct importer *importer, int descriptor, const char *name, enum side side,
                       GError **error);
