#include "binary/source_file.h"

#include "base/containers/arena.h"
#include "base/mapped_file.h"
#include "binary/provenance.h"
#include "binary/source/candidates.h"
#include "binary/source/lines.h"

#include <string.h>
#include <unistd.h>

enum { SIZE_LIMIT_MIB = 64, LINE_LIMIT = 4000000 };

enum fit { FIT_NOT_FOUND, FIT_OTHER_CHECKSUM, FIT_UNCHECKED, FIT_SAME_CHECKSUM };

struct search {
    bool has_checksum;
    uint8_t checksum[SOURCE_MD5_SIZE];
    struct mapped_file best;
    enum fit fit;
    bool is_kept;
    char *local_path; /* of today's version, if `best` is a kept copy; or NULL */
    char *failure;    /* the one most worth telling */
    bool failure_is_absence;
};

static enum fit judge_fit(const struct search *search, const struct mapped_file *file)
{
    if (!search->has_checksum)
        return FIT_UNCHECKED;
    g_autoptr(GChecksum) md5 = g_checksum_new(G_CHECKSUM_MD5);
    uint8_t digest[SOURCE_MD5_SIZE];
    gsize size = sizeof digest;
    if (file->size)
        g_checksum_update(md5, file->bytes, (gssize)file->size);
    g_checksum_get_digest(md5, digest, &size);
    return memcmp(digest, search->checksum, sizeof digest) == 0 ? FIT_SAME_CHECKSUM : FIT_OTHER_CHECKSUM;
}

static bool open_within_limit(struct mapped_file *file, const char *path, GError **error)
{
    if (!mapped_file_open(file, path, error))
        return false;
    if (file->size <= (size_t)SIZE_LIMIT_MIB << 20)
        return true;
    mapped_file_close(file);
    return error_set(error, "larger than the limit of %d MiB", SIZE_LIMIT_MIB);
}

/* A file that is there but cannot be read says more than one that is absent. */
static void note_failure(struct search *search, const char *path, const GError *error)
{
    const bool is_absent = access(path, F_OK) != 0;
    if (search->failure && (is_absent || !search->failure_is_absence))
        return;
    g_free(search->failure);
    search->failure = is_absent
                          ? g_strdup_printf("%s: not found; --source-map OLD=NEW says where it is", path)
                          : g_strdup_printf("%s: %s", path, error->message);
    search->failure_is_absence = is_absent;
}

static void try_path(struct search *search, const char *path)
{
    struct mapped_file file;
    g_autoptr(GError) error = NULL;
    if (!open_within_limit(&file, path, &error)) {
        note_failure(search, path, error);
        return;
    }
    const enum fit fit = judge_fit(search, &file);
    if (fit <= search->fit) {
        mapped_file_close(&file);
        return;
    }
    mapped_file_close(&search->best);
    search->best = file;
    search->fit = fit;
}

/* A copy that `record` kept is the text that ran, whatever has been edited since. */
static bool try_kept_copy(struct search *search, const char *path, struct binary *binary)
{
    g_autofree char *kept_path = binary_kept_source(binary, path);
    struct mapped_file kept;
    if (!kept_path || !open_within_limit(&kept, kept_path, NULL))
        return false;
    search->local_path = search->fit == FIT_NOT_FOUND ? NULL : g_strdup(search->best.path);
    mapped_file_close(&search->best);
    search->best = kept;
    search->is_kept = true;
    search->fit = FIT_SAME_CHECKSUM;
    return true;
}

/* A file with another checksum is kept only until one with the right checksum turns up. */
static void search_everywhere(struct search *search, const struct binary_settings *settings, const char *path,
                              struct binary *binary)
{
    g_autofree char *in_process = binary ? binary_source_in_process(binary, path) : NULL;
    g_autoptr(GPtrArray) candidates = source_list_candidates(settings, path, in_process);
    for (unsigned index = 0; index < candidates->len && search->fit < FIT_UNCHECKED; index++)
        try_path(search, candidates->pdata[index]);
    if (!binary || search->fit == FIT_SAME_CHECKSUM || try_kept_copy(search, path, binary) ||
        search->fit == FIT_UNCHECKED)
        return;
    g_autofree char *downloaded = binary_download_source(binary, path);
    if (downloaded)
        try_path(search, downloaded);
    /* It was asked for by build id, so its age says nothing. */
    if (search->fit == FIT_UNCHECKED)
        search->fit = FIT_SAME_CHECKSUM;
}

static char *describe_doubt(const struct search *search, struct binary *binary)
{
    if (search->fit == FIT_OTHER_CHECKSUM)
        return g_strdup_printf("%s differs from the file that was compiled (checksum); lines may be off",
                               search->best.path);
    const time_t built = binary && search->fit == FIT_UNCHECKED ? binary_modification_time(binary) : 0;
    if (built && search->best.status.st_mtime > built)
        return g_strdup_printf("%s is newer than the code that ran; lines may be off", search->best.path);
    return NULL;
}

static void read_best(struct source_file *file, const struct search *search, const char *path,
                      struct binary *binary)
{
    const struct mapped_file *best = &search->best;
    const size_t line_count = source_count_lines(best->bytes, best->size);
    if (line_count > LINE_LIMIT) {
        file->problem = g_strdup_printf("%s: longer than the limit of %d lines", best->path, LINE_LIMIT);
        return;
    }
    file->is_saved = search->is_kept && !search->local_path;
    file->path = g_strdup(file->is_saved ? path : search->is_kept ? search->local_path : best->path);
    file->problem = describe_doubt(search, binary);
    source_split_lines(file, best->bytes, best->size, (uint32_t)line_count, language_of_path(path));
}

struct source_file *source_file_load(const struct binary_settings *settings, const char *path,
                                     struct binary *binary, uint64_t address)
{
    struct source_file *file = g_new0(struct source_file, 1);
    file->storage = g_new0(struct arena, 1);
    struct search search = {0};
    search.has_checksum = binary && binary_source_checksum(binary, address, path, search.checksum);
    search_everywhere(&search, settings, path, binary);
    if (search.fit == FIT_NOT_FOUND)
        file->problem = g_steal_pointer(&search.failure);
    else
        read_best(file, &search, path, binary);
    mapped_file_close(&search.best);
    g_free(search.local_path);
    g_free(search.failure);
    return file;
}

void source_file_free(struct source_file *file)
{
    if (!file)
        return;
    arena_deinit(file->storage);
    g_free(file->storage);
    g_free(file->path);
    g_free(file->problem);
    g_free(file);
}
