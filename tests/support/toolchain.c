#include "tests/support/toolchain.h"

#include "tests/support/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

static const char *keep(struct toolchain *toolchain, char *string)
{
    g_ptr_array_add(toolchain->kept, string);
    return string;
}

struct toolchain *toolchain_new(void)
{
    struct toolchain *toolchain = g_new(struct toolchain, 1);
    *toolchain = (struct toolchain){g_dir_make_tmp("callgrove-test-XXXXXX", NULL),
                                    g_canonicalize_filename("tests/programs", NULL),
                                    g_ptr_array_new_with_free_func(g_free)};
    assert_non_null(toolchain->folder);
    return toolchain;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *position G_GNUC_UNUSED)
{
    return remove(path);
}

void toolchain_free(struct toolchain *toolchain)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(toolchain->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_ptr_array_unref(toolchain->kept);
    g_free(toolchain->programs);
    g_free(toolchain->folder);
    g_free(toolchain);
}

const char *toolchain_run(struct toolchain *toolchain, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *command = g_strdup_vprintf(format, values);
    va_end(values);
    const char *arguments[] = {"/bin/sh", "-ec", command, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PROGRAMS", toolchain->programs, true);
    char *output = NULL;
    g_autofree char *complaints = NULL;
    int status = -1;
    g_spawn_sync(toolchain->folder, (char **)arguments, environment, G_SPAWN_DEFAULT, NULL, NULL, &output,
                 &complaints, &status, NULL);
    if (status != 0)
        fail_msg("`%s` failed: %s", command, complaints ? complaints : "it could not be started");
    return keep(toolchain, output);
}

const char *toolchain_path(struct toolchain *toolchain, const char *name)
{
    return keep(toolchain, g_build_filename(toolchain->folder, name, NULL));
}

const char *toolchain_write(struct toolchain *toolchain, const char *name, const char *text)
{
    const char *path = toolchain_path(toolchain, name);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    return path;
}

unsigned toolchain_marked_line(struct toolchain *toolchain, const char *source, const char *marker)
{
    g_autofree char *path = g_build_filename(toolchain->programs, source, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *wanted = g_strconcat("@", marker, " ", NULL);
    const char *found = strstr(text, wanted);
    if (!found)
        fail_msg("%s has no line marked %s", source, wanted);
    unsigned line = 1;
    for (const char *at = text; at < found; at++)
        line += *at == '\n';
    return line;
}
