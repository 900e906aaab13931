/* The test's thread plays both the browser and the analysis thread, so that it decides what comes when. */
#include "session/responder.h"
#include "tests/support/unit.h"
#include "tests/unit/session/stacks_file.h"

static struct stacks_file file;
static struct workspace *workspace;
static struct mailbox mailbox;
static struct responder responder;
static struct request request;
static struct result *result;

static int set_up(void **state G_GNUC_UNUSED)
{
    stacks_file_init(&file, SHOP);
    workspace = workspace_new(&file.settings);
    mailbox_init(&mailbox);
    responder_init(&responder, workspace, &mailbox);
    request = request_for(VIEW_TOP_DOWN);
    return workspace_load(workspace, true, NULL) && workspace_await_notes(workspace) ? 0 : -1;
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    g_clear_pointer(&result, result_free);
    request_deinit(&request);
    responder_stop(&responder);
    mailbox_deinit(&mailbox);
    workspace_free(workspace);
    responder_deinit(&responder);
    stacks_file_deinit(&file);
    return 0;
}

static void post(void)
{
    request.serial++;
    mailbox_put_request(&mailbox, &request);
}

/* One turn of the analysis thread's loop, after which the request has the position of the answer. */
static void answer(void)
{
    responder_take_request(&responder);
    responder_answer(&responder);
    g_clear_pointer(&result, result_free);
    result = mailbox_take_result(&mailbox);
    assert_non_null(result);
    assert_int_equal(result->serial, request.serial);
    tree_position_assign(&request.position, &result->position);
}

static void ask(void)
{
    post();
    answer();
}

static void aim_at_match(const char *pattern, int64_t rank)
{
    g_free(request.pattern);
    request.pattern = g_strdup(pattern);
    request.position.cursor.state = CURSOR_TO_MATCH;
    request.position.cursor.rank = rank;
}

static void find(const char *pattern, int64_t rank)
{
    aim_at_match(pattern, rank);
    ask();
}

/* The analysis thread has begun on the request when a copy of it comes. */
static void expect_cancelled(void)
{
    post();
    responder_take_request(&responder);
    post();
    responder_answer(&responder);
    assert_null(mailbox_take_result(&mailbox));
    assert_int_equal(responder_deadline(&responder), 0);
}

UNIT_TEST(of_several_requests_only_the_latest_is_answered)
{
    post();
    request.query.shape.view = VIEW_FLAME;
    post();
    request.query.shape.view = VIEW_HOTSPOTS;
    ask();
    assert_string_equal(cursor_route(result), "stir");
    assert_int_equal(responder.views.generation, 1);
}

UNIT_TEST(of_several_results_only_the_latest_is_taken)
{
    post();
    responder_take_request(&responder);
    responder_answer(&responder);
    ask();
    assert_null(mailbox_take_result(&mailbox));
}

static void read_ahead_to_the_end(void)
{
    enum { MOST_STEPS = 100 };
    for (int step = 0; step < MOST_STEPS && responder.is_reading_ahead; step++)
        responder_answer(&responder);
}

UNIT_TEST(a_view_that_was_made_ahead_or_seen_before_is_not_made_again)
{
    ask();
    const struct tree *first = responder.views.tree;
    read_ahead_to_the_end();
    const guint made = responder.views.trees.entries->len;
    request.query.shape.view = VIEW_BOTTOM_UP;
    mailbox_put_request(&mailbox, &request);
    responder_take_request(&responder);
    assert_true(view_cache_update(&responder.views, &request, NULL));
    assert_ptr_not_equal(responder.views.tree, first);
    assert_int_equal(responder.views.trees.entries->len, made);
    request.query.shape.view = VIEW_TOP_DOWN;
    ask();
    assert_ptr_equal(responder.views.tree, first);
}

UNIT_TEST(work_ahead_of_the_user_ends_without_a_result_or_a_deadline)
{
    ask();
    read_ahead_to_the_end();
    assert_null(mailbox_take_result(&mailbox));
    assert_int_equal(responder_deadline(&responder), NO_DEADLINE);
}

UNIT_TEST(a_newer_request_cancels_a_selection_a_tree_and_a_search)
{
    expect_cancelled();
    answer();
    request.query.shape.view = VIEW_BOTTOM_UP;
    expect_cancelled();
    answer();
    assert_string_equal(cursor_route(result), "stir");
    aim_at_match("idle", 0);
    expect_cancelled();
    answer();
    assert_string_equal(cursor_route(result), "idle");
}

UNIT_TEST(a_jump_into_closed_rows_takes_one_round_trip)
{
    find("st.r", 0);
    assert_string_equal(cursor_route(result), "main;serve;cook;stir");
    assert_int_equal(result->position.cursor.state, CURSOR_ON_NODE);
    assert_int_equal(result->search.count, 2);
    find("st.r", -1);
    assert_string_equal(cursor_route(result), "main;clean;wash;stir");
    assert_int_equal(result->search.rank, 1);
}

UNIT_TEST(a_jump_that_finds_nothing_leaves_the_cursor)
{
    find("plate", 0);
    find("absent", 0);
    assert_int_equal(result->search.count, 0);
    assert_int_equal(result->position.cursor.state, CURSOR_ON_NODE);
    assert_string_equal(cursor_route(result), "main;serve;plate");
}

UNIT_TEST(the_cursor_follows_its_function_when_its_node_goes)
{
    struct filter *filter = filter_parse("hide", "serve", NULL);
    find("plate", 0);
    scope_add_filter(&request.query.scope, filter);
    ask();
    assert_string_equal(cursor_route(result), "main;plate");
    request.query.scope.filter_count = 0;
    ask();
    assert_string_equal(cursor_route(result), "main;serve;plate");
    filter_free(filter);
}

UNIT_TEST(without_its_function_the_cursor_goes_to_the_nearest_ancestor)
{
    struct filter *filter = filter_parse("hide", "plate", NULL);
    find("plate", 0);
    scope_add_filter(&request.query.scope, filter);
    ask();
    assert_string_equal(cursor_route(result), "main;serve");
    filter_free(filter);
}

UNIT_TEST(moving_among_the_rows_asks_for_no_new_ones)
{
    find("plate", 0);
    struct request before;
    request_copy(&before, &request);
    assert_int_equal(request_compare(&before, &request, result->listing), CHANGE_NONE);
    row_cursor_select(&request.position.cursor, result->listing, 0);
    assert_int_equal(request_compare(&before, &request, result->listing), CHANGE_DETAILS);
    struct listing *shown = listing_retain(result->listing);
    ask();
    assert_ptr_equal(result->listing, shown);
    folds_set(&request.position.folds, listing_row(shown, 0)->path, FOLD_CLOSED);
    assert_int_equal(request_compare(&before, &request, shown), CHANGE_ROWS);
    listing_release(shown);
    request_deinit(&before);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(of_several_requests_only_the_latest_is_answered),
        TEST(of_several_results_only_the_latest_is_taken),
        TEST(a_view_that_was_made_ahead_or_seen_before_is_not_made_again),
        TEST(work_ahead_of_the_user_ends_without_a_result_or_a_deadline),
        TEST(a_newer_request_cancels_a_selection_a_tree_and_a_search),
        TEST(a_jump_into_closed_rows_takes_one_round_trip),
        TEST(a_jump_that_finds_nothing_leaves_the_cursor),
        TEST(the_cursor_follows_its_function_when_its_node_goes),
        TEST(without_its_function_the_cursor_goes_to_the_nearest_ancestor),
        TEST(moving_among_the_rows_asks_for_no_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
