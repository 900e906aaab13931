/* Frames of interpreted code. Each script becomes a module, named by as much of its path as tells it from the
 * others, and functions of one name in one script get their place added. That takes knowing them all, so a
 * reader declares every function before it asks for a frame. Loader thread. */
#pragma once

#include "base/containers/interned_key.h"
#include "profile/profile.h"

BEGIN_INTERNED_KEY
/* Strings are compared by address, so they must come from one document or pool. */
struct script_function {
    const char *name; /* NULL or empty if it is anonymous */
    const char *url;  /* or a path; NULL or empty if there is none */
    uint32_t line;    /* where it is defined, from 1; 0 if that is not known */
    uint32_t column;
};
END_INTERNED_KEY

struct script_functions {
    struct profile *profile;
    struct tuple_table places;    /* functions, with and without their columns and lines */
    GHashTable *scripts;          /* url to struct script */
    GHashTable *paths;            /* of the scripts; several URLs can have one */
    struct path_endings *endings; /* of those paths */
};

void script_functions_init(struct script_functions *functions, struct profile *profile);
void script_functions_deinit(struct script_functions *functions);

void script_functions_declare(struct script_functions *functions, const struct script_function *function);
/* With `line` 0, the frame is where the function is defined. */
frame_id script_functions_frame(struct script_functions *functions, const struct script_function *function,
                                uint32_t line);
