/* A parsed pprof profile, with its table of strings. Loader thread. */
#pragma once

#include "profile/builder.h"

#include <pprof.pb-c.h>

struct pprof_message {
    const Pprof__Profile *profile;
    struct builder *builder;
    const char **texts; /* by index; NULL until asked for */
    bool has_bad_reference;
};

/* The string with that index, in the profile's pool. It is empty, and a bad reference, if there is none. */
const char *pprof_text(struct pprof_message *message, int64_t index);
