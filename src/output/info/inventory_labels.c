#include "output/info/inventory.h"

#include "base/compare.h"

#include <string.h>

struct label_counter {
    GPtrArray *labels;
    GHashTable *label_of_key;
    uint64_t samples; /* that have the labels which are being visited */
    event_id event;
};

static void free_label(void *element)
{
    struct label_entry *label = element;
    g_hash_table_unref(label->value_of_text);
    g_ptr_array_unref(label->values);
    g_free(label->key);
    g_free(label);
}

static struct label_entry *find_label(struct label_counter *counter, const char *key)
{
    struct label_entry *label = g_hash_table_lookup(counter->label_of_key, key);
    if (label)
        return label;
    label = g_new(struct label_entry, 1);
    *label = (struct label_entry){g_strdup(key), g_ptr_array_new_with_free_func(g_free),
                                  g_hash_table_new(g_str_hash, g_str_equal)};
    g_hash_table_insert(counter->label_of_key, label->key, label);
    g_ptr_array_add(counter->labels, label);
    return label;
}

static struct value_entry *find_value(struct label_entry *label, const char *text)
{
    struct value_entry *value = g_hash_table_lookup(label->value_of_text, text);
    if (value)
        return value;
    value = g_malloc0(sizeof *value + strlen(text) + 1);
    memcpy(value->text, text, strlen(text) + 1);
    g_hash_table_insert(label->value_of_text, value->text, value);
    g_ptr_array_add(label->values, value);
    return value;
}

static bool count_label(void *data, const struct label *label)
{
    struct label_counter *counter = data;
    struct value_entry *value = find_value(find_label(counter, label->key), label->value);
    if (value->last_event.index != counter->event.index)
        value->last_samples = 0;
    value->last_event = counter->event;
    value->last_samples += counter->samples;
    value->samples = MAX(value->samples, value->last_samples);
    return true;
}

static int compare_labels(const void *left, const void *right)
{
    return strcmp((*(const struct label_entry *const *)left)->key,
                  (*(const struct label_entry *const *)right)->key);
}

static int compare_values(const void *left, const void *right)
{
    return COMPARE((*(const struct value_entry *const *)right)->samples,
                   (*(const struct value_entry *const *)left)->samples);
}

struct context_use {
    const struct context *context;
    uint64_t count;
};

static int compare_events(const void *left, const void *right)
{
    return COMPARE(((const struct context_use *)left)->context->event.index,
                   ((const struct context_use *)right)->context->event.index);
}

/* The contexts that have labels and samples, ordered by event. */
static GArray *find_labelled_contexts(const struct snapshot *snapshot)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, snapshot->context_count);
    for (uint32_t i = 0; i < snapshot->sample_count; i++)
        counts[store_sample(snapshot->store, i)->context.index]++;
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(struct context_use));
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++) {
        const struct context_use use = {store_context(snapshot->store, id), counts[id.index]};
        if (use.count && use.context->labels.index != NO_LABELS.index &&
            !(use.context->flags & CONTEXT_HISTORY))
            g_array_append_val(uses, use);
    }
    g_array_sort(uses, compare_events);
    return uses;
}

GPtrArray *inventory_labels(const struct snapshot *snapshot)
{
    g_autoptr(GArray) uses = find_labelled_contexts(snapshot);
    g_autoptr(GHashTable) label_of_key = g_hash_table_new(g_str_hash, g_str_equal);
    struct label_counter counter = {g_ptr_array_new_with_free_func(free_label), .label_of_key = label_of_key};
    for (guint i = 0; i < uses->len; i++) {
        const struct context_use *use = &g_array_index(uses, struct context_use, i);
        counter.samples = use->count * context_sample_count(use->context);
        counter.event = use->context->event;
        label_set_visit(snapshot->labels, use->context->labels, count_label, &counter);
    }
    g_ptr_array_sort(counter.labels, compare_labels);
    for (guint i = 0; i < counter.labels->len; i++)
        g_ptr_array_sort(((struct label_entry *)g_ptr_array_index(counter.labels, i))->values,
                         compare_values);
    return counter.labels;
}
