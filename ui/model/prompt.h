/* A line of text being typed at the bottom of the screen. */
#pragma once

#include "session/request.h"
#include "ui/terminal/canvas.h"
#include "ui/terminal/key_code.h"

struct model;

struct prompt_kind {
    const char *label;
    const char *example;                                                   /* shown while it is empty */
    bool (*change)(struct model *model, const char *text, GError **error); /* may be NULL */
    bool (*accept)(struct model *model, const char *text, GError **error); /* on failure the prompt stays */
    void (*cancel)(struct model *model);                                   /* may be NULL */
    /* For Tab. It extends the text, and may return a remark, which the prompt frees. May be NULL. */
    char *(*complete)(GString *text);
    bool accepts_at_once; /* its Enter need not wait for the answer to what was typed */
};

struct prompt {
    const struct prompt_kind *kind; /* NULL when closed */
    GString *text;
    GError *error;
    char *remark;          /* from completing, until the next key */
    struct request origin; /* as it was when the prompt opened, for going back to */
};

void prompt_open(struct prompt *prompt, const struct prompt_kind *kind, const struct request *origin);
void prompt_close(struct prompt *prompt);
/* The model is only passed on to the functions of the kind. */
void prompt_take_key(struct prompt *prompt, struct model *model, key_code key);
/* Returns the error or the example if that did not fit beside the text. */
const char *prompt_draw(const struct prompt *prompt, struct pen *pen);
