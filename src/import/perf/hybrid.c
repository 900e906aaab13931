#include "import/perf/hybrid.h"

#include "import/perf/format.h"

enum { MOST_CORE_KINDS = 4 };

struct event_set {
    const char *name;
    uint32_t count;
    const struct attribute *parts[MOST_CORE_KINDS];
};

static bool names_core_kind(const char *name)
{
    return strchr(name, '/') && (g_str_has_prefix(name, "cpu_") || g_str_has_prefix(name, "armv") ||
                                 g_str_has_prefix(name, "apple_"));
}

/* "cpu_core/cycles/P" and "cpu_core/cycles:P/" give "cycles:P". NULL for an event that any core counts. */
static char *shared_name(const struct attribute *attribute)
{
    if (!names_core_kind(attribute->name)) {
        /* The upper half of the config says which kind of core counts, in a file that has lost its names. */
        const bool has_kind = attribute->type == TYPE_HARDWARE && attribute->config >> 32;
        return has_kind ? g_strconcat(attribute->name, "-all-cores", NULL) : NULL;
    }
    g_auto(GStrv) parts = g_strsplit(attribute->name, "/", 3);
    return parts[2] && parts[2][0]
               ? g_strconcat(parts[1], strchr(parts[1], ':') || parts[2][0] == ':' ? "" : ":", parts[2], NULL)
               : g_strdup(parts[1]);
}

static bool is_same_kind(const struct attribute *left, const struct attribute *right)
{
    return g_str_equal(left->name, right->name) && left->config == right->config;
}

static void add_part(struct event_set *set, const struct attribute *attribute)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (is_same_kind(set->parts[i], attribute))
            return;
    if (set->count < MOST_CORE_KINDS)
        set->parts[set->count++] = attribute;
}

static void declare_sum(const struct event_set *set, const struct attribute *first, struct builder *builder)
{
    event_id parts[MOST_CORE_KINDS];
    for (uint32_t i = 0; i < set->count; i++)
        parts[i] = set->parts[i]->event;
    const event_id sum = builder_declare_sum_event(builder, set->name, parts, set->count);
    summary_event(&builder->summary, sum)->has_branches |=
        summary_event(&builder->summary, parts[0])->has_branches;
    summary_event(&builder->summary, sum)->sample_interval =
        summary_event(&builder->summary, parts[0])->sample_interval;
    if (set->parts[0] == first)
        builder_set_default_event(builder, sum);
}

void hybrid_declare_sums(const struct attribute_table *table, uint32_t first, struct builder *builder)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = first; i < table->attributes->len; i++) {
        g_autofree char *name = shared_name(attribute_at(table, i));
        struct event_set *set = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (name && !set) {
            set = g_new0(struct event_set, 1);
            set->name = name;
            g_ptr_array_add(sets, set);
            g_hash_table_insert(by_name, g_steal_pointer(&name), set);
        }
        if (set)
            add_part(set, attribute_at(table, i));
    }
    for (guint i = 0; i < sets->len; i++) {
        const struct event_set *set = g_ptr_array_index(sets, i);
        if (set->count > 1)
            declare_sum(set, attribute_at(table, 0), builder);
    }
}
