#include "analysis/timeline/flame_chart.h"

#include "analysis/my_code/my_code.h"
#include "analysis/selection/stack_view.h"
#include "analysis/timeline/tracks.h"

enum {
    MOST_PROBES = 128,      /* samples of a column whose stacks are looked at */
    COLUMNS_PER_SAMPLE = 8, /* a sample this wide has room for its name, and gets a box of its own */
    LEAST_PERCENT = 25,     /* of a column's sampled time, for a function to stand for it */
    TRUNK_PERCENT = 85,
};

/* A sample on its way down its stack. */
struct probe {
    const struct weighted_stack *stack;
    struct stack_position position;
    uint32_t key;
    uint32_t slice;
    double time;
};

struct chart_maker {
    struct flame_chart *chart;
    const struct selection *selection;
    const struct track *track;
    struct stack_view view;
    bool shows_sample; /* the column that is being added is one sample's */
    GArray *boxes;
    uint32_t last_box[MOST_CHART_LEVELS]; /* on each level so far */
    struct probe probes[MOST_PROBES];
    uint32_t probe_count;
};

static void add_probe(struct chart_maker *maker, uint32_t slice, double time)
{
    struct probe probe = {&maker->selection->stacks[maker->track->slices[slice].stack], .slice = slice,
                          .time = time};
    if (maker->probe_count && maker->probes[maker->probe_count - 1].stack == probe.stack)
        maker->probes[maker->probe_count - 1].time += time;
    else if (stack_view_first(&maker->view, probe.stack, TOWARD_CALLEES, &probe.position))
        maker->probes[maker->probe_count++] = probe;
}

/* Each probe is in its own equal share of the sampled time. Its place there varies, so that the probes cannot
 * fall into step with a loop of the program. */
static double probe_offset(uint32_t probe)
{
    const double golden_ratio = 0.6180339887;
    const double turns = (probe + 1) * golden_ratio;
    return probe + (turns - (uint32_t)turns);
}

static void probe_evenly(struct chart_maker *maker, struct span slices, uint64_t start, uint64_t end)
{
    uint64_t total = 0;
    for (uint32_t i = slices.start; i < slices.end; i++)
        total += time_slice_overlap(&maker->track->slices[i], start, end);
    const double share = (double)total / MOST_PROBES;
    uint64_t passed = 0;
    for (uint32_t probe = 0, next = slices.start; probe < MOST_PROBES; probe++) {
        const uint64_t target = (uint64_t)(probe_offset(probe) * share);
        while (next < slices.end && passed <= target)
            passed += time_slice_overlap(&maker->track->slices[next++], start, end);
        add_probe(maker, next - 1, share);
    }
}

static uint32_t find_longest_slice(const struct track *track, struct span slices, uint64_t start,
                                   uint64_t end)
{
    const struct time_slice *all = track->slices;
    uint32_t longest = slices.start;
    for (uint32_t i = slices.start; i < slices.end; i++)
        if (time_slice_overlap(&all[i], start, end) > time_slice_overlap(&all[longest], start, end))
            longest = i;
    return longest;
}

static void probe_column(struct chart_maker *maker, uint64_t start, uint64_t end)
{
    const struct span slices = track_slices_in(maker->track, start, end);
    maker->probe_count = 0;
    if (slices.start == slices.end)
        return;
    const uint32_t longest = find_longest_slice(maker->track, slices, start, end);
    const struct time_slice *slice = &maker->track->slices[longest];
    maker->shows_sample =
        (slice->end - slice->start) / (end - start) >= COLUMNS_PER_SAMPLE &&
        (slices.end - slices.start <= 2 || time_slice_overlap(slice, start, end) > (end - start) / 2);
    if (maker->shows_sample)
        add_probe(maker, longest, 1);
    else if (slices.end - slices.start > MOST_PROBES)
        probe_evenly(maker, slices, start, end);
    else
        for (uint32_t i = slices.start; i < slices.end; i++)
            add_probe(maker, i, (double)time_slice_overlap(&maker->track->slices[i], start, end));
}

static double probed_time(const struct chart_maker *maker)
{
    double time = 0;
    for (uint32_t i = 0; i < maker->probe_count; i++)
        time += maker->probes[i].time;
    return time;
}

/* The first probe of the function that has most time, with all of that time. */
static struct probe find_longest_call(struct chart_maker *maker)
{
    struct probe calls[MOST_PROBES];
    uint32_t count = 0;
    uint32_t longest = 0;
    calls[0] = (struct probe){0};
    for (struct probe *probe = maker->probes; probe < maker->probes + maker->probe_count; probe++) {
        probe->key = stack_view_key(&maker->view, probe->stack, probe->position);
        uint32_t call = 0;
        while (call < count && calls[call].key != probe->key)
            call++;
        if (call == count)
            calls[count++] = *probe;
        else
            calls[call].time += probe->time;
        longest = calls[call].time > calls[longest].time ? call : longest;
    }
    return calls[longest];
}

/* Keeps the probes that are in that function and go on into another. */
static void descend(struct chart_maker *maker, uint32_t key)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < maker->probe_count; i++) {
        struct probe probe = maker->probes[i];
        if (probe.key == key && stack_view_next(&maker->view, probe.stack, TOWARD_CALLEES, &probe.position))
            maker->probes[kept++] = probe;
    }
    maker->probe_count = kept;
}

static void name_box(const struct chart_maker *maker, const struct probe *call, struct chart_box *box)
{
    struct frame_symbols *symbols = maker->selection->symbols;
    const function_id id = stack_view_function(&maker->view, call->stack, call->position);
    const struct function *function = frame_symbols_function(symbols, id);
    box->name = function->name;
    box->module = function->identity.module;
    box->is_kernel = function->is_kernel;
    box->is_mine = my_code_has(maker->selection->my_code, id);
    box->short_name = frame_symbols_short_name(symbols, id);
    box->place = stack_view_describe_place(&maker->view, symbols,
                                           stack_view_site(&maker->view, call->stack, call->position));
    if (g_str_has_prefix(box->name, WAITING_FRAME_PREFIX))
        box->state = maker->track->slices[call->slice].state;
}

/* Widens the box to the left if it is the same, and returns the index of the one that now has the column. */
static uint32_t add_box(struct chart_maker *maker, struct chart_box box, const struct probe *call)
{
    uint32_t *last = &maker->last_box[box.depth];
    struct chart_box *left =
        box.depth < maker->chart->levels ? &g_array_index(maker->boxes, struct chart_box, *last) : NULL;
    if (left && left->last_column + 1 == box.first_column && left->parent == box.parent &&
        left->key == box.key && left->slice == box.slice) {
        left->last_column++;
        return *last;
    }
    name_box(maker, call, &box);
    g_array_append_val(maker->boxes, box);
    maker->chart->levels = MAX(maker->chart->levels, box.depth + 1);
    return *last = maker->boxes->len - 1;
}

static struct chart_column add_column(struct chart_maker *maker, uint32_t column)
{
    const double least = probed_time(maker) * LEAST_PERCENT / 100;
    uint32_t parent = NO_INDEX;
    double self = 0;
    for (uint32_t depth = 0; maker->probe_count; depth++) {
        const struct probe call = find_longest_call(maker);
        if (call.time < MAX(self, least) || depth == MOST_CHART_LEVELS)
            return (struct chart_column){parent, .is_mixed = probed_time(maker) > self};
        descend(maker, call.key);
        self = call.time - probed_time(maker);
        const bool is_one_sample = maker->shows_sample && !maker->probe_count;
        parent = add_box(maker,
                         (struct chart_box){column, column, depth, parent, call.key,
                                            .slice = is_one_sample ? call.slice : NO_INDEX},
                         &call);
    }
    return (struct chart_column){parent, .is_mixed = false};
}

/* A box of the function that has most columns on a level. */
struct level_leader {
    const struct chart_box *box;
    uint32_t columns;
};

static void find_leaders(const struct flame_chart *chart, struct level_leader *leaders)
{
    struct key_map numbers = {0};
    g_autofree uint32_t *widths = g_new0(uint32_t, chart->box_count + 1);
    for (uint32_t i = 0; i < chart->box_count; i++) {
        const struct chart_box *box = &chart->boxes[i];
        uint32_t *width = &widths[key_map_number(&numbers, (uint64_t)box->depth << 32 | box->key)];
        *width += box->last_column - box->first_column + 1;
        if (*width > leaders[box->depth].columns)
            leaders[box->depth] = (struct level_leader){box, *width};
    }
    key_map_deinit(&numbers);
}

/* A thread that mostly waits has no branch before the scheduler, and one that sorts has none before the
 * depths of a library. What matters then is who called. */
static uint32_t find_first_branch(const struct flame_chart *chart)
{
    struct level_leader leaders[MOST_CHART_LEVELS] = {0};
    find_leaders(chart, leaders);
    uint32_t filled = 0;
    for (uint32_t column = 0; column < chart->column_count; column++)
        filled += chart->columns[column].innermost != NO_INDEX;
    uint32_t last_mine = NO_INDEX;
    uint32_t depth = 0;
    for (; depth + 1 < chart->levels && leaders[depth].box && leaders[depth + 1].box &&
           leaders[depth].columns * 100 >= filled * TRUNK_PERCENT;
         depth++) {
        last_mine = leaders[depth].box->is_mine ? depth : last_mine;
        if (leaders[depth + 1].box->is_kernel && !leaders[depth].box->is_kernel)
            return MIN(last_mine, depth);
    }
    return last_mine != NO_INDEX && last_mine + 1 < depth ? last_mine : depth;
}

bool flame_chart_init(struct flame_chart *chart, const struct tracks *tracks, const struct track *track,
                      const struct time_axis *axis, enum frame_key key, const atomic_bool *cancel)
{
    *chart = (struct flame_chart){.columns = g_new(struct chart_column, axis->columns),
                                  .column_count = axis->columns};
    struct chart_maker maker = {chart, tracks->selection, track, stack_view_of(tracks->selection, key),
                                .boxes = g_array_new(FALSE, FALSE, sizeof(struct chart_box))};
    for (uint32_t column = 0; column < axis->columns && !is_cancelled(cancel); column++) {
        probe_column(&maker, time_axis_time(axis, column), time_axis_time(axis, column + 1));
        chart->columns[column] = add_column(&maker, column);
    }
    chart->box_count = maker.boxes->len;
    chart->boxes = (struct chart_box *)g_array_free(maker.boxes, FALSE);
    chart->first_branch = find_first_branch(chart);
    if (!is_cancelled(cancel))
        return true;
    flame_chart_deinit(chart);
    return false;
}

void flame_chart_copy(struct flame_chart *to, const struct flame_chart *from)
{
    *to = *from;
    to->boxes = g_memdup2(from->boxes, from->box_count * sizeof *from->boxes);
    to->columns = g_memdup2(from->columns, from->column_count * sizeof *from->columns);
}

void flame_chart_deinit(struct flame_chart *chart)
{
    g_free(chart->boxes);
    g_free(chart->columns);
    *chart = (struct flame_chart){0};
}

const struct chart_box *flame_chart_box_at(const struct flame_chart *chart, uint32_t column, uint32_t depth)
{
    if (column >= chart->column_count || chart->columns[column].innermost == NO_INDEX)
        return NULL;
    const struct chart_box *box = &chart->boxes[chart->columns[column].innermost];
    while (box->depth > depth)
        box = &chart->boxes[box->parent];
    return box;
}

uint32_t flame_chart_nearest_column(const struct flame_chart *chart, uint32_t column)
{
    for (uint32_t distance = 0; distance < chart->column_count; distance++) {
        if (flame_chart_box_at(chart, column + distance, 0))
            return column + distance;
        if (flame_chart_box_at(chart, column - distance, 0))
            return column - distance;
    }
    return NO_INDEX;
}

const struct chart_box *flame_chart_selected(const struct flame_chart *chart, const struct time_axis *axis,
                                             const struct timeline_position *position)
{
    const uint32_t marker = time_axis_column(axis, position->marker);
    return position->has_depth
               ? flame_chart_box_at(chart, flame_chart_nearest_column(chart, marker), position->depth)
               : flame_chart_box_at(chart, marker, chart->first_branch);
}
