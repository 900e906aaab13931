#include "import/formats.h"

#include "import/foreign.h"
#include "import/grove/grove.h"
#include "import/json/json_profile.h"
#include "import/perf/perf_data.h"
#include "import/pprof/pprof_reader.h"
#include "import/text/text_profile.h"

/* The first that fits is taken, so those with a magic number come before those that are only likely. */
static const struct input_format formats[] = {
    {perf_data_recognize, perf_data_import},
    {grove_recognize, grove_import},
    {foreign_format_recognize, foreign_format_refuse},
    {json_profile_recognize, json_profile_import},
    {pprof_recognize, pprof_import},
    {NULL, text_profile_import},
};

const struct input_format *input_format_of(const uint8_t *start, size_t size)
{
    const struct input_format *format = formats;
    while (format->recognize && !format->recognize(start, size))
        format++;
    return format;
}
