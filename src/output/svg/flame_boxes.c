#include "output/svg/flame_boxes.h"

#include "analysis/rows/walk.h"
#include "base/compare.h"
#include "base/text.h"

#include <string.h>

enum {
    LARGEST_FILE = 4500000,
    MARKUP_SIZE = 210, /* what a box takes in the file besides its names */
    FEW_STACKS = 2000,
};

/* In a profile of many stacks, frames under this percentage are merged without being looked at. */
static const double negligible_percent = 0.005;

/* A frame that may get a box. The first stands for the whole, and gets none. */
struct candidate {
    struct flame_box box;
    uint32_t parent;
    bool is_chosen;
    double next_start; /* of its next child */
    /* These three start as all of its children, and each child that is chosen is taken out. */
    uint32_t rest_count;
    double rest_width;
    struct tally *rest;
};

struct collector {
    const struct tree *tree;
    const struct export_job *job;
    GArray *candidates;
    GStringChunk *names;
    struct arena *tallies;
};

static struct candidate *candidate_at(const GArray *candidates, uint32_t index)
{
    return &g_array_index(candidates, struct candidate, index);
}

static void add_candidate(struct collector *collector, struct candidate candidate, const struct node *node)
{
    const struct scale *scale = &collector->tree->scale;
    candidate.box.total =
        arena_copy(collector->tallies, node->cost.total, scale->series_count * sizeof(struct tally));
    candidate.rest = ARENA_NEW(collector->tallies, struct tally, scale->series_count);
    double children = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        children += scale_weigh(scale, node->children[i].cost.total);
        tallies_add(candidate.rest, node->children[i].cost.total, scale->series_count);
    }
    const double self = node == &collector->tree->root ? 0 : scale_weigh(scale, node->cost.self);
    candidate.rest_count = node->child_count;
    candidate.rest_width = children > 0 ? candidate.box.width * children / (children + self) : 0;
    g_array_append_val(collector->candidates, candidate);
}

static const char *keep_name(struct collector *collector, const char *name, const char *place)
{
    g_autofree char *joined = g_strjoin(" ", name, place, NULL);
    g_autofree char *printable = text_printable(joined);
    return g_string_chunk_insert_const(collector->names, printable);
}

static bool collect_row(void *data, const struct row *row, struct node *node)
{
    struct collector *collector = data;
    const uint32_t parent = row->parent == NO_INDEX ? 0 : row->parent + 1;
    struct candidate candidate = {
        .box = {.depth = row->depth,
                .name = keep_name(collector, row->name, row->place),
                .short_name = keep_name(collector, row->short_name, row->place),
                .module = keep_name(collector, row->module, NULL),
                .owner = row->is_mine     ? OWNER_USER
                         : row->is_kernel ? OWNER_KERNEL
                                          : OWNER_LIBRARY,
                .is_inlined = row->is_inlined,
                .is_inferred = row->is_inferred,
                /* Rounding can make an only child a little wider than its parent. */
                .width = MIN(row->width, candidate_at(collector->candidates, parent)->box.width)},
        .parent = parent,
    };
    add_candidate(collector, candidate, node);
    return !export_should_stop(collector->job);
}

static void collect(struct collector *collector, struct tree *tree)
{
    const struct export_job *job = collector->job;
    const bool has_negligible = !job->keeps_small_frames && job->selection->stack_count > FEW_STACKS;
    const struct folds folds = {.clock = 0};
    const struct walk walk = {&folds, MAX(job->query->threshold, has_negligible ? negligible_percent : 0),
                              .is_final = true, .emit = collect_row, .data = collector};
    tree_split(tree, &tree->root, 0);
    add_candidate(collector, (struct candidate){.box.width = 1, .parent = NO_INDEX}, &tree->root);
    walk_tree(tree, &walk);
}

static size_t escaped_size(const char *text)
{
    size_t size = 0;
    for (; *text; text++)
        size += strchr("<>&\"'", *text) ? strlen("&amp;") : 1;
    return size;
}

/* The widest first, and a parent before its children. */
static int compare_candidates(const void *left, const void *right)
{
    const struct flame_box *a = &(*(const struct candidate *const *)left)->box;
    const struct flame_box *b = &(*(const struct candidate *const *)right)->box;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->depth, b->depth);
}

/* What choosing the candidate adds to the file: its box and one for its merged children, less its parent's
 * box of merged children if it was the last of them. */
static size_t added_size(const struct candidate *candidate, const struct candidate *parent)
{
    const struct flame_box *box = &candidate->box;
    const size_t boxes = 1 + (candidate->rest_count > 0) - (parent->rest_count == 1);
    return boxes * MARKUP_SIZE + escaped_size(box->name) + escaped_size(box->module) +
           escaped_size(box->short_name);
}

static void choose(struct candidate *candidate, struct candidate *parent, uint32_t series_count)
{
    candidate->is_chosen = true;
    parent->rest_count--;
    parent->rest_width -= candidate->box.width;
    for (uint32_t i = 0; i < series_count; i++) {
        parent->rest[i].samples -= candidate->box.total[i].samples;
        parent->rest[i].weight -= candidate->box.total[i].weight;
    }
}

static void choose_widest(GArray *candidates, size_t largest_file, uint32_t series_count)
{
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(candidates->len);
    for (uint32_t i = 1; i < candidates->len; i++)
        g_ptr_array_add(order, candidate_at(candidates, i));
    g_ptr_array_sort(order, compare_candidates);
    size_t size = 0;
    for (guint i = 0; i < order->len; i++) {
        struct candidate *candidate = g_ptr_array_index(order, i);
        struct candidate *parent = candidate_at(candidates, candidate->parent);
        size += added_size(candidate, parent);
        if (size > largest_file)
            break;
        choose(candidate, parent, series_count);
    }
}

static void add_box(struct flame_boxes *flame, struct flame_box box)
{
    flame->depth = MAX(flame->depth, box.depth + 1);
    g_array_append_val(flame->boxes, box);
}

/* Adds the boxes of merged children for `last` and its ancestors below `ancestor`. */
static void close_candidates(struct flame_boxes *flame, const GArray *candidates, uint32_t last,
                             uint32_t ancestor)
{
    while (last != ancestor) {
        const struct candidate *candidate = candidate_at(candidates, last);
        if (candidate->rest_count)
            add_box(flame, (struct flame_box){.depth = last ? candidate->box.depth + 1 : 0,
                                              .merged = candidate->rest_count,
                                              .owner = OWNER_NONE,
                                              .start = candidate->next_start,
                                              .width = MAX(candidate->rest_width, 0),
                                              .total = candidate->rest});
        last = candidate->parent;
    }
}

static void lay_out(struct flame_boxes *flame, GArray *candidates)
{
    uint32_t last = 0;
    for (uint32_t i = 1; i < candidates->len; i++) {
        struct candidate *candidate = candidate_at(candidates, i);
        struct candidate *parent = candidate_at(candidates, candidate->parent);
        if (!candidate->is_chosen)
            continue;
        close_candidates(flame, candidates, last, candidate->parent);
        candidate->box.start = candidate->next_start = parent->next_start;
        parent->next_start += candidate->box.width;
        add_box(flame, candidate->box);
        last = i;
    }
    close_candidates(flame, candidates, last, NO_INDEX);
}

void flame_boxes_init(struct flame_boxes *flame, struct tree *tree, const struct export_job *job)
{
    *flame = (struct flame_boxes){g_array_new(FALSE, FALSE, sizeof(struct flame_box)),
                                  .names = g_string_chunk_new(1 << 16)};
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    collect(&(struct collector){tree, job, candidates, flame->names, &flame->tallies}, tree);
    choose_widest(candidates, job->keeps_small_frames ? SIZE_MAX : LARGEST_FILE, tree->scale.series_count);
    lay_out(flame, candidates);
}

void flame_boxes_deinit(struct flame_boxes *flame)
{
    g_array_unref(flame->boxes);
    g_string_chunk_free(flame->names);
    arena_deinit(&flame->tallies);
}
