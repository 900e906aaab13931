/* The formats of a recording's tracepoints, as libtraceevent reads them from its tracing data. Reading them
 * is for the loader thread; a format does not change afterwards, so any thread may use it. */
#pragma once

#include "base/cursor.h"
#include "base/threads/refcount.h"
#include "profile/labels.h"

#include <glib.h>

enum field_form { FIELD_UNSIGNED, FIELD_SIGNED, FIELD_POINTER, FIELD_TEXT };

struct tracepoint_field {
    char *name;
    uint32_t offset;
    uint32_t size;
    uint32_t element_size; /* less than the size in an array */
    enum field_form form;
    bool is_dynamic;  /* the field only says where in the payload its value is */
    bool is_relative; /* and counts that from its own end */
    bool is_common;   /* every tracepoint has it */
};

struct tracepoint {
    struct refcount refcount;
    uint64_t id;
    char *name; /* such as "sched:sched_switch" */
    bool swap;
    GArray *fields; /* struct tracepoint_field */
};

/* Returns a table of struct tracepoint by a pointer to its id. What is damaged is left out. */
GHashTable *tracepoints_read(GBytes *tracing_data);

struct tracepoint *tracepoint_retain(struct tracepoint *tracepoint);
void tracepoint_release(struct tracepoint *tracepoint);

/* NULL if there is no such field. */
const struct tracepoint_field *tracepoint_find_field(const struct tracepoint *tracepoint, const char *name);

/* False if the field is NULL or no number, or the payload is too short. */
bool tracepoint_read_number(const struct tracepoint_field *field, struct cursor payload, int64_t *number);

/* Visits the fields that are not common as labels. Returns false if the visitor did. */
bool tracepoint_visit_fields(const struct tracepoint *tracepoint, struct cursor payload, label_visitor *visit,
                             void *data);
