#include "binary/files/process.h"

#include "binary/files/identity.h"
#include "profile/module_name.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

char *process_root_path(int32_t pid, const char *path)
{
    return g_strdup_printf("/proc/%d/root%s%s", pid, path[0] == '/' ? "" : "/", path);
}

/* The line lists a pid for each namespace, the innermost last. */
static long innermost_pid(const char *status, long outer_pid)
{
    static const char LABEL[] = "\nNSpid:";
    char *at = strstr(status, LABEL);
    long pid = outer_pid;
    for (at = at ? at + strlen(LABEL) : NULL; at && *at == '\t';)
        pid = strtol(at, &at, 10);
    return pid;
}

char *process_jit_map_path(int32_t pid)
{
    g_autofree char *status_path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *status = NULL;
    if (!g_file_get_contents(status_path, &status, NULL, NULL))
        return NULL;
    g_autofree char *path = g_strdup_printf("/tmp/perf-%ld.map", innermost_pid(status, pid));
    return process_root_path(pid, path);
}

/* In seconds since 1970. False if there is no such process. */
static bool read_start_time(int32_t pid, double *started)
{
    /* Counted from the name, which can hold anything, and ends with the last parenthesis. */
    enum { START_TIME_FIELD = 20 };
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !strrchr(text, ')'))
        return false;
    g_auto(GStrv) fields = g_strsplit(strrchr(text, ')'), " ", 0);
    struct timespec uptime;
    if (g_strv_length(fields) <= START_TIME_FIELD || clock_gettime(CLOCK_BOOTTIME, &uptime) != 0)
        return false;
    const double booted =
        (double)g_get_real_time() / 1e6 - (double)uptime.tv_sec - (double)uptime.tv_nsec / 1e9;
    *started = booted + g_ascii_strtod(fields[START_TIME_FIELD], NULL) / (double)sysconf(_SC_CLK_TCK);
    return true;
}

static bool is_alive_since(int32_t pid, const struct recording_origin *recording)
{
    const double clock_slack = 1;
    double started;
    return pid > 0 && identity_may_be_this_host(recording) && read_start_time(pid, &started) &&
           (!recording->ended || started <= (double)recording->ended / 1e9 + clock_slack);
}

bool process_is_recorded_one(const struct code_source *source)
{
    return is_alive_since(source->pid, &source->recording);
}

static int32_t living_pid(const struct code_source *source)
{
    if (process_is_recorded_one(source))
        return source->pid;
    return is_alive_since(source->first_pid, &source->recording) ? source->first_pid : 0;
}

char *process_root_of(const struct code_source *source)
{
    const int32_t pid = living_pid(source);
    return pid ? process_root_path(pid, "/") : NULL;
}

char **process_paths_of(const struct code_source *source)
{
    GPtrArray *paths = g_ptr_array_new();
    const int32_t pid = living_pid(source);
    if (pid) {
        g_autofree char *path = module_path_unmarked(source->path);
        g_ptr_array_add(paths, process_root_path(pid, path));
        /* The first is open to the process's owner, and the second only to root. */
        g_ptr_array_add(paths, g_strdup_printf("/proc/%d/exe", pid));
        g_ptr_array_add(paths, g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid,
                                               source->mapping_start, source->mapping_end));
    }
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}
