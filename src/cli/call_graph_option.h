/* The words of -g, in any order, as perf report takes them. */
#pragma once

#include "cli/options.h"

bool call_graph_option_apply(struct options *options, const char *words, GError **error);
