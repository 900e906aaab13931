#include "binary/files/kept.h"

#include "profile/module_name.h"

#include <glib.h>
#include <inttypes.h>

char *kept_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "callgrove", "kept", NULL);
}

char *kept_path_of_build(const struct build_id *id, const char *suffix)
{
    g_autofree char *folder = kept_folder();
    const struct build_id recorded = build_id_from_bytes(id->bytes, id->size);
    char text[BUILD_ID_TEXT_SIZE];
    return g_strdup_printf("%s/%s%s", folder, build_id_format(&recorded, text), suffix);
}

char *kept_path_of_inode(const char *recording_id, uint64_t inode, const char *path)
{
    g_autofree char *folder = kept_folder();
    g_autofree char *plain = module_path_unmarked(path);
    return g_strdup_printf("%s/%s-%" PRIu64 "-%08x", folder, recording_id, inode, g_str_hash(plain));
}

char *kept_path_of_source(const struct code_source *module, const char *path)
{
    const bool has_source =
        module->kind == CODE_FILE || module->kind == CODE_JIT || module->kind == CODE_JIT_DUMP;
    if (!has_source || (!module->build_id.size && !module->recording.id))
        return NULL;
    g_autofree char *build = module->build_id.size
                                 ? kept_path_of_build(&module->build_id, "")
                                 : kept_path_of_inode(module->recording.id, module->file.inode, module->path);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, path, -1);
    return g_strdup_printf("%s-%s.source", build, digest);
}

char *kept_path_of_jit_map(const char *recording_id, uint32_t pid)
{
    g_autofree char *folder = kept_folder();
    return g_strdup_printf("%s/%s-%u.map", folder, recording_id, pid);
}
