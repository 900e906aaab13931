/* The calls of functions, and the jumps by which they leave. A table reads each function once, and belongs to
 * one thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"

/* With neither a target nor an import, it could lead anywhere. */
struct exit {
    uint64_t last_byte;
    struct function_exits *target; /* the function or stub that it leads into, not yet read; or NULL */
    const char *import;            /* see struct destination */
    bool is_call;
};

struct function_exits {
    struct binary *binary;
    struct symbol symbol;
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
