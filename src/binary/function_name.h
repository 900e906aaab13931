/* From a linkage name to the names that users see. Any thread. */
#pragma once

#include <stdbool.h>

struct function_name {
    char *brief;     /* demangled; no parameters, return type, Rust hash, version or clone suffix */
    char *signature; /* the same with parameters: it identifies the function. Equals `brief` in C. */
};

/* Demangles C++, Rust, D and OCaml. With `keep_mangled`, only clone suffixes go. A trailing "@plt" is kept.
 */
struct function_name function_name_parse(const char *linkage_name, bool keep_mangled);

/* The same for a name that another tool printed, which may already be demangled and carry a parameter
 * list. Names that only look like that, such as Go's `main.(*T).run` or a JIT's, stay whole. */
struct function_name function_name_parse_printed(const char *printed, bool keep_mangled);

/* For a name of Go or of a JIT, in which nothing is a suffix. Only a JVM's form of a method is rewritten. */
struct function_name function_name_parse_literal(const char *name, bool keep_mangled);

void function_name_deinit(struct function_name *name);
