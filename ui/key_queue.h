/* Keys that were typed ahead wait here, so that each acts on the rows which the keys before it asked for. It
 * reads no clock: times come with the calls. Main thread. */
#pragma once

#include "ui/model/request_tracker.h"
#include "ui/terminal/terminal.h"

struct queued_key {
    struct user_input input;
    const struct action *action; /* that it is bound to, or NULL */
    int64_t time;                /* in microseconds */
};

struct key_queue {
    GQueue keys;
    int64_t last_request_time; /* when a key last asked for something that the next would wait for */
};

/* All that decides whether a key's turn has come. */
struct key_context {
    enum answer_state answer;
    const struct prompt_kind *prompt; /* NULL if none is open */
    bool is_overlay_open;
    bool is_pane_focused;
    bool is_quitting; /* and waiting for an export */
};

void key_queue_deinit(struct key_queue *queue);

void key_queue_add(struct key_queue *queue, struct queued_key key, struct key_context context);
/* Makes an action the next key. */
void key_queue_add_first(struct key_queue *queue, const struct action *action, int64_t now);
/* False if there is no key, or its turn has not come. */
bool key_queue_take(struct key_queue *queue, struct key_context context, struct queued_key *key);
