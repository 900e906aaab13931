#include "cli/record/keep_sources.h"

#include "analysis/my_code/origins.h"
#include "base/compare.h"
#include "binary/addr2line.h"
#include "binary/files/kept.h"
#include "binary/source_file.h"
#include "cli/record/held_files.h"

#include <unistd.h>

struct source_keeper {
    struct kept_store *store;
    const struct code_source *module;
    struct binary *binary;
    const char *root; /* of the module's container, or NULL */
    GHashTable *seen; /* the module's paths */
};

static void keep_source(struct source_keeper *keeper, const char *path, uint64_t address)
{
    if (!path || !g_hash_table_add(keeper->seen, (void *)path) || file_origin(path) == FILE_OF_LIBRARY)
        return;
    g_autofree char *kept_path = kept_path_of_source(keeper->module, path);
    if (!kept_path || kept_store_touch(kept_path))
        return;
    struct source_file *file =
        source_file_load(&(struct binary_settings){.symfs = keeper->root}, path, keeper->binary, address);
    /* A file that was found by the tail of its path may be any other of that name. */
    g_autofree char *inside = g_build_filename(keeper->root ? keeper->root : "/", path, NULL);
    const bool is_compiled =
        file->path && !file->problem && (g_str_equal(file->path, path) || g_str_equal(file->path, inside));
    struct stat status;
    const int descriptor = is_compiled ? open_regular_file(file->path, &status) : -1;
    if (descriptor >= 0) {
        kept_store_copy(keeper->store, kept_path, descriptor, NULL);
        close(descriptor);
    }
    source_file_free(file);
}

static void keep_sources_of_frame(struct source_keeper *keeper, const struct frame *frame)
{
    const uint64_t address = binary_address_of_place(keeper->binary, frame->place);
    const struct source_location location = binary_locate(keeper->binary, address);
    for (uint32_t i = 0; i < location.count; i++)
        keep_source(keeper, location.levels[i].file, address);
}

static int compare_frames(const void *left_frame, const void *right_frame)
{
    const struct frame *left = left_frame;
    const struct frame *right = right_frame;
    const int order = COMPARE(left->module.index, right->module.index);
    return order ? order : COMPARE(left->place, right->place);
}

/* In address order, which is the fastest to resolve. */
static GArray *list_frames(const struct profile *profile)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    for (frame_id id = {0}; id.index < tuple_table_count(&profile->frames); id.index++) {
        const struct frame *frame = profile_frame(profile, id);
        const struct code_source *module = profile_module(profile, frame->module);
        if (module->kind != CODE_NONE && module_origin(module) != MODULE_OF_SYSTEM &&
            module_origin(module) != MODULE_INSTALLED)
            g_array_append_vals(frames, frame, 1);
    }
    g_array_sort(frames, compare_frames);
    return frames;
}

void keep_sources(struct kept_store *store, const struct profile *profile, struct binary_set *binaries,
                  const char *const *roots)
{
    g_autoptr(GArray) frames = list_frames(profile);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct source_keeper keeper = {store, .seen = seen};
    for (guint i = 0; i < frames->len; i++) {
        const struct frame *frame = &g_array_index(frames, struct frame, i);
        if (keeper.module != profile_module(profile, frame->module)) {
            keeper.module = profile_module(profile, frame->module);
            keeper.binary = binary_set_get(binaries, frame->module);
            keeper.root = roots[frame->module.index];
            g_hash_table_remove_all(seen);
        }
        if (keeper.binary)
            keep_sources_of_frame(&keeper, frame);
    }
}
