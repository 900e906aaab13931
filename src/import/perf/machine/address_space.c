#include "import/perf/machine/address_space.h"

struct mapping_set {
    GTree *tree;      /* none overlap */
    unsigned holders; /* with more than one, it is copied before a change */
};

static void release_mappings(struct mapping_set *mappings)
{
    if (!mappings || --mappings->holders)
        return;
    g_tree_unref(mappings->tree);
    g_free(mappings);
}

void address_space_clear(struct address_space *space)
{
    release_mappings(space->mappings);
    *space = (struct address_space){.pid = space->pid};
}

void address_space_copy(struct address_space *to, const struct address_space *from)
{
    struct address_space copy = *from;
    copy.pid = to->pid;
    if (copy.mappings)
        copy.mappings->holders++;
    address_space_clear(to);
    *to = copy;
}

unsigned address_space_count_shared(const struct address_space *space)
{
    return space->mappings && space->mappings->holders > 1 ? (unsigned)g_tree_nnodes(space->mappings->tree)
                                                           : 0;
}

/* Mappings that overlap are equal, so a lookup finds one of those that a range touches. */
static int compare_mappings(const void *left_mapping, const void *right_mapping, void *data G_GNUC_UNUSED)
{
    const struct mapping *left = left_mapping;
    const struct mapping *right = right_mapping;
    return left->end <= right->start ? -1 : left->start >= right->end;
}

const struct mapping *address_space_search(struct address_space *space, uint64_t address)
{
    const struct mapping wanted = {address, .end = address + 1};
    const struct mapping *found = space->mappings ? g_tree_lookup(space->mappings->tree, &wanted) : NULL;
    if (found)
        space->last_found = *found;
    return found;
}

const struct mapping *address_space_first_in(const struct address_space *space, uint64_t start, uint64_t end)
{
    const struct mapping wanted = {start, .end = start + 1};
    GTreeNode *node =
        space->mappings && start < end ? g_tree_lower_bound(space->mappings->tree, &wanted) : NULL;
    const struct mapping *found = node ? g_tree_node_key(node) : NULL;
    return found && found->start < end ? found : NULL;
}

static void insert(GTree *mappings, struct mapping mapping)
{
    if (mapping.start < mapping.end && mapping.object) {
        struct mapping *kept = g_memdup2(&mapping, sizeof mapping);
        g_tree_insert(mappings, kept, kept);
    }
}

static void prepare_for_change(struct address_space *space)
{
    struct mapping_set *own = space->mappings;
    if (!own || own->holders > 1) {
        struct mapping_set *shared = own;
        own = g_new(struct mapping_set, 1);
        *own = (struct mapping_set){g_tree_new_full(compare_mappings, NULL, g_free, NULL), 1};
        for (GTreeNode *node = shared ? g_tree_node_first(shared->tree) : NULL; node;
             node = g_tree_node_next(node))
            insert(own->tree, *(const struct mapping *)g_tree_node_key(node));
        release_mappings(shared);
    }
    *space = (struct address_space){.mappings = own, .pid = space->pid, .executable = space->executable};
}

void address_space_map(struct address_space *space, struct mapping mapping)
{
    if (mapping.start >= mapping.end ||
        (!mapping.object && !(space->mappings && g_tree_lookup(space->mappings->tree, &mapping))))
        return;
    prepare_for_change(space);
    for (const struct mapping *found; (found = g_tree_lookup(space->mappings->tree, &mapping));) {
        const struct mapping old = *found;
        g_tree_remove(space->mappings->tree, &old);
        insert(space->mappings->tree, (struct mapping){old.start, mapping.start, old.bias, old.object});
        insert(space->mappings->tree, (struct mapping){mapping.end, old.end, old.bias, old.object});
    }
    insert(space->mappings->tree, mapping);
}
