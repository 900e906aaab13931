#include "base/error.h"

GQuark error_domain(void)
{
    return g_quark_from_static_string("callgrove");
}

bool error_set(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(error_domain(), ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

bool error_set_usage(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(error_domain(), ERROR_USAGE, format, arguments));
    va_end(arguments);
    return false;
}
