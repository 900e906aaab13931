#include "import/pprof/pprof_labels.h"

#include <inttypes.h>

/* `pprof -diff_base` negates the base's samples, and gives them this label. */
#define BASE_KEY "pprof::base"

/* The format has no field for threads. Profilers use these keys, or else tid, pid and comm, which count for
 * less because a tracepoint's fields of those names can be about another thread. */
static const char *const thread_id_keys[] = {"thread_id", "thread id", "thread.id", NULL};
static const char *const process_id_keys[] = {"process_id", "process.pid", NULL};
static const char *const thread_name_keys[] = {"thread_name", "thread name", "thread.name", "thread_comm",
                                               NULL};

void pprof_labels_init(struct pprof_labels *labels, struct pprof_message *message)
{
    *labels = (struct pprof_labels){message, .contexts = g_array_new(FALSE, FALSE, sizeof(struct context)),
                                    .numbers = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                                    .list_plus_one = g_new0(uint32_t, message->profile->n_samples)};
    string_pool_init(&labels->known);
}

void pprof_labels_deinit(struct pprof_labels *labels)
{
    string_pool_deinit(&labels->known);
    g_array_unref(labels->contexts);
    g_array_unref(labels->numbers);
    g_free(labels->list_plus_one);
}

static struct label read_label(struct pprof_message *message, const Pprof__Label *label)
{
    const char *key = pprof_text(message, label->key_text);
    if (label->value_text)
        return (struct label){key, .value = pprof_text(message, label->value_text)};
    const char *unit = pprof_text(message, label->unit_text);
    return (struct label){key,
                          string_pool_printf(&message->builder->profile.strings, "%" PRId64 "%s%s",
                                             label->number, unit[0] ? " " : "", unit),
                          .is_number = true};
}

static void take_id(const struct label *label, int32_t *id)
{
    char *end;
    const int64_t number = g_ascii_strtoll(label->value, &end, 10);
    if (end > label->value && (label->is_number || !*end) && number >= 0 && number <= INT32_MAX)
        *id = (int32_t)number;
}

static void take_thread(const struct label *label, struct context *context)
{
    if (g_strv_contains(thread_id_keys, label->key) ||
        (g_str_equal(label->key, "tid") && context->tid == UNKNOWN_NUMBER))
        take_id(label, &context->tid);
    else if (g_strv_contains(process_id_keys, label->key) ||
             (g_str_equal(label->key, "pid") && context->pid == UNKNOWN_NUMBER))
        take_id(label, &context->pid);
    else if (g_str_equal(label->key, "cpu"))
        take_id(label, &context->cpu);
    else if (g_strv_contains(thread_name_keys, label->key) ||
             (g_str_equal(label->key, "comm") && !context->comm))
        context->comm = label->value;
}

static struct context read_context(struct pprof_message *message, const Pprof__Sample *record)
{
    struct context context = ANONYMOUS_CONTEXT;
    g_autofree struct label *kept = g_new(struct label, record->n_labels);
    uint32_t count = 0;
    for (size_t i = 0; i < record->n_labels; i++) {
        const Pprof__Label *stored = record->labels[i];
        /* The number 0 cannot be told from an empty string, and pprof leaves out both. */
        if (!stored->value_text && !stored->number && !stored->unit_text)
            continue;
        const struct label label = read_label(message, stored);
        take_thread(&label, &context);
        if (g_str_equal(label.key, BASE_KEY) && g_str_equal(label.value, "true"))
            context.flags |= CONTEXT_BASE;
        else
            kept[count++] = label;
    }
    context.labels = builder_add_labels(message->builder, &(struct new_label_set){kept, .count = count});
    return context;
}

static uint32_t find_list(struct pprof_labels *labels, const Pprof__Sample *record)
{
    g_array_set_size(labels->numbers, 0);
    for (size_t i = 0; i < record->n_labels; i++) {
        const Pprof__Label *label = record->labels[i];
        const int64_t numbers[] = {label->key_text, label->value_text, label->number, label->unit_text};
        g_array_append_vals(labels->numbers, numbers, G_N_ELEMENTS(numbers));
    }
    const uint32_t index =
        string_pool_number(&labels->known, labels->numbers->data, labels->numbers->len * sizeof(int64_t));
    if (index == labels->contexts->len) {
        const struct context context = read_context(labels->message, record);
        g_array_append_val(labels->contexts, context);
    }
    return index;
}

struct context pprof_labels_context(struct pprof_labels *labels, size_t sample)
{
    const Pprof__Sample *record = labels->message->profile->samples[sample];
    if (!record->n_labels)
        return ANONYMOUS_CONTEXT;
    if (!labels->list_plus_one[sample])
        labels->list_plus_one[sample] = find_list(labels, record) + 1;
    return g_array_index(labels->contexts, struct context, labels->list_plus_one[sample] - 1);
}
