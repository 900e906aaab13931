#include "analysis/timeline/box_samples.h"

#include "analysis/timeline/tracks.h"
#include "analysis/tree/node.h"
#include "base/containers/bulk.h"

enum { NOT_SEEN, NOT_IN_BOX, FIRST_KEPT };

struct gatherer {
    struct box_samples *samples;
    const struct tracks *tracks;
    struct stack_view view;
    uint32_t keys[MOST_CHART_LEVELS]; /* from the root down to the box */
    uint32_t key_count;
    uint32_t *fate_of_stack; /* from FIRST_KEPT on, its place among the kept stacks */
};

static void trace_path(struct gatherer *gatherer, const struct flame_chart *chart,
                       const struct chart_box *box)
{
    gatherer->key_count = box->depth + 1;
    for (uint32_t index = (uint32_t)(box - chart->boxes); index != NO_INDEX;
         index = chart->boxes[index].parent)
        gatherer->keys[chart->boxes[index].depth] = chart->boxes[index].key;
    struct node_path *path = &gatherer->samples->path;
    for (uint32_t i = 0; i < gatherer->key_count; i++)
        node_path_append(
            path, path_extend(node_path_end(path), edge_identity((struct edge){.key = gatherer->keys[i]})));
}

static bool follows_path(const struct gatherer *gatherer, const struct weighted_stack *stack)
{
    struct stack_position position;
    bool has_position = stack_view_first(&gatherer->view, stack, TOWARD_CALLEES, &position);
    for (uint32_t i = 0; i < gatherer->key_count; i++) {
        if (!has_position || stack_view_key(&gatherer->view, stack, position) != gatherer->keys[i])
            return false;
        has_position = stack_view_next(&gatherer->view, stack, TOWARD_CALLEES, &position);
    }
    return true;
}

static uint32_t judge_stack(struct gatherer *gatherer, uint32_t index)
{
    const struct weighted_stack *stack = &gatherer->tracks->selection->stacks[index];
    struct selection *kept = &gatherer->samples->selection;
    if (!follows_path(gatherer, stack))
        return NOT_IN_BOX;
    kept->stacks[kept->stack_count] =
        (struct weighted_stack){stack->frames, .depth = stack->depth, .group = stack->group, .id = stack->id};
    return FIRST_KEPT + kept->stack_count++;
}

/* Returns whether the slice is of the box. */
static bool gather(struct gatherer *gatherer, const struct time_slice *slice)
{
    uint32_t *fate = &gatherer->fate_of_stack[slice->stack];
    if (*fate == NOT_SEEN)
        *fate = judge_stack(gatherer, slice->stack);
    if (*fate == NOT_IN_BOX)
        return false;
    struct weighted_stack *stack = &gatherer->samples->selection.stacks[*fate - FIRST_KEPT];
    struct box_measure *measure = &gatherer->samples->measure;
    const struct tally tally = tracks_tally(gatherer->tracks, slice);
    stack->samples += tally.samples;
    stack->weight += tally.weight;
    measure->start = measure->end ? MIN(measure->start, slice->start) : slice->start;
    measure->end = MAX(measure->end, slice->end);
    measure->time += gatherer->tracks->measures_time ? slice->amount : 0;
    tally_add(&measure->tally, tally);
    return true;
}

static void gather_columns(struct gatherer *gatherer, const struct track *track, const struct time_axis *axis,
                           const struct chart_box *box, const atomic_bool *cancel)
{
    const struct time_slice *slices = track->slices;
    const struct box_measure *measure = &gatherer->samples->measure;
    const struct span inside = track_slices_in(track, time_axis_time(axis, box->first_column),
                                               time_axis_time(axis, box->last_column + 1));
    for (uint32_t i = inside.start; i < inside.end && !is_cancelled_at(cancel, i); i++)
        gather(gatherer, &slices[i]);
    /* The box goes on only if the sample at its edge is its own, and no gap as wide as a column follows. */
    const bool reaches_start = measure->start == slices[inside.start].start;
    const bool reaches_end = measure->end == slices[inside.end - 1].end;
    for (uint32_t i = inside.start; reaches_start && i > 0 && !is_cancelled_at(cancel, i); i--)
        if (slices[i - 1].end + axis->column_length <= slices[i].start || !gather(gatherer, &slices[i - 1]))
            break;
    for (uint32_t i = inside.end; reaches_end && i < track->count && !is_cancelled_at(cancel, i); i++)
        if (slices[i - 1].end + axis->column_length <= slices[i].start || !gather(gatherer, &slices[i]))
            break;
}

struct box_samples *box_samples_new(const struct tracks *tracks, const struct track *track,
                                    const struct time_axis *axis, const struct flame_chart *chart,
                                    const struct chart_box *box, enum frame_key key,
                                    const atomic_bool *cancel)
{
    const struct selection *whole = tracks->selection;
    struct box_samples *samples = g_new(struct box_samples, 1);
    *samples = (struct box_samples){.selection = *whole};
    samples->selection.scale = scale_of_series(&whole->scale, SIDE_NEW);
    samples->selection.stacks = BULK_NEW(struct weighted_stack, (size_t)(box ? whole->stack_count : 0) + 1);
    samples->selection.stack_count = 0;
    if (!box)
        return samples;
    g_autofree uint32_t *fate_of_stack = g_new0(uint32_t, whole->stack_count);
    struct gatherer gatherer = {samples, tracks, stack_view_of(whole, key), .fate_of_stack = fate_of_stack};
    trace_path(&gatherer, chart, box);
    if (box->slice != NO_INDEX)
        gather(&gatherer, &track->slices[box->slice]);
    else
        gather_columns(&gatherer, track, axis, box, cancel);
    if (is_cancelled(cancel))
        g_clear_pointer(&samples, box_samples_free);
    return samples;
}

void box_samples_free(struct box_samples *samples)
{
    bulk_free(samples->selection.stacks);
    node_path_deinit(&samples->path);
    g_free(samples);
}
