/* One row of a table of options. Parsing, help, the config file and the shell completions all work from these
 * rows. Main thread. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct options;

/* What an option is about. A command names the groups that have an effect on it. */
enum option_group {
    OPTIONS_GENERAL = 1 << 0,
    OPTIONS_INPUT = 1 << 1,
    OPTIONS_EVENT = 1 << 2,
    OPTIONS_ALSO = 1 << 3,
    OPTIONS_BASE = 1 << 4,
    OPTIONS_NORMALIZE = 1 << 5,
    OPTIONS_VIEW = 1 << 6,
    OPTIONS_AROUND = 1 << 7,
    OPTIONS_STACKS = 1 << 8, /* what the frames are */
    OPTIONS_ROWS = 1 << 9,   /* what the rows are, and their order */
    OPTIONS_FILTER = 1 << 10,
    OPTIONS_MY_CODE = 1 << 11, /* which code is the user's */
    OPTIONS_FILES = 1 << 12,   /* finding binaries and reading their names */
    OPTIONS_SOURCES = 1 << 13, /* finding source files */
    OPTIONS_DISASSEMBLY = 1 << 14,
    OPTIONS_TABLE = 1 << 15, /* rows that are printed as text */
    OPTIONS_NAMES = 1 << 16, /* names that are printed as text */
    OPTIONS_JSON = 1 << 17,
    OPTIONS_STDIO = 1 << 18,
    OPTIONS_KEYS = 1 << 19,
    OPTIONS_HABIT = 1 << 20, /* perf needs it, and callgrove does not */
    OPTIONS_ANNOTATE = 1 << 21,
    OPTIONS_EXPORT = 1 << 22,
    OPTIONS_RECORD = 1 << 23,      /* record and top */
    OPTIONS_RECORD_ONLY = 1 << 24, /* top takes these too, and does not list them */
    OPTIONS_SAVE = 1 << 25,        /* where save writes */
    OPTIONS_SAVED = 1 << 26,       /* what a saved profile holds */
    OPTIONS_RUNS = 1 << 28,
    OPTIONS_GATE = 1 << 29,
};

/* Every command that shows a profile takes these, so that one set of options and one config file serve all.
 */
#define OPTIONS_SHARED                                                                                       \
    (OPTIONS_MY_CODE | OPTIONS_ALSO | OPTIONS_BASE | OPTIONS_NORMALIZE | OPTIONS_VIEW | OPTIONS_STACKS |     \
     OPTIONS_ROWS | OPTIONS_FILTER | OPTIONS_FILES | OPTIONS_SOURCES | OPTIONS_DISASSEMBLY | OPTIONS_TABLE | \
     OPTIONS_NAMES | OPTIONS_STDIO | OPTIONS_KEYS)

struct option_spec {
    const char *name;
    char letter;
    enum option_group group;
    const char *value_name; /* NULL for a flag */
    const char *help;
    /* It may keep the pointer to the value, which outlives the options. */
    bool (*apply)(struct options *options, const struct option_spec *spec, const char *value, GError **error);
    size_t field; /* for the handlers that only store */
};

/* A table ends with a row that has no name. */
extern const struct option_spec common_option_specs[];

#define OPTION_FIELD(member) offsetof(struct options, member)
#define OPTION_HANDLER(name)                                                                                 \
    bool name(struct options *options G_GNUC_UNUSED, const struct option_spec *spec G_GNUC_UNUSED,           \
              const char *value G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)

/* These store into the row's field: a bool, a string, or a GPtrArray of strings. */
OPTION_HANDLER(option_set_true);
OPTION_HANDLER(option_set_false);
OPTION_HANDLER(option_set_text);
OPTION_HANDLER(option_append_text);
