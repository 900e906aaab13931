#include "base/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static uintptr_t page_size(void)
{
    return (uintptr_t)sysconf(_SC_PAGESIZE);
}

static void replace_missing_page(int number, siginfo_t *fault, void *context G_GNUC_UNUSED)
{
    void *page = (void *)((uintptr_t)fault->si_addr & -page_size());
    if (fault->si_code != BUS_ADRERR ||
        mmap(page, page_size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void guard_against_shrinking(void)
{
    const struct sigaction action = {.sa_sigaction = replace_missing_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

bool mapped_file_adopt(struct mapped_file *file, int descriptor, GError **error)
{
    static pthread_once_t guarded = PTHREAD_ONCE_INIT;
    pthread_once(&guarded, guard_against_shrinking);

    *file = (struct mapped_file){0};
    if (fstat(descriptor, &file->status) != 0)
        return error_set(error, "%s", g_strerror(errno));
    if (!S_ISREG(file->status.st_mode))
        return error_set(error, "not a regular file");
    if (file->status.st_size == 0)
        return true;
    void *bytes = mmap(NULL, (size_t)file->status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return error_set(error, "cannot be mapped: %s", g_strerror(errno));
    file->bytes = bytes;
    file->size = (size_t)file->status.st_size;
    return true;
}

bool mapped_file_open(struct mapped_file *file, const char *path, GError **error)
{
    *file = (struct mapped_file){0};
    /* Paths come from profiles, and merely opening a device can have effects. */
    if (stat(path, &file->status) == 0 && !S_ISREG(file->status.st_mode))
        return error_set(error, "not a regular file");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_set(error, "%s", g_strerror(errno));
    const bool mapped = mapped_file_adopt(file, descriptor, error);
    close(descriptor);
    if (mapped)
        file->path = g_strdup(path);
    return mapped;
}

void mapped_file_close(struct mapped_file *file)
{
    if (file->bytes)
        munmap((void *)file->bytes, file->size);
    g_free(file->path);
    *file = (struct mapped_file){0};
}

bool mapped_file_changed(const struct mapped_file *file)
{
    struct stat now;
    const struct stat *then = &file->status;
    if (!file->path || stat(file->path, &now) != 0 || now.st_dev != then->st_dev ||
        now.st_ino != then->st_ino)
        return false;
    return now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

void mapped_file_release(const struct mapped_file *file, size_t offset, size_t size)
{
    const size_t start = (offset + page_size() - 1) & -page_size();
    const size_t end = MIN(offset + size, file->size) & -page_size();
    if (start < end)
        madvise((void *)(file->bytes + start), end - start, MADV_DONTNEED);
}
