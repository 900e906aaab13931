#include "session/page_builder.h"
#include "session/panel.h"

#include "base/compare.h"
#include "base/key_map.h"
#include "base/text.h"
#include "session/brief_name.h"

static int compare_costs(const void *left, const void *right)
{
    return COMPARE(((const struct panel_item *)right)->cost.total[SIDE_NEW].weight,
                   ((const struct panel_item *)left)->cost.total[SIDE_NEW].weight);
}

struct panel *panel_of_calls(const struct page *page, uint32_t line)
{
    const struct annotation *annotation = page->annotation;
    struct panel *panel = panel_new(PANEL_CALLS);
    panel->title = "inlined at and called from this line";
    panel->scale = annotation->scale;
    struct key_map index_of_callee = {0};
    struct key_map last_entry = {0};
    for (guint i = 0; i < annotation->passes->len; i++) {
        const struct pass *pass = &g_array_index(annotation->passes, struct pass, i);
        const struct function_reference inlined = annotation_site(annotation, pass->site)->inlined;
        const struct destination next = {inlined.name ? inlined : pass->callee,
                                         .is_inlined = inlined.name != NULL};
        if (page->line_of_site[pass->site] != line || !next.function.name)
            continue;
        const uint32_t index =
            key_map_number(&index_of_callee, (uint64_t)next.function.id.index << 1 | next.is_inlined);
        if (index == panel->items->len)
            g_array_append_vals(panel->items,
                                &(struct panel_item){.columns = {next.function.name,
                                                                 next.is_inlined ? "inlined" : "called", ""},
                                                     .destination = next},
                                1);
        if (key_map_get(&last_entry, index) != pass->entry)
            tally_add(&g_array_index(panel->items, struct panel_item, index).cost.total[SIDE_NEW],
                      pass->tally);
        key_map_set(&last_entry, index, pass->entry);
    }
    key_map_deinit(&index_of_callee);
    key_map_deinit(&last_entry);
    g_array_sort(panel->items, compare_costs);
    panel->message = panel->items->len ? NULL : "no sample goes on from this line into another function";
    return panel;
}

static const char *brief_name(struct panel *panel, const char *linkage_name, bool is_literal,
                              bool keep_mangled)
{
    g_autofree char *brief = brief_name_new(linkage_name, is_literal, keep_mangled);
    return arena_string(&panel->storage, brief);
}

/* A caller that is itself inlined has as many copies, which only the compiled function tells apart. */
static const char *find_host(struct panel *panel, struct binary *binary, const struct instance *instance,
                             bool keep_mangled)
{
    struct symbol host;
    if (instance->level < 2 || !instance->ranges->len ||
        !binary_find_symbol(binary, g_array_index(instance->ranges, struct address_range, 0).start, &host) ||
        !host.linkage_name)
        return NULL;
    return brief_name(panel, host.linkage_name, host.literal_name, keep_mangled);
}

static struct panel_item describe_instance(struct panel *panel, struct binary *binary,
                                           const struct instance *instance, bool keep_mangled)
{
    struct panel_item item = {.columns = {"out-of-line copy", "", ""}, .is_faint = true};
    if (instance->caller) {
        item.columns[0] = brief_name(panel, instance->caller, instance->literal_name, keep_mangled);
        item.within = find_host(panel, binary, instance, keep_mangled);
        item.columns[2] =
            item.within ? arena_printf(&panel->storage, "inlined, within %s", item.within) : "inlined";
    }
    if (instance->place.file)
        item.columns[1] = arena_printf(&panel->storage, "%s:%u", text_base_name(instance->place.file),
                                       instance->place.line);
    return item;
}

static uint32_t instance_holding(const GArray *instances, const struct annotated_site *site)
{
    for (guint i = 0; i < instances->len; i++) {
        const struct instance *instance = &g_array_index(instances, struct instance, i);
        if (instance->level == site->level && ranges_contain(instance->ranges, site->address))
            return i;
    }
    return NO_INDEX;
}

static void weigh_instances(struct panel *panel, const struct annotation *annotation, const GArray *instances,
                            module_id module)
{
    g_autofree uint32_t *instance_of_site = g_new(uint32_t, annotation->sites->len);
    for (guint i = 0; i < annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(annotation, i);
        instance_of_site[i] =
            site->module.index == module.index ? instance_holding(instances, site) : NO_INDEX;
        if (instance_of_site[i] == NO_INDEX)
            continue;
        const struct outline_line *call =
            &g_array_index(instances, struct instance, instance_of_site[i]).place;
        struct panel_item *item = &g_array_index(panel->items, struct panel_item, instance_of_site[i]);
        item->is_faint = false;
        item->destination = site->level
                                ? (struct destination){site->host, site->level > 1, call->file, call->line}
                                : (struct destination){.function = annotation->function};
    }
    g_autofree struct cost *costs = g_new0(struct cost, instances->len + 1);
    annotation_sum(annotation, instance_of_site, SELF_OF_FUNCTION, costs, instances->len);
    for (guint i = 0; i < instances->len; i++)
        g_array_index(panel->items, struct panel_item, i).cost = costs[i];
    g_array_sort(panel->items, compare_costs);
}

struct panel *panel_of_instances(const struct annotation *annotation, struct source_cache *sources,
                                 bool keep_mangled)
{
    struct panel *panel = panel_new(PANEL_INSTANCES);
    panel->title = arena_printf(&panel->storage, "copies of %s", annotation->function.name);
    panel->scale = annotation->scale;
    const struct annotated_site *heaviest = NULL;
    for (guint i = 0; i < annotation->sites->len; i++)
        if (!heaviest || annotation_site(annotation, i)->weight > heaviest->weight)
            heaviest = annotation_site(annotation, i);
    struct binary *binary = heaviest ? source_cache_binary(sources, heaviest) : NULL;
    g_autoptr(GArray) instances =
        binary ? binary_find_instances(binary, heaviest->address, heaviest->level) : NULL;
    for (guint i = 0; instances && i < instances->len; i++) {
        const struct panel_item item =
            describe_instance(panel, binary, &g_array_index(instances, struct instance, i), keep_mangled);
        g_array_append_val(panel->items, item);
    }
    if (instances && instances->len)
        weigh_instances(panel, annotation, instances, heaviest->module);
    else
        panel->message = "its copies cannot be listed without debug information";
    return panel;
}
