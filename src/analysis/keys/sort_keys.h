/* The properties that samples can be grouped and filtered by. Each is a descriptor; a new one is a file that
 * defines its descriptor, and a row in the table of sort_keys.c. The functions of a descriptor run on the
 * analysis thread, and the rest on any. */
#pragma once

#include "analysis/symbols/symbol_ids.h"
#include "base/error.h"
#include "profile/snapshot.h"

struct frame_symbols;
struct selection;

enum { MOST_SORT_KEYS = 12 };

BEGIN_INTERNED_KEY
/* Samples with equal values share a row. All zero means that the value is not known. */
struct key_value {
    const char *text; /* interned, so that equal pointers mean equal text */
    int64_t number;
    uint32_t is_number; /* rows are then ordered by `number`, which otherwise only tells values apart */
    uint32_t input;     /* where a value means something only within one recording, as a pid does */
};
END_INTERNED_KEY

struct sample_facts {
    const struct snapshot *snapshot;
    const struct context *context;
    struct frame_symbols *symbols; /* for its pool of strings */
};

/* Where a hotspot shows its value. */
enum key_placement { IN_OWN_COLUMN, IN_MODULE_COLUMN, AFTER_NAME };

struct key_descriptor {
    const char *name; /* in --sort and in JSON */
    const char *title;
    int width;
    enum key_placement placement;
    int name_rank;       /* the key with the highest names the row; if it is not 0, a row is one function's */
    bool takes_argument; /* written as NAME:ARGUMENT */
    bool needs_details;  /* the inline levels and lines of every frame */
    bool is_of_line;     /* its value can differ between the lines of one function */

    /* Exactly one of these three is set. A key of sites also needs `describe`. */
    struct key_value (*of_sample)(struct sample_facts facts, const char *argument);
    void (*of_stacks)(const struct selection *selection, struct key_value *values);
    struct key_value (*of_site)(const struct frame_symbols *symbols, site_id site);
    const char *(*describe)(struct frame_symbols *symbols, site_id site);
};

extern const struct key_descriptor comm_key, pid_key, tid_key, cpu_key, label_key, category_key;
extern const struct key_descriptor symbol_key, dso_key, srcline_key, srcfile_key;
/* The lines view's own: a source line, whichever functions it was compiled into. */
extern const struct key_descriptor source_line_key;

/* Its strings are interned for the life of the program. */
struct sort_key {
    const struct key_descriptor *descriptor;
    const char *name;     /* with the argument */
    const char *argument; /* or NULL */
};

struct sort_keys {
    uint32_t count;
    struct sort_key keys[MOST_SORT_KEYS];
};

struct sort_key sort_key_new(const struct key_descriptor *descriptor, const char *argument);
const char *sort_key_title(const struct sort_key *key);

bool sort_keys_parse(const char *list, struct sort_keys *sort, GError **error);
bool sort_keys_equal(const struct sort_keys *left, const struct sort_keys *right);
bool sort_keys_have(const struct sort_keys *sort, const struct key_descriptor *descriptor);
bool sort_keys_need_details(const struct sort_keys *sort);
/* The index of the key whose value names a hotspot. The others are columns beside it. */
uint32_t sort_keys_name_index(const struct sort_keys *sort);

/* The keys of sites, or else all the others, in the order of the table. Ties between rows are broken in that
 * order, so that it does not matter how the user listed the keys. */
struct sort_keys sort_keys_part(const struct sort_keys *sort, bool of_sites);
/* Compares two arrays that each have a value for every key of `sort`. */
int key_values_compare(const struct sort_keys *sort, const struct key_value *left,
                       const struct key_value *right);
/* A table of such arrays. */
void key_value_table_init(struct tuple_table *table, const struct sort_keys *sort);
