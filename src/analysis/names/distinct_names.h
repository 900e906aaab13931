/* Short names for a set of functions, no two of them alike. Where names have the same short form, each gets
 * a tag with the words that set it apart: `String::fmt [Debug]` and `String::fmt [Display]`. name_fit keeps a
 * tag for as long as it can. One thread at a time. */
#pragma once

struct distinct_names;

struct distinct_names *distinct_names_new(void);
void distinct_names_free(struct distinct_names *names);

/* The name must outlive the set. Adding it again changes nothing. */
void distinct_names_add(struct distinct_names *names, const char *name);

/* The answer depends on which names have been added, though not on their order, so add them all first.
 * It stays valid as long as the set, and any thread may read it. */
const char *distinct_names_get(struct distinct_names *names, const char *name);
