/* Runs the mailbox's tasks, one at a time. The analysis thread goes on changing the frame symbols, so each
 * task's thread gets a copy of them. Analysis thread. */
#pragma once

#include "session/mailbox.h"
#include "session/workspace.h"

struct task_runner {
    struct workspace *workspace;
    struct mailbox *mailbox;
    struct task *waiting;         /* for the names and lines that it needs; or NULL */
    struct running_task *running; /* or NULL */
};

/* Cancels the task that is running and waits for it, and drops one that is not. */
void task_runner_deinit(struct task_runner *runner);

/* Hands back a task that has ended, and starts the next if all that it needs is known. Never waits. */
void task_runner_update(struct task_runner *runner);
