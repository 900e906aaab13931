/* The files and other things that a recording maps. One becomes a module when a frame first lands in it,
 * by which time its build id is known. */
#pragma once

#include "base/containers/shared_map.h"
#include "import/perf/machine/address_space.h"
#include "profile/builder.h"

#define KERNEL_OBJECT "[kernel.kallsyms]"

struct embedded_symbols;

enum code_origin { ORIGIN_USER, ORIGIN_KERNEL, ORIGIN_KERNEL_SYMBOL, ORIGIN_GUEST_KERNEL };

BEGIN_INTERNED_KEY
struct code_object_key {
    const char *path;
    struct build_id build_id; /* an mmap record has this or the next */
    struct file_identity file;
    uint64_t load_address; /* in the kernel; else 0 */
    enum code_origin origin;
    uint32_t zero;
};
END_INTERNED_KEY

struct code_object {
    struct code_object_key key;
    uint32_t stamp;    /* stands for it in the cache of callers, as another stamp does for an address space */
    int32_t first_pid; /* of the first process that mapped it */
    bool is_jit;       /* anonymous memory */
    bool is_jit_dump;
    atomic_bool has_module;
    module_id module;
    const struct embedded_symbols *symbols;
    struct shared_map drafts; /* by place; see drafts.h */
    uint32_t draft_count;
};

struct code_objects {
    struct builder *builder;
    struct string_pool paths;
    struct tuple_table objects;
    GHashTable *build_ids; /* those that perf lists, by path */
    GHashTable *symbols;   /* struct embedded_symbols, by path */

    /* What the modules are told about the recording. */
    struct recording_origin origin;
    const char *kernel_release;
    const char *reference_symbol;
    uint64_t reference_address;
    uint64_t kernel_end;

    uint64_t time;           /* of the record in hand; 0 for those that perf made up at the start */
    bool may_be_live;        /* it comes through a pipe, so its processes may still be writing files */
    GHashTable *jit_dumps;   /* by pid, a GPtrArray of struct jit_loads */
    GPtrArray *active_dumps; /* those of them that may still change */
    uint64_t next_jit_time;  /* when a dump next changes what is at an address */
    uint64_t next_jit_read;  /* when to see whether the dumps have grown */
};

void code_objects_init(struct code_objects *objects, struct builder *builder);
void code_objects_deinit(struct code_objects *objects);

/* Copies the key's path. */
struct code_object *code_objects_get(struct code_objects *objects, struct code_object_key key);
void code_objects_set_build_id(struct code_objects *objects, const char *path, bool in_kernel,
                               struct build_id build_id);

/* Makes the module on first need. `pid` is of a process that runs it, or 0; `mapping` is that one's, or NULL.
 */
module_id code_object_module(struct code_objects *objects, struct code_object *object, int32_t pid,
                             const struct mapping *mapping);

/* The object must have its module. Only once for each place. */
frame_id code_object_add_frame(struct code_objects *objects, const struct code_object *object,
                               uint64_t place);
