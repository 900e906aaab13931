#include "symbolize/brief_name.h"

#include "binary/function_name.h"

#include <glib.h>

char *brief_name_new(const char *linkage_name, bool is_literal, bool keep_mangled)
{
    struct function_name parsed = is_literal ? function_name_parse_literal(linkage_name, keep_mangled)
                                             : function_name_parse(linkage_name, keep_mangled);
    char *brief = g_strdup(parsed.brief);
    function_name_deinit(&parsed);
    return brief;
}
