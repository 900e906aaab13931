#include "import/v8/cpuprofile.h"

#include "base/compare.h"
#include "import/json/script_functions.h"
#include "import/json/stack_tree.h"
#include "import/v8/callee_starts.h"

#include <math.h>
#include <stdlib.h>

#define DAMAGED "is a damaged V8 CPU profile: "

enum { NANOSECONDS_PER_TICK = 1000 };

struct call_node {
    const struct json_node *json;
    struct script_function function;
    uint32_t parent; /* an index, or NO_ELEMENT */
    bool is_idle;
    bool is_placed;  /* in the tree of stacks */
    prefix_id stack; /* with the function at the line where it is defined */

    /* V8 counts a node's samples by line, but does not say which sample was where. They are dealt out in
     * turn. */
    const struct json_node *next_line;
    const struct json_node *end_of_lines;
    prefix_id stack_at_line;
    uint32_t ticks_left;
};

struct timed_sample {
    uint64_t time;
    uint32_t node;
    uint32_t order;
};

struct v8_reader {
    const struct json_node *root;
    struct call_node *nodes;
    uint32_t node_count;
    struct key_map index_of_id;
    struct script_functions functions;
    struct stack_tree tree;
    struct context context;
    struct callee_starts callees;
    uint64_t ticks;
    uint64_t doubtful_ticks; /* those of them whose line looks like another script's */
};

/* V8 counts lines and columns from 0 here, and writes -1 for none. */
static uint32_t position_of(const struct json_node *frame, const char *key)
{
    const uint32_t position = json_node_index(json_node_member(frame, key), INT32_MAX);
    return position == NO_ELEMENT ? 0 : position + 1;
}

static struct script_function read_function(struct profile *profile, const struct json_node *frame)
{
    struct script_function function = {json_node_string(json_node_member(frame, "functionName")),
                                       json_node_string(json_node_member(frame, "url")),
                                       position_of(frame, "lineNumber"), position_of(frame, "columnNumber")};
    /* Scripts from eval and new Function have no URL, so only their ids tell them apart. */
    const char *id = json_node_string(json_node_member(frame, "scriptId"));
    if (function.line && (!function.url || !function.url[0]) && id && !g_str_equal(id, "0")) {
        g_autofree char *name = g_strdup_printf("<script %s>", id);
        function.url = string_pool_add(&profile->strings, name);
    }
    return function;
}

static uint32_t find_node(const struct v8_reader *reader, const struct json_node *id)
{
    const uint32_t index = key_map_get(&reader->index_of_id, json_node_index(id, NO_ELEMENT));
    return index == KEY_MAP_ABSENT ? NO_ELEMENT : index;
}

static bool list_nodes(struct v8_reader *reader, GError **error)
{
    FOR_EACH_ELEMENT (json, json_node_member(reader->root, "nodes")) {
        const uint32_t id = json_node_index(json_node_member(json, "id"), NO_ELEMENT);
        if (id == NO_ELEMENT || key_map_number(&reader->index_of_id, id) != reader->node_count)
            return error_set(error, DAMAGED "node %u has no id of its own", reader->node_count + 1);
        struct call_node *node = &reader->nodes[reader->node_count++];
        *node = (struct call_node){
            json, read_function(reader->functions.profile, json_node_member(json, "callFrame")),
            .parent = NO_ELEMENT};
        const struct json_node *lines = json_node_member(json, "positionTicks");
        if (json_node_length(lines)) {
            node->next_line = lines + 1;
            node->end_of_lines = json_node_next(lines);
        }
        node->is_idle = g_strcmp0(node->function.name, "(idle)") == 0;
        script_functions_declare(&reader->functions, &node->function);
    }
    return true;
}

/* A node lists its children, or else names its parent, as in a profile that was taken out of a trace. */
static bool link_nodes(struct v8_reader *reader, GError **error)
{
    for (uint32_t i = 0; i < reader->node_count; i++) {
        const struct json_node *parent = json_node_member(reader->nodes[i].json, "parent");
        if (json_node_is(parent, KIND_INTEGER))
            reader->nodes[i].parent = find_node(reader, parent);
        FOR_EACH_ELEMENT (id, json_node_member(reader->nodes[i].json, "children")) {
            const uint32_t child = find_node(reader, id);
            if (child == NO_ELEMENT ||
                (reader->nodes[child].parent != NO_ELEMENT && reader->nodes[child].parent != i))
                return error_set(error, DAMAGED "a child of node %u is missing, or has two parents", i + 1);
            reader->nodes[child].parent = i;
        }
    }
    return true;
}

static prefix_id stack_at(struct v8_reader *reader, const struct call_node *node, uint32_t line)
{
    if (node->parent == NO_ELEMENT && g_strcmp0(node->function.name, "(root)") == 0)
        return EMPTY_PREFIX;
    return stack_tree_extend(&reader->tree,
                             node->parent == NO_ELEMENT ? EMPTY_PREFIX : reader->nodes[node->parent].stack,
                             script_functions_frame(&reader->functions, &node->function, line));
}

/* A parent may come after its child, so each node first climbs to one that is placed. */
static bool place_nodes(struct v8_reader *reader, GError **error)
{
    g_autofree uint32_t *path = g_new(uint32_t, reader->node_count + 1);
    for (uint32_t i = 0; i < reader->node_count; i++) {
        uint32_t length = 0;
        for (uint32_t at = i; at != NO_ELEMENT && !reader->nodes[at].is_placed;
             at = reader->nodes[at].parent) {
            if (length == reader->node_count)
                return error_set(error, DAMAGED "its nodes form a cycle");
            path[length++] = at;
        }
        while (length) {
            struct call_node *node = &reader->nodes[path[--length]];
            node->stack = stack_at(reader, node, 0);
            node->is_placed = true;
            if (node->parent != NO_ELEMENT)
                callee_starts_add(&reader->callees, node->parent, &reader->nodes[node->parent].function,
                                  &node->function);
        }
    }
    return true;
}

/* The stack of the node's next samples. `*count` of them are wanted, and it is lowered to those that fit. */
static prefix_id take_ticks(struct v8_reader *reader, struct call_node *node, uint32_t *count)
{
    for (; !node->ticks_left && node->next_line != node->end_of_lines;
         node->next_line = json_node_next(node->next_line)) {
        const uint32_t line = json_node_index(json_node_member(node->next_line, "line"), INT32_MAX);
        const uint32_t ticks = json_node_index(json_node_member(node->next_line, "ticks"), NO_ELEMENT);
        if (line != NO_ELEMENT && ticks != NO_ELEMENT) {
            node->stack_at_line = stack_at(reader, node, line);
            node->ticks_left = ticks;
            reader->ticks += ticks;
            if (callee_starts_explain(&reader->callees, (uint32_t)(node - reader->nodes), &node->function,
                                      line))
                reader->doubtful_ticks += ticks;
        }
    }
    if (!node->ticks_left)
        return node->stack;
    *count = MIN(*count, node->ticks_left);
    node->ticks_left -= *count;
    return node->stack_at_line;
}

static bool to_time(long double ticks, uint64_t *time)
{
    const long double nanoseconds = roundl(ticks * NANOSECONDS_PER_TICK);
    if (!(nanoseconds >= 0 && nanoseconds < 0x1p62L))
        return false;
    *time = (uint64_t)nanoseconds;
    return true;
}

static int compare_times(const void *left_sample, const void *right_sample)
{
    const struct timed_sample *left = left_sample, *right = right_sample;
    return COMPARE(left->time, right->time) ?: COMPARE(left->order, right->order);
}

static bool list_samples(const struct v8_reader *reader, struct timed_sample *samples, uint32_t count,
                         GError **error)
{
    const struct json_node *ids = json_node_member(reader->root, "samples");
    const struct json_node *deltas = json_node_member(reader->root, "timeDeltas");
    if (json_node_length(deltas) != count)
        return error_set(error, DAMAGED "it has %u timeDeltas for %u samples", json_node_length(deltas),
                         count);
    long double ticks = json_node_real(json_node_member(reader->root, "startTime"));
    bool is_in_order = true;
    for (uint32_t i = 0; i < count; i++) {
        ticks += json_node_real(json_node_at(deltas, i));
        samples[i] = (struct timed_sample){.node = find_node(reader, json_node_at(ids, i)), .order = i};
        if (samples[i].node == NO_ELEMENT || !to_time(ticks, &samples[i].time))
            return error_set(error, DAMAGED "sample %u has no %s", i + 1,
                             samples[i].node == NO_ELEMENT ? "node" : "valid time");
        is_in_order = is_in_order && (i == 0 || samples[i - 1].time <= samples[i].time);
    }
    /* V8 takes samples on two threads, so a delta can be negative. */
    if (!is_in_order)
        qsort(samples, count, sizeof *samples, compare_times);
    return true;
}

/* A sample lasts until the next, and the last until the profile ends. */
static bool add_samples(struct v8_reader *reader, uint32_t count, GError **error)
{
    g_autofree struct timed_sample *samples = g_new0(struct timed_sample, (size_t)count + 1);
    if (!list_samples(reader, samples, count, error))
        return false;
    to_time(json_node_real(json_node_member(reader->root, "endTime")), &samples[count].time);
    struct new_sample sample = {.context = reader->context};
    sample.context.flags |= CONTEXT_DURATION;
    for (uint32_t i = 0, one = 1; i < count; i++) {
        sample.context.state = reader->nodes[samples[i].node].is_idle ? STATE_WAITING_UNKNOWN : STATE_NONE;
        /* The time 0 would mean none. */
        sample.time = samples[i].time + (samples[0].time == 0);
        sample.weight = MAX(samples[i + 1].time, samples[i].time) - samples[i].time;
        if (!stack_tree_add_sample(&reader->tree, take_ticks(reader, &reader->nodes[samples[i].node], &one),
                                   sample, error))
            return false;
    }
    return true;
}

static uint32_t hits_of(const struct call_node *node)
{
    const uint32_t hits = json_node_index(json_node_member(node->json, "hitCount"), NO_ELEMENT);
    return hits == NO_ELEMENT ? 0 : hits;
}

/* A profile may have only each node's number of samples. They then share its time equally. */
static bool add_hits(struct v8_reader *reader, GError **error)
{
    uint64_t all_hits = 0, start, end;
    for (uint32_t i = 0; i < reader->node_count; i++)
        all_hits += hits_of(&reader->nodes[i]);
    if (!to_time(json_node_real(json_node_member(reader->root, "startTime")), &start) ||
        !to_time(json_node_real(json_node_member(reader->root, "endTime")), &end) || end < start)
        return error_set(error, DAMAGED "it has no valid startTime and endTime");
    for (struct call_node *node = reader->nodes; all_hits && node < reader->nodes + reader->node_count;
         node++) {
        for (uint32_t left = hits_of(node), count; (count = left); left -= count) {
            const prefix_id stack = take_ticks(reader, node, &count);
            struct new_sample sample = {reader->context, .weight = (end - start) / all_hits * count};
            sample.context.state = node->is_idle ? STATE_WAITING_UNKNOWN : STATE_NONE;
            builder_set_sample_count(reader->tree.builder, &sample.context, count);
            if (!stack_tree_add_sample(&reader->tree, stack, sample, error))
                return false;
        }
    }
    return true;
}

static void note_doubtful_lines(const struct v8_reader *reader, struct builder *builder)
{
    if (100 * reader->doubtful_ticks > reader->ticks)
        builder_set_fault(builder, "ambiguous-lines",
                          "%.1f%% of the samples with lines may be shown in the wrong file, since V8 counts "
                          "a function that it inlined from another script under that script's line numbers. "
                          "To be sure, record with `node --no-turbo-inlining --no-maglev-inlining`.",
                          100.0 * (double)reader->doubtful_ticks / (double)reader->ticks);
}

bool cpuprofile_import(struct builder *builder, const struct json_node *root, GError **error)
{
    g_autofree struct call_node *nodes =
        g_new(struct call_node, json_node_length(json_node_member(root, "nodes")) + 1);
    struct v8_reader reader = {root, nodes, .context = ANONYMOUS_CONTEXT};
    reader.context.event = builder_declare_event(builder, "time", "nanoseconds");
    script_functions_init(&reader.functions, &builder->profile);
    stack_tree_init(&reader.tree, builder);
    const uint32_t count = json_node_length(json_node_member(root, "samples"));
    const bool imported = list_nodes(&reader, error) && link_nodes(&reader, error) &&
                          place_nodes(&reader, error) &&
                          (count ? add_samples(&reader, count, error) : add_hits(&reader, error));
    note_doubtful_lines(&reader, builder);
    callee_starts_deinit(&reader.callees);
    stack_tree_deinit(&reader.tree);
    script_functions_deinit(&reader.functions);
    key_map_deinit(&reader.index_of_id);
    return imported;
}
