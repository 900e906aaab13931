/* The header of a perf.data file in its seekable form. */
#pragma once

#include "import/perf/recording.h"

struct data_section {
    uint64_t start;
    uint64_t end;
    bool is_unfinished; /* perf never came back to write its size */
    bool is_cut;
    bool lacks_features;
};

/* Reads the events and the features into the recording, and says where the records are. */
bool header_read(struct recording *recording, struct cursor file, struct data_section *data, GError **error);
