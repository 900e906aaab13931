/* The session with its real threads. The tests wait only for its descriptor. */
#include "session/session.h"
#include "tests/support/unit.h"
#include "tests/unit/session/stacks_file.h"

#include <poll.h>
#include <semaphore.h>

static sem_t task_has_begun;
static sem_t task_may_end;

static void await_news(const struct session *session)
{
    poll(&(struct pollfd){session_descriptor(session), POLLIN, 0}, 1, -1);
}

static struct result *await_answer(struct session *session, uint64_t serial)
{
    for (uint64_t last = 0;; await_news(session)) {
        struct result *result = session_take(session);
        if (!result)
            continue;
        assert_true(result->serial >= last);
        last = result->serial;
        if (last == serial && result->is_loaded && !result->awaits_names)
            return result;
        result_free(result);
    }
}

static struct task *await_task(struct session *session)
{
    struct task *task;
    while (!(task = session_take_task(session))) {
        await_news(session);
        struct result *result = session_take(session);
        g_clear_pointer(&result, result_free);
    }
    return task;
}

static char *wait_for_the_test(const struct task *task, const struct task_input *input G_GNUC_UNUSED,
                               GError **error)
{
    sem_post(&task_has_begun);
    sem_wait(&task_may_end);
    if (!task->argument)
        error_set(error, "no argument");
    return g_strdup(task->argument);
}

static void start_task(struct session *session, const char *argument)
{
    const struct task task = {wait_for_the_test, query_default(), .argument = g_strdup(argument)};
    session_start_task(session, g_memdup2(&task, sizeof task));
}

UNIT_TEST(a_burst_of_requests_ends_with_the_answer_to_the_last)
{
    static const enum view views[] = {VIEW_TOP_DOWN, VIEW_FLAME, VIEW_HOTSPOTS};
    enum { REQUESTS = 300 };
    struct stacks_file file;
    stacks_file_init(&file, SHOP);
    struct session *session = session_new(&file.settings);
    for (uint64_t i = 0; i < REQUESTS; i++) {
        struct request request = request_for(views[i % G_N_ELEMENTS(views)]);
        request.serial = i + 1;
        session_ask(session, &request);
    }
    struct result *result = await_answer(session, REQUESTS);
    assert_string_equal(cursor_route(result), "stir");
    result_free(result);
    session_free(session);
    stacks_file_deinit(&file);
}

UNIT_TEST(requests_are_answered_while_tasks_run_and_the_tasks_end_in_order)
{
    struct stacks_file file;
    stacks_file_init(&file, SHOP);
    struct session *session = session_new(&file.settings);
    struct request request = request_for(VIEW_HOTSPOTS);
    session_ask(session, &request);
    result_free(await_answer(session, request.serial));
    start_task(session, "first");
    start_task(session, NULL);
    sem_wait(&task_has_begun);

    request.query.shape.view = VIEW_TOP_DOWN;
    request.serial++;
    session_ask(session, &request);
    struct result *result = await_answer(session, request.serial);
    assert_string_equal(cursor_route(result), "main");
    result_free(result);
    assert_null(session_take_task(session));

    sem_post(&task_may_end);
    sem_post(&task_may_end);
    struct task *first = await_task(session);
    struct task *second = await_task(session);
    assert_string_equal(first->message, "first");
    assert_false(first->has_failed);
    assert_string_equal(second->message, "no argument");
    assert_true(second->has_failed);
    task_free(first);
    task_free(second);
    session_free(session);
    stacks_file_deinit(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_of_requests_ends_with_the_answer_to_the_last),
        cmocka_unit_test(requests_are_answered_while_tasks_run_and_the_tasks_end_in_order),
    };
    sem_init(&task_has_begun, 0, 0);
    sem_init(&task_may_end, 0, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
