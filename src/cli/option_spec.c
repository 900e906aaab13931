#include "cli/option_spec.h"

static void *field_of(struct options *options, const struct option_spec *spec)
{
    return (char *)options + spec->field;
}

OPTION_HANDLER(option_set_true)
{
    *(bool *)field_of(options, spec) = true;
    return true;
}

OPTION_HANDLER(option_set_false)
{
    *(bool *)field_of(options, spec) = false;
    return true;
}

OPTION_HANDLER(option_set_text)
{
    *(const char **)field_of(options, spec) = value;
    return true;
}

OPTION_HANDLER(option_append_text)
{
    g_ptr_array_add(*(GPtrArray **)field_of(options, spec), (void *)value);
    return true;
}
