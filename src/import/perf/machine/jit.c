#include "import/perf/machine/jit.h"

#include "base/text.h"
#include "import/perf/machine/jit_loads.h"
#include "import/perf/samples/pipeline.h"

enum { LIVE_READ_PERIOD_NANOSECONDS = 200000000 };

struct code_object *jit_object(struct recording *recording, int32_t pid)
{
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", pid);
    struct code_object *object =
        code_objects_get(&recording->objects, (struct code_object_key){.path = path, .origin = ORIGIN_USER});
    if (!object->is_jit) {
        pipeline_catch_up(recording);
        object->is_jit = true;
        object->first_pid = pid;
    }
    return object;
}

bool jit_is_dump_path(const char *path)
{
    const char *name = text_base_name(path);
    return g_str_has_prefix(name, "jit-") && g_ascii_isdigit(name[strlen("jit-")]) &&
           (g_str_has_suffix(name, ".dump") || g_str_has_suffix(name, ".dump (deleted)"));
}

static GPtrArray *dumps_of(const struct recording *recording, int32_t pid)
{
    return g_hash_table_lookup(recording->objects.jit_dumps, GINT_TO_POINTER(pid));
}

static void free_loads(void *loads)
{
    jit_loads_deinit(loads);
    g_free(loads);
}

void jit_add_dump(struct recording *recording, int32_t pid, struct code_object *dump)
{
    pipeline_catch_up(recording);
    struct code_objects *objects = &recording->objects;
    GPtrArray *dumps = dumps_of(recording, pid);
    if (!dumps)
        g_hash_table_insert(objects->jit_dumps, GINT_TO_POINTER(pid),
                            dumps = g_ptr_array_new_with_free_func(free_loads));
    for (guint i = 0; i < dumps->len; i++)
        if (((const struct jit_loads *)dumps->pdata[i])->object == dump)
            return;
    dump->is_jit_dump = true;
    dump->first_pid = pid;
    const module_id module = code_object_module(objects, dump, pid, NULL);
    const bool shares_clock =
        recording->attributes.attributes->len && attribute_at(&recording->attributes, 0)->has_monotonic_times;
    struct jit_loads *loads = g_new(struct jit_loads, 1);
    *loads = (struct jit_loads){binary_set_get(recording->importer->binaries, module), dump, pid,
                                shares_clock, .mapped_at = objects->time};
    g_ptr_array_add(dumps, loads);
    g_ptr_array_add(objects->active_dumps, loads);
    jit_advance(recording);
}

void jit_forget_process(struct recording *recording, int32_t pid)
{
    const GPtrArray *dumps = dumps_of(recording, pid);
    if (!dumps)
        return;
    pipeline_catch_up(recording);
    for (guint i = 0; i < dumps->len; i++)
        g_ptr_array_remove_fast(recording->objects.active_dumps, dumps->pdata[i]);
    g_hash_table_remove(recording->objects.jit_dumps, GINT_TO_POINTER(pid));
    pipeline_forget_addresses(recording);
}

/* Returns when to come back. */
static uint64_t advance_dump(struct recording *recording, struct jit_loads *loads, bool reads_on)
{
    if (reads_on)
        binary_refresh_jit(loads->binary);
    if (jit_loads_may_change(loads, recording->objects.time))
        pipeline_catch_up(recording);
    const bool had_reuse = loads->has_reuse;
    if (jit_loads_advance(loads, recording->objects.time))
        pipeline_forget_addresses(recording);
    if (loads->has_reuse && !had_reuse && !jit_loads_are_timed(loads))
        builder_set_fault(recording->builder, "ambiguous-jit-code",
                          "%s has several functions at one address, and its clock is not the recording's, so "
                          "some names may be wrong. Record with -k mono.",
                          loads->object->key.path);
    return jit_loads_next_time(loads);
}

void jit_advance(struct recording *recording)
{
    struct code_objects *objects = &recording->objects;
    const bool reads_on = objects->may_be_live && objects->time >= objects->next_jit_read;
    if (reads_on)
        objects->next_jit_read = objects->time + LIVE_READ_PERIOD_NANOSECONDS;
    objects->next_jit_time = objects->may_be_live ? objects->next_jit_read : UINT64_MAX;
    for (guint i = objects->active_dumps->len; i-- > 0;) {
        struct jit_loads *loads = objects->active_dumps->pdata[i];
        const uint64_t next_time = advance_dump(recording, loads, reads_on);
        objects->next_jit_time = MIN(objects->next_jit_time, next_time);
        if (next_time == UINT64_MAX &&
            !(objects->may_be_live && tasks_process(&recording->tasks, loads->pid)))
            g_ptr_array_remove_index_fast(objects->active_dumps, i);
    }
}

const struct mapping *jit_find_load(const struct recording *recording, const struct code_object *object,
                                    uint64_t address)
{
    const GPtrArray *dumps = dumps_of(recording, object->first_pid);
    for (guint i = dumps ? dumps->len : 0; i-- > 0;) {
        const struct jit_loads *loads = dumps->pdata[i];
        const struct mapping *load = address_space_first_in(&loads->space, address, address + 1);
        if (load)
            return load;
    }
    return NULL;
}

void jit_add_region(struct recording *recording, const struct code_object *object,
                    struct address_space *space, uint64_t address)
{
    const struct mapping *mapping = address_space_find(space, address);
    struct binary *binary = binary_set_get(recording->importer->binaries, object->module);
    if (mapping && binary)
        binary_add_jit_region(binary, address, (struct address_range){mapping->start, mapping->end});
}
