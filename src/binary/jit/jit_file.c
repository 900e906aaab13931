#include "binary/jit/jit_file.h"

#include "binary/files/candidates.h"
#include "binary/files/kept.h"
#include "binary/files/process.h"
#include "profile/name_location.h"

static char *kept_path(const struct code_source *source)
{
    if (!source->recording.id)
        return NULL;
    return source->kind == CODE_JIT
               ? kept_path_of_jit_map(source->recording.id, (uint32_t)source->first_pid)
               : kept_path_of_inode(source->recording.id, source->file.inode, source->path);
}

static char *process_path(const struct code_source *source)
{
    if (!process_is_recorded_one(source))
        return NULL;
    return source->kind == CODE_JIT ? process_jit_map_path(source->pid)
                                    : process_root_path(source->pid, source->path);
}

/* Takes over `candidate`, which may be NULL. */
static void choose_if_regular(char **chosen, struct stat *status, char *candidate)
{
    if (!*chosen && candidate && stat(candidate, status) == 0 && S_ISREG(status->st_mode))
        *chosen = candidate;
    else
        g_free(candidate);
}

/* A living process has the latest, even if a copy was kept: a JVM writes its map only when it is asked to. */
static char *find_file(const struct jit_file *file, struct stat *status)
{
    char *path = NULL;
    if (file->settings->symfs)
        choose_if_regular(&path, status, search_recorded_path(file->settings, file->source->path));
    choose_if_regular(&path, status, process_path(file->source));
    choose_if_regular(&path, status, kept_path(file->source));
    choose_if_regular(&path, status, search_recorded_path(file->settings, file->source->path));
    return path;
}

static bool is_unchanged(const struct stat *then, const struct stat *now)
{
    return then->st_ino == now->st_ino && then->st_size == now->st_size &&
           then->st_mtim.tv_sec == now->st_mtim.tv_sec && then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

/* The path through /proc is shown only where it leads to another file than the plain one. */
static const char *path_to_show(const struct jit_file *file, const char *path)
{
    struct stat plain;
    const bool is_plain = stat(file->source->path, &plain) == 0 && plain.st_dev == file->status.st_dev &&
                          plain.st_ino == file->status.st_ino;
    return name_pool_add(file->names, is_plain ? file->source->path : path);
}

bool jit_file_refresh(struct jit_file *file)
{
    HOLD_LOCK(&file->lock);
    struct stat status;
    struct mapped_file mapping;
    g_autofree char *path = find_file(file, &status);
    if (!path || (file->path && is_unchanged(&file->status, &status)) ||
        !mapped_file_open(&mapping, path, NULL))
        return false;
    file->status = mapping.status;
    file->path = path_to_show(file, path);
    /* A place in a dump never changes its name. */
    const bool has_new_names = file->map && jit_map_update(file->map, mapping.bytes, mapping.size);
    if (file->dump)
        file->is_damaged = !jit_dump_update(file->dump, mapping.bytes, mapping.size);
    mapped_file_close(&file->mapping);
    if (file->dump)
        file->mapping = mapping;
    else
        mapped_file_close(&mapping);
    return has_new_names;
}

static guint hash_level(const void *key)
{
    const struct source_level *level = key;
    return g_direct_hash(level->linkage_name) ^ g_direct_hash(level->file) * 31 ^ level->line;
}

static gboolean levels_equal(const void *left_key, const void *right_key)
{
    const struct source_level *left = left_key;
    const struct source_level *right = right_key;
    return left->linkage_name == right->linkage_name && left->file == right->file &&
           left->line == right->line;
}

struct jit_file *jit_file_new(const struct binary_settings *settings, const struct code_source *source,
                              struct name_pool *names)
{
    struct jit_file *file = g_new(struct jit_file, 1);
    *file = (struct jit_file){settings,
                              source,
                              names,
                              source->kind == CODE_JIT ? jit_map_new() : NULL,
                              source->kind == CODE_JIT ? NULL : jit_dump_new(source->path),
                              PTHREAD_MUTEX_INITIALIZER,
                              .levels = g_hash_table_new_full(hash_level, levels_equal, g_free, NULL)};
    jit_file_refresh(file);
    return file;
}

void jit_file_free(struct jit_file *file)
{
    if (!file)
        return;
    jit_map_free(file->map);
    jit_dump_free(file->dump);
    mapped_file_close(&file->mapping);
    g_hash_table_unref(file->levels);
    g_free(file);
}

struct binary_status jit_file_status(struct jit_file *file)
{
    HOLD_LOCK(&file->lock);
    struct binary_status status = {.symbols_from = file->path};
    if (!file->path) {
        g_autofree char *path = search_recorded_path(file->settings, file->source->path);
        status.state = BINARY_MISSING;
        status.problem = name_pool_take(file->names, g_strdup_printf("%s cannot be read", path));
    } else if (file->is_damaged) {
        status.state = BINARY_DAMAGED;
        status.problem =
            name_pool_take(file->names, g_strdup_printf("%s is not a sound jitdump", file->path));
    }
    return status;
}

time_t jit_file_modification_time(struct jit_file *file)
{
    HOLD_LOCK(&file->lock);
    return file->status.st_mtime;
}

bool jit_file_find(struct jit_file *file, uint64_t address, struct symbol *symbol)
{
    return file->map ? jit_map_find(file->map, address, symbol) : jit_dump_find(file->dump, address, symbol);
}

struct source_location jit_file_locate(struct jit_file *file, uint64_t address)
{
    struct symbol symbol;
    if (!jit_file_find(file, address, &symbol) || !symbol.linkage_name)
        return (struct source_location){0};
    struct source_level level = {symbol.linkage_name, .literal_name = true};
    if (!file->dump || !jit_dump_line(file->dump, address, &level.file, &level.line))
        level.file = name_pool_take(file->names, name_find_location(symbol.linkage_name, &level.line));
    if (!level.file)
        return (struct source_location){0};
    HOLD_LOCK(&file->lock);
    if (!g_hash_table_contains(file->levels, &level))
        g_hash_table_add(file->levels, g_memdup2(&level, sizeof level));
    return (struct source_location){1, g_hash_table_lookup(file->levels, &level)};
}
