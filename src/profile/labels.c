#include "profile/labels.h"

#include "base/containers/interned_key.h"

#include <stdlib.h>
#include <string.h>

BEGIN_INTERNED_KEY
struct stored_label {
    const char *key;
    const char *value;
    uint64_t is_number;
};

/* The pool interns any bytes, so equal lists and equal payloads have equal pointers. */
struct label_set {
    const char *list; /* `count` of struct stored_label, unaligned */
    const struct label_decoder *decoder;
    const char *payload;
    uint32_t count;
    uint32_t payload_size;
};
END_INTERNED_KEY

static void free_decoder(void *data)
{
    struct label_decoder *decoder = data;
    decoder->free(decoder);
}

void label_table_init(struct label_table *table)
{
    string_pool_init(&table->bytes);
    tuple_table_init(&table->sets, sizeof(struct label_set), sizeof(struct label_set));
    tuple_table_intern(&table->sets, &(struct label_set){0}, NULL);
    table->decoders = g_ptr_array_new_with_free_func(free_decoder);
}

void label_table_deinit(struct label_table *table)
{
    string_pool_deinit(&table->bytes);
    tuple_table_deinit(&table->sets);
    g_ptr_array_unref(table->decoders);
}

void label_table_adopt_decoder(struct label_table *table, struct label_decoder *decoder)
{
    g_ptr_array_add(table->decoders, decoder);
}

static int compare_labels(const void *left_label, const void *right_label)
{
    const struct stored_label *left = left_label, *right = right_label;
    return strcmp(left->key, right->key) ?: strcmp(left->value, right->value);
}

static const char *intern_list(struct label_table *table, const struct label *labels, uint32_t count)
{
    g_autofree struct stored_label *list = g_new(struct stored_label, count);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (struct stored_label){string_pool_add(&table->bytes, labels[i].key),
                                        string_pool_add(&table->bytes, labels[i].value), labels[i].is_number};
    qsort(list, count, sizeof *list, compare_labels);
    return string_pool_add_text(&table->bytes, (const char *)list, count * sizeof *list);
}

label_set_id label_table_intern(struct label_table *table, const struct new_label_set *set)
{
    struct label_set stored = {.count = set->count};
    if (set->count)
        stored.list = intern_list(table, set->labels, set->count);
    if (set->decoder && set->payload_size) {
        stored.decoder = set->decoder;
        stored.payload = string_pool_add_text(&table->bytes, set->payload, set->payload_size);
        stored.payload_size = set->payload_size;
    }
    return (label_set_id){tuple_table_intern(&table->sets, &stored, NULL)};
}

void label_set_visit(const struct label_table *table, label_set_id set, label_visitor *visit, void *data)
{
    const struct label_set *stored = tuple_table_at(&table->sets, set.index);
    for (uint32_t i = 0; i < stored->count; i++) {
        struct stored_label label;
        memcpy(&label, stored->list + i * sizeof label, sizeof label);
        if (!visit(data, &(struct label){label.key, label.value, label.is_number}))
            return;
    }
    if (stored->decoder)
        stored->decoder->decode(stored->decoder, stored->payload, stored->payload_size, visit, data);
}

struct label_search {
    const char *key;
    GString *value;
    bool is_number;
    bool is_found;
};

static bool match_key(void *data, const struct label *label)
{
    struct label_search *search = data;
    search->is_found = g_str_equal(label->key, search->key);
    if (search->is_found) {
        g_string_assign(search->value, label->value);
        search->is_number = label->is_number;
    }
    return !search->is_found;
}

bool label_set_find(const struct label_table *table, label_set_id set, const char *key, GString *value,
                    bool *is_number)
{
    struct label_search search = {.key = key, .value = value};
    label_set_visit(table, set, match_key, &search);
    if (is_number)
        *is_number = search.is_number;
    return search.is_found;
}
