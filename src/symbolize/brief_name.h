/* The name to show for a function that a binary names. Any thread. */
#pragma once

#include <stdbool.h>

/* A literal name is one of Go or of a JIT. The caller frees the result. */
char *brief_name_new(const char *linkage_name, bool is_literal, bool keep_mangled);
