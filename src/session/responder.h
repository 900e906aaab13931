/* Answers the latest request from the mailbox, and again whenever there is more to show for it. Analysis
 * thread. */
#pragma once

#include "session/caches/annotation_cache.h"
#include "session/caches/highlights.h"
#include "session/caches/line_texts.h"
#include "session/caches/read_ahead.h"
#include "session/task_runner.h"

struct responder {
    struct workspace *workspace;
    struct mailbox *mailbox;
    struct view_cache views;
    struct annotation_cache pane;
    struct line_texts texts;
    struct highlights highlights;
    struct task_runner tasks;
    struct read_ahead ahead;
    bool is_reading_ahead; /* it has another step to take at once */

    struct findings *findings;    /* or NULL */
    uint64_t findings_generation; /* of the tree that they were made with */
    const char *source_maps;      /* those of the request that the source cache has */

    struct request request; /* its position changes as jumps are carried out */
    struct search_outcome search;
    bool is_answered;     /* a result for this request has been posted */
    bool was_pending;     /* the last rows that were posted waited for debug information */
    uint64_t last_answer; /* a hash of what the last result held */
};

/* The workspace and the mailbox stay the caller's. */
void responder_init(struct responder *responder, struct workspace *workspace, struct mailbox *mailbox);
/* Lets go of all that refers to the workspace, which can be freed after it. */
void responder_stop(struct responder *responder);
/* After the workspace is freed, since that ends the workers' jobs for the pane. */
void responder_deinit(struct responder *responder);

void responder_take_request(struct responder *responder);
/* Posts a result if there is anything new. It gives up as soon as the mailbox has another request. */
void responder_answer(struct responder *responder);
/* When to answer again if nothing wakes the thread, on the clock of g_get_monotonic_time. */
int64_t responder_deadline(const struct responder *responder);
