#include "import/perf/perf_data.h"

#include "import/perf/dispatch.h"
#include "import/perf/features.h"
#include "import/perf/header.h"
#include "import/perf/machine/origin.h"
#include "import/perf/mapped_records.h"
#include "import/perf/samples/pipeline.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

#define PERF_MAGIC 0x32454c4946524550ULL /* "PERFILE2" */

enum { LARGEST_TRACING_DATA = 64 << 20 };

bool perf_data_recognize(const uint8_t *start, size_t size)
{
    return size >= sizeof(uint64_t) &&
           (load_u64(start, false) == PERF_MAGIC || load_u64(start, true) == PERF_MAGIC);
}

static bool is_swapped(const uint8_t *start)
{
    return load_u64(start, false) != PERF_MAGIC;
}

static bool is_pipe_form(const uint8_t *start, size_t size)
{
    return size >= PIPE_HEADER_SIZE && load_u64(start + 8, is_swapped(start)) == PIPE_HEADER_SIZE;
}

static void note_cut(const struct recording *recording, uint64_t offset, const char *cause)
{
    builder_set_fault(recording->builder, "truncated-file",
                      "read as far as offset %" PRIu64 ", where %s. The %" PRIu64
                      " samples before that are shown. "
                      "For a whole file, copy it again, or stop perf record with Ctrl-C.",
                      offset, cause, recording->samples);
}

/* With `perf record -o - ... 2>&1`, perf's closing message follows the last record. */
static bool skip_closing_text(struct byte_stream *stream)
{
    for (size_t size; (size = byte_stream_fill(stream, 1)); byte_stream_consume(stream, size)) {
        const uint8_t *bytes = byte_stream_bytes(stream);
        for (size_t i = 0; i < size; i++)
            if (!g_ascii_isprint(bytes[i]) && !g_ascii_isspace(bytes[i]))
                return false;
    }
    return true;
}

static void catch_up_in_pause(void *order)
{
    pipeline_catch_up(((struct record_order *)order)->recording);
}

static void flush_when_idle(void *order)
{
    /* What can fail here fails again on the next sample. */
    record_order_flush_idle(order, NULL);
}

/* The formats of a pipe's tracepoints are the payload of a record. Other payloads are not needed. */
static bool take_payload(struct recording *recording, struct byte_stream *stream, uint32_t type,
                         uint64_t size)
{
    if (type == RECORD_TRACING_DATA && size <= LARGEST_TRACING_DATA &&
        byte_stream_fill(stream, size) >= size) {
        pipeline_catch_up(recording);
        features_read(recording, FEATURE_TRACING_DATA,
                      cursor_over(byte_stream_bytes(stream), size, recording->swap));
    }
    return byte_stream_skip(stream, size);
}

static bool read_piped_records(struct record_reader *records, struct byte_stream *stream, GError **error)
{
    struct recording *recording = records->order->recording;
    for (size_t buffered; !records->damage && (buffered = byte_stream_fill(stream, RECORD_HEADER_SIZE));) {
        const size_t size = buffered < RECORD_HEADER_SIZE
                                ? RECORD_HEADER_SIZE
                                : record_reader_measure(records, byte_stream_bytes(stream));
        if (!size) {
            records->damage = skip_closing_text(stream) ? NULL : records->damage;
            break;
        }
        uint64_t payload = 0;
        const bool is_whole = byte_stream_fill(stream, size) >= size;
        if (is_whole && !record_reader_take(records, byte_stream_bytes(stream), &payload, error))
            return false;
        const uint32_t type = is_whole ? load_u32(byte_stream_bytes(stream), recording->swap) : 0;
        if (!is_whole || !byte_stream_skip(stream, size) || !take_payload(recording, stream, type, payload))
            records->damage = "it ends inside a record";
    }
    record_reader_finish(records);
    return record_order_flush(records->order, error);
}

static bool import_pipe(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    builder_set_format(importer->builder, "perf.data (pipe)");
    struct recording recording;
    dispatch_begin(&recording, importer, is_swapped(byte_stream_bytes(stream)));
    origin_read_pipe(&recording, stream->descriptor);
    struct record_order order = {&recording, .copies_records = true};
    struct record_reader records = {.order = &order};
    stream->on_pause = catch_up_in_pause;
    stream->on_idle = importer->is_live ? flush_when_idle : NULL;
    stream->reader = &order;
    byte_stream_consume(stream, PIPE_HEADER_SIZE);

    const bool imported = read_piped_records(&records, stream, error) && dispatch_finish(&recording, error);
    if (records.damage)
        note_cut(&recording, stream->offset, records.damage);
    stream->on_pause = stream->on_idle = NULL;
    record_reader_deinit(&records);
    record_order_deinit(&order);
    dispatch_end(&recording);
    return imported;
}

static void note_damage(const struct recording *recording, const struct data_section *data,
                        const struct mapped_part *parts, size_t count)
{
    if (data->lacks_features)
        builder_set_fault(
            recording->builder, "truncated-file",
            "its end is cut off. All samples are there, but build ids and event names may be missing. "
            "Copy the file again.");
    for (size_t i = 0; i < count; i++)
        if (parts[i].damage)
            note_cut(recording, parts[i].stopped_at, parts[i].damage);
    if (data->is_unfinished || (data->is_cut && !parts->damage))
        note_cut(recording, parts->stopped_at,
                 data->is_cut ? "it is cut off" : "it ends, unfinished, as when perf is killed");
}

/* `origin` is the descriptor of the file that perf wrote the header to, or -1. */
static bool import_parts(const struct importer *importer, struct mapped_part *parts, size_t count, int origin,
                         GError **error)
{
    builder_set_format(importer->builder, count > 1 ? "perf.data (directory)" : "perf.data");
    const struct mapped_file *file = &parts->file;
    if (!perf_data_recognize(file->bytes, file->size))
        return error_set(error, "is not a recording of perf");
    struct recording recording;
    dispatch_begin(&recording, importer, is_swapped(file->bytes));
    struct data_section data = {0};
    bool imported =
        header_read(&recording, cursor_over(file->bytes, file->size, recording.swap), &data, error);
    origin_read_file(&recording, origin);
    if (imported && recording.is_directory_part && count == 1 && !recording.objects.origin.kallsyms)
        imported = error_set(error, "is only the header of a `perf record --threads` directory; name the "
                                    "directory, with its files data.0, data.1 and so on");
    parts->start = data.start;
    parts->end = data.end;
    imported = imported && mapped_records_read(&recording, parts, count, error) &&
               dispatch_finish(&recording, error);
    if (imported)
        note_damage(&recording, &data, parts, count);
    dispatch_end(&recording);
    return imported;
}

/* What a file has lost reads as zeros, so this is the true cause of any error before it. */
static bool check_size(const struct mapped_file *file, const struct stat *now, GError **error)
{
    if (now->st_ino != file->status.st_ino || (size_t)now->st_size >= file->size)
        return true;
    g_clear_error(error);
    return error_set(error, "shrank from %zu to %zu bytes while it was read", file->size,
                     (size_t)now->st_size);
}

static bool import_file(const struct importer *importer, int descriptor, int origin, GError **error)
{
    struct mapped_part part = {0};
    if (!mapped_file_adopt(&part.file, descriptor, error))
        return false;
    bool imported = import_parts(importer, &part, 1, origin, error);
    struct stat now;
    if (fstat(descriptor, &now) == 0 && !check_size(&part.file, &now, error))
        imported = false;
    mapped_file_close(&part.file);
    return imported;
}

static bool copy_stream(struct byte_stream *stream, int descriptor, GError **error)
{
    for (size_t size; (size = byte_stream_fill(stream, 1));) {
        const ssize_t written = write(descriptor, byte_stream_bytes(stream), size);
        if (written < 0)
            return error_set(error, "cannot be copied to %s: %s", g_get_tmp_dir(), g_strerror(errno));
        byte_stream_consume(stream, (size_t)written);
    }
    return true;
}

/* The file form keeps its build ids and names at the end, so a stream of it is first put on disk. */
static bool import_copy(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp("callgrove-XXXXXX", &path, error);
    if (descriptor < 0)
        return false;
    g_unlink(path);
    const bool imported =
        copy_stream(stream, descriptor, error) &&
        import_file(importer, descriptor, stream->is_regular ? stream->descriptor : -1, error);
    close(descriptor);
    return imported;
}

bool perf_data_import(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    const size_t size = byte_stream_fill(stream, PIPE_HEADER_SIZE);
    if (is_pipe_form(byte_stream_bytes(stream), size))
        return import_pipe(importer, stream, error);
    if (stream->is_regular && !stream->inflater)
        return import_file(importer, stream->descriptor, stream->descriptor, error);
    return import_copy(importer, stream, error);
}

static void close_part(void *part)
{
    mapped_file_close(&((struct mapped_part *)part)->file);
}

static bool add_part(GArray *parts, int folder, const char *name, GError **error)
{
    const int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_set(error, "%s", g_strerror(errno));
    struct mapped_part part = {0};
    const bool mapped = mapped_file_adopt(&part.file, descriptor, error);
    close(descriptor);
    part.end = part.file.size;
    g_array_append_val(parts, part);
    return mapped;
}

static int is_part(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return g_str_equal(name, "data") ||
           (g_str_has_prefix(name, "data.") &&
            g_ascii_string_to_unsigned(name + strlen("data."), 10, 0, UINT32_MAX, NULL, NULL));
}

static unsigned count_parts(int folder)
{
    struct dirent **entries = NULL;
    const int count = scandirat(folder, ".", &entries, is_part, NULL);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return (unsigned)MAX(count, 0);
}

/* The header is in "data", and the records of each thread in "data.0", "data.1" and so on. */
static char *name_of_part(unsigned index)
{
    return index ? g_strdup_printf("data.%u", index - 1) : g_strdup("data");
}

bool perf_data_import_folder(const struct importer *importer, int folder, GError **error)
{
    const unsigned count = count_parts(folder);
    if (count == 0)
        return error_set(error, "is a directory, and not one that `perf record --threads` wrote");
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(struct mapped_part));
    g_array_set_clear_func(parts, close_part);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = name_of_part(i);
        if (!add_part(parts, folder, name, error)) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
    }
    const int header = openat(folder, "data", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool imported = import_parts(importer, (struct mapped_part *)parts->data, count, header, error);
    if (header >= 0)
        close(header);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = name_of_part(i);
        struct stat now;
        if (fstatat(folder, name, &now, 0) == 0 &&
            !check_size(&g_array_index(parts, struct mapped_part, i).file, &now, error)) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
    }
    return imported;
}
