#include "import/perf/recording.h"

void recording_init(struct recording *recording, const struct importer *importer, bool swap)
{
    *recording = (struct recording){.importer = importer, .builder = importer->builder, .swap = swap};
    attribute_table_init(&recording->attributes);
    tasks_init(&recording->tasks);
    code_objects_init(&recording->objects, importer->builder);
}

void recording_deinit(struct recording *recording)
{
    code_objects_deinit(&recording->objects);
    tasks_deinit(&recording->tasks);
    attribute_table_deinit(&recording->attributes);
    address_space_clear(&recording->kernel_space);
    g_clear_pointer(&recording->early_event_names, g_bytes_unref);
    g_clear_pointer(&recording->tracing_data, g_bytes_unref);
    g_clear_pointer(&recording->tracepoints, g_hash_table_unref);
    key_map_deinit(&recording->recorded_threads);
}

bool recording_has_thread(const struct recording *recording, int32_t tid)
{
    return !recording->recorded_threads.count ||
           key_map_get(&recording->recorded_threads, (uint32_t)tid) != KEY_MAP_ABSENT;
}

/* A machine-wide event has one id for each CPU. */
bool recording_lacks_cpus(const struct recording *recording)
{
    uint32_t cpus = 0;
    for (uint32_t i = 0; i < recording->attributes.attributes->len; i++)
        cpus += attribute_at(&recording->attributes, i)->records_switches
                    ? attribute_at(&recording->attributes, i)->id_count
                    : 0;
    return recording->is_machine_wide && cpus && cpus < recording->online_cpus;
}
