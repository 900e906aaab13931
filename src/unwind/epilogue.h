/* Finds a frame's layout without call frame information, by following the code from an instruction to a
 * return and adding up what it does to the stack pointer. For the unwinder's thread. */
#pragma once

#include "unwind/rule.h"

/* Fills in the CFA and the slots of `rule`, which are based on the stack pointer. False, with the rule
 * unchanged, if no return was reached or the function needs its frame pointer to get there. */
bool epilogue_find_rule(const struct target *target, struct code_site start, struct rule *rule);
