/* The calls of functions, and the jumps by which they leave. A table reads each function once, and serves
 * one thread at a time. */
#pragma once

#include "base/containers/arena.h"
#include "binary/calls/branch_walk.h"

/* With neither a target nor an import, it could lead anywhere. */
struct exit {
    struct branch branch;
    bool is_followed;              /* the rest is filled in */
    struct function_exits *target; /* the function or stub that it leads into, not yet read; or NULL */
    const char *import;            /* see struct destination */
};

struct function_exits {
    struct binary *binary;
    struct symbol symbol;
    uint64_t name_hash; /* equal for all the symbols of one function */
    enum { EXITS_UNREAD, EXITS_READ, EXITS_UNREADABLE } state;
    bool hides_its_caller; /* it makes calls and keeps no frame pointer */
    bool has_jumps;
    uint32_t count;
    struct exit *exits;
};

struct exit_table {
    GHashTable *functions; /* struct function_exits, by the address in memory of its code */
    GArray *scratch;
    struct arena storage;
};

void exit_table_init(struct exit_table *table);
void exit_table_deinit(struct exit_table *table);

/* The function at an address, not yet read; or NULL. */
struct function_exits *exit_table_find(struct exit_table *table, struct binary *binary, uint64_t address);
/* False if the function cannot be decoded to its end. */
bool exit_table_read(struct exit_table *table, struct function_exits *function);
/* One exit of a function that has been read, with where it leads. Most are never asked for. */
const struct exit *exit_table_follow(struct exit_table *table, const struct function_exits *function,
                                     uint32_t index);
