/* Compares the model's request with the last one that was sent, and so knows both when to send it again and
 * whether the model's result still answers it. It reads no clock. Main thread. */
#pragma once

#include "ui/model/model.h"

/* How far the result goes towards the request. Each includes those before it. */
enum answer_state {
    ANSWER_OUTDATED,    /* the rows are not those asked for */
    ANSWER_PROVISIONAL, /* they are, but names or debug information will change them */
    ANSWER_HAS_ROWS,
    ANSWER_HAS_PANE,
};

struct request_tracker {
    struct request sent;
    bool awaits_rows;
    int64_t asked_time; /* of the oldest request that has no answer */
};

void request_tracker_deinit(struct request_tracker *tracker);

/* Unless this returns CHANGE_NONE, `sent` is a new request, which the caller gives to the session. */
enum request_change request_tracker_update(struct request_tracker *tracker, const struct model *model,
                                           int64_t now);
/* Puts the result into the model. If it answers the last request, the request takes over its position. */
struct arrival request_tracker_receive(struct request_tracker *tracker, struct model *model,
                                       struct result *result);

enum answer_state request_tracker_state(const struct request_tracker *tracker, const struct model *model);
