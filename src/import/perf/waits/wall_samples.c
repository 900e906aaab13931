#include "import/perf/waits/wall_samples.h"

#include "profile/thread_history.h"

/* A thread that the clock never samples must not hold its intervals without end. */
enum { LONGEST_QUEUE = 1 << 16 };

void wall_samples_init(struct wall_samples *samples, struct builder *builder)
{
    *samples = (struct wall_samples){builder, .store = sample_store_retain(builder->store)};
    samples->wall_time = builder_declare_derived_event(builder, WALL_TIME_EVENT, "nanoseconds");
    samples->wait_time = builder_declare_derived_event(builder, WAIT_TIME_EVENT, "nanoseconds");
    samples->latency = builder_declare_derived_event(builder, LATENCY_EVENT, "nanoseconds");
}

void wall_samples_deinit(struct wall_samples *samples)
{
    sample_store_release(samples->store);
    key_map_deinit(&samples->stacks_with_leaf);
    g_clear_error(&samples->error);
}

static frame_id frame_of_state(struct profile *profile, enum thread_state state)
{
    g_autofree char *name = state == STATE_RUNNING ? g_strdup("[running: not sampled]")
                            : state == STATE_LOST
                                ? g_strdup("[lost records]")
                                : g_strconcat(WAITING_FRAME_PREFIX, thread_state_name(state), "]", NULL);
    return profile_add_named_frame(profile, UNKNOWN_MODULE, name);
}

G_GNUC_NO_INLINE static stack_id intern_with_leaf(struct wall_samples *samples, struct held_stack stack,
                                                  enum thread_state state)
{
    const struct sequence *callers = stack.is_known ? store_stack(samples->store, stack.id) : NULL;
    const uint32_t count = callers ? callers->length : 0;
    g_autofree frame_id *frames = g_new(frame_id, count + 1);
    frames[0] = frame_of_state(&samples->builder->profile, state);
    if (callers)
        memcpy(frames + 1, callers->values, count * sizeof *frames);
    return builder_intern_stack(samples->builder, frames, count + 1);
}

/* The stack under a frame that names the state. Without a recorded stack, it is that frame alone. */
static stack_id stack_with_leaf(struct wall_samples *samples, struct held_stack stack,
                                enum thread_state state)
{
    const uint64_t key = (stack.is_known ? stack.id.index + 1ULL : 0) * STATE_COUNT + state;
    stack_id id = {key_map_get(&samples->stacks_with_leaf, key)};
    if (id.index == KEY_MAP_ABSENT) {
        id = intern_with_leaf(samples, stack, state);
        key_map_set(&samples->stacks_with_leaf, key, id.index);
    }
    return id;
}

void wall_samples_add(struct wall_samples *samples, struct new_sample *sample, stack_id stack)
{
    if (samples->error || !sample->weight)
        return;
    sample->depth = store_stack(samples->builder->store, stack)->length;
    builder_add_sample_of_stack(samples->builder, sample, stack, &samples->error);
}

static inline struct new_sample sample_of(const struct interval_queue *queue, const struct interval *interval,
                                          event_id event)
{
    return (struct new_sample){
        .context = {queue->thread.comm, queue->thread.pid, queue->thread.tid, interval->cpu, event,
                    .flags = CONTEXT_DURATION, .truncation = interval->stack.truncation,
                    .state = interval->state, .labels = interval->labels},
        .time = interval->start,
        .weight = interval->length,
    };
}

static stack_id stack_of(struct wall_samples *samples, const struct interval *interval)
{
    return interval->state == STATE_RUNNING && interval->stack.is_known
               ? interval->stack.id
               : stack_with_leaf(samples, interval->stack, interval->state);
}

static void add_interval(struct wall_samples *samples, const struct interval_queue *queue,
                         const struct interval *interval)
{
    if (!interval->length)
        return;
    struct new_sample sample = sample_of(queue, interval, samples->wall_time);
    const stack_id stack = stack_of(samples, interval);
    wall_samples_add(samples, &sample, stack);
    samples->totals[interval->state] += interval->length;
    samples->unsampled +=
        interval->state == STATE_RUNNING && !interval->stack.is_known ? interval->length : 0;
    if (interval->state >= STATE_WAITING_CPU) {
        sample.context.event = samples->wait_time;
        wall_samples_add(samples, &sample, stack);
    }
}

/* Latency is shared out in whole nanoseconds, and the rest is kept for the next time. */
static void add_latency(struct wall_samples *samples, struct interval_queue *queue,
                        const struct interval *last, double latency)
{
    const uint64_t weight = (uint64_t)CLAMP(latency, 0, (double)queue->running);
    if (!weight)
        return;
    struct new_sample sample = sample_of(queue, last, samples->latency);
    sample.context.flags = 0;
    sample.time += last->length;
    sample.weight = weight;
    wall_samples_add(samples, &sample, stack_of(samples, last));
    queue->latency -= (double)weight;
}

/* The last `sampled` nanoseconds of running time get the stack. Nothing says where the rest was spent. */
static void add_queue(struct wall_samples *samples, struct interval_queue *queue, struct held_stack stack,
                      uint64_t sampled)
{
    uint64_t unsampled = queue->running - sampled;
    struct interval before = {0};
    struct interval after = {0};
    for (uint32_t i = 0; i < queue->count; i++) {
        const struct interval *interval = &queue->intervals[i];
        if (interval->state != STATE_RUNNING) {
            add_interval(samples, queue, interval);
            continue;
        }
        const uint64_t skipped = MIN(unsampled, interval->length);
        unsampled -= skipped;
        if (skipped) {
            before =
                (struct interval){interval->start, skipped, .cpu = interval->cpu, .state = STATE_RUNNING};
            add_interval(samples, queue, &before);
        }
        after = (struct interval){interval->start + skipped, interval->length - skipped, stack,
                                  .cpu = interval->cpu, .state = STATE_RUNNING};
        add_interval(samples, queue, &after);
    }
    if (sampled < queue->running)
        add_latency(samples, queue, &before,
                    queue->latency * (double)(queue->running - sampled) / (double)queue->running);
    if (sampled)
        add_latency(samples, queue, &after, queue->latency);
    queue->count = 0;
    queue->running = 0;
}

void wall_samples_queue(struct wall_samples *samples, struct interval_queue *queue,
                        const struct interval *interval, double latency)
{
    if (!interval->length)
        return;
    if (queue->count == LONGEST_QUEUE)
        wall_samples_flush(samples, queue);
    if (queue->count == queue->capacity) {
        queue->capacity = MAX(4, 2 * queue->capacity);
        queue->intervals = g_renew(struct interval, queue->intervals, queue->capacity);
    }
    queue->intervals[queue->count++] = *interval;
    queue->running += interval->state == STATE_RUNNING ? interval->length : 0;
    queue->latency += latency;
}

/* A clock that skips the kernel says nothing of the time spent there, so each of its samples may stand for
 * its period and no more. */
void wall_samples_take_clock(struct wall_samples *samples, struct interval_queue *queue,
                             struct held_stack stack)
{
    uint64_t sampled = queue->running;
    if (samples->clock_is_partial && samples->clock_period) {
        queue->unspent_period += samples->clock_period;
        sampled = MIN(sampled, queue->unspent_period);
        queue->unspent_period -= sampled;
    }
    add_queue(samples, queue, stack, sampled);
    queue->last_sample = stack;
    queue->since_sample = 0;
}

/* The time just after a clock sample is as near to it as the time before. */
void wall_samples_flush(struct wall_samples *samples, struct interval_queue *queue)
{
    queue->since_sample += queue->running;
    const bool is_near = queue->last_sample.is_known && queue->since_sample <= samples->clock_period;
    if (queue->count)
        add_queue(samples, queue, queue->last_sample, is_near ? queue->running : 0);
}

stack_id wall_samples_move_stack(const struct wall_samples *samples, stack_id stack)
{
    if (samples->store == samples->builder->store)
        return stack;
    const struct sequence *frames = store_stack(samples->store, stack);
    return builder_intern_stack(samples->builder, (const frame_id *)frames->values, frames->length);
}

void wall_samples_move_held(const struct wall_samples *samples, struct held_stack *stack)
{
    if (stack->is_known)
        stack->id = wall_samples_move_stack(samples, stack->id);
}

void wall_samples_move_queue(const struct wall_samples *samples, struct interval_queue *queue)
{
    wall_samples_move_held(samples, &queue->last_sample);
    for (uint32_t i = 0; i < queue->count; i++)
        wall_samples_move_held(samples, &queue->intervals[i].stack);
}

void wall_samples_follow_store(struct wall_samples *samples)
{
    sample_store_release(samples->store);
    samples->store = sample_store_retain(samples->builder->store);
    key_map_deinit(&samples->stacks_with_leaf);
    samples->stacks_with_leaf = (struct key_map){0};
}
