#include "annotate/code_builder.h"
#include "annotate/side_list.h"

#include "base/compare.h"
#include "base/containers/key_map.h"
#include "base/text.h"
#include "symbolize/brief_name.h"

static int compare_costs(const void *left, const void *right)
{
    return COMPARE(((const struct side_list_item *)right)->cost.total[SIDE_NEW].weight,
                   ((const struct side_list_item *)left)->cost.total[SIDE_NEW].weight);
}

struct side_list *side_list_of_calls(const struct annotated_code *code, uint32_t line)
{
    const struct annotation *annotation = code->annotation;
    struct side_list *side_list = side_list_new(SIDE_LIST_CALLS);
    side_list->title = "inlined at and called from this line";
    side_list->scale = annotation->scale;
    struct key_map index_of_callee = {0};
    struct key_map last_stack = {0};
    for (guint i = 0; i < annotation->site_samples->len; i++) {
        const struct site_sample *sample = &g_array_index(annotation->site_samples, struct site_sample, i);
        const struct function_reference inlined = annotation_site(annotation, sample->site)->inlined;
        const struct destination next = {inlined.name ? inlined : sample->callee,
                                         .is_inlined = inlined.name != NULL};
        if (code->line_of_site[sample->site] != line || !next.function.name)
            continue;
        const uint32_t index =
            key_map_number(&index_of_callee, (uint64_t)next.function.id.index << 1 | next.is_inlined);
        if (index == side_list->items->len)
            g_array_append_vals(
                side_list->items,
                &(struct side_list_item){
                    .columns = {next.function.name, next.is_inlined ? "inlined" : "called", ""},
                    .cost = cost_copy(&side_list->storage, cost_none(), annotation->scale.series_count),
                    .destination = next},
                1);
        if (key_map_get(&last_stack, index) != sample->stack)
            tally_add(
                &g_array_index(side_list->items, struct side_list_item, index).cost.total[sample->series],
                sample->tally);
        key_map_set(&last_stack, index, sample->stack);
    }
    key_map_deinit(&index_of_callee);
    key_map_deinit(&last_stack);
    g_array_sort(side_list->items, compare_costs);
    side_list->message =
        side_list->items->len ? NULL : "no sample goes on from this line into another function";
    return side_list;
}

static const char *brief_name(struct side_list *side_list, const char *linkage_name, bool is_literal,
                              bool keep_mangled)
{
    g_autofree char *brief = brief_name_new(linkage_name, is_literal, keep_mangled);
    return arena_string(&side_list->storage, brief);
}

/* A caller that is itself inlined has as many copies, which only the compiled function tells apart. */
static const char *find_host(struct side_list *side_list, struct binary *binary,
                             const struct instance *instance, bool keep_mangled)
{
    struct symbol host;
    if (instance->level < 2 || !instance->ranges->len ||
        !binary_find_symbol(binary, g_array_index(instance->ranges, struct address_range, 0).start, &host) ||
        !host.linkage_name)
        return NULL;
    return brief_name(side_list, host.linkage_name, host.literal_name, keep_mangled);
}

static struct side_list_item describe_instance(struct side_list *side_list, struct binary *binary,
                                               const struct instance *instance, bool keep_mangled)
{
    struct side_list_item item = {
        .columns = {"out-of-line copy", "", ""}, .is_faint = true, .cost = cost_none()};
    if (instance->caller) {
        item.columns[0] = brief_name(side_list, instance->caller, instance->literal_name, keep_mangled);
        item.within = find_host(side_list, binary, instance, keep_mangled);
        item.columns[2] =
            item.within ? arena_printf(&side_list->storage, "inlined, within %s", item.within) : "inlined";
    }
    if (instance->place.file)
        item.columns[1] = arena_printf(&side_list->storage, "%s:%u", text_base_name(instance->place.file),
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

static void weigh_instances(struct side_list *side_list, const struct annotation *annotation,
                            const GArray *instances, module_id module)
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
        struct side_list_item *item =
            &g_array_index(side_list->items, struct side_list_item, instance_of_site[i]);
        item->is_faint = false;
        item->destination = site->level
                                ? (struct destination){site->host, site->level > 1, call->file, call->line}
                                : (struct destination){.function = annotation->function};
    }
    struct tally *costs =
        annotation_sum(annotation, instance_of_site, SELF_OF_FUNCTION, &side_list->storage, instances->len);
    for (guint i = 0; i < instances->len; i++)
        g_array_index(side_list->items, struct side_list_item, i).cost =
            cost_at(costs, annotation->scale.series_count, i);
    g_array_sort(side_list->items, compare_costs);
}

struct side_list *side_list_of_instances(const struct annotation *annotation, struct source_cache *sources,
                                         bool keep_mangled)
{
    struct side_list *side_list = side_list_new(SIDE_LIST_INSTANCES);
    side_list->title = arena_printf(&side_list->storage, "copies of %s", annotation->function.name);
    side_list->scale = annotation->scale;
    const struct annotated_site *heaviest = NULL;
    for (guint i = 0; i < annotation->sites->len; i++)
        if (!heaviest || annotation_site(annotation, i)->weight > heaviest->weight)
            heaviest = annotation_site(annotation, i);
    struct binary *binary = heaviest ? source_cache_binary(sources, heaviest) : NULL;
    if (binary && binary_is_saved(binary))
        side_list->title = arena_printf(&side_list->storage, "%s (a saved profile has those with samples)",
                                        side_list->title);
    g_autoptr(GArray) instances =
        binary ? binary_find_instances(binary, heaviest->address, heaviest->level) : NULL;
    for (guint i = 0; instances && i < instances->len; i++) {
        const struct side_list_item item =
            describe_instance(side_list, binary, &g_array_index(instances, struct instance, i), keep_mangled);
        g_array_append_val(side_list->items, item);
    }
    if (instances && instances->len)
        weigh_instances(side_list, annotation, instances, heaviest->module);
    else
        side_list->message = "its copies cannot be listed without debug information";
    return side_list;
}
