#include "output/output_file.h"

#include "base/threads/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The program can end while another thread is writing. */
static struct {
    pthread_mutex_t lock;
    const char *temporary; /* or NULL */
    bool is_given_up;
} unfinished = {.lock = PTHREAD_MUTEX_INITIALIZER};

void output_file_give_up(void)
{
    HOLD_LOCK(&unfinished.lock);
    unfinished.is_given_up = true;
    if (unfinished.temporary)
        unlink(unfinished.temporary);
}

static bool is_same_file(const char *input, const char *path)
{
    struct stat read;
    struct stat written;
    return (g_str_equal(input, "-") ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           stat(path, &written) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino &&
           (S_ISREG(read.st_mode) || S_ISDIR(read.st_mode));
}

bool path_is_open_as(const char *path, int descriptor)
{
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

/* They take effect once there is no temporary file to leave behind. */
static void put_off_endings(void)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
}

static int open_beside(struct output_file *file)
{
    HOLD_LOCK(&unfinished.lock);
    if (unfinished.is_given_up) {
        errno = ECANCELED;
        return -1;
    }
    put_off_endings();
    file->temporary = g_strconcat(file->target, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, 0666);
    unfinished.temporary = descriptor < 0 ? NULL : file->temporary;
    return descriptor;
}

static void forget_temporary(struct output_file *file, bool removes_it)
{
    HOLD_LOCK(&unfinished.lock);
    if (removes_it && unfinished.temporary)
        unlink(unfinished.temporary);
    unfinished.temporary = NULL;
    g_clear_pointer(&file->temporary, g_free);
}

static void close_file(struct output_file *file)
{
    forget_temporary(file, true);
    g_clear_pointer(&file->stream, fclose);
    g_free(file->path);
    g_free(file->target);
    pthread_sigmask(SIG_SETMASK, &file->blocked_before, NULL);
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
    /* Replacing the file that errors are redirected to would lose what it holds. */
    const bool is_error_stream = path_is_open_as(path, STDERR_FILENO);
    const bool is_special = is_error_stream || (exists && !S_ISREG(status.st_mode));
    *file = (struct output_file){.path = g_strdup(path),
                                 .target = is_special ? NULL : g_strdup(resolved ? resolved : path)};
    pthread_sigmask(SIG_BLOCK, NULL, &file->blocked_before);
    const int descriptor = is_error_stream ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                           : is_special    ? open(path, O_WRONLY | O_CLOEXEC)
                                           : open_beside(file);
    if (descriptor >= 0 && exists && !is_special)
        fchmod(descriptor, status.st_mode & ACCESSPERMS);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file->stream)
        return true;
    error_set(error, "%s: %s", path, g_strerror(errno));
    close_file(file);
    return false;
}

static bool move_into_place(struct output_file *file)
{
    if (fsync(fileno(file->stream)) != 0 || rename(file->temporary, file->target) != 0)
        return false;
    forget_temporary(file, false);
    return true;
}

bool output_file_commit(struct output_file *file, GError **error)
{
    const bool is_written =
        fflush(file->stream) == 0 && !ferror(file->stream) && (!file->target || move_into_place(file));
    if (!is_written)
        error_set(error, "%s: %s", file->path, g_strerror(errno));
    close_file(file);
    return is_written;
}
