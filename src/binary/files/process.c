#include "binary/files/process.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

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
