/* A page over the view: text to read, such as the notes, or a list to choose from, such as the help.
 * views/overlay_view.c draws it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct model;

enum { NO_LINE = -1 };

struct overlay_line {
    char *label;
    char *text;         /* printable; NULL for a heading */
    char *words;        /* that also find it, the first being its exact name; or NULL */
    const void *choice; /* for `choose`; NULL if the line cannot be chosen */
    bool is_faint;
};

struct overlay {
    const char *title;
    GArray *lines; /* NULL when closed */
    /* Called after the overlay has closed. NULL for one that is only read. */
    void (*choose)(struct model *model, const void *choice);
    GPtrArray *storage; /* freed with g_free once it has closed and any choice is made */
    char **filter;      /* words that a line must have to be shown, or NULL */
    int selected;       /* a line's index, or NO_LINE */
    uint32_t top;       /* the first line in sight, once they are wrapped */
};

void overlay_open(struct overlay *overlay, const char *title);
void overlay_close(struct overlay *overlay);

static inline bool overlay_is_open(const struct overlay *overlay)
{
    return overlay->lines != NULL;
}

static inline struct overlay_line *overlay_line_at(const struct overlay *overlay, int index)
{
    return &g_array_index(overlay->lines, struct overlay_line, index);
}

void overlay_add_heading(struct overlay *overlay, const char *text);
/* The text wraps beside its label. The line that is returned moves when another is added. */
struct overlay_line *overlay_add(struct overlay *overlay, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Shows only the choices that have all these words, and selects the best. An empty text shows all again. */
void overlay_narrow(struct overlay *overlay, const char *text);
bool overlay_shows(const struct overlay *overlay, const struct overlay_line *line);
/* Closes it, and acts on the selected line if there is one. */
void overlay_choose(struct overlay *overlay, struct model *model);
