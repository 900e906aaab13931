#include "annotate/source_cache.h"

#include "base/threads/lock.h"

struct source_cache {
    const struct binary_settings *settings;
    struct binary_set *binaries;
    pthread_mutex_t lock;
    GHashTable *files; /* by maps, module and path, since a warning depends on the build */
    _Atomic(const char *) maps;
};

struct source_cache *source_cache_new(const struct binary_settings *settings, struct binary_set *binaries)
{
    const struct source_cache cache = {
        settings, binaries, PTHREAD_MUTEX_INITIALIZER,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_file_free)};
    return g_memdup2(&cache, sizeof cache);
}

void source_cache_free(struct source_cache *cache)
{
    g_hash_table_unref(cache->files);
    g_free(cache);
}

struct binary *source_cache_binary(struct source_cache *cache, const struct annotated_site *site)
{
    return site->has_binary ? binary_set_get(cache->binaries, site->module) : NULL;
}

void source_cache_set_maps(struct source_cache *cache, const char *maps)
{
    atomic_store(&cache->maps, maps);
}

static struct source_file *load(struct source_cache *cache, const char *added_maps, const char *path,
                                const struct annotated_site *site)
{
    const struct saved_module *saved = binary_set_saved(cache->binaries, site->module);
    if (saved)
        return source_file_unpack(saved, path);
    g_auto(GStrv) added = g_strsplit(added_maps ? added_maps : "", "\n", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)added);
    for (const char *const *map = cache->settings->source_maps; map && *map; map++)
        g_strv_builder_add(builder, *map);
    g_auto(GStrv) maps = g_strv_builder_end(builder);
    struct binary_settings settings = *cache->settings;
    settings.source_maps = (const char *const *)maps;
    return source_file_load(&settings, path, source_cache_binary(cache, site), site->address);
}

const struct source_file *source_cache_get(struct source_cache *cache, const char *path,
                                           const struct annotated_site *site)
{
    const char *maps = atomic_load(&cache->maps);
    g_autofree char *key = g_strdup_printf("%p %u %s", (const void *)maps, site->module.index, path);
    HOLD_LOCK(&cache->lock);
    struct source_file *file = g_hash_table_lookup(cache->files, key);
    if (!file) {
        file = load(cache, maps, path, site);
        g_hash_table_insert(cache->files, g_steal_pointer(&key), file);
    }
    return file;
}

const char *source_cache_line(struct source_cache *cache, const struct source_position *position,
                              const char **problem)
{
    const struct annotated_site site = {position->module, position->address,
                                        .has_binary = position->has_binary};
    const struct source_file *file = position->file ? source_cache_get(cache, position->file, &site) : NULL;
    if (problem)
        *problem = file ? file->problem : NULL;
    if (!file || position->line < 1 || position->line > file->line_count)
        return NULL;
    const char *text = file->lines[position->line - 1].text;
    return text + strspn(text, " ");
}
