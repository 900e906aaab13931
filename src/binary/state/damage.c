#include "binary/state/private_fields.h"

void binary_report_damage(struct binary *binary, const char *format, ...)
{
    if (atomic_load(&binary->damage))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *problem = name_pool_take(&binary->names, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    const char *none = NULL;
    atomic_compare_exchange_strong(&binary->damage, &none, problem);
}
