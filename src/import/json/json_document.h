/* A whole JSON text in memory, at eight bytes for each value and key. A profile's tables refer to one another
 * and come in any order, so they cannot be used as they stream by. Loader thread.
 *
 * Every function takes NULL for a node, as a value that is absent. */
#pragma once

#include "import/byte_stream.h"
#include "import/text/decimal.h"

#define NO_ELEMENT UINT32_MAX

enum json_kind { KIND_NULL, KIND_BOOLEAN, KIND_INTEGER, KIND_NUMBER, KIND_STRING, KIND_ARRAY, KIND_OBJECT };

/* Nodes lie in the order of the text: a container is followed by its content, and a key by its value. */
struct json_node {
    uint64_t kind : 3;
    uint64_t payload : 61; /* a small integer, a pointer to text, or a container's two counts */
};

enum { JSON_LENGTH_BITS = 30 };

struct json_document {
    struct json_node *nodes; /* the first is the root */
    struct string_pool strings;
    struct arena numbers; /* the text of those that are no small integers */
};

/* The document must be given to json_document_deinit even if this fails. */
bool json_document_read(struct json_document *document, struct byte_stream *stream, GError **error);
void json_document_deinit(struct json_document *document);

static inline bool json_node_is(const struct json_node *node, enum json_kind kind)
{
    return node && node->kind == kind;
}

/* An array's number of elements; 0 for anything else. */
static inline uint32_t json_node_length(const struct json_node *array)
{
    return json_node_is(array, KIND_ARRAY) ? array->payload & ((1U << JSON_LENGTH_BITS) - 1) : 0;
}

/* Steps over a value and all that it holds. */
static inline const struct json_node *json_node_next(const struct json_node *node)
{
    return node + 1 + (node->kind >= KIND_ARRAY ? (uint64_t)node->payload >> JSON_LENGTH_BITS : 0);
}

#define FOR_EACH_ELEMENT(element, array)                                                                     \
    for (const struct json_node *element##_array = (array),                                                  \
                                *(element) = json_node_length(element##_array) ? element##_array + 1 : NULL; \
         (element) && (element) < json_node_next(element##_array); (element) = json_node_next(element))

/* An element of an array that holds no containers. NULL in any other array, and past the end. */
static inline const struct json_node *json_node_at(const struct json_node *array, uint32_t index)
{
    const uint32_t length = json_node_length(array);
    return index < length && json_node_next(array) == array + 1 + length ? array + 1 + index : NULL;
}

const struct json_node *json_node_member(const struct json_node *object, const char *key);

/* It lasts as long as the document, and equal strings are one. NULL for anything but a string. */
const char *json_node_string(const struct json_node *node);
/* NAN for anything but a number. */
long double json_node_real(const struct json_node *node);
/* The number if it is whole, at least 0 and below `count`. Else NO_ELEMENT. */
uint32_t json_node_index(const struct json_node *node, uint32_t count);
/* Exactly. False for anything but a number that is not negative. */
bool json_node_decimal(const struct json_node *node, struct decimal *number);
