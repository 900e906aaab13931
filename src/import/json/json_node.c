#include "import/json/json_document.h"

#include <math.h>
#include <string.h>

static const char *text_of(const struct json_node *node)
{
    return GSIZE_TO_POINTER(node->payload);
}

const struct json_node *json_node_member(const struct json_node *object, const char *key)
{
    if (!json_node_is(object, KIND_OBJECT))
        return NULL;
    for (const struct json_node *at = object + 1; at < json_node_next(object); at = json_node_next(at + 1))
        if (strcmp(text_of(at), key) == 0)
            return at + 1;
    return NULL;
}

const char *json_node_string(const struct json_node *node)
{
    return json_node_is(node, KIND_STRING) ? text_of(node) : NULL;
}

long double json_node_real(const struct json_node *node)
{
    if (json_node_is(node, KIND_INTEGER))
        return (uint64_t)node->payload;
    return json_node_is(node, KIND_NUMBER) ? g_ascii_strtod(text_of(node), NULL) : NAN;
}

uint32_t json_node_index(const struct json_node *node, uint32_t count)
{
    if (json_node_is(node, KIND_INTEGER))
        return node->payload < count ? (uint32_t)node->payload : NO_ELEMENT;
    const long double real = json_node_real(node);
    return real >= 0 && real < count && real == floorl(real) ? (uint32_t)real : NO_ELEMENT;
}

bool json_node_decimal(const struct json_node *node, struct decimal *number)
{
    if (json_node_is(node, KIND_INTEGER)) {
        *number = (struct decimal){.units = node->payload};
        return true;
    }
    if (!json_node_is(node, KIND_NUMBER) || !decimal_parse(text_of(node), strlen(text_of(node)), number))
        return false;
    /* A writer's doubles have stray last digits, as in 0.30000000000000004, and dropping those loses nothing.
     */
    if (number->was_rounded) {
        const long double kept = (long double)number->units / power_of_ten(number->decimals);
        number->was_rounded = fabsl(json_node_real(node) - kept) > kept * 1e-12L;
    }
    return true;
}
