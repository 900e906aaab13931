/* The labels of perf's samples: a tracepoint's fields, the system call, the cgroup, and the mapping of a data
 * address. A payload is only stored here; it is decoded when a query asks for a label. Loader thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample_layout.h"

struct sample_labels *sample_labels_new(struct builder *builder);
void sample_labels_free(struct sample_labels *labels);

static inline bool attribute_has_labels(const struct attribute *attribute)
{
    return attribute->tracepoint || attribute->sample_fields & (SAMPLE_CGROUP | SAMPLE_ADDR);
}

static inline bool attribute_labels_need_mappings(const struct attribute *attribute)
{
    return attribute->is_raw_system_call || attribute->sample_fields & SAMPLE_ADDR;
}

/* False if the record is damaged. */
bool sample_labels_add_cgroup(struct sample_labels *labels, struct cursor body);

/* `system_call` is NULL, or what system_calls_find gave. */
label_set_id sample_labels_find(struct sample_labels *labels, const struct attribute *attribute,
                                const struct raw_sample *sample, struct process *process,
                                const char *system_call);
