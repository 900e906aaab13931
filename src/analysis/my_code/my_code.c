#include "analysis/my_code/origins.h"
#include "analysis/my_code/private_fields.h"

#include <string.h>

enum { ORIGIN_BITS = 2 };

static struct scope amendments_of(const struct scope *scope)
{
    struct scope amendments = {0};
    for (uint32_t i = 0; i < scope->filter_count; i++)
        if (scope->filters[i]->effect == DECIDES_MY_CODE)
            scope_add_filter(&amendments, scope->filters[i]);
    return amendments;
}

struct my_code *my_code_new(const struct scope *scope, struct frame_symbols *symbols)
{
    struct my_code *mine = g_new(struct my_code, 1);
    *mine = (struct my_code){.amendments = amendments_of(scope),
                             .symbols = symbols,
                             .has_paths = scope_find_filter(scope, FILTER_MY_PATHS) != NULL};
    refcount_init(&mine->refcount);
    return mine;
}

struct my_code *my_code_new_like(struct my_code *other, const struct scope *scope)
{
    const struct scope amendments = amendments_of(scope);
    if (!scope_equal(&amendments, &other->amendments))
        return my_code_new(scope, other->symbols);
    refcount_retain(&other->refcount);
    return other;
}

void my_code_release(struct my_code *mine)
{
    if (!refcount_release(&mine->refcount))
        return;
    key_map_deinit(&mine->verdict_of_file);
    key_map_deinit(&mine->origin_of_module);
    g_free(mine->votes);
    g_free(mine);
}

/* A relative folder is found at any depth, since it may be relative to wherever the compiler ran. */
static bool is_under(const char *path, const char *folder)
{
    g_autofree char *plain_path = g_canonicalize_filename(path, "/");
    g_autofree char *plain_folder = g_canonicalize_filename(folder, "/");
    g_autofree char *from_here = g_canonicalize_filename(folder, NULL);
    g_autofree char *ended = g_strconcat(plain_path, "/", NULL);
    g_autofree char *as_given = g_strconcat(plain_folder, plain_folder[1] ? "/" : "", NULL);
    g_autofree char *as_absolute = g_strconcat(from_here, from_here[1] ? "/" : "", NULL);
    if (folder[0] != '/' && plain_folder[1] && strstr(ended, as_given))
        return true;
    return path[0] == '/' ? g_str_has_prefix(ended, as_absolute) : g_str_equal(folder, ".");
}

/* One more than the index of the last filter that names the file, or else the module; 0 if none does. */
static uint32_t find_amendment(const struct scope *scope, const char *file, const char *module)
{
    for (uint32_t i = scope->filter_count; i > 0; i--) {
        const struct filter *filter = scope->filters[i - 1];
        for (char **name = filter->names; filter->effect == DECIDES_MY_CODE && *name; name++)
            if (**name && (file ? is_under(file, *name) : g_str_equal(module, *name)))
                return i;
    }
    return 0;
}

static void add_vote(struct my_code *mine, struct function_votes *votes, const char *file)
{
    uint32_t verdict = key_map_get(&mine->verdict_of_file, (uintptr_t)file);
    if (verdict == KEY_MAP_ABSENT) {
        verdict = find_amendment(&mine->amendments, file, NULL) << ORIGIN_BITS | file_origin(file);
        key_map_set(&mine->verdict_of_file, (uintptr_t)file, verdict);
    }
    const enum file_origin origin = verdict & ((1 << ORIGIN_BITS) - 1);
    votes->for_user += origin == FILE_OF_USER;
    votes->for_distribution += origin == FILE_OF_DISTRIBUTION;
    votes->for_library += origin == FILE_OF_LIBRARY;
    votes->amendment = MAX(votes->amendment, verdict >> ORIGIN_BITS);
    votes->file = origin != FILE_OF_LIBRARY || !votes->file ? file : votes->file;
}

static enum module_origin origin_of(struct my_code *mine, const struct function *function)
{
    uint32_t origin = key_map_get(&mine->origin_of_module, function->module.index);
    if (origin == KEY_MAP_ABSENT) {
        origin = module_origin(profile_module(mine->symbols->profile, function->module));
        key_map_set(&mine->origin_of_module, function->module.index, origin);
    }
    return origin;
}

static bool is_go_library(const struct function *function, const struct function_votes *votes)
{
    return file_is_of_go(votes->file) &&
           ((name_is_of_go_library(function->brief) && file_may_be_of_go_library(votes->file)) ||
            !strchr(function->brief, '.'));
}

static bool qualifies_by_source(struct my_code *mine, function_id id)
{
    const struct function *function = frame_symbols_function(mine->symbols, id);
    const struct function_votes *votes = &mine->votes[id.index];
    if (votes->file && (!votes->for_user || votes->for_user < votes->for_library + votes->for_distribution))
        return false;
    const enum code_kind kind = profile_module(mine->symbols->profile, function->module)->kind;
    /* A JIT compiles nothing but the program and the libraries of its language. */
    if (!votes->file)
        return (kind == CODE_JIT || kind == CODE_JIT_DUMP) && !name_is_of_runtime(function->brief);
    const enum module_origin origin = origin_of(mine, function);
    return origin != MODULE_OF_SYSTEM && origin != MODULE_INSTALLED && !is_go_library(function, votes);
}

static bool qualifies_by_executable(struct my_code *mine, function_id id)
{
    const struct function *function = frame_symbols_function(mine->symbols, id);
    const struct function_votes *votes = &mine->votes[id.index];
    const enum module_origin origin = origin_of(mine, function);
    if (origin != MODULE_EXECUTABLE && origin != MODULE_INSTALLED)
        return false;
    if (!votes->file)
        return !name_is_of_runtime(function->brief);
    /* Go's own tools have their source in its tree, so there only the package tells. */
    if (file_is_of_go(votes->file) &&
        (g_str_has_prefix(function->brief, "cmd/") || g_str_has_prefix(function->brief, "main.")))
        return true;
    return votes->for_user + votes->for_distribution >= votes->for_library && !is_go_library(function, votes);
}

void my_code_count_votes(struct my_code *mine)
{
    const struct frame_symbols *symbols = mine->symbols;
    const uint64_t version = symbols->naming_version + symbols->detail_version;
    const uint32_t count = tuple_table_count(&symbols->functions);
    if (mine->votes && mine->version == version && mine->function_count == count)
        return;
    g_free(mine->votes);
    mine->votes = g_new0(struct function_votes, (size_t)count + 1);
    mine->version = version;
    mine->function_count = count;
    mine->description = NULL;
    for (const struct site *site = symbols->sites; site < symbols->sites + symbols->site_count; site++) {
        if (symbols->sites_of_frame[site->frame.index].state != DETAIL_KNOWN)
            continue;
        const char *file = frame_symbols_line(symbols, site->line)->file;
        mine->votes[site->function.index].is_resolved = true;
        if (file)
            add_vote(mine, &mine->votes[site->function.index], file);
    }
    mine->is_by_executable = !mine->has_paths;
    for (function_id id = {0}; id.index < count && mine->is_by_executable; id.index++)
        mine->is_by_executable = !qualifies_by_source(mine, id);
}

static bool judge(struct my_code *mine, function_id id)
{
    const struct function *function = frame_symbols_function(mine->symbols, id);
    const struct function_votes *votes = &mine->votes[id.index];
    const uint32_t by_module = find_amendment(&mine->amendments, NULL, function->identity.module);
    const uint32_t amendment = MAX(votes->amendment, by_module);
    /* To claim a module is not to claim the system's templates that were compiled into it. */
    const bool is_borrowed = by_module > votes->amendment &&
                             votes->for_library > votes->for_user + votes->for_distribution &&
                             origin_of(mine, function) != MODULE_OF_SYSTEM;
    if (amendment)
        return mine->amendments.filters[amendment - 1]->kind != FILTER_NOT_MINE && !is_borrowed;
    if (mine->has_paths)
        return false;
    /* Until its lines have been read, this is the best guess. */
    if (!votes->is_resolved && origin_of(mine, function) == MODULE_EXECUTABLE)
        return qualifies_by_executable(mine, id);
    return mine->is_by_executable ? qualifies_by_executable(mine, id) : qualifies_by_source(mine, id);
}

bool my_code_has(struct my_code *mine, function_id function)
{
    my_code_count_votes(mine);
    struct function_votes *votes = &mine->votes[function.index];
    if (!votes->verdict_plus_one)
        votes->verdict_plus_one = judge(mine, function) + 1;
    return votes->verdict_plus_one > 1;
}

bool my_code_may_be_in(struct my_code *mine, module_id module)
{
    return module_origin(profile_module(mine->symbols->profile, module)) != MODULE_OF_SYSTEM ||
           mine->has_paths || scope_find_filter(&mine->amendments, FILTER_MINE);
}
