/* Reads an instruction's memory operand from its text. Any thread. */
#pragma once

#include "binary/variables/access.h"

/* These fill in the operand of `access` if it is a base register plus a constant, and is really accessed.
 * The x86 text is in Intel syntax, which states the size. */
bool memory_operand_parse_x86_64(const char *mnemonic, struct memory_access *access);
bool memory_operand_parse_aarch64(const char *mnemonic, struct memory_access *access);
