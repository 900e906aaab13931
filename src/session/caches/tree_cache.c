#include "session/caches/tree_cache.h"

enum { MOST_TREES = 16 };

static const size_t most_bytes = (size_t)384 << 20;

static struct cached_tree *entry_at(const struct tree_cache *cache, guint index)
{
    return g_ptr_array_index(cache->entries, index);
}

/* The index of the first entry that has the selection, or the number of entries. */
static guint first_holder(const struct tree_cache *cache, const struct selection *selection)
{
    guint index = 0;
    while (index < cache->entries->len && entry_at(cache, index)->selection != selection)
        index++;
    return index;
}

static void remove_entry(struct tree_cache *cache, guint index)
{
    g_autofree struct cached_tree *entry = g_ptr_array_steal_index(cache->entries, index);
    tree_free(entry->tree);
    if (first_holder(cache, entry->selection) == cache->entries->len)
        selection_free(entry->selection);
}

void tree_cache_init(struct tree_cache *cache, struct workspace *workspace)
{
    *cache = (struct tree_cache){workspace, .entries = g_ptr_array_new()};
}

void tree_cache_deinit(struct tree_cache *cache)
{
    while (cache->entries->len)
        remove_entry(cache, 0);
    g_ptr_array_unref(cache->entries);
}

static bool is_fresh(const struct tree_cache *cache, const struct cached_tree *entry, bool needs_details)
{
    const struct workspace *workspace = cache->workspace;
    return entry->selection->snapshot == workspace->snapshot &&
           entry->naming_version == workspace->symbols.naming_version &&
           (!needs_details || entry->detail_version == workspace->symbols.detail_version);
}

static bool is_over_budget(const struct tree_cache *cache)
{
    size_t bytes = 0;
    for (guint i = 0; i < cache->entries->len; i++) {
        const struct cached_tree *entry = entry_at(cache, i);
        bytes += entry->tree->bytes;
        bytes += first_holder(cache, entry->selection) == i
                     ? entry->selection->stack_count * sizeof(struct weighted_stack)
                     : 0;
    }
    return bytes > most_bytes || cache->entries->len > MOST_TREES;
}

/* The latest entry whose selection will do; one with the wanted shape if there is any. */
static struct cached_tree *find_entry(const struct tree_cache *cache, const struct query *query,
                                      enum tree_use use)
{
    const struct scope scope = query_scope(query);
    const bool needs_details = query_needs_details(query);
    struct cached_tree *found = NULL;
    for (guint i = cache->entries->len; i-- > 0;) {
        struct cached_tree *entry = entry_at(cache, i);
        if (!scope_equal(&entry->selection->scope, &scope) ||
            (use != USE_ANY && !is_fresh(cache, entry, needs_details)))
            continue;
        if (shape_equal(&entry->tree->shape, &query->shape))
            return entry;
        found = found ? found : entry;
    }
    return found;
}

/* The smallest selection that the scope narrows; else the latest, which still knows the user's code. */
static const struct selection *find_likest(const struct tree_cache *cache, const struct scope *scope)
{
    const struct selection *latest = NULL;
    const struct selection *smallest = NULL;
    for (guint i = 0; i < cache->entries->len; i++) {
        const struct cached_tree *entry = entry_at(cache, i);
        if (!is_fresh(cache, entry, entry->selection->scope.inline_frames))
            continue;
        latest = entry->selection;
        if (selection_can_narrow_to(latest, scope) &&
            (!smallest || latest->stack_count < smallest->stack_count))
            smallest = latest;
    }
    return smallest ? smallest : latest;
}

static bool make_selection(const struct tree_cache *cache, const struct query *query,
                           struct cached_tree *entry, const atomic_bool *cancel)
{
    struct workspace *workspace = cache->workspace;
    const struct scope scope = query_scope(query);
    event_id event;
    if (!workspace->snapshot || !scope_find_event(&scope, &workspace->snapshot->summary, &event, NULL))
        return false;
    const struct selection *like = find_likest(cache, &scope);
    struct selection *selection = like ? selection_new_like(like, &scope, event, cancel)
                                       : selection_new(workspace->snapshot, &workspace->symbols, &scope,
                                                       event, workspace->parallelism, cancel);
    *entry = (struct cached_tree){.selection = selection,
                                  .naming_version = workspace->symbols.naming_version,
                                  .detail_version = workspace->symbols.detail_version};
    if (entry->selection && !entry->selection->stack_count)
        entry->emptying_filter = selection_seek_emptying_filter(entry->selection, cancel);
    return entry->selection != NULL;
}

/* `alike` has the selection for it, or is NULL. */
static struct cached_tree *add_entry(struct tree_cache *cache, const struct query *query,
                                     const struct cached_tree *alike, const atomic_bool *cancel)
{
    struct cached_tree entry = alike ? *alike : (struct cached_tree){0};
    if (!alike && !make_selection(cache, query, &entry, cancel))
        return NULL;
    entry.tree = tree_new(entry.selection, &query->shape, cancel);
    entry.needs_details = query_needs_details(query);
    entry.last_use = 0;
    if (!entry.tree) {
        if (!alike)
            selection_free(entry.selection);
        return NULL;
    }
    g_ptr_array_add(cache->entries, g_memdup2(&entry, sizeof entry));
    return entry_at(cache, cache->entries->len - 1);
}

const struct cached_tree *tree_cache_get(struct tree_cache *cache, const struct query *query,
                                         enum tree_use use, const atomic_bool *cancel)
{
    struct cached_tree *entry = find_entry(cache, query, use);
    if (entry)
        selection_follow_symbols(entry->selection);
    if (!entry || !shape_equal(&entry->tree->shape, &query->shape))
        entry = use == USE_AHEAD && is_over_budget(cache) ? NULL : add_entry(cache, query, entry, cancel);
    if (!entry)
        return NULL;
    entry->tree->cancel = cancel;
    entry->last_use = use == USE_AHEAD ? entry->last_use : ++cache->clock;
    return entry;
}

void tree_cache_trim(struct tree_cache *cache, const struct tree *in_use)
{
    for (guint i = cache->entries->len; i-- > 0;)
        if (entry_at(cache, i)->tree != in_use &&
            !is_fresh(cache, entry_at(cache, i), entry_at(cache, i)->needs_details))
            remove_entry(cache, i);
    while (cache->entries->len > 1 && is_over_budget(cache)) {
        guint oldest = entry_at(cache, 0)->tree == in_use;
        for (guint i = oldest + 1; i < cache->entries->len; i++)
            if (entry_at(cache, i)->tree != in_use &&
                entry_at(cache, i)->last_use < entry_at(cache, oldest)->last_use)
                oldest = i;
        remove_entry(cache, oldest);
    }
}
