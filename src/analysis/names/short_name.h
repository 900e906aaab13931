/* Function names shortened by their structure, and found again from what a user types. Any thread.
 *
 *     std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >::compare
 *                                                             string::compare
 *     <alloc::string::String as core::clone::Clone>::clone    String::clone
 *     github.com/some/project/store.(*Table).Find             store.(*Table).Find
 *     JS:*churn /srv/app/main.js:3:14                         churn main.js:3
 *
 * Different names can have the same short form; distinct_names.h keeps those apart. */
#pragma once

#include <stdbool.h>

/* In a comparison, this ends the name of an old function that a new one has taken. */
#define OLD_NAME_SUFFIX " (old)"

/* The usual short form of any text. The caller frees it. */
char *name_short(const char *name);

/* Fits a printable name, whole or short, into `width` columns. Defaults go first, then paths, traits,
 * template arguments, parameters and the owner. Only when the function's own name is all that is left is its
 * end cut off. `ellipsis` stands for whatever is missing. The caller frees the result. */
char *name_fit(const char *name, int width, const char *ellipsis);

/* A later value is a better match. */
enum name_match {
    NAME_MATCH_NONE,
    NAME_MATCH_LAST_PARTS, /* `push_back` or `Table.Find` */
    NAME_MATCH_SHORT,      /* the short form, or all of the name without its decoration or arguments */
    NAME_MATCH_EXACT,      /* the name, perhaps without the parameters that tell overloads apart */
};

/* `shown` is the name's entry in distinct_names, or NULL. Blanks do not count, and dots do for `…`. */
enum name_match name_match(const char *typed, const char *name, const char *shown);

/* Most names in C and in the kernel are. Such a name is its own short form. */
bool name_is_one_word(const char *name);
