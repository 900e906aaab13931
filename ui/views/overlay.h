/* A page of text over the view: help, the notes, or all about one row. */
#pragma once

#include "ui/views/view.h"

struct overlay {
    const char *title;
    GArray *lines; /* NULL when closed */
    uint32_t top;
    uint32_t code; /* lines on the screen */
};

void overlay_open(struct overlay *overlay, const char *title);
void overlay_close(struct overlay *overlay);

void overlay_add_heading(struct overlay *overlay, const char *text);
/* The text wraps beside its label. */
void overlay_add(struct overlay *overlay, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
