/* What the lines view says of a line beside its cost. Plain values, for any thread. */
#pragma once

#include "analysis/keys/categories.h"
#include "analysis/symbols/symbol_ids.h"

/* Enough to find a line's text. */
struct source_position {
    const char *file; /* NULL where the line is not known */
    uint32_t line;
    module_id module;
    uint64_t address; /* of some code that was compiled from it */
    bool has_binary;  /* the profile did not name it itself */
};

/* Where the self of one of the user's lines goes. Percentages are of that self. */
struct line_costs {
    struct source_position source; /* its line is 0 where there is no text that is known to be right */
    line_id id;
    const char *file;
    uint32_t number;        /* 0 for a line that only a comparison's base has */
    uint32_t base_number;   /* in a comparison; 0 for a line that the base lacks */
    bool has_self;          /* if not, the rest is zero */
    enum category category; /* the costliest */
    double category_percent;
    const char *callee; /* the costliest function of others that the line itself calls or inlines; or NULL */
    const char *short_callee;
    double callee_percent;
    const char *wait; /* its costliest wait, as "[waiting: lock]"; or NULL */
};
