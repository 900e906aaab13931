#include "import/pprof/pprof_message.h"

const char *pprof_text(struct pprof_message *message, int64_t index)
{
    if (index < 0 || (uint64_t)index >= message->profile->n_strings) {
        message->has_bad_reference = true;
        return "";
    }
    const ProtobufCBinaryData text = message->profile->strings[index];
    if (!message->texts[index])
        message->texts[index] = string_pool_add_text(&message->builder->profile.strings,
                                                     text.len ? (const char *)text.data : "", text.len);
    return message->texts[index];
}
