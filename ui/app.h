/* The whole browser. Only the loop, the dispatch of keys and a few actions see it; the rest see the model, or
 * one view's state. Main thread. */
#pragma once

#include "ui/key_queue.h"
#include "ui/screen.h"

struct app {
    struct model model;
    struct request_tracker tracker;
    struct key_queue keys;
    struct screen screen;
    struct terminal terminal;
    unsigned quit_count; /* presses of q */
    bool has_awaited_export;
};

/* Does what a key or the mouse means, which changes only the model and the views' states. */
void app_act(struct app *app, const struct queued_key *key);
