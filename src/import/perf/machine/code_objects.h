/* The files and other things that a recording maps. One becomes a module when a frame first lands in it,
 * by which time its build id is known. */
#pragma once

#include "base/containers/key_map.h"
#include "profile/builder.h"

#define KERNEL_OBJECT "[kernel.kallsyms]"

struct embedded_symbols;

struct code_object {
    const char *path;
    struct build_id build_id; /* from its mmap record */
    uint64_t load_address;    /* in the kernel; else 0 */
    enum code_origin { ORIGIN_USER, ORIGIN_KERNEL, ORIGIN_KERNEL_SYMBOL, ORIGIN_GUEST_KERNEL } origin;
    uint32_t zero; /* ends the key */

    bool has_module;
    module_id module;
    const struct embedded_symbols *symbols;
    struct key_map frames; /* by place */
};

struct code_objects {
    struct builder *builder;
    struct string_pool paths;
    struct tuple_table objects;
    GHashTable *build_ids; /* by path */
    GHashTable *symbols;   /* struct embedded_symbols, by path */
    const char *kernel_release;
    const char *reference_symbol;
    uint64_t reference_address;
    uint64_t time; /* of the record in hand; 0 for those that perf made up at the start */
};

void code_objects_init(struct code_objects *objects, struct builder *builder);
void code_objects_deinit(struct code_objects *objects);

struct code_object *code_objects_get(struct code_objects *objects, const char *path, enum code_origin origin,
                                     struct build_id build_id, uint64_t load_address);
void code_objects_set_build_id(struct code_objects *objects, const char *path, bool in_kernel,
                               struct build_id build_id);

frame_id code_object_add_frame(struct code_objects *objects, struct code_object *object, uint64_t place);

static inline frame_id code_object_frame(struct code_objects *objects, struct code_object *object,
                                         uint64_t place)
{
    const uint32_t known = key_map_get(&object->frames, place);
    return G_LIKELY(known != KEY_MAP_ABSENT) ? (frame_id){known}
                                             : code_object_add_frame(objects, object, place);
}
