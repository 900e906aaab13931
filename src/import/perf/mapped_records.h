/* Reads the records of mapped files in place, and gives their pages back as it goes. */
#pragma once

#include "base/mapped_file.h"
#include "import/perf/records.h"

struct mapped_part {
    struct mapped_file file;
    uint64_t start; /* of its records */
    uint64_t end;
    uint64_t stopped_at; /* set by reading, as is the next */
    const char *damage;
};

/* Several parts are the files of one `perf record --threads` directory. */
bool mapped_records_read(struct recording *recording, struct mapped_part *parts, size_t count,
                         GError **error);
