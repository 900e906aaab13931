#include "analysis/sift.h"

#include "analysis/lens.h"

static bool hides_frames(const struct filter *filter)
{
    return filter->kind >= FILTER_HIDE;
}

void selection_follow_catalog(struct selection *selection)
{
    const uint32_t count = tuple_table_count(&selection->catalog->functions);
    while (selection->hidden && selection->hidden->len < count) {
        guint8 is_hidden = false;
        for (uint32_t i = 0; i < selection->scope.filter_count && !is_hidden; i++)
            is_hidden = hides_frames(selection->scope.filters[i]) &&
                        filter_matches_function(selection->scope.filters[i], selection->catalog,
                                                (function_id){selection->hidden->len});
        g_byte_array_append(selection->hidden, &is_hidden, 1);
    }
}

struct sifting {
    struct selection *selection;
    const struct filter *filter;
    bool *frame_matches;
    struct span kept[LARGEST_TEAM]; /* at the start of each span */
};

static bool has_match(const bool *frame_matches, const frame_id *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (frame_matches[frames[i].index])
            return true;
    return false;
}

static bool looks_past_leaf(const struct filter *filter)
{
    return filter->kind == FILTER_FOCUS || filter->kind == FILTER_IGNORE;
}

static void sift_span(void *data, unsigned part, struct span span)
{
    struct sifting *sifting = data;
    struct entry *entries = sifting->selection->entries;
    uint32_t end = span.start;
    for (uint32_t i = span.start; i < span.end; i++) {
        prefetch_ahead(entries[i].frames, 2);
        const uint32_t depth = looks_past_leaf(sifting->filter) ? entries[i].depth : 1;
        if (has_match(sifting->frame_matches, entries[i].frames, depth) !=
            (sifting->filter->kind == FILTER_IGNORE))
            entries[end++] = entries[i];
    }
    sifting->kept[part] = (struct span){span.start, end};
}

static bool *match_frames(const struct selection *selection, const struct filter *filter)
{
    const struct catalog *catalog = selection->catalog;
    const uint32_t function_count = tuple_table_count(&catalog->functions);
    g_autofree bool *function_matches = g_new(bool, function_count);
    for (uint32_t i = 0; i < function_count; i++)
        function_matches[i] = filter_matches_function(filter, catalog, (function_id){i});
    const struct lens lens = lens_plain(catalog, selection->scope.inline_frames);
    bool *frame_matches = g_new0(bool, catalog->frame_count);
    for (frame_id frame = {0}; frame.index < catalog->frame_count; frame.index++) {
        const uint16_t innermost = lens_innermost_level(&lens, frame);
        for (uint32_t level = looks_past_leaf(filter) ? 0 : innermost; level <= innermost; level++)
            frame_matches[frame.index] |=
                function_matches[catalog->sites[catalog_site_of(catalog, frame, level).index].function.index];
    }
    return frame_matches;
}

/* Looks at the stack as it was recorded, before any frame is hidden or folded. */
static void apply_stack_filter(struct selection *selection, const struct filter *filter)
{
    struct sifting sifting = {selection, filter, .frame_matches = match_frames(selection, filter)};
    const unsigned parts = team_run(selection->team, selection->entry_count, sift_span, &sifting);
    selection->entry_count = 0;
    selection_append_entries(selection, sifting.kept, parts);
    g_free(sifting.frame_matches);
}

/* A sample with no frame left has no caller to charge, and goes. */
static void drop_hidden_stacks(struct selection *selection)
{
    const struct lens lens = lens_of(selection, KEY_FUNCTION);
    uint32_t kept = 0;
    struct step step;
    for (uint32_t i = 0; i < selection->entry_count; i++)
        if (lens_first(&lens, &selection->entries[i], TOWARD_CALLERS, &step))
            selection->entries[kept++] = selection->entries[i];
    selection->entry_count = kept;
}

void selection_sift(struct selection *selection)
{
    for (uint32_t i = 0; i < selection->scope.filter_count; i++) {
        const struct filter *filter = selection->scope.filters[i];
        if (hides_frames(filter) && !selection->hidden)
            selection->hidden = g_byte_array_new();
        else if (!hides_frames(filter) && filter->kind > FILTER_TIME)
            apply_stack_filter(selection, filter);
    }
    selection_follow_catalog(selection);
    if (selection->hidden)
        drop_hidden_stacks(selection);
}
