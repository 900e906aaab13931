#include "binary/files/search_miss.h"

void search_miss_record(struct search_miss *miss, enum binary_state state, const char *format, ...)
{
    if (state <= miss->state)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_free(miss->problem);
    *miss = (struct search_miss){state, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
}
