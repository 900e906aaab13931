/* What time is spent on, told from well-known functions. Analysis thread; the names are for any. */
#pragma once

#include "analysis/symbols/symbol_ids.h"

#include <stdbool.h>

struct frame_symbols;
struct weighted_stack;

/* A stack that meets several has the last of them in this order. So a system call that malloc makes is
 * allocation, while a page fault is one wherever it strikes. */
enum category {
    CATEGORY_COMPUTE,
    CATEGORY_COPYING,
    CATEGORY_SYSTEM_CALLS,
    CATEGORY_LOCKING,
    CATEGORY_ALLOCATION,
    CATEGORY_LOADING,
    CATEGORY_EXCEPTIONS,
    CATEGORY_GARBAGE_COLLECTION,
    CATEGORY_PAGE_FAULTS,
    CATEGORY_INTERRUPTS,
    CATEGORY_WAITING,
    CATEGORY_COUNT
};

const char *category_name(enum category category);
/* CATEGORY_COMPUTE for a function that is not known. */
enum category category_of_function(const char *name, const char *module);

/* For category_of_stack: a byte for each frame, over all its inline levels. The caller frees it. */
uint8_t *categories_of_frames(struct frame_symbols *symbols);
enum category category_of_stack(const uint8_t *of_frame, const struct weighted_stack *stack);
