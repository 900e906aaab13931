#include "annotate/source_cache.h"

#include "base/threads/lock.h"

struct source_cache {
    const struct binary_settings *settings;
    struct binary_set *binaries;
    pthread_mutex_t lock;
    GHashTable *files; /* by module and path, since a warning depends on the build */
};

struct source_cache *source_cache_new(const struct binary_settings *settings, struct binary_set *binaries)
{
    const struct source_cache cache = {
        settings, binaries, PTHREAD_MUTEX_INITIALIZER,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_file_free)};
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

const struct source_file *source_cache_get(struct source_cache *cache, const char *path,
                                           const struct annotated_site *site)
{
    g_autofree char *key = g_strdup_printf("%u %s", site->module.index, path);
    HOLD_LOCK(&cache->lock);
    struct source_file *file = g_hash_table_lookup(cache->files, key);
    if (!file) {
        file = source_file_load(cache->settings, path, source_cache_binary(cache, site), site->address);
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
