/* A page of text over the view: help, the notes, or all about one row. views/overlay_view.c draws it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct overlay_line {
    char *label;
    char *text; /* printable; NULL for a heading */
};

struct overlay {
    const char *title;
    GArray *lines; /* NULL when closed */
    uint32_t top;  /* the first line in sight, once they are wrapped */
};

void overlay_open(struct overlay *overlay, const char *title);
void overlay_close(struct overlay *overlay);

static inline bool overlay_is_open(const struct overlay *overlay)
{
    return overlay->lines != NULL;
}

void overlay_add_heading(struct overlay *overlay, const char *text);
/* The text wraps beside its label. */
void overlay_add(struct overlay *overlay, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
