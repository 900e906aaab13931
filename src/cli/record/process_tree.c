#include "cli/record/process_tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

/* Counted from the process's state, which follows its name in /proc/PID/stat. */
enum { START_TIME_FIELD = 19 };

/* The columns of /proc/PID/maps. */
enum { MAPS_RANGE, MAPS_PROTECTION, MAPS_OFFSET, MAPS_DEVICE, MAPS_INODE, MAPS_PATH, MAPS_COLUMNS };

/* NULL if the process has gone. */
static char *process_read(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static GArray *list_numbered_entries(const char *path)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_ascii_isdigit(name[0]))
            g_array_append_vals(numbers, &(pid_t){(pid_t)strtol(name, NULL, 10)}, 1);
    return numbers;
}

GArray *process_list_all(void)
{
    return list_numbered_entries("/proc");
}

/* The kernel lists a child under the thread that forked it. */
GArray *process_children(pid_t pid)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GArray) threads = list_numbered_entries(path);
    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *name = g_strdup_printf("task/%d/children", g_array_index(threads, pid_t, i));
        g_autofree char *list = process_read(pid, name);
        char *at = list;
        for (pid_t child; list && (child = (pid_t)strtol(at, &at, 10)) > 0;)
            g_array_append_val(children, child);
    }
    return children;
}

static void add_unseen(GArray *all, GHashTable *seen, const GArray *pids)
{
    for (guint i = 0; i < pids->len; i++)
        if (g_hash_table_add(seen, GINT_TO_POINTER(g_array_index(pids, pid_t, i))))
            g_array_append_val(all, g_array_index(pids, pid_t, i));
}

GArray *process_descendants(const GArray *roots, pid_t left_out)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_unseen(all, seen, roots);
    g_hash_table_add(seen, GINT_TO_POINTER(left_out));
    for (guint i = 0; i < all->len; i++) {
        g_autoptr(GArray) children = process_children(g_array_index(all, pid_t, i));
        add_unseen(all, seen, children);
    }
    return all;
}

static bool is_executable_mapping(const char *line)
{
    const char *protection = strchr(line, ' ');
    return protection && strnlen(protection, strlen(" r-x")) == strlen(" r-x") && protection[3] == 'x';
}

static void add_mapping(GArray *mappings, const char *line)
{
    g_auto(GStrv) columns = g_strsplit(line, " ", MAPS_COLUMNS);
    if (g_strv_length(columns) < MAPS_COLUMNS || g_strchug(columns[MAPS_PATH])[0] != '/')
        return;
    struct code_mapping mapping = {.inode = strtoull(columns[MAPS_INODE], NULL, 10),
                                   .path = g_strdup(columns[MAPS_PATH])};
    char *rest;
    mapping.start = strtoull(columns[MAPS_RANGE], &rest, 16);
    mapping.end = strtoull(rest + strlen("-"), NULL, 16);
    const unsigned major = (unsigned)strtoul(columns[MAPS_DEVICE], &rest, 16);
    mapping.device = makedev(major, (unsigned)strtoul(rest + strlen(":"), NULL, 16));
    g_array_append_val(mappings, mapping);
}

static void clear_mapping(void *mapping)
{
    g_free(((struct code_mapping *)mapping)->path);
}

GArray *process_code_mappings(pid_t pid)
{
    GArray *mappings = g_array_new(FALSE, FALSE, sizeof(struct code_mapping));
    g_array_set_clear_func(mappings, clear_mapping);
    g_autofree char *maps = process_read(pid, "maps");
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
        if (is_executable_mapping(line))
            add_mapping(mappings, line);
    return mappings;
}

time_t process_start_time(pid_t pid)
{
    g_autofree char *line = process_read(pid, "stat");
    const char *name_end = line ? strrchr(line, ')') : NULL;
    g_auto(GStrv) fields = name_end ? g_strsplit(name_end + strlen(") "), " ", -1) : NULL;
    if (!fields || g_strv_length(fields) <= START_TIME_FIELD)
        return 0;
    struct timespec since_boot;
    clock_gettime(CLOCK_BOOTTIME, &since_boot);
    return time(NULL) - since_boot.tv_sec +
           strtoll(fields[START_TIME_FIELD], NULL, 10) / sysconf(_SC_CLK_TCK);
}

bool pids_contain(const GArray *pids, pid_t pid)
{
    for (guint i = 0; i < pids->len; i++)
        if (g_array_index(pids, pid_t, i) == pid)
            return true;
    return false;
}

char *pids_join(const GArray *pids)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < pids->len; i++)
        g_string_append_printf(text, "%s%d", i ? "," : "", g_array_index(pids, pid_t, i));
    return g_string_free(text, FALSE);
}
