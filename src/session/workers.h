/* Threads for whatever reads files on the analyst's behalf. Only the analyst calls these. */
#pragma once

#include "session/bell.h"

/* The first member of a larger struct. */
struct job {
    void (*run)(struct job *job); /* on a worker */
    /* On the analyst, which hands over the results and frees the job. At the very end it may not have run. */
    void (*finish)(struct job *job, bool has_run);
};

enum urgency { IN_TURN, AT_ONCE };

struct workers;

struct workers *workers_new(struct bell *bell);
/* Waits for the jobs that are running, and drops the others. */
void workers_free(struct workers *workers);

void workers_submit(struct workers *workers, struct job *job, enum urgency urgency);
/* Finishes the jobs that have run. */
void workers_collect(struct workers *workers);
