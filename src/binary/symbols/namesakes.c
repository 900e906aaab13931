#include "binary/symbols/namesakes.h"

#include "base/containers/intern_index.h"
#include "base/containers/key_map.h"
#include "base/hash.h"
#include "binary/symbols/clone_suffix.h"

#include <string.h>

#define NO_MEMBER UINT32_MAX

/* A candidate, linked to the others that have its stem. */
struct member {
    uint32_t stem_length;
    uint32_t next;
    uint32_t function; /* the candidate that it is a clone of, or itself */
    bool is_first;
};

struct families {
    struct symbol_candidate *candidates;
    struct member *members;
    uint32_t count;
};

static void link_member(struct families *families, struct intern_index *index, uint32_t id)
{
    const char *name = families->candidates[id].name;
    const uint32_t length = (uint32_t)name_stem_length(name);
    struct member *member = &families->members[id];
    *member = (struct member){.stem_length = length, .next = NO_MEMBER, .function = id};
    struct intern_probe probe = intern_index_probe(index, hash_bytes(name, length));
    for (uint32_t other; intern_probe_next(&probe, &other);) {
        struct member *known = &families->members[other];
        if (known->stem_length == length && memcmp(families->candidates[other].name, name, length) == 0) {
            /* Until the families are linked, the first member's `function` is the last member. */
            families->members[known->function].next = id;
            known->function = id;
            return;
        }
    }
    member->is_first = true;
    intern_probe_insert(&probe, id);
}

static void link_families(struct families *families)
{
    struct intern_index index = {0};
    for (uint32_t id = 0; id < families->count; id++)
        link_member(families, &index, id);
    for (uint32_t id = 0; id < families->count; id++)
        families->members[id].function = id;
    intern_index_deinit(&index);
}

static bool is_clone(const struct families *families, uint32_t id)
{
    return families->candidates[id].name[families->members[id].stem_length] == '.';
}

static uint32_t find_shared_function(const struct families *families, uint32_t first)
{
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next)
        if (!families->candidates[id].file && !is_clone(families, id))
            return id;
    return NO_MEMBER;
}

/* Clones are local even when their function is not, so they belong to a function of their own file if there
 * is one, and else to the shared one. Returns the first member of the next file. */
static uint32_t adopt_clones_of_file(struct families *families, uint32_t first, uint32_t shared)
{
    const char *file = families->candidates[first].file;
    uint32_t function = shared, end = first;
    for (; end != NO_MEMBER && families->candidates[end].file == file; end = families->members[end].next)
        if (file && !is_clone(families, end))
            function = end;
    for (uint32_t id = first; id != end && function != NO_MEMBER; id = families->members[id].next) {
        if (is_clone(families, id)) {
            families->members[id].function = function;
            families->candidates[id].file = families->candidates[function].file;
        }
    }
    return end;
}

/* Only the files that have this function are counted, so that other changes to a program keep its number. */
static void number_files_of_one_name(struct families *families, uint32_t first, struct arena *names)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *file = NULL, *label = NULL;
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next) {
        struct symbol_candidate *candidate = &families->candidates[id];
        if (!candidate->file)
            continue;
        if (candidate->file != file) {
            file = candidate->file;
            const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, file)) + 1;
            g_hash_table_insert(counts, (char *)file, GUINT_TO_POINTER(number));
            label = number == 1 ? file : arena_printf(names, "%s#%u", file, number);
        }
        candidate->file = label;
    }
}

static const char *suffix_of(const struct families *families, uint32_t id)
{
    return families->candidates[id].name + families->members[id].stem_length;
}

/* The length of what a compiler appends to keep a static function's name unique, or 0. */
static size_t renaming_length(const char *suffix)
{
    static const char *const WORDS[] = {".lto_priv.", ".llvm.", ".__uniq.", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_str_has_prefix(suffix, WORDS[i]) && g_ascii_isdigit(suffix[strlen(WORDS[i])]))
            return strlen(WORDS[i]) + strspn(suffix + strlen(WORDS[i]), "0123456789");
    return 0;
}

/* With link-time optimization no source file is named, and "f.constprop.1" may be a clone of any "f". DWARF
 * will tell. Until then, and without it, "f.lto_priv.0" and "f.lto_priv.1" are at least known to differ. */
static bool resolve_renamed_statics(struct families *families, uint32_t first, struct arena *names)
{
    unsigned functions = 0, originals = 0;
    bool is_renamed = false;
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next) {
        const char *suffix = suffix_of(families, id);
        if (strstr(suffix, ".cold") || strstr(suffix, ".localalias"))
            continue;
        functions++;
        originals += !is_clone(families, id) || renaming_length(suffix);
        is_renamed |= is_clone(families, id) && (!families->candidates[id].file || renaming_length(suffix));
    }
    if (functions < 2 || !is_renamed)
        return false;
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next) {
        struct symbol_candidate *candidate = &families->candidates[id];
        const size_t length = originals > 1 ? renaming_length(suffix_of(families, id)) : 0;
        candidate->file = length ? arena_text(names, suffix_of(families, id), length) : NULL;
        candidate->is_renamed_static = true;
    }
    return true;
}

static void resolve_family(struct families *families, uint32_t first, struct arena *names)
{
    /* Rust copies a function into each unit that uses it, under one name. */
    const bool is_unique = name_is_unique(families->candidates[first].name);
    for (uint32_t id = first; is_unique && id != NO_MEMBER; id = families->members[id].next)
        families->candidates[id].file = NULL;
    if (families->members[first].next != NO_MEMBER && !is_unique &&
        resolve_renamed_statics(families, first, names))
        return;
    const uint32_t shared = find_shared_function(families, first);
    for (uint32_t id = first; id != NO_MEMBER;)
        id = adopt_clones_of_file(families, id, shared);
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next) {
        if (families->candidates[id].file != families->candidates[first].file) {
            number_files_of_one_name(families, first, names);
            return;
        }
    }
    for (uint32_t id = first; id != NO_MEMBER; id = families->members[id].next)
        families->candidates[id].file = NULL;
}

static void find_best_aliases(const struct families *families, struct key_map *best_at)
{
    for (uint32_t id = 0; id < families->count; id++) {
        const struct symbol_candidate *candidate = &families->candidates[id];
        const uint32_t best = key_map_get(best_at, candidate->start);
        if (best == KEY_MAP_ABSENT || symbol_candidate_rank(candidate, &families->candidates[best]) < 0)
            key_map_set(best_at, candidate->start, id);
    }
}

/* "__libc_malloc.cold" has to count as "malloc", which is what its function is called. */
static void rename_clones_of_aliases(struct families *families, struct arena *names)
{
    struct key_map best_at = {0};
    find_best_aliases(families, &best_at);
    for (uint32_t id = 0; id < families->count; id++) {
        const struct member *member = &families->members[id];
        const uint32_t best = key_map_get(&best_at, families->candidates[member->function].start);
        if (member->function == id || best == member->function || is_clone(families, best))
            continue;
        struct symbol_candidate *clone = &families->candidates[id];
        clone->name = arena_printf(names, "%.*s%s", (int)families->members[best].stem_length,
                                   families->candidates[best].name, clone->name + member->stem_length);
        clone->file = families->candidates[best].file;
        families->members[id].stem_length = families->members[best].stem_length;
    }
    key_map_deinit(&best_at);
}

/* Without DWARF, only their hashes tell the closures of one function apart. */
static void resolve_rust_closures(struct families *families, struct arena *names)
{
    g_autoptr(GHashTable) last_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t id = 0; id < families->count; id++) {
        const struct member *member = &families->members[id];
        if (!member->is_first || member->stem_length <= RUST_HASH_LENGTH ||
            !name_is_rust_closure(families->candidates[id].name))
            continue;
        char *path = g_strndup(families->candidates[id].name, member->stem_length - RUST_HASH_LENGTH);
        const uint32_t other_plus_one = GPOINTER_TO_UINT(g_hash_table_lookup(last_by_path, path));
        g_hash_table_insert(last_by_path, path, GUINT_TO_POINTER(id + 1));
        const uint32_t both[] = {id, other_plus_one - 1};
        for (size_t i = 0; other_plus_one && i < G_N_ELEMENTS(both); i++)
            for (uint32_t copy = both[i]; copy != NO_MEMBER; copy = families->members[copy].next)
                families->candidates[copy].file =
                    arena_text(names, suffix_of(families, copy) - RUST_HASH_LENGTH, RUST_HASH_LENGTH);
    }
}

void namesakes_resolve(struct symbol_table *table)
{
    const uint32_t count = table->candidates->len;
    struct families families = {(void *)table->candidates->data, g_new0(struct member, count), count};
    link_families(&families);
    for (uint32_t id = 0; id < count; id++)
        if (families.members[id].is_first)
            resolve_family(&families, id, &table->names);
    resolve_rust_closures(&families, &table->names);
    rename_clones_of_aliases(&families, &table->names);
    g_free(families.members);
}
