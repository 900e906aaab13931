#include "cli/record/held_files.h"

#include "base/text.h"
#include "binary/files/kept.h"
#include "binary/files/process.h"
#include "cli/record/kept_store.h"
#include "cli/record/process_tree.h"
#include "profile/module_name.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* These bound what a long recording of a busy machine keeps from being freed. */
enum { MOST_DESCRIPTORS = 4096, MOST_ROOTS = 64 };
/* The start of a process is known only roughly. */
enum { START_TIME_SLACK_SECONDS = 2 };

/* A JVM writes its map as it exits, so the folder is held and looked into once more after that. */
struct watched_process {
    pid_t pid;
    time_t start_time;
    uid_t owner;
    int map_folder;
    char *map_name;
    ino_t map_inode;
    bool is_running;
};

int open_regular_file(const char *path, struct stat *status)
{
    const int handle = open(path, O_PATH | O_CLOEXEC);
    if (handle < 0)
        return -1;
    g_autofree char *same_file = g_strdup_printf("/proc/self/fd/%d", handle);
    const bool is_regular = fstat(handle, status) == 0 && S_ISREG(status->st_mode);
    const int descriptor = is_regular ? open(same_file, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    close(handle);
    return descriptor;
}

struct build_id build_id_of_descriptor(int descriptor)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    const void *bytes = NULL;
    const ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    const struct build_id id = size > 0 ? build_id_from_bytes(bytes, (size_t)size) : (struct build_id){0};
    elf_end(elf);
    return id;
}

static void held_file_free(void *data)
{
    struct held_file *file = data;
    g_free(file->path);
    g_free(file);
}

static void watched_process_free(void *data)
{
    struct watched_process *process = data;
    if (process->map_folder >= 0)
        close(process->map_folder);
    g_free(process->map_name);
    g_free(process);
}

void held_files_init(struct held_files *held, const char *recording_id)
{
    *held = (struct held_files){
        .recording_id = recording_id,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, held_file_free),
        .jit_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .processes = g_hash_table_new_full(NULL, NULL, NULL, watched_process_free),
        .links = g_ptr_array_new_with_free_func(g_free),
    };
}

void held_files_deinit(struct held_files *held)
{
    for (guint i = 0; i < held->links->len; i++)
        kept_store_unlink(g_ptr_array_index(held->links, i));
    g_ptr_array_unref(held->links);
    g_hash_table_unref(held->files);
    g_hash_table_unref(held->jit_files);
    g_hash_table_unref(held->roots);
    g_hash_table_unref(held->processes);
}

/* Takes over `path`. */
static void add_link(struct held_files *held, char *path, int descriptor)
{
    if (kept_store_link(path, descriptor))
        g_ptr_array_add(held->links, path);
    else
        g_free(path);
}

/* Mapped files */

/* map_files leads to any mapped file but is only for root. Others reach a deleted program through `exe`. */
static int open_mapped_file(pid_t pid, const struct code_mapping *mapped, const struct held_file *file,
                            struct stat *status)
{
    g_autofree char *mapping =
        g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapped->start, mapped->end);
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *under_root = process_root_path(pid, file->path);
    const char *const paths[] = {mapping, under_root, file->path, program};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const int descriptor = open_regular_file(paths[i], status);
        if (descriptor >= 0 && status->st_ino == file->inode)
            return descriptor;
        if (descriptor >= 0)
            close(descriptor);
    }
    return -1;
}

static bool is_jit_dump(const char *path)
{
    return g_str_has_prefix(text_base_name(path), "jit-") && g_str_has_suffix(path, ".dump");
}

/* Which name the reader asks for depends on whether perf learnt the build id, so a file gets both. */
static void publish_file(struct held_files *held, const struct held_file *file)
{
    char *by_inode = kept_path_of_inode(held->recording_id, file->inode, file->path);
    if (is_jit_dump(file->path))
        g_hash_table_insert(held->jit_files, g_strdup(by_inode), GINT_TO_POINTER(file->descriptor));
    add_link(held, by_inode, file->descriptor);
    if (file->build_id.size)
        add_link(held, kept_path_of_build(&file->build_id, ""), file->descriptor);
}

static void hold_mapping(struct held_files *held, pid_t pid, const struct code_mapping *mapping)
{
    g_autofree char *key = g_strdup_printf("%" PRIu64 " %" PRIu64, mapping->device, mapping->inode);
    if (g_hash_table_contains(held->files, key) || held->descriptor_count >= MOST_DESCRIPTORS)
        return;
    struct held_file file = {.inode = mapping->inode, .path = module_path_unmarked(mapping->path)};
    file.descriptor = open_mapped_file(pid, mapping, &file, &file.status);
    if (file.descriptor < 0) {
        g_free(file.path);
        return;
    }
    file.build_id = build_id_of_descriptor(file.descriptor);
    held->descriptor_count++;
    publish_file(held, &file);
    g_hash_table_insert(held->files, g_steal_pointer(&key), g_memdup2(&file, sizeof file));
}

static void hold_mappings(struct held_files *held, pid_t pid)
{
    g_autoptr(GArray) mappings = process_code_mappings(pid);
    for (guint i = 0; i < mappings->len; i++)
        hold_mapping(held, pid, &g_array_index(mappings, struct code_mapping, i));
}

/* JIT maps */

/* A process may enter a container at any time, so this is done at each look. */
static void find_map_folder(struct watched_process *process)
{
    g_autofree char *path = process_jit_map_path(process->pid);
    g_autofree char *folder_path = path ? g_path_get_dirname(path) : NULL;
    g_autofree char *own_folder = g_strdup_printf("/proc/%d", process->pid);
    struct stat status;
    if (!path || stat(own_folder, &status) != 0)
        return;
    const int folder = open(folder_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    if (process->map_folder >= 0)
        close(process->map_folder);
    g_free(process->map_name);
    process->map_folder = folder;
    process->map_name = g_path_get_basename(path);
    process->owner = status.st_uid;
}

/* An older file was left by an earlier process with the same pid, and anyone may write into /tmp. */
static bool is_own_map(const struct watched_process *process, const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_mtime >= process->start_time - START_TIME_SLACK_SECONDS &&
           (status->st_uid == process->owner || status->st_uid == 0 || process->owner == 0);
}

static void hold_jit_map(struct held_files *held, struct watched_process *process)
{
    struct stat status;
    if (process->map_folder < 0 || held->descriptor_count >= MOST_DESCRIPTORS ||
        fstatat(process->map_folder, process->map_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        status.st_ino == process->map_inode || !is_own_map(process, &status))
        return;
    const int descriptor =
        openat(process->map_folder, process->map_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    process->map_inode = status.st_ino;
    held->descriptor_count++;
    char *path = kept_path_of_jit_map(held->recording_id, (uint32_t)process->pid);
    g_hash_table_insert(held->jit_files, g_strdup(path), GINT_TO_POINTER(descriptor));
    kept_store_unlink(path);
    add_link(held, path, descriptor);
}

/* Processes */

/* Names a process's view of the files by its mount namespace and its root. NULL if it has ended. */
static char *describe_root(pid_t pid)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/ns/mnt", pid);
    g_autofree char *mounts = g_file_read_link(link, NULL);
    g_autofree char *root = process_root_path(pid, "/");
    struct stat status;
    if (!mounts || stat(root, &status) != 0)
        return NULL;
    return g_strdup_printf("%s %ju %ju", mounts, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

/* A command that lives for a moment is never seen, but its files can be found later under its container's
 * root. The mounts below that last only as long as the namespace, which is therefore left open too. */
static void hold_root(struct held_files *held, pid_t pid, const char *own_root)
{
    g_autofree char *key = describe_root(pid);
    if (!key || g_strcmp0(key, own_root) == 0 || g_hash_table_contains(held->roots, key) ||
        g_hash_table_size(held->roots) == MOST_ROOTS)
        return;
    g_autofree char *mounts = g_strdup_printf("/proc/%d/ns/mnt", pid);
    g_autofree char *path = process_root_path(pid, "/");
    const int root = open(mounts, O_RDONLY | O_CLOEXEC) >= 0 ? open(path, O_PATH | O_CLOEXEC) : -1;
    if (root >= 0)
        g_hash_table_insert(held->roots, g_steal_pointer(&key), GINT_TO_POINTER(root));
}

static void watch_process(struct held_files *held, pid_t pid)
{
    struct watched_process *process = g_hash_table_lookup(held->processes, GINT_TO_POINTER(pid));
    if (!process) {
        process = g_new(struct watched_process, 1);
        *process =
            (struct watched_process){.pid = pid, .start_time = process_start_time(pid), .map_folder = -1};
        g_hash_table_insert(held->processes, GINT_TO_POINTER(pid), process);
    }
    process->is_running = true;
    find_map_folder(process);
}

static gboolean take_map_and_forget_if_ended(void *pid G_GNUC_UNUSED, void *value, void *held)
{
    struct watched_process *process = value;
    hold_jit_map(held, process);
    const bool has_ended = !process->is_running;
    process->is_running = false;
    return has_ended;
}

void held_files_update(struct held_files *held, const GArray *pids, bool holds_roots)
{
    g_autofree char *own_root = describe_root(getpid());
    for (guint i = 0; i < pids->len; i++) {
        const pid_t pid = g_array_index(pids, pid_t, i);
        hold_mappings(held, pid);
        watch_process(held, pid);
        if (holds_roots)
            hold_root(held, pid, own_root);
    }
    g_hash_table_foreach_remove(held->processes, take_map_and_forget_if_ended, held);
}
