#include "profile/module_name.h"

#include "base/text.h"

#include <string.h>

static const char DELETED_MARK[] = " (deleted)";

bool module_path_is_deleted(const char *path)
{
    return g_str_has_suffix(path, DELETED_MARK);
}

char *module_path_unmarked(const char *path)
{
    return g_strndup(path, strlen(path) - (module_path_is_deleted(path) ? strlen(DELETED_MARK) : 0));
}

char *module_name_of_jit(int32_t pid)
{
    return g_strdup_printf(JIT_MODULE_NAME " tid %d", pid);
}

char *module_name_of_user_path(const char *path, enum code_kind *kind)
{
    const char *base = text_base_name(path);
    if (g_str_has_prefix(base, "perf-") && g_str_has_suffix(base, ".map")) {
        *kind = CODE_JIT;
        return g_strdup_printf(JIT_MODULE_NAME " tid %.*s", (int)(strlen(base) - strlen("perf-.map")),
                               base + strlen("perf-"));
    }
    *kind = g_str_has_prefix(path, "[vdso") ? CODE_VDSO : path[0] == '[' || !path[0] ? CODE_NONE : CODE_FILE;
    return module_path_unmarked(path[0] ? base : "[unknown]");
}

/* The ".ko" of "name.ko" or "name.ko.xz". */
static const char *kernel_object_suffix(const char *base)
{
    const char *suffix = g_strrstr(base, ".ko");
    return suffix && (suffix[3] == '\0' || suffix[3] == '.') ? suffix : NULL;
}

static bool is_kernel_image(const char *path)
{
    return g_str_has_prefix(path, "[kernel") || g_str_has_prefix(text_base_name(path), "vmlinux");
}

char *module_name_of_kernel_path(const char *path, enum code_kind *kind)
{
    *kind = is_kernel_image(path) ? CODE_KERNEL : CODE_KERNEL_MODULE;
    if (*kind == CODE_KERNEL)
        return g_strdup("[kernel.kallsyms]");
    const char *base = text_base_name(path);
    const char *suffix = kernel_object_suffix(base);
    if (!suffix)
        return g_strdup(base);
    return g_strdelimit(g_strdup_printf("[%.*s]", (int)(suffix - base), base), "-", '_');
}

/* Stricter than the above, where the path is known to be the kernel's. */
bool module_path_is_kernel(const char *path)
{
    static const char *const MODULE_SUFFIXES[] = {".ko", ".ko.gz", ".ko.xz", ".ko.zst", NULL};
    const char *base = text_base_name(path);
    const char *suffix = kernel_object_suffix(base);
    return g_str_has_prefix(path, "[kernel") || g_str_has_prefix(path, "bpf_prog_") ||
           (suffix && g_strv_contains(MODULE_SUFFIXES, suffix)) || g_str_equal(base, "vmlinux") ||
           (g_str_has_prefix(base, "vmlinux-") && g_ascii_isdigit(base[strlen("vmlinux-")]));
}

bool module_name_is_jit(const char *name)
{
    return g_str_has_prefix(name, JIT_MODULE_NAME) || g_str_has_prefix(name, "jitted-");
}
