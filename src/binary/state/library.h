/* The inside of struct binary_library, for the binaries that share it. Any thread. */
#pragma once

#include "binary/binary.h"
#include "binary/kernel/kallsyms.h"

const struct binary_settings *binary_library_settings(const struct binary_library *library);

/* Reads each list once. NULL if it cannot be read. */
const struct kallsyms *binary_library_kallsyms(struct binary_library *library, const char *path);
