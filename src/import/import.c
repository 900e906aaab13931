#include "import/import.h"

#include "import/formats.h"
#include "import/perf/perf_data.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MAGIC_SIZE = 8 };

static bool import_stream(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    if (byte_stream_fill(stream, MAGIC_SIZE) >= 2 && memcmp(byte_stream_bytes(stream), "\x1f\x8b", 2) == 0)
        byte_stream_start_inflating(stream);
    const size_t size = MIN(byte_stream_fill(stream, MAGIC_SIZE), SNIFFED_SIZE);
    if (size == 0)
        return error_set(error, stream->was_cut ? "is a damaged gzip file" : "is empty");
    return input_format_of(byte_stream_bytes(stream), size)->import(importer, stream, error);
}

static bool import_open_file(const struct importer *importer, int descriptor, GError **error)
{
    struct byte_stream stream;
    byte_stream_init(&stream, importer, descriptor);
    bool imported = import_stream(importer, &stream, error);
    /* To a reader, a failed read looks like the end of the file, so its own error would mislead. */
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
