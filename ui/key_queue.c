#include "ui/key_queue.h"

/* A key that comes later than this after a slow one was pressed by someone who has seen that it is slow. */
enum { TYPED_AHEAD_MICROSECONDS = 300000 };

static bool has_trait(const struct queued_key *key, enum action_trait trait)
{
    return key->action && key->action->traits & trait;
}

void key_queue_deinit(struct key_queue *queue)
{
    g_queue_clear_full(&queue->keys, g_free);
}

/* Whether a key typed now might be text. Only acting on an Enter shows whether its prompt closes. */
static bool may_be_text(const struct key_queue *queue, struct key_context context)
{
    for (const GList *link = queue->keys.head; link; link = link->next)
        if (has_trait(link->data, OPENS_PROMPT))
            return true;
    return context.prompt != NULL;
}

static bool is_late(const struct key_queue *queue, const struct queued_key *key)
{
    return key->time > queue->last_request_time + TYPED_AHEAD_MICROSECONDS;
}

void key_queue_add(struct key_queue *queue, struct queued_key key, struct key_context context)
{
    /* The user has given up on a slow answer, and so on the keys that were meant for it. */
    if (key.input.key == KEY_CODE_ESCAPE && context.answer == ANSWER_OUTDATED && is_late(queue, &key))
        g_queue_clear_full(&queue->keys, g_free);
    if (has_trait(&key, QUITS) && !may_be_text(queue, context))
        g_queue_push_head(&queue->keys, g_memdup2(&key, sizeof key));
    else
        g_queue_push_tail(&queue->keys, g_memdup2(&key, sizeof key));
}

void key_queue_add_first(struct key_queue *queue, const struct action *action, int64_t now)
{
    const struct queued_key key = {.action = action, .time = now};
    g_queue_push_head(&queue->keys, g_memdup2(&key, sizeof key));
}

static enum answer_state answer_needed(const struct key_queue *queue, struct key_context context)
{
    const struct queued_key *next = queue->keys.head->data;
    const struct queued_key *newest = queue->keys.tail->data;
    const bool acts_at_once = context.prompt
                                  ? next->input.key != KEY_CODE_ENTER || context.prompt->accepts_at_once
                                  : context.is_overlay_open || has_trait(next, ACTS_AT_ONCE);
    if (acts_at_once)
        return ANSWER_OUTDATED;
    if (newest->input.key == KEY_CODE_ESCAPE || is_late(queue, newest))
        return ANSWER_PROVISIONAL;
    return context.is_pane_focused || has_trait(next, ACTS_ON_PANE) ? ANSWER_HAS_PANE : ANSWER_HAS_ROWS;
}

bool key_queue_take(struct key_queue *queue, struct key_context context, struct queued_key *key)
{
    /* While quitting waits for an export, only quitting again means anything. */
    while (context.is_quitting && queue->keys.head && !has_trait(queue->keys.head->data, QUITS))
        g_free(g_queue_pop_head(&queue->keys));
    if (!queue->keys.head || context.answer < answer_needed(queue, context))
        return false;
    g_autofree struct queued_key *next = g_queue_pop_head(&queue->keys);
    *key = *next;
    return true;
}
