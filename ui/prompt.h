/* A line of text being typed at the bottom of the screen. */
#pragma once

#include "ui/actions/keymap.h"
#include "ui/terminal/canvas.h"

struct app;

struct prompt_kind {
    const char *label;
    const char *example;                                               /* shown while it is empty */
    bool (*change)(struct app *app, const char *text, GError **error); /* may be NULL */
    bool (*accept)(struct app *app, const char *text, GError **error); /* on failure the prompt stays */
    void (*cancel)(struct app *app);                                   /* may be NULL */
};

struct prompt {
    const struct prompt_kind *kind; /* NULL when closed */
    GString *text;
    GError *error;
};

void prompt_open(struct prompt *prompt, const struct prompt_kind *kind);
void prompt_close(struct prompt *prompt);
void prompt_take_key(struct app *app, key_code key);
/* Returns the error or the example if that did not fit beside the text. */
const char *prompt_draw(const struct prompt *prompt, struct pen *pen);
