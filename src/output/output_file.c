#include "output/output_file.h"

#include "base/text.h"
#include "base/threads/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The temporary file that is being written. The program can end at any moment, on another thread or in a
 * signal handler, so the name is kept where both can read it. */
static struct {
    pthread_mutex_t lock;
    char path[PATH_MAX];
    atomic_bool exists;
    bool is_given_up;
} temporary = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static void remove_temporary(void)
{
    if (temporary.exists)
        unlink(temporary.path);
    temporary.exists = false;
}

void output_file_give_up(void)
{
    HOLD_LOCK(&temporary.lock);
    temporary.is_given_up = true;
    remove_temporary();
}

static void remove_and_end(int number)
{
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

void output_file_watch_signals(void)
{
    /* A signal that is ignored, as under nohup, stays so. */
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            signal(ending_signals[i], remove_and_end);
    }
}

static bool path_leads_to(const char *path, const struct stat *file)
{
    struct stat named;
    return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

bool path_is_open_as(const char *path, int descriptor)
{
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && path_leads_to(path, &opened);
}

static bool would_overwrite(const char *input, const char *path, const char *folder)
{
    struct stat read;
    return (g_str_equal(input, "-") ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           (S_ISREG(read.st_mode) || S_ISDIR(read.st_mode)) &&
           (path_leads_to(path, &read) || path_leads_to(folder, &read));
}

static int open_temporary(const char *folder, const char *name)
{
    HOLD_LOCK(&temporary.lock);
    if (temporary.is_given_up) {
        errno = ECANCELED;
        return -1;
    }
    /* A signal between making the file and noting it would leave the file behind. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    g_snprintf(temporary.path, sizeof temporary.path, "%s/.%.200s.XXXXXX", folder, name);
    const int descriptor = g_mkstemp_full(temporary.path, O_WRONLY | O_CLOEXEC, 0666);
    temporary.exists = descriptor >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

void output_file_discard(struct output_file *file)
{
    g_clear_pointer(&file->stream, fclose);
    g_free(file->path);
    g_free(file->target);
    HOLD_LOCK(&temporary.lock);
    remove_temporary();
}

bool output_file_open(struct output_file *file, const char *path, const char *const *inputs, GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(resolved ? resolved : path);
    for (; *inputs; inputs++)
        if (would_overwrite(*inputs, path, folder))
            return error_set(error, "%s: is an input, and will not be overwritten", path);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* Replacing the file that errors are redirected to would lose what it holds. */
    const bool is_error_stream = path_is_open_as(path, STDERR_FILENO);
    const bool is_special = is_error_stream || (exists && !S_ISREG(status.st_mode));
    *file = (struct output_file){.path = g_strdup(path),
                                 .target = is_special ? NULL : g_strdup(resolved ? resolved : path)};
    const int descriptor = is_error_stream ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                           : is_special    ? open(path, O_WRONLY | O_CLOEXEC)
                                           : open_temporary(folder, text_base_name(file->target));
    if (descriptor >= 0 && exists && !is_special)
        fchmod(descriptor, status.st_mode & ACCESSPERMS);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file->stream)
        return true;
    error_set(error, "%s: %s", path, g_strerror(errno));
    output_file_discard(file);
    return false;
}

static bool move_into_place(const struct output_file *file)
{
    return fsync(fileno(file->stream)) == 0 && rename(temporary.path, file->target) == 0;
}

bool output_file_commit(struct output_file *file, GError **error)
{
    const bool is_written =
        fflush(file->stream) == 0 && !ferror(file->stream) && (!file->target || move_into_place(file));
    if (!is_written)
        error_set(error, "%s: %s", file->path, g_strerror(errno));
    output_file_discard(file);
    return is_written;
}
