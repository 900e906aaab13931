/* The labels, contexts and samples of a .grove file. */
#include "import/grove/grove_reader.h"

/* Files hold the values of these enums, so a new value goes last. */
G_STATIC_ASSERT(TRUNCATION_ARCHITECTURE == 12 && STATE_WAITING_UNKNOWN == 13 && CONTEXT_DURATION == 8);
G_STATIC_ASSERT(CODE_FILE == 1 && CODE_KERNEL_UNREADABLE == 7 && BINARY_DAMAGED == 4);

/* A set of labels stays as the file has it, and is decoded when it is asked for. */
struct key_list {
    struct label_decoder decoder;
    GPtrArray *keys;
};

static bool decode_labels(const struct label_decoder *decoder, const void *payload, size_t size,
                          label_visitor *visit, void *data)
{
    const GPtrArray *keys = ((const struct key_list *)decoder)->keys;
    for (struct cursor cursor = cursor_over(payload, size, false); cursor_left(&cursor);) {
        const uint64_t key = cursor_uleb(&cursor);
        const char *value = cursor_string(&cursor);
        if (cursor.failed || key >> 1 >= keys->len)
            break;
        const bool is_number = key & 1 && g_ascii_isdigit(value[value[0] == '-']);
        if (!visit(data, &(struct label){keys->pdata[key >> 1], value, is_number}))
            return false;
    }
    return true;
}

static void free_key_list(struct label_decoder *decoder)
{
    g_ptr_array_unref(((struct key_list *)decoder)->keys);
    g_free(decoder);
}

static const struct label_decoder *read_keys(struct grove_reader *reader, struct section_reader *section)
{
    struct key_list *list = g_new(struct key_list, 1);
    *list = (struct key_list){{decode_labels, free_key_list}, g_ptr_array_new()};
    label_table_adopt_decoder(&reader->builder->labels, &list->decoder);
    for (uint32_t left = get_count(section); left && section_is_sound(section); left--) {
        const char *key = get_pooled_string(section, &reader->builder->profile.strings);
        if (!section_expect(section, key))
            break;
        g_ptr_array_add(list->keys, (void *)key);
        if (get_below(section, 2))
            builder_declare_label_key(reader->builder, key);
    }
    return &list->decoder;
}

bool grove_read_labels(struct grove_reader *reader, struct section_reader *section,
                       GError **error G_GNUC_UNUSED)
{
    const struct label_decoder *decoder = read_keys(reader, section);
    while (section_has_more(section)) {
        const struct cursor payload = get_bytes(section);
        const struct new_label_set set = {
            .decoder = decoder, .payload = payload.at, .payload_size = (uint32_t)cursor_left(&payload)};
        const label_set_id id = builder_add_labels(reader->builder, &set);
        g_array_append_val(reader->label_sets, id);
    }
    return true;
}

static int32_t get_id(struct section_reader *section)
{
    const int64_t id = get_signed(section);
    return section_expect(section, id >= INT32_MIN && id <= INT32_MAX) ? (int32_t)id : UNKNOWN_NUMBER;
}

bool grove_read_contexts(struct grove_reader *reader, struct section_reader *section,
                         GError **error G_GNUC_UNUSED)
{
    for (struct context context = {0}; section_has_more(section);
         g_array_append_val(reader->contexts, context)) {
        context.comm = get_pooled_string(section, &reader->builder->profile.strings);
        context.pid = get_id(section);
        context.tid = get_id(section);
        context.cpu = get_id(section);
        context.event.index = get_u32(section);
        context.decimals = (uint8_t)get_below(section, MAX_WEIGHT_DECIMALS + 1);
        context.flags = (uint8_t)get_below(section, CONTEXT_DURATION << 1);
        context.truncation = (uint8_t)get_below(section, TRUNCATION_COUNT);
        context.state = (uint8_t)get_below(section, STATE_COUNT);
        context.labels =
            g_array_index(reader->label_sets, label_set_id, get_below(section, reader->label_sets->len));
        context.extra_samples = get_u32(section);
    }
    return true;
}

static bool is_well_formed(const struct grove_reader *reader, const struct new_sample *sample, uint64_t stack)
{
    const struct context *context = &sample->context;
    const uint32_t stacks = context->flags & CONTEXT_HISTORY ? reader->history_count : reader->stack_count;
    return context->event.index < reader->events->len && stack < stacks && sample->time <= INT64_MAX;
}

static bool add_sample(struct grove_reader *reader, struct new_sample *sample, uint32_t number,
                       GError **error)
{
    sample->context.event = g_array_index(reader->events, event_id, sample->context.event.index);
    const stack_id stack = sample->context.flags & CONTEXT_HISTORY
                               ? g_array_index(reader->histories, stack_id, number)
                               : (stack_id){reader->first_stack + number};
    return builder_add_sample_of_stack(reader->builder, sample, stack, error);
}

bool grove_read_samples(struct grove_reader *reader, struct section_reader *section, GError **error)
{
    struct section_reader fields[SAMPLE_FIELDS];
    for (enum sample_field field = 0; field < SAMPLE_FIELDS; field++)
        fields[field].cursor = get_bytes(section);
    struct new_sample sample = {0};
    while (section_has_more(&fields[FIELD_CONTEXT])) {
        const uint64_t context = get_number(&fields[FIELD_CONTEXT]);
        const uint64_t stack = get_number(&fields[FIELD_STACK]);
        sample.time += (uint64_t)get_signed(&fields[FIELD_TIME]);
        sample.weight = get_number(&fields[FIELD_WEIGHT]);
        if (!section_expect(section, context < reader->contexts->len))
            return true;
        sample.context = g_array_index(reader->contexts, struct context, context);
        if (sample.context.flags & CONTEXT_HISTORY && !reader->importer->wants_history)
            continue;
        if (!section_expect(section, is_well_formed(reader, &sample, stack)))
            return true;
        if (!add_sample(reader, &sample, (uint32_t)stack, error))
            return false;
    }
    for (enum sample_field field = 0; field < SAMPLE_FIELDS; field++)
        section_expect(section, section_is_sound(&fields[field]));
    return true;
}
