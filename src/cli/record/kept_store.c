#include "cli/record/kept_store.h"

#include "base/compare.h"
#include "binary/files/kept.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

struct old_copy {
    struct timespec used;
    uint64_t size;
    char *path;
};

static bool fail_at(const char *path, GError **error)
{
    return error_set(error, "%s: %s", path, g_strerror(errno));
}

/* The copies may be of files that only this user can read, and readers trust them. */
bool kept_store_create(GError **error)
{
    g_autofree char *folder = kept_folder();
    struct stat status;
    if (g_mkdir_with_parents(folder, S_IRWXU) != 0 || stat(folder, &status) != 0)
        return fail_at(folder, error);
    if (status.st_uid != geteuid())
        return error_set(error, "%s belongs to another user", folder);
    return chmod(folder, S_IRWXU) == 0 || fail_at(folder, error);
}

static bool is_dangling(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !g_file_test(path, G_FILE_TEST_EXISTS);
}

bool kept_store_link(const char *path, int descriptor)
{
    g_autofree char *target = g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
    if (is_dangling(path))
        unlink(path);
    return symlink(target, path) == 0;
}

void kept_store_unlink(const char *path)
{
    g_autofree char *ours = g_strdup_printf("/proc/%d/fd/", getpid());
    g_autofree char *target = g_file_read_link(path, NULL);
    if (target && g_str_has_prefix(target, ours))
        unlink(path);
}

static int compare_times(struct timespec left, struct timespec right)
{
    return left.tv_sec != right.tv_sec ? COMPARE(left.tv_sec, right.tv_sec)
                                       : COMPARE(left.tv_nsec, right.tv_nsec);
}

static int compare_use(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return compare_times(((const struct old_copy *)left)->used, ((const struct old_copy *)right)->used);
}

static void old_copy_free(void *data)
{
    struct old_copy *copy = data;
    g_free(copy->path);
    g_free(copy);
}

static void count_entry(struct kept_store *store, const char *path)
{
    struct stat status;
    if (is_dangling(path))
        unlink(path); /* its supervisor was killed */
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const struct old_copy copy = {status.st_atim, (uint64_t)status.st_size, g_strdup(path)};
    g_queue_push_tail(&store->oldest, g_memdup2(&copy, sizeof copy));
    store->used += copy.size;
}

/* Removes old copies until `size` more bytes fit. One that was used since it was counted stays. */
static bool make_room(struct kept_store *store, uint64_t size)
{
    while (size <= store->limit && store->used + size > store->limit && store->oldest.length) {
        struct old_copy *copy = g_queue_pop_head(&store->oldest);
        struct stat status;
        if (lstat(copy->path, &status) != 0 ||
            (compare_times(status.st_atim, copy->used) == 0 && unlink(copy->path) == 0))
            store->used -= copy->size;
        old_copy_free(copy);
    }
    return store->used + size <= store->limit;
}

void kept_store_init(struct kept_store *store, uint64_t limit)
{
    *store = (struct kept_store){.limit = limit};
    g_autofree char *folder = kept_folder();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        count_entry(store, path);
    }
    g_queue_sort(&store->oldest, compare_use, NULL);
}

void kept_store_deinit(struct kept_store *store)
{
    make_room(store, 0);
    g_queue_clear_full(&store->oldest, old_copy_free);
}

bool kept_store_touch(const char *path)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    return !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && utimensat(AT_FDCWD, path, times, 0) == 0;
}

static bool reserve(struct kept_store *store, uint64_t size, GError **error)
{
    if (!make_room(store, size))
        return error_set(error, "it does not fit into --keep-size %" G_GUINT64_FORMAT, store->limit >> 20);
    store->used += size;
    return true;
}

/* A file system that can share blocks between files makes the copy at no cost. */
static bool copy_content(int to, int from, const struct stat *status)
{
    off_t done = ioctl(to, FICLONE, from) == 0 ? status->st_size : 0;
    while (done < status->st_size) {
        errno = ENODATA; /* stands if the file has shrunk */
        if (sendfile(to, from, &done, (size_t)(status->st_size - done)) <= 0)
            return false;
    }
    return futimens(to, (const struct timespec[]){{.tv_nsec = UTIME_NOW}, status->st_mtim}) == 0;
}

bool kept_store_copy(struct kept_store *store, const char *path, int descriptor, GError **error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_at(path, error);
    if (!reserve(store, (uint64_t)status.st_size, error))
        return false;
    g_autofree char *partial = g_strconcat(path, ".XXXXXX", NULL);
    const int copy = g_mkstemp(partial);
    if (copy < 0)
        return fail_at(path, error);
    const bool is_kept =
        (copy_content(copy, descriptor, &status) && rename(partial, path) == 0) || fail_at(path, error);
    close(copy);
    if (!is_kept)
        unlink(partial);
    return is_kept;
}

bool kept_store_write(struct kept_store *store, const char *path, const void *bytes, size_t size,
                      GError **error)
{
    return reserve(store, size, error) &&
           g_file_set_contents_full(path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    S_IRUSR | S_IWUSR, error);
}
