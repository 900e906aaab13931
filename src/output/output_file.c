#include "output/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *input, const char *path)
{
    struct stat read;
    struct stat written;
    return (g_str_equal(input, "-") ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           stat(path, &written) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino &&
           (S_ISREG(read.st_mode) || S_ISDIR(read.st_mode));
}

static int open_beside(struct output_file *file)
{
    file->temporary = g_strconcat(file->target, ".XXXXXX", NULL);
    return g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, 0666);
}

bool output_file_open(struct output_file *file, const char *path, const char *const *inputs, GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(resolved ? resolved : path);
    for (; *inputs; inputs++)
        if (is_same_file(*inputs, path) || is_same_file(*inputs, folder))
            return error_set(error, "%s: is an input, and will not be overwritten", path);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool is_special = exists && !S_ISREG(status.st_mode);
    *file = (struct output_file){.path = g_strdup(path),
                                 .target = is_special ? NULL : g_strdup(resolved ? resolved : path)};
    const int descriptor = is_special ? open(path, O_WRONLY | O_CLOEXEC) : open_beside(file);
    if (descriptor >= 0 && exists && !is_special)
        fchmod(descriptor, status.st_mode & ACCESSPERMS);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file->stream)
        return true;
    error_set(error, "%s: %s", path, g_strerror(errno));
    output_file_abandon(file);
    return false;
}

void output_file_abandon(struct output_file *file)
{
    if (file->stream && file->temporary)
        unlink(file->temporary);
    g_clear_pointer(&file->stream, fclose);
    g_free(file->path);
    g_free(file->target);
    g_free(file->temporary);
}

static bool move_into_place(struct output_file *file)
{
    if (fsync(fileno(file->stream)) != 0 || rename(file->temporary, file->target) != 0)
        return false;
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

bool output_file_commit(struct output_file *file, GError **error)
{
    const bool is_written =
        fflush(file->stream) == 0 && !ferror(file->stream) && (!file->target || move_into_place(file));
    if (!is_written)
        error_set(error, "%s: %s", file->path, g_strerror(errno));
    output_file_abandon(file);
    return is_written;
}
