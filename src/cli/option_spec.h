/* One row of a table of options. Parsing, help, the config file and the shell completions all work from these
 * rows. Main thread. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct options;

/* Which commands take an option. */
enum option_group {
    OPTIONS_GENERAL = 1 << 0,
    OPTIONS_INPUT = 1 << 1,
    OPTIONS_VIEW = 1 << 2,
    OPTIONS_FILTER = 1 << 3,
    OPTIONS_FILES = 1 << 4,
    OPTIONS_PRINT = 1 << 5,
    OPTIONS_ANNOTATE = 1 << 6,
    OPTIONS_EXPORT = 1 << 7,
    OPTIONS_RECORD = 1 << 8,
};

struct option_spec {
    const char *name;
    char letter;
    enum option_group group;
    const char *value_name; /* NULL for a flag */
    const char *help;
    /* The value outlives the options. */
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
