/* Register names by DWARF number. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* One without a known name is written as its number: "#5". */
void register_append_name(GString *text, uint16_t elf_machine, uint64_t number);

/* The general register of x86-64 or AArch64 whose full width has this name. */
bool register_find_general(uint16_t elf_machine, const char *name, size_t length, unsigned *number);
