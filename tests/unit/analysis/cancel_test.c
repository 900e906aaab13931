/* Long steps stop when asked, and leave nothing half done behind. */
#include "analysis/rows/search.h"
#include "annotate/annotation.h"
#include "tests/support/text_stacks.h"
#include "tests/support/unit.h"

static const char program[] = "main:1;a:2;leaf:3 4\nmain:1;b:4;leaf:3 2\nmain:1;a:5 1\n";
static const atomic_bool cancelled = true;

static bool accept_row(void *data G_GNUC_UNUSED, const struct row *row G_GNUC_UNUSED,
                       struct node *node G_GNUC_UNUSED)
{
    return true;
}

UNIT_TEST(a_cancelled_walk_leaves_a_tree_that_gives_the_same_rows)
{
    static const enum view views[] = {VIEW_HOTSPOTS, VIEW_TOP_DOWN, VIEW_BOTTOM_UP, VIEW_FLAME, VIEW_LINES};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(views); i++) {
        TEXT_STACKS(stacks, program);
        stacks->query.shape =
            (struct shape){views[i / 2], i % 2 ? GRAPH_FLAT : GRAPH_RELATIVE, .by_total = true};
        text_stacks_walk(stacks);
        const guint row_count = stacks->rows->len;
        tree_free(stacks->tree);
        assert_null(tree_new(stacks->selection, &stacks->query.shape, &cancelled));
        stacks->tree = tree_new(stacks->selection, &stacks->query.shape, NULL);
        stacks->tree->cancel = &cancelled;
        struct node *node = stacks->tree->root.is_split ? stacks->tree->root.children : &stacks->tree->root;
        assert_int_equal(tree_split(stacks->tree, node, 0), SPLIT_CANCELLED);
        assert_true(walk_tree(stacks->tree, &(struct walk){&stacks->folds, .emit = accept_row}).is_cancelled);
        stacks->tree->cancel = NULL;
        text_stacks_walk_again(stacks);
        assert_int_equal(stacks->rows->len, row_count);
    }
}

UNIT_TEST(selecting_searching_and_annotating_can_be_cancelled)
{
    TEXT_STACKS(stacks, program);
    text_stacks_filter(stacks, "focus", "leaf");
    stacks->query.scope.inline_frames = true;
    text_stacks_walk(stacks);
    const struct selection *selection = stacks->selection;
    assert_null(selection_new(selection->snapshot, selection->symbols, &selection->scope, selection->event,
                              selection->parallelism, &cancelled));
    struct annotation_query query = {.function = text_stacks_row(stacks, 0)->function};
    struct annotation *annotation = annotation_of_stacks(selection, query, true, NO_INDEX);
    assert_non_null(annotation);
    annotation_free(annotation);
    query.cancel = stacks->tree->cancel = &cancelled;
    assert_null(annotation_of_stacks(selection, query, true, NO_INDEX));
    assert_null(search_new(stacks->tree, &stacks->folds, NULL, 0,
                           (struct search_target){.function = query.function}));
}

static const char costly_names[] = "main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_tail 7\nmain;b_tail 3\n";

UNIT_TEST(an_expression_that_gives_up_is_no_answer)
{
    TEXT_STACKS(stacks, costly_names);
    text_stacks_walk(stacks);
    g_autoptr(GRegex) pattern = pattern_compile("(a+)+$|_tail", false, NULL);
    struct search *search =
        search_new(stacks->tree, &stacks->folds, NULL, 0, (struct search_target){.pattern = pattern});
    assert_int_equal(search_count(search), 0);
    assert_non_null(strstr(search_failure(search), "too costly"));
    search_free(search);

    text_stacks_filter(stacks, "ignore", "(a+)+$|b_tail");
    assert_string_equal(text_stacks_tree(stacks), "");
    assert_non_null(strstr(stacks->selection->failure, "too costly"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_walk_leaves_a_tree_that_gives_the_same_rows),
        cmocka_unit_test(selecting_searching_and_annotating_can_be_cancelled),
        cmocka_unit_test(an_expression_that_gives_up_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
