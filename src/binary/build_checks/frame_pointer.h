/* Whether code was compiled to keep a frame pointer, judged by its call frame information. Any thread. */
#pragma once

#include "binary/binary.h"

/* False also when it cannot be told. */
bool function_omits_frame_pointer(struct binary *binary, uint64_t address);

/* Whether it is an x86-64 function that sets up no frame pointer, be it only because it is a leaf. */
bool function_lacks_x86_frame(struct binary *binary, uint64_t address);
