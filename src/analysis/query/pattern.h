/* Regular expressions over names. Any thread. */
#pragma once

#include "base/error.h"

/* The error says what is wrong with the expression. */
GRegex *pattern_compile(const char *expression, bool ignore_case, GError **error);

enum pattern_outcome {
    PATTERN_NO_MATCH,
    PATTERN_MATCH,
    PATTERN_GAVE_UP, /* it backtracked past the library's limit, so the answer is not known */
};

enum pattern_outcome pattern_match(const GRegex *pattern, const char *name);
/* For highlighting, where no answer may count as no. */
bool pattern_matches(const GRegex *pattern, const char *name);
/* What to tell the user after PATTERN_GAVE_UP. The caller frees it. */
char *pattern_describe_failure(const GRegex *pattern, const char *name);
