#include "cli/record/keep_copies.h"

#include "base/text.h"
#include "binary/files/host.h"
#include "binary/files/kept.h"
#include "cli/record/keep_sources.h"
#include "cli/record/kept_store.h"
#include "cli/record/process_tree.h"
#include "import/import.h"
#include "profile/module_name.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct keeper {
    const struct held_files *held;
    struct timespec started;
    struct kept_store store;
    GPtrArray *roots;     /* prefixes under which a recorded path may be: "" and then each container's */
    GPtrArray *ambiguous; /* paths of copies that would stand for two files */
    GError *error;
};

static void note_failure(struct keeper *keeper, const char *name, GError *error)
{
    if (error && !keeper->error)
        error_set(&keeper->error, "no copy of %s is kept: %s", name, error->message);
    g_clear_error(&error);
}

static void keep_descriptor(struct keeper *keeper, const char *path, int descriptor, const char *name)
{
    GError *error = NULL;
    kept_store_copy(&keeper->store, path, descriptor, &error);
    note_failure(keeper, name, error);
}

static void keep_bytes(struct keeper *keeper, const char *path, const void *bytes, size_t size,
                       const char *name)
{
    GError *error = NULL;
    kept_store_write(&keeper->store, path, bytes, size, &error);
    note_failure(keeper, name, error);
}

static bool is_before(struct timespec left, struct timespec right)
{
    return left.tv_sec != right.tv_sec ? left.tv_sec < right.tv_sec : left.tv_nsec < right.tv_nsec;
}

/* Executables and libraries */

static bool was_overwritten(const struct held_file *file)
{
    struct stat now;
    return fstat(file->descriptor, &now) != 0 || now.st_size != file->status.st_size ||
           is_before(file->status.st_mtim, now.st_mtim) || is_before(now.st_mtim, file->status.st_mtim);
}

/* A file that is deleted passes its inode number on, often to its next build. */
static bool is_other_generation(const struct held_file *file, const struct code_source *module)
{
    long generation = 0;
    return module->file.generation && ioctl(file->descriptor, FS_IOC_GETVERSION, &generation) == 0 &&
           (uint32_t)generation != module->file.generation;
}

/* Under chroot the recorded path lacks the folders above the root, so only base names are compared. */
static bool is_file_of(const struct held_file *file, const struct code_source *module, const char *path)
{
    if (module->build_id.size)
        return build_id_equal(&file->build_id, &module->build_id);
    return file->inode == module->file.inode && g_str_equal(text_base_name(file->path), text_base_name(path));
}

static const struct held_file *find_held(const struct keeper *keeper, const struct code_source *module,
                                         const char *path)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, keeper->held->files);
    for (void *file; g_hash_table_iter_next(&files, NULL, &file);)
        if (is_file_of(file, module, path) && !was_overwritten(file))
            return file;
    return NULL;
}

/* Without a build id, the file must have the recorded inode and be unchanged since before the recording. */
static bool is_recorded_file(const struct keeper *keeper, const struct code_source *module, int descriptor,
                             const struct stat *status)
{
    if (!module->build_id.size)
        return status->st_ino == module->file.inode && !is_before(keeper->started, status->st_ctim);
    const struct build_id id = build_id_of_descriptor(descriptor);
    return build_id_equal(&id, &module->build_id);
}

/* A descriptor of the recorded file if it is at `path` under that root, or else -1. */
static int open_in_root(const struct keeper *keeper, const struct code_source *module, const char *path,
                        guint root)
{
    g_autofree char *candidate = g_strconcat(g_ptr_array_index(keeper->roots, root), path, NULL);
    struct stat status;
    const int descriptor = open_regular_file(candidate, &status);
    if (descriptor < 0 || is_recorded_file(keeper, module, descriptor, &status))
        return descriptor;
    close(descriptor);
    return -1;
}

/* Looks for `path` under the roots from `first_root` on, and says whether it was there. */
static bool keep_from_roots(struct keeper *keeper, const struct code_source *module, const char *path,
                            guint first_root, const char *kept_path)
{
    for (guint i = first_root; i < keeper->roots->len; i++) {
        const int descriptor = open_in_root(keeper, module, path, i);
        if (descriptor >= 0) {
            keep_descriptor(keeper, kept_path, descriptor, path);
            close(descriptor);
            return true;
        }
    }
    return false;
}

static const char *container_root_of(const struct keeper *keeper, const struct code_source *module)
{
    for (guint i = 1; module->kind == CODE_FILE && i < keeper->roots->len; i++) {
        const int descriptor = open_in_root(keeper, module, module->path, i);
        if (descriptor >= 0) {
            close(descriptor);
            return g_ptr_array_index(keeper->roots, i);
        }
    }
    return NULL;
}

/* Only a container's, since this machine's debug files are found where they are. */
static void keep_debug_file(struct keeper *keeper, const struct code_source *module, const char *path)
{
    char id[BUILD_ID_TEXT_SIZE];
    build_id_format(&module->build_id, id);
    g_autofree char *kept_path = kept_path_of_build(&module->build_id, ".debug");
    g_autofree char *installed = g_strdup_printf("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
    g_autofree char *beside = g_strconcat(path, ".debug", NULL);
    if (!kept_store_touch(kept_path) && !g_file_test(installed, G_FILE_TEST_EXISTS) &&
        !keep_from_roots(keeper, module, installed, 1, kept_path))
        keep_from_roots(keeper, module, beside, 1, kept_path);
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static void keep_file(struct keeper *keeper, const struct code_source *module)
{
    g_autofree char *path = module_path_unmarked(module->path);
    g_autofree char *kept_path =
        module->build_id.size ? kept_path_of_build(&module->build_id, "")
                              : kept_path_of_inode(keeper->held->recording_id, module->file.inode, path);
    const struct held_file *file = find_held(keeper, module, path);
    if (file && is_other_generation(file, module)) {
        g_ptr_array_add(keeper->ambiguous, g_steal_pointer(&kept_path));
        return;
    }
    const bool is_kept = kept_store_touch(kept_path);
    /* A stripped file has the id of the full one, which is the better to have. */
    if (file && (!is_kept || size_of(kept_path) < file->status.st_size))
        keep_descriptor(keeper, kept_path, file->descriptor, path);
    else if (!is_kept)
        keep_from_roots(keeper, module, path, 0, kept_path);
    if (module->build_id.size)
        keep_debug_file(keeper, module, path);
}

/* The kernel */

/* Kernel modules move at each boot. Without permission, /proc/kallsyms has only zeros for addresses. */
static void keep_kallsyms(struct keeper *keeper, const struct code_source *module)
{
    g_autofree char *path = kept_path_of_build(&module->kernel_build_id, ".kallsyms");
    struct stat status;
    if (kept_store_touch(path) && stat(path, &status) == 0 && status.st_mtime > process_start_time(1))
        return;
    g_autofree char *text = NULL;
    size_t size;
    if (g_file_get_contents("/proc/kallsyms", &text, &size, NULL) && strstr(text, " _text\n") &&
        !strstr(text, "00000000 T _text\n"))
        keep_bytes(keeper, path, text, size, "/proc/kallsyms");
}

static void keep_vdso(struct keeper *keeper, const struct code_source *module)
{
    g_autofree char *path = kept_path_of_build(&module->kernel_build_id, ".vdso");
    struct elf_file *vdso = kept_store_touch(path) ? NULL : host_copy_vdso();
    if (vdso)
        keep_bytes(keeper, path, vdso->bytes, vdso->size, "[vdso]");
    elf_file_free(vdso);
}

/* The recording */

static void keep_module(struct keeper *keeper, const struct code_source *module)
{
    if (module->kind == CODE_FILE)
        keep_file(keeper, module);
    else if (module->kind == CODE_KERNEL && module->kernel_build_id.size)
        keep_kallsyms(keeper, module);
    else if (module->kind == CODE_VDSO && module->kernel_build_id.size)
        keep_vdso(keeper, module);
}

/* Only loading tells which files have frames, among them those of processes too brief to be seen. */
static void keep_modules(struct keeper *keeper, const char *recording)
{
    const struct binary_settings settings = {0};
    struct builder builder;
    builder_init(&builder);
    const struct importer importer = {.builder = &builder,
                                      .binaries = binary_set_new(&builder.profile, &settings)};
    import_path(&importer, recording, SIDE_NEW, NULL);
    builder_finish(&builder);
    const uint32_t count = tuple_table_count(&builder.profile.modules);
    g_autofree const char **roots = g_new(const char *, count);
    for (module_id module = {0}; module.index < count; module.index++) {
        keep_module(keeper, profile_module(&builder.profile, module));
        roots[module.index] = container_root_of(keeper, profile_module(&builder.profile, module));
    }
    keep_sources(&keeper->store, &builder.profile, importer.binaries, roots);
    binary_set_free(importer.binaries);
    builder_deinit(&builder);
}

static void keep_jit_file(void *path, void *descriptor, void *keeper)
{
    keep_descriptor(keeper, path, GPOINTER_TO_INT(descriptor), "a JIT's map");
}

static void add_root(void *key G_GNUC_UNUSED, void *descriptor, void *roots)
{
    g_ptr_array_add(roots, g_strdup_printf("/proc/self/fd/%d", GPOINTER_TO_INT(descriptor)));
}

bool keep_copies(const struct held_files *held, const char *recording, struct timespec started,
                 uint64_t limit, GError **error)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(roots, g_strdup(""));
    g_hash_table_foreach(held->roots, add_root, roots);
    g_autoptr(GPtrArray) ambiguous = g_ptr_array_new_with_free_func(g_free);
    struct keeper keeper = {.held = held, .started = started, .roots = roots, .ambiguous = ambiguous};
    kept_store_init(&keeper.store, limit);
    g_hash_table_foreach(held->jit_files, keep_jit_file, &keeper);
    keep_modules(&keeper, recording);
    for (guint i = 0; i < ambiguous->len; i++)
        unlink(g_ptr_array_index(ambiguous, i));
    kept_store_deinit(&keeper.store);
    if (keeper.error)
        g_propagate_error(error, keeper.error);
    return !keeper.error;
}
