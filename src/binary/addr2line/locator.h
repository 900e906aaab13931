/* A binary's share of the addr2line layer: its back ends and its answers. The binary owns it. */
#pragma once

#include "binary/binary.h"

struct locator *locator_new(void);
void locator_free(struct locator *locator);

/* Asks a program that the user named until it has answered once, so that the status tells if it works. */
void locator_try_named_program(struct binary *binary, uint64_t address);
