#include "analysis/annotation.h"

#include "base/key_map.h"

struct annotator {
    const struct selection *selection;
    struct lens lens;
    struct annotation *annotation;
    struct key_map index_of_site;
};

static struct function_reference refer_to(const struct catalog *catalog, function_id function)
{
    return (struct function_reference){function, catalog_function(catalog, function)->name};
}

static struct annotated_site describe_site(const struct annotator *annotator, const struct entry *entry,
                                           struct step step)
{
    const struct catalog *catalog = annotator->lens.catalog;
    const struct site *site = &catalog->sites[lens_site(&annotator->lens, entry, step).index];
    const struct frame *frame = profile_frame(catalog->profile, site->frame);
    const struct code_line *line = catalog_line(catalog, site->line);
    struct annotated_site described = {frame->module, catalog->address_of_frame[site->frame.index].address,
                                       !frame->given, step.level,
                                       line->file,    .line = line->number};
    if (step.level)
        described.host = refer_to(catalog, site[-1].function);
    if (lens_enter_inline(&annotator->lens, entry, &step))
        described.inlined = refer_to(catalog, lens_function(&annotator->lens, entry, step));
    return described;
}

static void add_pass(struct annotator *annotator, uint32_t entry_index, struct step step)
{
    struct annotation *annotation = annotator->annotation;
    const struct entry *entry = &annotator->selection->entries[entry_index];
    if (entry->side != (annotation->is_of_base ? SIDE_BASE : SIDE_NEW))
        return;
    struct pass pass = {
        entry_index,
        key_map_number(&annotator->index_of_site, lens_site(&annotator->lens, entry, step).index),
        .tally = entry_tally(entry)};
    if (pass.site == annotation->sites->len) {
        const struct annotated_site site = describe_site(annotator, entry, step);
        g_array_append_val(annotation->sites, site);
    }
    g_array_index(annotation->sites, struct annotated_site, pass.site).weight += entry->weight;
    if (lens_next(&annotator->lens, entry, TOWARD_CALLEES, &step))
        pass.callee = refer_to(annotator->lens.catalog, lens_function(&annotator->lens, entry, step));
    g_array_append_val(annotation->passes, pass);
}

struct annotation *annotation_of_members(const struct selection *selection, function_id function,
                                         const struct member *members, uint32_t count, bool normalize)
{
    bool are_known = true;
    bool has_new = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *entry = &selection->entries[members[i].entry];
        are_known &= catalog_want(selection->catalog, entry->frames[members[i].step.position]);
        has_new |= entry->side == SIDE_NEW;
    }
    if (!are_known)
        return NULL;
    struct annotation *annotation = g_new(struct annotation, 1);
    *annotation = (struct annotation){
        .function = refer_to(selection->catalog, function),
        .module = catalog_function(selection->catalog, function)->identity.module,
        .scale = selection->scale,
        .is_of_base = count && !has_new,
        .sites = g_array_new(FALSE, FALSE, sizeof(struct annotated_site)),
        .passes = g_array_sized_new(FALSE, FALSE, sizeof(struct pass), count),
    };
    annotation->scale.whole[SIDE_NEW] = selection->scale.whole[annotation->is_of_base ? SIDE_BASE : SIDE_NEW];
    /* Percentages are of the same whole as a row's. */
    if (!normalize)
        annotation->scale.whole[SIDE_NEW].weight =
            MAX(selection->scale.whole[SIDE_NEW].weight, selection->scale.whole[SIDE_BASE].weight);
    annotation->scale.whole[SIDE_BASE] = (struct tally){0};
    annotation->scale.compares = false;
    struct annotator annotator = {
        selection, {selection->catalog, .hidden = selection->hidden}, .annotation = annotation};
    for (uint32_t i = 0; i < count; i++)
        add_pass(&annotator, members[i].entry, members[i].step);
    key_map_deinit(&annotator.index_of_site);
    return annotation;
}

static bool want_module(struct catalog *catalog, const char *module)
{
    bool are_known = true;
    for (uint32_t i = 0; i < catalog->frame_count; i++)
        if (catalog_function(catalog, catalog->function_of_frame[i])->identity.module == module)
            are_known &= catalog_want(catalog, (frame_id){i});
    return are_known;
}

static void add_levels(GArray *members, const struct catalog *catalog, function_id function,
                       struct member member, frame_id frame, bool inlined_too)
{
    const uint16_t count = inlined_too ? catalog->sites_of_frame[frame.index].count : 1;
    for (; member.step.level < count; member.step.level++)
        if (catalog->sites[catalog_site_of(catalog, frame, member.step.level).index].function.index ==
            function.index)
            g_array_append_val(members, member);
}

struct annotation *annotation_of_function(const struct selection *selection, function_id function,
                                          bool inlined_too, uint32_t group, bool normalize)
{
    struct catalog *catalog = selection->catalog;
    if (inlined_too && !want_module(catalog, catalog_function(catalog, function)->identity.module))
        return NULL;
    g_autofree bool *frame_has_it = g_new0(bool, catalog->frame_count);
    for (const struct site *site = catalog->sites; site < catalog->sites + catalog->site_count; site++)
        frame_has_it[site->frame.index] |= site->function.index == function.index;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
    for (uint32_t i = 0; i < selection->entry_count; i++) {
        const struct entry *entry = &selection->entries[i];
        for (uint32_t position = 0; position < entry->depth && (group == NO_INDEX || group == entry->group);
             position++)
            if (G_UNLIKELY(frame_has_it[entry->frames[position].index]))
                add_levels(members, catalog, function, (struct member){i, {(uint16_t)position, 0}},
                           entry->frames[position], inlined_too);
    }
    return annotation_of_members(selection, function, (const struct member *)members->data, members->len,
                                 normalize);
}

void annotation_free(struct annotation *annotation)
{
    g_array_unref(annotation->sites);
    g_array_unref(annotation->passes);
    g_free(annotation);
}

void annotation_sum(const struct annotation *annotation, const uint32_t *bucket_of_site, enum self_rule rule,
                    struct cost *costs, uint32_t bucket_count)
{
    g_autofree uint32_t *in_total = g_new0(uint32_t, bucket_count); /* the last entry counted, plus one */
    g_autofree uint32_t *in_self = g_new0(uint32_t, bucket_count);
    for (guint i = 0; i < annotation->passes->len; i++) {
        const struct pass *pass = &g_array_index(annotation->passes, struct pass, i);
        const uint32_t bucket = bucket_of_site[pass->site];
        if (bucket == NO_INDEX)
            continue;
        if (in_total[bucket] != pass->entry + 1)
            tally_add(&costs[bucket].total[SIDE_NEW], pass->tally);
        in_total[bucket] = pass->entry + 1;
        const bool is_self = !pass->callee.name &&
                             (rule == SELF_OF_CODE || !annotation_site(annotation, pass->site)->inlined.name);
        if (is_self && in_self[bucket] != pass->entry + 1) {
            tally_add(&costs[bucket].self[SIDE_NEW], pass->tally);
            in_self[bucket] = pass->entry + 1;
        }
    }
}
