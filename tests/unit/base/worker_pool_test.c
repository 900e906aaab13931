/* Taking back work that no thread has begun. */
#include "base/threads/worker_pool.h"
#include "tests/support/unit.h"

struct counted_job {
    struct job job;
    unsigned finishes;
};

static void count_finish(struct job *job, bool has_run)
{
    assert_false(has_run);
    ((struct counted_job *)job)->finishes++;
}

UNIT_TEST(a_withdrawn_job_is_the_latest_in_turn_and_is_never_finished)
{
    struct wakeup wakeup;
    wakeup_init(&wakeup);
    struct worker_pool *without_threads = worker_pool_new_named(&wakeup, "test", 0);
    struct counted_job first = {.job.finish = count_finish}, second = first, urgent = first;
    worker_pool_submit(without_threads, &urgent.job, AT_ONCE);
    assert_null(worker_pool_withdraw(without_threads));
    worker_pool_submit(without_threads, &first.job, IN_TURN);
    worker_pool_submit(without_threads, &second.job, IN_TURN);
    assert_ptr_equal(worker_pool_withdraw(without_threads), &second.job);
    worker_pool_free(without_threads);
    assert_int_equal(first.finishes, 1);
    assert_int_equal(second.finishes, 0);
    assert_int_equal(urgent.finishes, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_withdrawn_job_is_the_latest_in_turn_and_is_never_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
