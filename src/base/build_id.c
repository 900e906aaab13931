#include "base/build_id.h"

#include "base/hash.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

struct build_id build_id_from_whole(const uint8_t *bytes, size_t size)
{
    const struct build_id unknown = {0};
    struct build_id id = {.size = MIN(size, BUILD_ID_CAPACITY)};
    if (id.size)
        memcpy(id.bytes, bytes, id.size);
    return build_id_equal(&id, &unknown) ? unknown : id;
}

struct build_id build_id_from_bytes(const uint8_t *bytes, size_t size)
{
    return build_id_from_whole(bytes, MIN(size, BUILD_ID_MAX_SIZE));
}

struct build_id build_id_from_text(const char *hex)
{
    uint8_t bytes[BUILD_ID_CAPACITY];
    size_t size = 0;
    for (; hex[0] && size < sizeof bytes; hex += 2) {
        if (!g_ascii_isxdigit(hex[0]) || !g_ascii_isxdigit(hex[1]))
            return (struct build_id){0};
        bytes[size++] = (uint8_t)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]));
    }
    return build_id_from_whole(bytes, size);
}

bool build_id_equal(const struct build_id *left, const struct build_id *right)
{
    const bool are_whole = left->size > BUILD_ID_MAX_SIZE && right->size > BUILD_ID_MAX_SIZE;
    return memcmp(left->bytes, right->bytes, are_whole ? BUILD_ID_CAPACITY : BUILD_ID_MAX_SIZE) == 0;
}

uint64_t build_id_hash(const struct build_id *id)
{
    return hash_bytes(id->bytes, BUILD_ID_MAX_SIZE);
}

const char *build_id_format(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE])
{
    text[0] = '\0';
    for (size_t i = 0; i < id->size; i++)
        snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
    return text;
}
