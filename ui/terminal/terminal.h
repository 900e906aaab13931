/* The terminal: its modes, its keys and its signals. There is one, and the main thread owns it. */
#pragma once

#include "base/error.h"
#include "ui/terminal/key_code.h"

enum input_kind { INPUT_KEY, INPUT_CLICK, INPUT_WHEEL_UP, INPUT_WHEEL_DOWN };

struct user_input {
    enum input_kind kind;
    key_code key;
    int x;
    int y;
};

struct terminal {
    int keys; /* descriptors to poll */
    int signals;
    int colours;
    struct terminal_state *state;
};

bool terminal_open(struct terminal *terminal, GError **error);
void terminal_close(struct terminal *terminal);

/* For a fatal error, from any thread or a signal handler. It does nothing unless the terminal is open. */
void terminal_restore_now(void);

/* False when nothing more has been typed. */
bool terminal_read(struct user_input *input);
/* Deals with resizes and Ctrl-Z. Returns a signal that should end the program, or 0. */
int terminal_handle_signals(struct terminal *terminal);

/* Lends the terminal to a program until it ends. */
bool terminal_run(struct terminal *terminal, char **arguments, GError **error);
void terminal_copy_to_clipboard(const char *text);
void terminal_repaint(void);
