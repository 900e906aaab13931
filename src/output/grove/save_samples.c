/* The sections of labels, contexts and samples. */
#include "output/grove/saver.h"

struct label_writer {
    struct string_pool keys;
    struct section_writer payload;
    uint32_t declared_count; /* the first keys are those that the profile lists */
};

static bool put_label(void *data, const struct label *label)
{
    struct label_writer *writer = data;
    const uint64_t key = string_pool_number(&writer->keys, label->key, strlen(label->key));
    put_number(&writer->payload, key << 1 | label->is_number);
    g_string_append_len(writer->payload.bytes, label->value, (gssize)strlen(label->value) + 1);
    return true;
}

static void flush_labels(struct saver *saver, const struct label_writer *writer, GString *sets)
{
    put_number(&saver->section, writer->keys.strings.count);
    for (uint32_t i = 0; i < writer->keys.strings.count; i++) {
        put_string(&saver->section, string_pool_at(&writer->keys, i));
        put_number(&saver->section, i < writer->declared_count);
    }
    g_string_append_len(saver->section.bytes, sets->str, (gssize)sets->len);
    g_string_truncate(sets, 0);
    saver_flush(saver, TAG_LABELS, 0);
}

/* Numbers the sets in the order in which the contexts use them. */
static void save_labels(struct saver *saver, struct key_map *number_of_set)
{
    const struct snapshot *snapshot = saver->snapshot;
    struct label_writer writer = {.declared_count = snapshot->summary.label_keys->len};
    struct section_writer sets;
    string_pool_init(&writer.keys);
    section_writer_init(&writer.payload);
    section_writer_init(&sets);
    for (guint i = 0; i < writer.declared_count; i++)
        string_pool_add(&writer.keys, g_array_index(snapshot->summary.label_keys, const char *, i));
    key_map_number(number_of_set, NO_LABELS.index);
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++) {
        const label_set_id set = store_context(snapshot->store, id)->labels;
        const uint32_t known = number_of_set->count;
        if (key_map_number(number_of_set, set.index) < known)
            continue;
        g_string_truncate(writer.payload.bytes, 0);
        label_set_visit(snapshot->labels, set, put_label, &writer);
        put_bytes(&sets, writer.payload.bytes->str, writer.payload.bytes->len);
        if (sets.bytes->len >= USUAL_SECTION_BYTES)
            flush_labels(saver, &writer, sets.bytes);
    }
    flush_labels(saver, &writer, sets.bytes);
    section_writer_deinit(&sets);
    section_writer_deinit(&writer.payload);
    string_pool_deinit(&writer.keys);
}

static void save_contexts(struct saver *saver, const struct key_map *number_of_set)
{
    struct section_writer *section = &saver->section;
    for (context_id id = {0}; id.index < saver->snapshot->context_count; id.index++) {
        const struct context *context = store_context(saver->snapshot->store, id);
        put_string(section, context->comm);
        put_signed(section, context->pid);
        put_signed(section, context->tid);
        put_signed(section, context->cpu);
        put_number(section, context->event.index);
        put_number(section, context->decimals);
        put_number(section, context->flags);
        put_number(section, context->truncation);
        put_number(section, context->state);
        put_number(section, key_map_get(number_of_set, context->labels.index));
        put_number(section, context->extra_samples);
        saver_flush(saver, TAG_CONTEXTS, USUAL_SECTION_BYTES);
    }
    saver_flush(saver, TAG_CONTEXTS, 1);
}

/* Writes samples of one input from `first` on, and returns where it stopped. */
static uint32_t save_some_samples(struct saver *saver, uint32_t first, uint32_t input)
{
    enum { SAMPLES_PER_SECTION = 1 << 17 };
    const struct sample_store *store = saver->snapshot->store;
    struct section_writer fields[SAMPLE_FIELDS];
    for (enum sample_field field = 0; field < SAMPLE_FIELDS; field++)
        section_writer_init(&fields[field]);
    uint32_t index = first;
    for (uint64_t time = 0; index < saver->snapshot->sample_count && index - first < SAMPLES_PER_SECTION;
         index++) {
        const struct sample *sample = store_sample(store, index);
        const struct context *context = store_context(store, sample->context);
        if (context->input != input)
            break;
        const uint32_t *numbers =
            context->flags & CONTEXT_HISTORY ? saver->number_of_history : saver->number_of_stack;
        put_number(&fields[FIELD_CONTEXT], sample->context.index);
        put_number(&fields[FIELD_STACK], numbers[sample->stack.index]);
        put_signed(&fields[FIELD_TIME], (int64_t)(sample->time - time));
        put_number(&fields[FIELD_WEIGHT], sample->weight);
        time = sample->time;
    }
    for (enum sample_field field = 0; field < SAMPLE_FIELDS; field++) {
        if (index > first)
            put_bytes(&saver->section, fields[field].bytes->str, fields[field].bytes->len);
        section_writer_deinit(&fields[field]);
    }
    saver_flush(saver, TAG_SAMPLES, 1);
    return index;
}

void save_samples(struct saver *saver)
{
    struct key_map number_of_set = {0};
    save_labels(saver, &number_of_set);
    save_contexts(saver, &number_of_set);
    key_map_deinit(&number_of_set);
    uint32_t next = 0;
    for (uint32_t input = 0; input < saver->snapshot->summary.inputs->len; input++) {
        save_input(saver, input);
        for (uint32_t first = UINT32_MAX; next != first && !saver_should_stop(saver);)
            next = save_some_samples(saver, first = next, input);
    }
}
