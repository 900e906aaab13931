#include "import/perf/labels/sample_labels.h"

#include "import/perf/labels/tracepoints.h"

#include <inttypes.h>

/* Every payload starts with the tracepoint's id, its flags and the thread, which are no labels. */
enum { COMMON_FIELDS_SIZE = 8 };

struct field_decoder {
    struct label_decoder decoder;
    struct tracepoint *tracepoint;
};

struct sample_labels {
    struct builder *builder;
    GHashTable *decoders; /* by tracepoint */
    GHashTable *cgroups;  /* their paths by id */
    GByteArray *payload;
};

struct sample_labels *sample_labels_new(struct builder *builder)
{
    struct sample_labels *labels = g_new(struct sample_labels, 1);
    *labels =
        (struct sample_labels){builder, .decoders = g_hash_table_new(NULL, NULL),
                               .cgroups = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                               .payload = g_byte_array_new()};
    return labels;
}

void sample_labels_free(struct sample_labels *labels)
{
    g_hash_table_unref(labels->decoders);
    g_hash_table_unref(labels->cgroups);
    g_byte_array_unref(labels->payload);
    g_free(labels);
}

bool sample_labels_add_cgroup(struct sample_labels *labels, struct cursor body)
{
    const uint64_t id = cursor_u64(&body);
    const char *path = cursor_string(&body);
    if (!body.failed)
        g_hash_table_insert(labels->cgroups, g_memdup2(&id, sizeof id), g_strdup(path));
    return !body.failed;
}

static const char *name_cgroup(struct sample_labels *labels, uint64_t id)
{
    char *path = g_hash_table_lookup(labels->cgroups, &id);
    if (!path) {
        path = g_strdup_printf("[cgroup %" PRIu64 "]", id);
        g_hash_table_insert(labels->cgroups, g_memdup2(&id, sizeof id), path);
    }
    return path;
}

static bool decode_fields(const struct label_decoder *decoder, const void *payload, size_t size,
                          label_visitor *visit, void *data)
{
    const struct tracepoint *tracepoint = ((const struct field_decoder *)decoder)->tracepoint;
    return tracepoint_visit_fields(tracepoint, cursor_over(payload, size, tracepoint->swap), visit, data);
}

static void free_decoder(struct label_decoder *decoder)
{
    tracepoint_release(((struct field_decoder *)decoder)->tracepoint);
    g_free(decoder);
}

static const struct label_decoder *decoder_of(struct sample_labels *labels, struct tracepoint *tracepoint)
{
    struct field_decoder *decoder = g_hash_table_lookup(labels->decoders, tracepoint);
    if (decoder)
        return &decoder->decoder;
    decoder = g_new(struct field_decoder, 1);
    *decoder = (struct field_decoder){{decode_fields, free_decoder}, tracepoint_retain(tracepoint)};
    label_table_adopt_decoder(&labels->builder->labels, &decoder->decoder);
    g_hash_table_insert(labels->decoders, tracepoint, decoder);
    for (guint i = 0; i < tracepoint->fields->len; i++)
        if (!g_array_index(tracepoint->fields, struct tracepoint_field, i).is_common)
            builder_declare_label_key(labels->builder,
                                      g_array_index(tracepoint->fields, struct tracepoint_field, i).name);
    return &decoder->decoder;
}

/* With the common fields blank, samples whose labels are equal share one stored payload. */
static void add_payload(struct sample_labels *labels, struct tracepoint *tracepoint, struct cursor payload,
                        struct new_label_set *set)
{
    set->decoder = decoder_of(labels, tracepoint);
    set->payload_size = (uint32_t)cursor_left(&payload);
    uint8_t *copy = g_byte_array_set_size(labels->payload, set->payload_size)->data;
    memcpy(copy, payload.at, set->payload_size);
    memset(copy, 0, COMMON_FIELDS_SIZE);
    set->payload = copy;
}

static const char *name_mapping(const char *path, uint64_t address)
{
    if (!path)
        return (int64_t)address < 0 ? "[kernel]" : "[unknown]";
    return g_str_equal(path, "//anon") ? "[anon]" : path;
}

label_set_id sample_labels_find(struct sample_labels *labels, const struct attribute *attribute,
                                const struct raw_sample *sample, const char *data_mapping,
                                const char *system_call)
{
    struct label list[3];
    struct new_label_set set = {.labels = list};
    if (system_call)
        list[set.count++] = (struct label){"syscall", system_call, false};
    if (attribute->sample_fields & SAMPLE_CGROUP && sample->cgroup)
        list[set.count++] = (struct label){"cgroup", name_cgroup(labels, sample->cgroup), false};
    if (attribute->sample_fields & SAMPLE_ADDR && sample->data_address)
        list[set.count++] =
            (struct label){"mapping", name_mapping(data_mapping, sample->data_address), false};
    if (attribute->tracepoint && cursor_left(&sample->payload) > COMMON_FIELDS_SIZE)
        add_payload(labels, attribute->tracepoint, sample->payload, &set);
    return set.count || set.decoder ? builder_add_labels(labels->builder, &set) : NO_LABELS;
}
