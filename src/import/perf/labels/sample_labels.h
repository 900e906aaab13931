/* The labels of perf's samples: a tracepoint's fields, the system call, the cgroup, and the mapping of a data
 * address. A payload is only stored here; it is decoded when a query asks for a label. Loader thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample_layout.h"

struct sample_labels *sample_labels_new(struct builder *builder);
void sample_labels_free(struct sample_labels *labels);

/* perf asks for data addresses with every stack dump, though few events have any. */
static inline bool sample_may_have_labels(const struct attribute *attribute, uint64_t data_address)
{
    return attribute->tracepoint || attribute->sample_fields & SAMPLE_CGROUP || data_address;
}

/* False if the record is damaged. */
bool sample_labels_add_cgroup(struct sample_labels *labels, struct cursor body);

/* `data_mapping` is what machine_data_mapping gave for the sample's address. `system_call` is NULL, or what
 * system_calls_find gave. */
label_set_id sample_labels_find(struct sample_labels *labels, const struct attribute *attribute,
                                const struct raw_sample *sample, const char *data_mapping,
                                const char *system_call);
