#include "tests/support/unit.h"
#include "ui/actions/actions.h"
#include "ui/key_queue.h"

enum { SOON = 1000, LATE = 2000000 };

#define ESC "\033"

static struct keymap keymap;
static const struct prompt_kind filter_prompt = {.label = "filter: "};
static const struct prompt_kind search_prompt = {.label = "/", .accepts_at_once = true};

#define QUEUE(name)                                                                                          \
    struct key_queue name __attribute__((cleanup(key_queue_deinit))) = {.last_request_time = 0}

static struct key_context when(enum answer_state answer)
{
    return (struct key_context){.answer = answer};
}

static void type(struct key_queue *queue, const char *keys, int64_t time, struct key_context context)
{
    for (; *keys; keys++)
        key_queue_add(queue,
                      (struct queued_key){{INPUT_KEY, .key = *keys}, keymap_find(&keymap, *keys), time},
                      context);
}

/* All the keys whose turn has come, if acting on them changed nothing. */
static const char *take(struct key_queue *queue, struct key_context context)
{
    static char taken[32];
    size_t count = 0;
    for (struct queued_key key; key_queue_take(queue, context, &key);)
        taken[count++] = (char)key.input.key;
    taken[count] = '\0';
    return taken;
}

UNIT_TEST(keys_typed_ahead_wait_for_final_rows_and_keep_their_order)
{
    QUEUE(queue);
    type(&queue, "jkf", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_OUTDATED)), "");
    assert_string_equal(take(&queue, when(ANSWER_PROVISIONAL)), "");
    assert_string_equal(take(&queue, when(ANSWER_HAS_ROWS)), "jkf");
}

UNIT_TEST(a_key_for_the_pane_waits_for_the_pane)
{
    QUEUE(queue);
    type(&queue, "j}j", SOON, when(ANSWER_HAS_ROWS));
    assert_string_equal(take(&queue, when(ANSWER_HAS_ROWS)), "j");
    assert_string_equal(take(&queue, when(ANSWER_HAS_PANE)), "}j");
    type(&queue, "j", SOON, when(ANSWER_HAS_ROWS));
    assert_string_equal(take(&queue, (struct key_context){ANSWER_HAS_ROWS, .is_pane_focused = true}), "");
}

UNIT_TEST(a_late_key_does_not_wait_for_debug_information_but_does_for_its_rows)
{
    QUEUE(queue);
    type(&queue, "j", SOON, when(ANSWER_OUTDATED));
    type(&queue, "k", LATE, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_OUTDATED)), "");
    assert_string_equal(take(&queue, when(ANSWER_PROVISIONAL)), "jk");
}

UNIT_TEST(lateness_counts_from_the_last_request)
{
    QUEUE(queue);
    queue.last_request_time = LATE;
    type(&queue, "j", LATE + SOON, when(ANSWER_PROVISIONAL));
    assert_string_equal(take(&queue, when(ANSWER_PROVISIONAL)), "");
}

UNIT_TEST(help_and_undo_wait_for_nothing_but_the_keys_before_them)
{
    QUEUE(queue);
    type(&queue, "?" ESC "f?", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_OUTDATED)), "?" ESC);
    type(&queue, ESC, SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_PROVISIONAL)), "f?" ESC);
}

UNIT_TEST(a_late_escape_drops_the_keys_that_wait_for_a_slow_answer)
{
    QUEUE(queue);
    type(&queue, "nn", SOON, when(ANSWER_OUTDATED));
    type(&queue, ESC, LATE, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_OUTDATED)), ESC);
    assert_string_equal(take(&queue, when(ANSWER_HAS_PANE)), "");
}

UNIT_TEST(quitting_goes_first_unless_it_may_be_text)
{
    QUEUE(queue);
    type(&queue, "jjq", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_OUTDATED)), "q");
    type(&queue, "/q", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, when(ANSWER_HAS_ROWS)), "jj/q");
    const struct key_context in_prompt = {ANSWER_OUTDATED, .prompt = &filter_prompt};
    type(&queue, "aq", SOON, in_prompt);
    assert_string_equal(take(&queue, in_prompt), "aq");
}

UNIT_TEST(in_a_prompt_only_enter_waits_and_in_a_search_not_even_that)
{
    QUEUE(queue);
    type(&queue, "ab\n", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, (struct key_context){ANSWER_OUTDATED, .prompt = &filter_prompt}), "ab");
    assert_string_equal(take(&queue, (struct key_context){ANSWER_OUTDATED, .prompt = &search_prompt}), "\n");
}

UNIT_TEST(an_overlay_scrolls_while_the_rows_are_awaited)
{
    QUEUE(queue);
    type(&queue, "jj", SOON, when(ANSWER_OUTDATED));
    assert_string_equal(take(&queue, (struct key_context){ANSWER_OUTDATED, .is_overlay_open = true}), "jj");
}

UNIT_TEST(while_quitting_only_quitting_again_counts)
{
    QUEUE(queue);
    const struct key_context quitting = {ANSWER_HAS_PANE, .is_quitting = true};
    type(&queue, "/fq", SOON, quitting);
    assert_string_equal(take(&queue, quitting), "q");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_typed_ahead_wait_for_final_rows_and_keep_their_order),
        cmocka_unit_test(a_key_for_the_pane_waits_for_the_pane),
        cmocka_unit_test(a_late_key_does_not_wait_for_debug_information_but_does_for_its_rows),
        cmocka_unit_test(lateness_counts_from_the_last_request),
        cmocka_unit_test(help_and_undo_wait_for_nothing_but_the_keys_before_them),
        cmocka_unit_test(a_late_escape_drops_the_keys_that_wait_for_a_slow_answer),
        cmocka_unit_test(quitting_goes_first_unless_it_may_be_text),
        cmocka_unit_test(in_a_prompt_only_enter_waits_and_in_a_search_not_even_that),
        cmocka_unit_test(an_overlay_scrolls_while_the_rows_are_awaited),
        cmocka_unit_test(while_quitting_only_quitting_again_counts),
    };
    keymap_init_default(&keymap);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    keymap_deinit(&keymap);
    return failures;
}
