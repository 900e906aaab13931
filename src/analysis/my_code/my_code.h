/* Decides which functions are the user's, from the default rule and the scope's filters that amend it. It
 * goes by the source files that are known so far, and for a function without any, by its module and name.
 * Analysis thread. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/symbols/frame_symbols.h"

struct my_code;

/* It does no work until it is asked. The scope's filters outlive it. */
struct my_code *my_code_new(const struct scope *scope, struct frame_symbols *symbols);
/* Shares `other` if the scope has the same rule, since the first answer takes a pass over all sites. */
struct my_code *my_code_new_like(struct my_code *other, const struct scope *scope);
void my_code_release(struct my_code *mine);

/* Takes the pass that the first answer would, for work that is done ahead. */
void my_code_count_votes(struct my_code *mine);
bool my_code_has(struct my_code *mine, function_id function);
/* False only if no function of the module can be the user's, so that its lines need not be read to tell. */
bool my_code_may_be_in(struct my_code *mine, module_id module);

/* What was decided, and what is missing to do better, as sentences in the strings of the symbols. It is final
 * once every frame's lines are known. */
const char *my_code_describe(struct my_code *mine);
