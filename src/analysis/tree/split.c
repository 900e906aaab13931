#include "analysis/tree/split.h"

#include "analysis/cost/ratios.h"
#include "base/compare.h"
#include "base/containers/bulk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Nodes are large, so these small records are sorted instead. */
struct ranked_child {
    double first;
    double second;
    uint64_t name_start; /* its first bytes after those that all names share, as a number */
    uint32_t module;     /* two children of one module go by their names; NO_INDEX if that is not known */
    uint32_t index;
};

struct ranking {
    const struct tree *tree;
    const struct node *nodes;
    tie_breaker *break_tie;
};

uint32_t children_add(struct children *children, const struct node *child)
{
    const size_t length = cost_length(children->series_count);
    if (children->count == children->capacity) {
        children->capacity = MAX(2 * children->capacity, 2);
        children->nodes = g_renew(struct node, children->nodes, children->capacity);
        children->costs = g_renew(struct tally, children->costs, children->capacity * length);
    }
    children->nodes[children->count] = *child;
    memset(children->costs + children->count * length, 0, length * sizeof *children->costs);
    return children->count++;
}

void children_deinit(struct children *children)
{
    g_clear_pointer(&children->nodes, g_free);
    g_clear_pointer(&children->costs, g_free);
}

void routed_append(struct routed_cursor *routed, struct span *first, struct span later,
                   const uint32_t *new_index)
{
    struct routed_cursor *to = routed + first->end;
    for (uint32_t i = later.start; i < later.end; i++)
        *to++ = (struct routed_cursor){routed[i].cursor, new_index[routed[i].child]};
    first->end += later.end - later.start;
}

int sites_compare(const struct frame_symbols *symbols, site_id left_id, site_id right_id)
{
    const struct site *left = &symbols->sites[left_id.index];
    const struct site *right = &symbols->sites[right_id.index];
    const struct function *left_function = frame_symbols_function(symbols, left->function);
    const struct function *right_function = frame_symbols_function(symbols, right->function);
    const struct code_line *left_line = frame_symbols_line(symbols, left->line);
    const struct code_line *right_line = frame_symbols_line(symbols, right->line);
    int order = strcmp(left_function->identity.signature, right_function->identity.signature);
    order = order ? order : strcmp(left_function->identity.module, right_function->identity.module);
    order = order ? order
                  : g_strcmp0(left_function->identity.discriminator, right_function->identity.discriminator);
    order = order ? order : g_strcmp0(left_line->file, right_line->file);
    order = order ? order : COMPARE(left_line->number, right_line->number);
    return order ? order
                 : COMPARE(symbols->address_of_frame[left->frame.index].address,
                           symbols->address_of_frame[right->frame.index].address);
}

/* Ties go by name, so that the order depends neither on that of the samples nor on any thread's timing. */
static int compare_children(const void *left_rank, const void *right_rank, void *data)
{
    const struct ranking *ranking = data;
    const struct ranked_child *left = left_rank;
    const struct ranked_child *right = right_rank;
    int order = COMPARE(right->first, left->first);
    order = order ? order : COMPARE(right->second, left->second);
    if (!order && left->module == right->module && left->module != NO_INDEX)
        order = COMPARE(left->name_start, right->name_start);
    if (order)
        return order;
    const struct node *left_node = &ranking->nodes[left->index];
    const struct node *right_node = &ranking->nodes[right->index];
    order = ranking->break_tie ? ranking->break_tie(ranking->tree, left_node, right_node) : 0;
    order = order ? order : COMPARE(right_node->is_inward, left_node->is_inward);
    order = order ? order : sites_compare(ranking->tree->symbols, left_node->site, right_node->site);
    return order ? order : COMPARE(left->index, right->index);
}

static const struct function *function_of(const struct tree *tree, const struct node *node)
{
    return frame_symbols_function(tree->symbols, tree->symbols->sites[node->site.index].function);
}

static bool hotspots_are_functions(const struct selection *selection)
{
    const struct sort_keys *sort = &selection->scope.sort;
    uint32_t others = 0;
    for (uint32_t i = 0; i < sort->count; i++)
        others += sort->keys[i].descriptor != &symbol_key && sort->keys[i].descriptor != &dso_key;
    return !others && sort->keys[sort_keys_name_index(sort)].descriptor == &symbol_key;
}

/* Among many children most are ties, and reaching two names takes several cache misses at each comparison. */
static void add_name_starts(const struct tree *tree, const struct children *children,
                            struct ranked_child *ranks)
{
    const char *first = function_of(tree, children->nodes)->identity.signature;
    size_t shared = strlen(first);
    for (uint32_t i = 1; i < children->count && shared; i++) {
        const char *name = function_of(tree, &children->nodes[i])->identity.signature;
        size_t length = 0;
        while (length < shared && name[length] == first[length])
            length++;
        shared = length;
    }
    for (uint32_t i = 0; i < children->count; i++) {
        const struct function *function = function_of(tree, &children->nodes[i]);
        const char *rest = function->identity.signature + shared;
        uint64_t start = 0;
        memcpy(&start, rest, strnlen(rest, sizeof start));
        ranks[i].name_start = GUINT64_FROM_BE(start);
        ranks[i].module = children->nodes[i].is_inward ? NO_INDEX : function->module.index;
    }
}

/* Ratios that rest on too few samples come after all others, or noise would lead the list. */
static double rank_by_ratio(const struct scale *scale, const struct ratio *ratio, const struct tally *series)
{
    double value;
    return !ratio_is_uncertain(ratio, series) && ratio_value(scale, ratio, series, &value) ? value : -1;
}

static struct ranked_child rank_child(const struct tree *tree, const struct node *child, struct cost cost)
{
    const struct scale *scale = &tree->scale;
    const struct shape *shape = &tree->shape;
    const bool by_self = child->is_hotspot && !shape->by_total;
    const struct tally *first = by_self ? cost.self : cost.total;
    const struct tally *second = by_self || !child->is_hotspot ? cost.total : cost.self;
    if (shape->order_ratio && shape->order_ratio <= tree->ratios.count)
        return (struct ranked_child){rank_by_ratio(scale, &tree->ratios.items[shape->order_ratio - 1], first),
                                     scale_weigh(scale, first), .module = NO_INDEX};
    if (shape->order_series && shape->order_series < scale_first_run(scale))
        return (struct ranked_child){(double)first[shape->order_series].weight, scale_weigh(scale, first),
                                     .module = NO_INDEX};
    if (shape->by_change && scale->compares)
        return (struct ranked_child){fabs(scale_change(scale, first)), scale_weigh(scale, first),
                                     .module = NO_INDEX};
    return (struct ranked_child){scale_weigh(scale, first), scale_weigh(scale, second), .module = NO_INDEX};
}

static void hand_out_cursors(struct tree *tree, struct node *node, const struct children *children,
                             uint32_t cursor_count)
{
    tree->bytes +=
        cursor_count * sizeof(struct stack_cursor) +
        children->count * (sizeof(struct node) + cost_length(children->series_count) * sizeof(struct tally));
    const size_t size = (cursor_count + 1ULL) * sizeof *node->child_cursors;
    node->child_cursors = size <= bulk_size(tree->spare_cursors) ? g_steal_pointer(&tree->spare_cursors)
                                                                 : bulk_alloc_resident(size);
    struct stack_cursor *next = node->child_cursors;
    for (uint32_t i = 0; i < children->count; i++) {
        children->nodes[i].cursors = next;
        next += children->nodes[i].cursor_count;
        children->nodes[i].cursor_count = 0;
    }
    for (uint32_t i = 0; i < cursor_count; i++) {
        struct node *child = &children->nodes[tree->routed[i].child];
        child->cursors[child->cursor_count++] = tree->routed[i].cursor;
    }
}

/* The nodes and their costs go into one block, in the order of `ranks` if that is given. */
static void store_children(struct node *node, struct children *children, const struct ranked_child *ranks)
{
    const size_t cost_size = cost_length(children->series_count) * sizeof(struct tally);
    node->children = g_malloc_n(children->count, sizeof(struct node) + cost_size);
    for (uint32_t i = 0; i < children->count; i++) {
        const struct node *child = &children->nodes[ranks ? ranks[i].index : i];
        node->children[i] = *child;
        node->children[i].cost =
            cost_at((struct tally *)(node->children + children->count), children->series_count, i);
        memcpy(node->children[i].cost.self, children_cost(children, child - children->nodes).self, cost_size);
    }
    node->child_count = children->count;
    node->is_split = true;
    children_deinit(children);
}

void split_adopt(struct tree *tree, struct node *node, struct children *children, uint32_t cursor_count,
                 tie_breaker *break_tie)
{
    hand_out_cursors(tree, node, children, cursor_count);
    g_autofree struct ranked_child *ranks =
        children->count < 2 ? NULL : g_new(struct ranked_child, children->count);
    if (ranks) {
        enum { MANY = 256 };
        for (uint32_t i = 0; i < children->count; i++) {
            ranks[i] = rank_child(tree, &children->nodes[i], children_cost(children, i));
            ranks[i].index = i;
        }
        if (children->count > MANY &&
            (!break_tie || (children->nodes->is_hotspot && hotspots_are_functions(tree->selection))))
            add_name_starts(tree, children, ranks);
        qsort_r(ranks, children->count, sizeof *ranks, compare_children,
                &(struct ranking){tree, children->nodes, break_tie});
    }
    store_children(node, children, ranks);
}

void split_adopt_in_order(struct tree *tree, struct node *node, struct children *children,
                          uint32_t cursor_count)
{
    hand_out_cursors(tree, node, children, cursor_count);
    store_children(node, children, NULL);
}
