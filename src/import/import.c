#include "import/import.h"

#include "import/perf/perf_data.h"
#include "import/pprof/pprof_reader.h"
#include "import/text/text_profile.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MAGIC_SIZE = 8, SNIFFED_SIZE = 1024 };

struct foreign_format {
    const char *magic;
    size_t size;
    const char *refusal;
};

#define FOREIGN(magic, refusal)                                                                              \
    {                                                                                                        \
        magic, sizeof(magic) - 1, refusal                                                                    \
    }
#define LEGACY_PPROF                                                                                         \
    "is a legacy pprof profile; convert it with `go tool pprof -proto -output new.pb.gz PROGRAM FILE`"
#define UTF_16 "is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`"

static const struct foreign_format foreign_formats[] = {
    FOREIGN("\177ELF", "is a program (ELF), not a profile; record one with `callgrove record -- PROGRAM`"),
    FOREIGN("\xff\xfe", UTF_16),
    FOREIGN("\xfe\xff", UTF_16),
    FOREIGN("PERFFILE", "is in the first perf.data format, from before Linux 3.2, which is not supported"),
    FOREIGN("\x28\xb5\x2f\xfd", "is compressed with zstd; try `zstd -dc FILE | callgrove -`"),
    FOREIGN("\xfd\x37zXZ", "is compressed with xz; try `xz -dc FILE | callgrove -`"),
    FOREIGN("PK\3\4", "is a zip archive; unpack it first"),
    FOREIGN("\0\0\0\0\0\0\0\0\3\0\0\0", LEGACY_PPROF),
    FOREIGN("\0\0\0\0\3\0\0\0", LEGACY_PPROF),
    FOREIGN("heap profile:", LEGACY_PPROF),
    FOREIGN("goroutine profile:", LEGACY_PPROF),
    FOREIGN("--- contention", LEGACY_PPROF),
    FOREIGN("--- mutex", LEGACY_PPROF),
    FOREIGN("--- heapz", LEGACY_PPROF),
    FOREIGN("--- threadz", LEGACY_PPROF),
};

static bool import_stream(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    if (byte_stream_fill(stream, MAGIC_SIZE) >= 2 && memcmp(byte_stream_bytes(stream), "\x1f\x8b", 2) == 0)
        byte_stream_start_inflating(stream);
    const size_t size = MIN(byte_stream_fill(stream, MAGIC_SIZE), SNIFFED_SIZE);
    const uint8_t *start = byte_stream_bytes(stream);
    if (size == 0)
        return error_set(error, stream->was_cut ? "is a damaged gzip file" : "is empty");
    if (perf_data_recognize(start, size))
        return perf_data_import(importer, stream, error);
    for (size_t i = 0; i < G_N_ELEMENTS(foreign_formats); i++)
        if (size >= foreign_formats[i].size &&
            memcmp(start, foreign_formats[i].magic, foreign_formats[i].size) == 0)
            return error_set(error, "%s", foreign_formats[i].refusal);
    if (pprof_recognize(start, size))
        return pprof_import(importer->builder, stream, error);
    return text_profile_import(importer->builder, stream, error);
}

static bool import_open_file(const struct importer *importer, int descriptor, GError **error)
{
    struct byte_stream stream;
    byte_stream_init(&stream, importer, descriptor);
    bool imported = import_stream(importer, &stream, error);
    /* A reader takes a failed read for the end of the file, so this is the true cause. */
    if (stream.error) {
        g_clear_error(error);
        imported = error_set(error, "%s", stream.error->message);
    } else if (imported && stream.was_cut) {
        builder_set_fault(importer->builder, "truncated-file",
                          "its gzip data is cut off or damaged, so only the part before that is shown. "
                          "Copy the file again.");
    }
    byte_stream_deinit(&stream);
    return imported;
}

bool import_descriptor(const struct importer *importer, int descriptor, const char *name, enum side side,
                       GError **error)
{
    builder_begin_input(importer->builder, name, side);
    struct stat status;
    const bool is_folder = fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_folder ? perf_data_import_folder(importer, descriptor, error)
                  : import_open_file(importer, descriptor, error))
        return true;
    g_prefix_error(error, "%s: ", name);
    return false;
}

bool import_path(const struct importer *importer, const char *path, enum side side, GError **error)
{
    if (g_str_equal(path, "-"))
        return import_descriptor(importer, STDIN_FILENO, "standard input", side, error);
    /* Without O_NONBLOCK, opening a FIFO waits for a writer and cannot be stopped. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_set(error, "%s: %s", path, g_strerror(errno));
    const bool imported = import_descriptor(importer, descriptor, path, side, error);
    close(descriptor);
    return imported;
}
