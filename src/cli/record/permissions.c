#include "cli/record/permissions.h"

#include "cli/record/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PERFS_OWN_BUFFER_SIZE = 512 << 10, LARGEST_TOTAL_BUFFER_SIZE = 256 << 20 };

static struct perf_event_attr least_event(void)
{
    return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof(struct perf_event_attr),
                                    .config = PERF_COUNT_SW_DUMMY,
                                    .disabled = 1,
                                    .exclude_kernel = 1};
}

static int open_event(struct perf_event_attr event, pid_t pid)
{
    return (int)syscall(SYS_perf_event_open, &event, pid, pid == ALL_PROCESSES ? 0 : -1, -1, 0);
}

static bool can_open(struct perf_event_attr event, pid_t pid)
{
    const int descriptor = open_event(event, pid);
    return descriptor >= 0 && close(descriptor) == 0;
}

bool permission_to_record(pid_t pid)
{
    return can_open(least_event(), pid);
}

/* Tries the least that perf will need, so that the answer can be shorter and surer than perf's own. */
bool permission_check(pid_t pid, GError **error)
{
    if (permission_to_record(pid))
        return true;
    if (errno == ESRCH)
        return error_set(error, "there is no process %d", pid);
    if (errno == ENOSYS)
        return error_set(
            error, "this kernel or container does not offer perf_event_open, so nothing can be recorded");
    if (errno != EACCES && errno != EPERM)
        return true;
    if (pid > 0 && permission_to_record(THIS_PROCESS))
        return error_set(error,
                         "no permission to record process %d; run callgrove as its owner, or with sudo", pid);
    return error_set(error,
                     "no permission to record; run `sudo sysctl kernel.perf_event_paranoid=%d`, and in a "
                     "container add the PERFMON capability",
                     pid == ALL_PROCESSES ? 0 : 1);
}

bool permission_to_see_kernel(void)
{
    struct perf_event_attr event = least_event();
    event.exclude_kernel = 0;
    return can_open(event, THIS_PROCESS);
}

bool kernel_records_build_ids(void)
{
    struct perf_event_attr event = least_event();
    event.build_id = 1;
    return can_open(event, THIS_PROCESS);
}

static bool has_shadowed_code(pid_t pid)
{
    g_autoptr(GArray) mappings = process_code_mappings(pid);
    for (guint i = 0; i < mappings->len; i++) {
        const struct code_mapping *mapping = &g_array_index(mappings, struct code_mapping, i);
        struct stat ours;
        if (stat(mapping->path, &ours) == 0 && ours.st_ino != mapping->inode)
            return true;
    }
    return false;
}

static bool can_enter_mounts_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/mnt", pid);
    const pid_t trial = fork();
    if (trial == 0)
        _exit(setns(open(path, O_RDONLY), CLONE_NEWNS) != 0);
    int status;
    return trial > 0 && waitpid(trial, &status, 0) == trial && status == 0;
}

static bool perf_enters_containers(void)
{
    g_autofree char *version = NULL;
    return g_spawn_command_line_sync("perf --version", &version, NULL, NULL, NULL) &&
           strverscmp(version, "perf version 6.1") >= 0;
}

bool perf_would_misread_build_ids(const GArray *pids)
{
    bool has_container = false;
    for (guint i = 0; i < pids->len; i++) {
        if (!has_shadowed_code(g_array_index(pids, pid_t, i)))
            continue;
        if (!can_enter_mounts_of(g_array_index(pids, pid_t, i)))
            return true;
        has_container = true;
    }
    return has_container && !perf_enters_containers();
}

/* Tracepoints need access to tracefs, which perf knows how to find, as well as the kernel's consent. */
static bool perf_records_scheduler(void)
{
    const char *words[] = {"perf",           "record",     "--output=-",
                           "--no-bpf-event", "--synth=no", "--event=sched:sched_switch,sched:sched_waking",
                           "true",           NULL};
    int status;
    return g_spawn_sync(NULL, (char **)words, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                        NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

enum wall_level permission_wall_level(void)
{
    if (!permission_to_see_kernel())
        return WALL_TIMES;
    return perf_records_scheduler() ? WALL_WAKE_UPS : WALL_STACKS;
}

static bool can_lock(size_t size)
{
    const size_t with_header = size + (size_t)getpagesize();
    const int descriptor = open_event(least_event(), THIS_PROCESS);
    if (descriptor < 0)
        return false;
    void *buffer = mmap(NULL, with_header, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return buffer != MAP_FAILED && munmap(buffer, with_header) == 0;
}

/* The limit is on the sum, so one buffer as large as all of perf's stands for them. */
size_t permitted_buffer_size(size_t wanted)
{
    const size_t cpus_rounded_up = (size_t)1 << g_bit_storage((gulong)sysconf(_SC_NPROCESSORS_ONLN) - 1);
    for (size_t size = MIN(wanted, LARGEST_TOTAL_BUFFER_SIZE / cpus_rounded_up); size > PERFS_OWN_BUFFER_SIZE;
         size /= 2)
        if (can_lock(size * cpus_rounded_up))
            return size;
    return 0;
}
