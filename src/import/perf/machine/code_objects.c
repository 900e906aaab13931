#include "import/perf/machine/code_objects.h"

#include "import/perf/simpleperf.h"
#include "profile/module_name.h"

void code_objects_init(struct code_objects *objects, struct builder *builder)
{
    *objects = (struct code_objects){
        .builder = builder,
        .build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .symbols =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)embedded_symbols_free),
    };
    string_pool_init(&objects->paths);
    tuple_table_init(&objects->objects, offsetof(struct code_object, has_module), sizeof(struct code_object));
}

void code_objects_deinit(struct code_objects *objects)
{
    for (uint32_t i = 0; i < tuple_table_count(&objects->objects); i++)
        key_map_deinit(&((struct code_object *)tuple_table_at(&objects->objects, i))->frames);
    tuple_table_deinit(&objects->objects);
    string_pool_deinit(&objects->paths);
    g_hash_table_unref(objects->build_ids);
    g_hash_table_unref(objects->symbols);
}

struct code_object *code_objects_get(struct code_objects *objects, const char *path, enum code_origin origin,
                                     struct build_id build_id, uint64_t load_address)
{
    const struct code_object key = {string_pool_add(&objects->paths, path), build_id, load_address,
                                    .origin = origin};
    return tuple_table_at(&objects->objects, tuple_table_intern(&objects->objects, &key, NULL));
}

/* The kernel and its modules go by several paths, but by one name. */
void code_objects_set_build_id(struct code_objects *objects, const char *path, bool in_kernel,
                               struct build_id build_id)
{
    enum code_kind kind;
    if (build_id.size)
        g_hash_table_insert(objects->build_ids,
                            in_kernel ? module_name_of_kernel_path(path, &kind) : g_strdup(path),
                            g_memdup2(&build_id, sizeof build_id));
}

static struct build_id listed_build_id(const struct code_objects *objects, const char *key)
{
    const struct build_id *build_id = g_hash_table_lookup(objects->build_ids, key);
    return build_id ? *build_id : (struct build_id){0};
}

static char *name_object(const struct code_object *object, enum code_kind *kind)
{
    if (object->origin == ORIGIN_USER)
        return module_name_of_user_path(object->path, kind);
    if (object->origin == ORIGIN_KERNEL)
        return module_name_of_kernel_path(object->path, kind);
    *kind = CODE_KERNEL_UNREADABLE;
    return g_strdup(object->path);
}

static void add_module(struct code_objects *objects, struct code_object *object)
{
    struct code_source source = {.path = object->path, .load_address = object->load_address};
    g_autofree char *name = name_object(object, &source.kind);
    source.name = name;
    source.build_id = object->build_id.size
                          ? object->build_id
                          : listed_build_id(objects, object->origin == ORIGIN_USER ? object->path : name);
    if (source.kind == CODE_KERNEL || source.kind == CODE_KERNEL_MODULE || source.kind == CODE_VDSO) {
        source.kernel_release = objects->kernel_release;
        source.kernel_build_id = listed_build_id(objects, KERNEL_OBJECT);
    }
    if (source.kind == CODE_KERNEL || source.kind == CODE_KERNEL_MODULE) {
        source.reference_symbol = objects->reference_symbol;
        source.reference_address = objects->reference_address;
    }
    const uint32_t owner = source.kind == CODE_JIT ? builder_input_index(objects->builder) : 0;
    object->module = g_str_equal(name, "[unknown]")
                         ? UNKNOWN_MODULE
                         : profile_add_module(&objects->builder->profile, &source, owner);
    object->symbols = g_hash_table_lookup(objects->symbols, object->path);
    object->has_module = true;
}

frame_id code_object_add_frame(struct code_objects *objects, struct code_object *object, uint64_t place)
{
    if (!object->has_module)
        add_module(objects, object);
    struct input_level level = {.style = NAME_PRINTED};
    if (object->origin == ORIGIN_KERNEL_SYMBOL)
        level.name = object->path;
    else if (object->symbols)
        level.name = embedded_symbols_find(object->symbols, place);
    const frame_id frame = profile_add_symbolized_frame(&objects->builder->profile, object->module, place,
                                                        &level, level.name != NULL);
    key_map_set(&object->frames, place, frame.index);
    return frame;
}
