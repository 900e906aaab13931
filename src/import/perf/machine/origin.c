#include "import/perf/machine/origin.h"

#include "base/text.h"
#include "binary/files/identity.h"

#include <sys/stat.h>

/* With --kcore, perf writes a directory that holds "data" and "kcore_dir". */
static const char *find_kallsyms(struct recording *recording, int descriptor)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (!path || !g_str_equal(text_base_name(path), "data"))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *kallsyms = g_build_filename(folder, "kcore_dir", "kallsyms", NULL);
    return g_file_test(kallsyms, G_FILE_TEST_IS_REGULAR)
               ? string_pool_add(&recording->objects.paths, kallsyms)
               : NULL;
}

void origin_read_file(struct recording *recording, int descriptor)
{
    struct recording_origin *origin = &recording->objects.origin;
    const uint64_t duration =
        recording->last_time > recording->first_time ? recording->last_time - recording->first_time : 0;
    identity_date_recording(origin, descriptor, duration);
    origin->kallsyms = find_kallsyms(recording, descriptor);
}

void origin_read_pipe(struct recording *recording, int descriptor)
{
    struct recording_origin *origin = &recording->objects.origin;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        identity_date_recording(origin, descriptor, 0);
        /* The shell may have reused an older file for the output. */
        origin->started = 0;
        return;
    }
    recording->objects.may_be_live = true;
    if (recording->importer->is_live)
        origin->started = g_get_real_time() * 1000;
}
