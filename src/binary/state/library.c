#include "binary/state/library.h"

#include "base/threads/lock.h"

struct binary_library {
    const struct binary_settings *settings;
    pthread_mutex_t lock;
    GHashTable *kallsyms; /* by path; NULL for those that cannot be read */
};

static void free_kallsyms(void *kallsyms)
{
    kallsyms_free(kallsyms);
}

struct binary_library *binary_library_new(const struct binary_settings *settings)
{
    struct binary_library *library = g_new0(struct binary_library, 1);
    library->settings = settings;
    /* Asked for before the workers do: GLib keeps these under a lock that ThreadSanitizer cannot see. */
    g_get_home_dir();
    g_get_user_cache_dir();
    pthread_mutex_init(&library->lock, NULL);
    library->kallsyms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_kallsyms);
    return library;
}

void binary_library_free(struct binary_library *library)
{
    if (!library)
        return;
    g_hash_table_unref(library->kallsyms);
    pthread_mutex_destroy(&library->lock);
    g_free(library);
}

const struct binary_settings *binary_library_settings(const struct binary_library *library)
{
    return library->settings;
}

static struct kallsyms *read_kallsyms(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    /* The default for /proc is a system call for each kilobyte. */
    char buffer[1 << 16];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    struct kallsyms *kallsyms = kallsyms_read(file);
    fclose(file);
    return kallsyms;
}

const struct kallsyms *binary_library_kallsyms(struct binary_library *library, const char *path)
{
    HOLD_LOCK(&library->lock);
    if (!g_hash_table_contains(library->kallsyms, path))
        g_hash_table_insert(library->kallsyms, g_strdup(path), read_kallsyms(path));
    return g_hash_table_lookup(library->kallsyms, path);
}
