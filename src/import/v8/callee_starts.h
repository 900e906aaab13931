/* V8 counts a sample in inlined code for the caller, but under the callee's line number, and does not say in
 * which script. This finds the lines that look so. Loader thread. */
#pragma once

#include "base/containers/key_map.h"
#include "import/json/script_functions.h"

/* Zero-initialize it. */
struct callee_starts {
    struct key_map is_in_other_script; /* by the caller's node and the callee's first line */
    struct key_map number_of_script;   /* by the address of its URL */
    struct key_map all;                /* a set, by that number and any function's first line */
};

void callee_starts_deinit(struct callee_starts *starts);
void callee_starts_add(struct callee_starts *starts, uint32_t caller_node,
                       const struct script_function *caller, const struct script_function *callee);

/* Whether a line that was counted for `function`, the function of `node`, is more likely another script's. */
bool callee_starts_explain(const struct callee_starts *starts, uint32_t node,
                           const struct script_function *function, uint32_t line);
