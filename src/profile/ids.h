/* Indexes into the profile's tables. Each is a type of its own, so that they cannot be mixed up. */
#pragma once

#include <stdint.h>

#define DEFINE_ID(name)                                                                                      \
    typedef struct {                                                                                         \
        uint32_t index;                                                                                      \
    } name

DEFINE_ID(module_id);
DEFINE_ID(frame_id);
DEFINE_ID(stack_id);
DEFINE_ID(context_id);
DEFINE_ID(event_id);
DEFINE_ID(label_set_id);
