#include "binary/dwarf/producer.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum optimization producer_optimization(const char *producer)
{
    if (g_str_has_prefix(producer, "GNU AS"))
        return OPTIMIZATION_ON;
    if (g_str_has_prefix(producer, "Go cmd/"))
        return strstr(producer, " -N") ? OPTIMIZATION_OFF : OPTIMIZATION_ON;
    const char *last_level = g_strrstr(producer, " -O");
    if (last_level)
        return last_level[3] == '0' ? OPTIMIZATION_OFF : OPTIMIZATION_ON;
    /* gcc lists its flags unless told not to. Those of a link-time unit are not the ones that count. */
    const bool lists_flags = g_str_has_prefix(producer, "GNU ") && strstr(producer, " -");
    return lists_flags && !g_str_has_prefix(producer, "GNU GIMPLE") ? OPTIMIZATION_OFF
                                                                    : OPTIMIZATION_NOT_TOLD;
}
