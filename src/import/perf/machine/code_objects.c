#include "import/perf/machine/code_objects.h"

#include "binary/files/identity.h"
#include "import/perf/simpleperf.h"
#include "profile/module_name.h"

void code_objects_init(struct code_objects *objects, struct builder *builder)
{
    *objects = (struct code_objects){
        .builder = builder,
        .build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .symbols =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)embedded_symbols_free),
        .jit_dumps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .active_dumps = g_ptr_array_new(),
    };
    string_pool_init(&objects->paths);
    tuple_table_init(&objects->objects, sizeof(struct code_object_key), sizeof(struct code_object));
}

void code_objects_deinit(struct code_objects *objects)
{
    for (uint32_t i = 0; i < tuple_table_count(&objects->objects); i++)
        shared_map_deinit(&((struct code_object *)tuple_table_at(&objects->objects, i))->drafts);
    tuple_table_deinit(&objects->objects);
    string_pool_deinit(&objects->paths);
    g_hash_table_unref(objects->build_ids);
    g_hash_table_unref(objects->symbols);
    g_hash_table_unref(objects->jit_dumps);
    g_ptr_array_unref(objects->active_dumps);
}

struct code_object *code_objects_get(struct code_objects *objects, struct code_object_key key)
{
    key.path = string_pool_add(&objects->paths, key.path);
    bool is_new;
    const uint32_t index = tuple_table_intern(&objects->objects, &key, &is_new);
    struct code_object *object = tuple_table_at(&objects->objects, index);
    if (is_new)
        object->stamp = LAST_SPACE_STAMP + 1U + index;
    return object;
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
    if (object->is_jit_dump) {
        *kind = CODE_JIT_DUMP;
        return module_name_of_jit(object->first_pid);
    }
    if (object->key.origin == ORIGIN_USER)
        return module_name_of_user_path(object->key.path, kind);
    if (object->key.origin == ORIGIN_KERNEL)
        return module_name_of_kernel_path(object->key.path, kind);
    *kind = CODE_KERNEL_UNREADABLE;
    return g_strdup(object->key.path);
}

static void identify_build(const struct code_objects *objects, const struct code_object_key *key,
                           struct code_source *source)
{
    source->build_id = key->build_id;
    source->file = key->file;
    if (!source->build_id.size) {
        source->build_id = listed_build_id(objects, key->origin == ORIGIN_USER ? key->path : source->name);
        if (source->kind == CODE_FILE && source->build_id.size && identity_id_is_of_replacement(source))
            source->build_id = (struct build_id){0};
    }
    /* One build is one module, whichever inodes it had. */
    if (source->build_id.size)
        source->file = (struct file_identity){0};
}

static void describe_kernel(const struct code_objects *objects, struct code_source *source)
{
    source->kernel_release = objects->kernel_release;
    source->kernel_build_id = listed_build_id(objects, KERNEL_OBJECT);
    /* The vdso needs the rest only to tell the kernel by, and it would part its module at each boot. */
    if (source->kind == CODE_VDSO && (source->kernel_release || source->build_id.size))
        return;
    source->reference_symbol = objects->reference_symbol;
    source->reference_address = objects->reference_address;
    source->kernel_end = objects->kernel_end;
}

/* Inputs share a module unless it may mean other code in each. */
static uint32_t owner_of(const struct code_objects *objects, const struct code_source *source)
{
    const bool is_own = source->kind == CODE_JIT || source->kind == CODE_JIT_DUMP ||
                        (source->file.inode && !identity_predates_recording(source));
    return is_own ? builder_input_index(objects->builder) + 1 : 0;
}

module_id code_object_module(struct code_objects *objects, struct code_object *object, int32_t pid,
                             const struct mapping *mapping)
{
    if (object->has_module)
        return object->module;
    struct code_source source = {.path = object->key.path,
                                 .load_address = object->key.load_address,
                                 .recording = objects->origin,
                                 .mapping_start = mapping ? mapping->start : 0,
                                 .mapping_end = mapping ? mapping->end : 0,
                                 .pid = pid,
                                 .first_pid = object->first_pid};
    g_autofree char *name = name_object(object, &source.kind);
    source.name = name;
    identify_build(objects, &object->key, &source);
    if (source.kind == CODE_KERNEL || source.kind == CODE_KERNEL_MODULE || source.kind == CODE_VDSO)
        describe_kernel(objects, &source);
    object->module = g_str_equal(name, "[unknown]") ? UNKNOWN_MODULE
                                                    : profile_add_module(&objects->builder->profile, &source,
                                                                         owner_of(objects, &source));
    object->symbols = g_hash_table_lookup(objects->symbols, object->key.path);
    object->has_module = true;
    return object->module;
}

frame_id code_object_add_frame(struct code_objects *objects, const struct code_object *object, uint64_t place)
{
    struct input_level level = {.style = NAME_PRINTED};
    if (object->key.origin == ORIGIN_KERNEL_SYMBOL)
        level.name = object->key.path;
    else if (object->symbols)
        level.name = embedded_symbols_find(object->symbols, place);
    struct profile *profile = &objects->builder->profile;
    return level.name ? profile_add_symbolized_frame(profile, object->module, place, &level, 1)
                      : profile_add_distinct_frame(profile, object->module, place,
                                                   (uint64_t)builder_input_index(objects->builder) << 32 |
                                                       object->stamp);
}
