#include "analysis/rows/walk.h"

#include "analysis/rows/describe.h"

/* An open node on the way down. */
struct visit {
    struct node *node;
    uint64_t path;
    uint32_t row; /* NO_INDEX for the root, which has none */
    uint32_t run_head;
    uint32_t depth; /* of its children */
    uint32_t indent;
    bool is_last;
    bool extends_run;
    bool shows_all;
    bool is_expanded;   /* by `i` or `L`, here or above in the same frame */
    bool folds_callers; /* sums its callers in one row, so that its inline levels stay in sight */
    bool hides_inlines;
    struct fold_state inherited;
    uint32_t next_child;
    uint32_t shown_left;
    uint32_t hidden_count;

    double child_start;
    double width;
    double children_weight; /* its self and its children, among which its width is divided */
};

struct walker {
    struct tree *tree;
    const struct walk *walk;
    const struct view_traits *traits;
    GArray *visits;
    uint32_t row_count;
    double narrowest; /* in a flame graph */
    struct walk_outcome outcome;
};

static bool has_self(const struct walker *walker, const struct node *node)
{
    return scale_has_samples(&walker->tree->scale, node->cost.self);
}

static bool has_samples_below(const struct walker *walker, const struct node *node)
{
    for (uint32_t i = 0; i < walker->tree->scale.series_count; i++)
        if (node->cost.total[i].samples > node->cost.self[i].samples)
            return true;
    return false;
}

static bool is_flame(const struct walker *walker)
{
    return walker->traits->layout == LAYOUT_FLAME;
}

/* A row's percent is its `part` of `basis`. */
struct share {
    const struct tally *part;
    const struct tally *basis;
};

static struct share share_in(const struct walker *walker, const struct visit *parent, const struct cost *cost,
                             bool is_hotspot)
{
    const struct tree *tree = walker->tree;
    if (is_hotspot)
        return (struct share){tree->shape.by_total ? cost->total : cost->self, tree->scale.whole};
    const bool is_relative = tree->shape.mode == GRAPH_RELATIVE && !is_flame(walker);
    return (struct share){cost->total, is_relative ? tree_basis(tree, parent->node) : tree->scale.whole};
}

static double percent_in(const struct walker *walker, const struct visit *parent, const struct cost *cost,
                         bool is_hotspot)
{
    const struct share share = share_in(walker, parent, cost, is_hotspot);
    return percent_of(scale_weigh(&walker->tree->scale, share.part),
                      scale_weigh(&walker->tree->scale, share.basis));
}

static double width_in(const struct walker *walker, const struct visit *parent, const struct cost *cost)
{
    return parent->children_weight > 0
               ? parent->width * scale_weigh(&walker->tree->scale, cost->total) / parent->children_weight
               : 0;
}

/* Most limits are 0, and a listing asks this several times for each of many thousand rows. */
static bool is_under(const struct scale *scale, const struct tally *part, const struct tally *basis,
                     double limit)
{
    return limit > 0 && scale_largest_percent(scale, part, basis) < limit;
}

static bool is_shown(const struct walker *walker, const struct visit *parent, uint32_t index)
{
    const struct walk *walk = walker->walk;
    const struct scale *scale = &walker->tree->scale;
    const struct node *child = &parent->node->children[index];
    const uint64_t path = path_extend(parent->path, child->identity);
    if (is_flame(walker) && parent->depth < walk->zoom.length)
        return node_path_has(&walk->zoom, parent->depth, path);
    if (parent->shows_all || node_path_has(&walk->pinned, parent->depth, path))
        return true;
    if (parent->folds_callers && !child->is_inward)
        return false;
    if (is_flame(walker) && walk->flame_columns)
        return width_in(walker, parent, &child->cost) >= walker->narrowest;
    if (walker->traits->roots == ROOTS_AROUND && parent->depth == 0)
        return true;
    if (walker->traits->roots == ROOTS_AROUND && parent->depth == 1 && walk->most_neighbours &&
        index >= walk->most_neighbours)
        return false;
    if (walker->traits->roots != ROOTS_HOTSPOTS &&
        is_under(scale, child->cost.total, scale->whole, walk->percent_limit))
        return false;
    if (!child->is_hotspot && is_under(scale, child->cost.total, scale->whole, walk->summed_below))
        return false;
    const struct share share = share_in(walker, parent, &child->cost, child->is_hotspot);
    return !is_under(scale, share.part, share.basis,
                     child->is_hotspot ? walk->percent_limit : walk->threshold);
}

static void push_visit(struct walker *walker, struct visit visit)
{
    const struct scale *scale = &walker->tree->scale;
    const struct node *node = visit.node;
    if (is_flame(walker)) {
        /* In a comparison the larger weights of the children can add up to more than the parent's. */
        visit.children_weight = scale_weigh(scale, node->cost.self);
        for (uint32_t i = 0; i < node->child_count; i++)
            visit.children_weight += scale_weigh(scale, node->children[i].cost.total);
        if (visit.depth == walker->walk->zoom.length && walker->walk->flame_columns)
            walker->narrowest = visit.width / walker->walk->flame_columns / 2;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (is_shown(walker, &visit, i)) {
            visit.shown_left++;
        } else if (!node->children[i].is_hotspot && !is_flame(walker)) {
            visit.hidden_count++;
            visit.hides_inlines |= node->children[i].is_inward;
        }
    }
    if (walker->walk->is_final)
        node_give_up_cursors(visit.node, &walker->tree->spare_cursors);
    g_array_append_val(walker->visits, visit);
}

static struct row place_row(const struct walker *walker, const struct visit *parent, uint64_t path)
{
    const bool has_parent = parent->row != NO_INDEX;
    return (struct row){
        .depth = parent->depth,
        .indent = parent->indent + (has_parent && !parent->extends_run),
        .parent = parent->row,
        .run_head = parent->extends_run ? parent->run_head : walker->row_count,
        .path = path,
        .continues_run = parent->extends_run,
        .is_last = parent->extends_run ? parent->is_last : !parent->shown_left && !parent->hidden_count,
    };
}

/* The row's cost is the node's or a local, so it is copied for a caller who keeps rows. */
static bool emit(struct walker *walker, struct row *row, struct node *node)
{
    if (walker->walk->arena)
        row->cost = cost_copy(walker->walk->arena, row->cost, walker->tree->scale.series_count);

    walker->row_count++;
    return walker->walk->emit(walker->walk->data, row, node);
}

static bool can_open(const struct walker *walker, const struct node *node)
{
    if (walker->tree->shape.mode == GRAPH_NONE && !is_flame(walker) && !node->rule.expansions)
        return false;
    if (node->rule.kind == NODE_CHAIN)
        return walker->walk->opens_chains;
    const struct selection *selection = walker->tree->selection;
    const bool has_stacks = selection->is_history || walker->tree->stack_view.inline_frames ||
                            summary_event(&selection->snapshot->summary, selection->event)->has_callers;
    if (node->is_hotspot && node->rule.kind == NODE_FRAME && !node->is_split && !has_stacks &&
        !selection->scale.compares && walker->tree->shape.mode <= GRAPH_ABSOLUTE)
        return false;
    if (node->is_split || node->is_hotspot)
        return node->child_count || !node->is_split;
    return has_samples_below(walker, node) || !has_self(walker, node);
}

/* The node's own choice, or what its ancestors pass down. */
static struct fold_state fold_of(const struct walker *walker, const struct visit *parent,
                                 const struct node *node, uint64_t path)
{
    const struct fold_state own = folds_get(walker->walk->folds, path);
    if (own.fold != FOLD_INHERITED && own.age > parent->inherited.age)
        return own;
    struct fold_state state = {FOLD_INHERITED, own.flags, parent->inherited.age};
    if (parent->inherited.fold == FOLD_OPEN_ALL ||
        (parent->inherited.fold == FOLD_OPEN_HOTTEST && node == parent->node->children))
        state.fold = parent->inherited.fold;
    /* Opening all hotspots shows where their self time comes from, so one without any stays closed. */
    if (node->is_hotspot && !has_self(walker, node) && !walker->tree->shape.by_total &&
        node->rule.direction == TOWARD_CALLERS)
        state.fold = FOLD_INHERITED;
    return state;
}

static bool leads_to_pin(const struct walker *walker, const struct row *row)
{
    const struct node_path *pinned = &walker->walk->pinned;
    return row->depth + 1 < pinned->length && node_path_has(pinned, row->depth, row->path);
}

static bool has_inward_child(const struct node *node)
{
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i].is_inward)
            return true;
    return false;
}

static bool outweighs_children(const struct walker *walker, const struct node *node)
{
    const struct scale *scale = &walker->tree->scale;
    return node->rule.direction == TOWARD_CALLEES && node->child_count &&
           scale_weigh(scale, node->cost.self) > scale_weigh(scale, node->children->cost.total);
}

static bool wants_open(const struct walker *walker, const struct visit *parent, const struct row *row,
                       const struct node *node, enum fold fold)
{
    if (is_flame(walker) || row->continues_run)
        return true;
    if (fold != FOLD_INHERITED)
        return fold != FOLD_CLOSED;

    const bool is_inline_level = node->is_inlined && !walker->tree->stack_view.inline_frames;

    return leads_to_pin(walker, row) ||
           (parent->is_expanded &&
            (is_inline_level || (node->rule.kind == NODE_LINE && node->rule.expansions))) ||
           (walker->traits->roots == ROOTS_AROUND && row->depth == 0) ||
           (node->rule.kind == NODE_CHAIN && walker->tree->shape.mode == GRAPH_FLAT);
}

static bool extends_run(const struct walker *walker, const struct visit *visit)
{
    const struct node *node = visit->node;
    const bool is_heading = node->is_hotspot || (walker->traits->roots == ROOTS_AROUND && visit->depth == 1);
    return node->rule.kind == NODE_FRAME && !is_heading && !visit->is_expanded && node->child_count == 1 &&
           !has_self(walker, node);
}

static void open_row(struct walker *walker, const struct visit *parent, const struct row *row,
                     struct node *node, struct fold_state state)
{
    const bool is_inline_level = node->is_inlined && !walker->tree->stack_view.inline_frames;
    struct visit visit = {
        .node = node,
        .path = row->path,
        .row = walker->row_count - 1,
        .run_head = row->run_head,
        .depth = row->depth + 1,
        .indent = row->indent,
        .is_last = row->is_last,
        .shows_all = state.flags & FOLD_SHOWS_ALL,
        .is_expanded = node->rule.expansions ||
                       (parent->is_expanded && (is_inline_level || node->rule.kind == NODE_LINE)),
        .inherited = state.fold >= FOLD_OPEN_ALL ? state : (struct fold_state){.age = parent->inherited.age},
        .child_start = row->start,
        .width = row->width,
    };
    /* Opening again what was closed brings back what was open below it. */
    if (state.fold == FOLD_OPEN && parent->inherited.fold == FOLD_OPEN_ALL && !node->is_hotspot)
        visit.inherited = parent->inherited;
    if (state.fold < FOLD_OPEN_ALL && parent->inherited.fold == FOLD_OPEN_HOTTEST &&
        node == parent->node->children)
        visit.inherited = parent->inherited;
    visit.extends_run = extends_run(walker, &visit);
    visit.folds_callers =
        !is_flame(walker) && visit.inherited.fold != FOLD_OPEN_ALL && has_inward_child(node);
    push_visit(walker, visit);
}

static bool visit_child(struct walker *walker, const struct visit *parent, struct node *node, double start)
{
    const struct walk *walk = walker->walk;
    struct row row = place_row(walker, parent, path_extend(parent->path, node->identity));
    const struct fold_state state = fold_of(walker, parent, node, row.path);
    const unsigned expansions =
        state.flags & (walker->tree->stack_view.inline_frames ? EXPAND_LINES : EXPAND_LINES | EXPAND_INLINES);
    row.is_open =
        wants_open(walker, parent, &row, node, state.fold) && (can_open(walker, node) || expansions);
    if (row.is_open && walk->most_rows && walker->row_count >= walk->most_rows &&
        !node_path_has(&walk->pinned, row.depth, row.path)) {
        row.is_open = false;
        walker->outcome.hit_limit = true;
    }
    const enum split_outcome split =
        row.is_open || node->is_split || expansions ? tree_split(walker->tree, node, expansions) : SPLIT_DONE;
    if (split == SPLIT_CANCELLED)
        return false;
    row.is_pending = split == SPLIT_PENDING;
    walker->outcome.is_pending |= row.is_pending;
    row.can_open = can_open(walker, node);
    row.is_open &= row.can_open;
    /* The hottest path ends where the time is spent, and does not go on into a rare interrupt below that. */
    if (state.fold == FOLD_OPEN_HOTTEST && state.age == parent->inherited.age && row.is_open &&
        !row.continues_run && !is_flame(walker) && !leads_to_pin(walker, &row))
        row.is_open = expansions || !outweighs_children(walker, node);
    /* An expansion unfolds down to the innermost level, and not on into that level's callers. */
    if (parent->is_expanded && node->is_inward && state.fold == FOLD_INHERITED && !is_flame(walker) &&
        !leads_to_pin(walker, &row))
        row.is_open &= has_inward_child(node);
    row.expansions = node->rule.kind == NODE_FRAME ? expansions : 0;

    struct arena scratch = {0};
    describe_node(walker->tree, node, walk->is_bare, walk->arena ? walk->arena : &scratch, &row);
    row.cost = node->cost;
    row.percent = percent_in(walker, parent, &node->cost, node->is_hotspot);
    row.is_caller =
        parent->is_expanded && row.kind == ROW_FRAME && row.direction == TOWARD_CALLERS && !node->is_inward;
    row.start = start;
    row.width = width_in(walker, parent, &node->cost);
    const bool goes_on = emit(walker, &row, node);
    arena_deinit(&scratch);
    if (row.is_open)
        open_row(walker, parent, &row, node, state);
    return goes_on;
}

static bool emit_more(struct walker *walker, struct visit *parent)
{
    const uint32_t series_count = walker->tree->scale.series_count;
    struct cost_storage storage = {0};
    const struct cost sum = cost_at(storage.tallies, series_count, 0);
    for (uint32_t i = 0; i < parent->node->child_count; i++)
        if (!is_shown(walker, parent, i))
            cost_add(sum, parent->node->children[i].cost, series_count);
    const uint32_t hidden = parent->hidden_count;
    parent->hidden_count = 0;
    parent->extends_run = false;
    struct row row = place_row(walker, parent, path_extend(parent->path, UINT64_MAX));
    row.kind = ROW_MORE;
    row.name = row.short_name = "";
    row.hidden = hidden;
    row.is_own_code = parent->folds_callers && !parent->hides_inlines;
    row.cost = sum;
    row.percent = percent_in(walker, parent, &row.cost, false);
    return emit(walker, &row, NULL);
}

static bool visit_next(struct walker *walker)
{
    struct visit *top = &g_array_index(walker->visits, struct visit, walker->visits->len - 1);
    while (top->shown_left) {
        const uint32_t index = top->next_child++;
        struct node *child = &top->node->children[index];
        const double start = top->child_start;
        top->child_start += width_in(walker, top, &child->cost);
        if (!is_shown(walker, top, index))
            continue;
        top->shown_left--;
        const struct visit parent = *top; /* the array may move */
        return visit_child(walker, &parent, child, start);
    }
    const bool goes_on = !top->hidden_count || emit_more(walker, top);
    if (walker->walk->is_final && top->row != NO_INDEX)
        node_unsplit(top->node);
    g_array_set_size(walker->visits, walker->visits->len - 1);
    return goes_on;
}

struct walk_outcome walk_tree(struct tree *tree, const struct walk *walk)
{
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(struct visit));
    struct walker walker = {tree, walk, shape_traits(&tree->shape), .visits = visits};
    const struct fold_state state = folds_get(walk->folds, ROOT_PATH);
    if (tree_split(tree, &tree->root, 0) == SPLIT_CANCELLED)
        return (struct walk_outcome){.is_cancelled = true};
    push_visit(&walker,
               (struct visit){&tree->root, ROOT_PATH, NO_INDEX, .shows_all = state.flags & FOLD_SHOWS_ALL,
                              .inherited = state, .width = 1});
    while (visits->len && !is_cancelled(tree->cancel) && visit_next(&walker))
        continue;
    walker.outcome.is_cancelled = visits->len && is_cancelled(tree->cancel);
    return walker.outcome;
}
