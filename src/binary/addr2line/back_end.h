/* One way of finding the source of an address. Any thread may call a back end; those that cannot work in
 * parallel lock themselves. */
#pragma once

#include "binary/addr2line.h"
#include "binary/state/name_pool.h"

#include <string.h>

enum locate_result {
    LOCATE_ANSWERED, /* no levels is an answer too: the file does not describe the address */
    LOCATE_IN_PART,  /* a line, but the inline frames are out of this back end's reach */
    LOCATE_FAILED,
};

/* Innermost first. */
struct level_list {
    uint32_t count;
    struct source_level levels[MAX_INLINE_LEVELS];
};

struct back_end {
    enum locate_result (*locate)(struct back_end *self, uint64_t address, struct level_list *list);
    void (*free)(struct back_end *self);
    _Atomic(const char *) problem; /* why it last failed, if it can tell */
    bool is_fast;                  /* asking again costs less than keeping every answer by its address */
};

/* At the cap the innermost levels give way, because level 0 has to be the function. */
static inline void level_list_add(struct level_list *list, struct source_level level)
{
    if (list->count == MAX_INLINE_LEVELS)
        memmove(list->levels, list->levels + 1, --list->count * sizeof level);
    list->levels[list->count++] = level;
}

/* These return NULL for a file that they cannot read. */
struct back_end *libdw_back_end_new(struct binary *binary);
struct back_end *libbfd_back_end_new(const char *path, struct name_pool *names);

struct go_program;
struct back_end *go_back_end_new(const struct go_program *program, struct name_pool *names);

enum { MAX_LIVE_CHILDREN = 16 };

/* `program` is GNU's or LLVM's addr2line. It is started at the first question, and again if it died or had to
 * make room for another. One that takes longer than `patience_ms` over an answer is ended for good. */
struct back_end *child_back_end_new(const char *program, const char *path, struct name_pool *names,
                                    int patience_ms);
