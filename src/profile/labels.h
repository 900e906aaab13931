/* The labels of samples, such as pprof's tags or a tracepoint's fields, as interned sets. The loader thread
 * adds sets through the builder; any thread may read those that a snapshot's contexts refer to. The table
 * lasts as long as the profile, so a set keeps its id when samples decay. */
#pragma once

#include "base/containers/string_pool.h"
#include "base/containers/tuple_table.h"
#include "profile/ids.h"

#define NO_LABELS ((label_set_id){0})

struct label {
    const char *key;
    const char *value;
    bool is_number; /* the value starts with an integer, by which it sorts; a unit may follow */
};

/* Returns false to stop. The label's strings may be gone after the call. */
typedef bool label_visitor(void *data, const struct label *label);

/* Finds the labels in bytes that were stored as they were recorded. A reader embeds it in its own struct. */
struct label_decoder {
    /* Called from any thread, and from several at once. Returns false if the visitor did. */
    bool (*decode)(const struct label_decoder *decoder, const void *payload, size_t size,
                   label_visitor *visit, void *data);
    void (*free)(struct label_decoder *decoder);
};

/* Either part may be empty. */
struct new_label_set {
    const struct label *labels; /* in any order; a key may have several values */
    uint32_t count;
    const struct label_decoder *decoder; /* one that the table has adopted, or NULL */
    const void *payload;                 /* the decoder gets a copy, which may be unaligned */
    uint32_t payload_size;
};

struct label_table {
    struct string_pool bytes; /* keys, values, lists of labels and payloads */
    struct tuple_table sets;
    GPtrArray *decoders;
};

void label_table_init(struct label_table *table);
void label_table_deinit(struct label_table *table);

/* The table frees the decoder when it ends. */
void label_table_adopt_decoder(struct label_table *table, struct label_decoder *decoder);
/* Copies what it is given. */
label_set_id label_table_intern(struct label_table *table, const struct new_label_set *set);

/* Visits the stored labels, ordered by key and then value, and then those of the payload. */
void label_set_visit(const struct label_table *table, label_set_id set, label_visitor *visit, void *data);
/* Replaces `value` by that of the first label with this key, if there is one. `is_number` may be NULL. */
bool label_set_find(const struct label_table *table, label_set_id set, const char *key, GString *value,
                    bool *is_number);
