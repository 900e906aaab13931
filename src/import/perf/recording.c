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
}
