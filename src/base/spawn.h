/* Starting another program without this one's ways with signals. Any thread. */
#pragma once

#include "base/error.h"

#include <signal.h>

/* The program is looked for in PATH. It gets `blocked` as its signal mask and `input` as standard input. */
bool spawn_program(char *const *arguments, const sigset_t *blocked, int input, pid_t *child, GError **error);
