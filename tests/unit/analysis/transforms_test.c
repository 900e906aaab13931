/* Every combination of transforms, in every view, against a reference that rewrites strings. There a stack is
 * a string with one letter for each function, root first. */
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

enum transform {
    INLINE = 1 << 0,
    FOCUS = 1 << 1,
    IGNORE = 1 << 2,
    ONLY_MODULES = 1 << 3,
    USER_ONLY = 1 << 4,
    HIDE = 1 << 5,
    HIDE_MODULE = 1 << 6,
    NO_KERNEL = 1 << 7,
    FOLD = 1 << 8,
    ALL_TRANSFORMS = (1 << 9) - 1,
};

static const struct {
    enum transform transform;
    const char *name;
    const char *value;
} options[] = {
    {HIDE, "hide", "^[ad]$"},          {FOCUS, "focus", "a|c"},        {IGNORE, "ignore", "e"},
    {HIDE_MODULE, "hide-dsos", "lib"}, {NO_KERNEL, "no-kernel", NULL}, {ONLY_MODULES, "dsos", "app,kernel"},
    {USER_ONLY, "user-only", NULL},
};

static char *letters_of(const char *line, unsigned transforms)
{
    GString *letters = g_string_new(NULL);
    for (const char *at = line; (at = strchr(at, ':')); at++)
        if (transforms & INLINE || at - line < 2 || at[-2] != '>')
            g_string_append_c(letters, at[-1]);
    return g_string_free(letters, FALSE);
}

static bool is_kept(const char *letters, unsigned transforms)
{
    const char leaf = letters[strlen(letters) - 1];
    return !(transforms & FOCUS && !strpbrk(letters, "ac")) &&
           !(transforms & IGNORE && strchr(letters, 'e')) &&
           !(transforms & ONLY_MODULES && strchr("fg", leaf)) && !(transforms & USER_ONLY && leaf == 'h');
}

static char *rewrite(const char *line, unsigned transforms)
{
    g_autofree char *letters = letters_of(line, transforms);
    GString *shown = g_string_new(NULL);
    for (const char *at = is_kept(letters, transforms) ? letters : ""; *at; at++) {
        const bool is_hidden = (transforms & HIDE && strchr("ad", *at)) ||
                               (transforms & HIDE_MODULE && strchr("fg", *at)) ||
                               (transforms & NO_KERNEL && *at == 'h');
        if (!is_hidden && !(transforms & FOLD && shown->len && shown->str[shown->len - 1] == *at))
            g_string_append_c(shown, *at);
    }
    return g_string_free(shown, FALSE);
}

struct weights {
    unsigned self;
    unsigned total;
};

static void charge(GTree *nodes, const char *route, unsigned self, unsigned total)
{
    struct weights *weights = g_tree_lookup(nodes, route);
    if (!weights)
        g_tree_insert(nodes, g_strdup(route), weights = g_new0(struct weights, 1));
    weights->self += self;
    weights->total += total;
}

static void charge_stack(GTree *nodes, char *letters, unsigned weight, enum view view)
{
    if (view == VIEW_BOTTOM_UP)
        g_strreverse(letters);
    g_autoptr(GString) route = g_string_new(NULL);
    for (const char *at = letters; *at; at++) {
        if (view == VIEW_HOTSPOTS)
            g_string_truncate(route, 0);
        g_string_append_printf(route, "%s%c", route->len ? ";" : "", *at);
        const bool is_counted = view == VIEW_HOTSPOTS && strchr(letters, *at) != at;
        charge(nodes, route->str, at[1] ? 0 : weight, is_counted ? 0 : weight);
    }
}

static int compare_routes(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return strcmp(left, right);
}

static gboolean append_node(void *route, void *value, void *text)
{
    const struct weights *weights = value;
    g_string_append_printf(text, "%s %u/%u\n", (const char *)route, weights->self, weights->total);
    return FALSE;
}

static char *list_nodes(GTree *nodes)
{
    GString *text = g_string_new(NULL);
    g_tree_foreach(nodes, append_node, text);
    return g_string_free(text, FALSE);
}

static char *by_reference(char **lines, unsigned transforms, enum view view)
{
    g_autoptr(GTree) nodes = g_tree_new_full(compare_routes, NULL, g_free, g_free);
    for (; *lines; lines++) {
        g_autofree char *letters = rewrite(*lines, transforms);
        charge_stack(nodes, letters, (unsigned)g_ascii_strtoull(strchr(*lines, ' '), NULL, 10), view);
    }
    return list_nodes(nodes);
}

static char *by_analysis(char **lines, unsigned transforms, enum view view)
{
    g_autofree char *text = g_strjoinv("\n", lines);
    TEXT_STACKS(stacks, text);
    stacks->query.shape.view = view;
    stacks->query.scope.inline_frames = transforms & INLINE;
    stacks->query.scope.fold_recursion = transforms & FOLD;
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (transforms & options[i].transform)
            text_stacks_filter(stacks, options[i].name, options[i].value);
    folds_reset(&stacks->folds, view == VIEW_HOTSPOTS ? FOLD_CLOSED : FOLD_OPEN_ALL);
    text_stacks_walk(stacks);
    g_autoptr(GTree) nodes = g_tree_new_full(compare_routes, NULL, g_free, g_free);
    for (uint32_t i = 0; i < stacks->rows->len; i++) {
        const struct cost *cost = &text_stacks_row(stacks, i)->cost;
        charge(nodes, text_stacks_route(stacks, i), cost->self[SIDE_NEW].weight,
               cost->total[SIDE_NEW].weight);
    }
    assert_int_equal(g_tree_nnodes(nodes), stacks->rows->len);
    return list_nodes(nodes);
}

UNIT_TEST(transforms_agree_with_the_reference)
{
    for (unsigned transforms = 0; transforms <= ALL_TRANSFORMS; transforms++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(transforms);
        for (enum view view = VIEW_HOTSPOTS; view <= VIEW_FLAME; view++) {
            g_auto(GStrv) lines = random_stacks(random);
            g_autofree char *expected = by_reference(lines, transforms, view);
            g_autofree char *got = by_analysis(lines, transforms, view);
            assert_string_equal(got, expected);
        }
    }
}

UNIT_TEST(hiding_a_frame_can_make_a_recursion_direct)
{
    TEXT_STACKS(stacks, "main;walk;visit;walk;leaf 3\nvisit 1\n");
    text_stacks_filter(stacks, "hide", "visit");
    stacks->query.scope.fold_recursion = true;
    assert_string_equal(text_stacks_tree(stacks), "main 0/3\n"
                                                  "  walk 0/3\n"
                                                  "    leaf 3/3\n");
}

UNIT_TEST(an_empty_selection_knows_which_filter_emptied_it)
{
    TEXT_STACKS(stacks, "main;a 1\nmain;b 1\n");
    text_stacks_filter(stacks, "focus", "^a$");
    text_stacks_filter(stacks, "ignore", "main");
    text_stacks_filter(stacks, "hide", "b");
    assert_string_equal(text_stacks_tree(stacks), "");
    assert_string_equal(selection_seek_emptying_filter(stacks->selection, NULL)->label, "ignore main");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_agree_with_the_reference),
        cmocka_unit_test(hiding_a_frame_can_make_a_recursion_direct),
        cmocka_unit_test(an_empty_selection_knows_which_filter_emptied_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
