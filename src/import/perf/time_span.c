#include "import/perf/time_span.h"

#include "import/perf/format.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct file_section {
    uint64_t offset;
    uint64_t size;
};

struct file_header {
    char magic[8];
    uint64_t size;
    uint64_t attribute_size;
    struct file_section attributes;
    struct file_section data;
    struct file_section event_types;
    uint64_t first_features;
};

/* The table of features follows the records, with an entry for each bit that is set. */
static bool find_span(int descriptor, struct file_section *span)
{
    const uint64_t bit = 1ULL << FEATURE_SAMPLE_TIME;
    struct file_header header;
    if (pread(descriptor, &header, sizeof header, 0) != sizeof header || header.size < sizeof header ||
        !header.data.size || !(header.first_features & bit))
        return false;
    const uint64_t entry = header.data.offset + header.data.size +
                           sizeof *span * (unsigned)__builtin_popcountll(header.first_features & (bit - 1));
    return pread(descriptor, span, sizeof *span, (off_t)entry) == sizeof *span;
}

bool perf_data_set_time_span(const char *path, uint64_t first, uint64_t last, GError **error)
{
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return error_set(error, "%s: %s", path, g_strerror(errno));
    const uint64_t times[] = {first, last};
    struct file_section span;
    const bool is_written = find_span(descriptor, &span) && span.size == sizeof times &&
                            pwrite(descriptor, times, sizeof times, (off_t)span.offset) == sizeof times;
    close(descriptor);
    return is_written || error_set(error, "%s: its span of time cannot be written", path);
}
