#include "output/json.h"

#include "base/text.h"

#include <inttypes.h>

json_t *json_text(const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;
    return printable ? json_string_nocheck(printable) : json_null();
}

json_t *json_address(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

json_t *json_line(uint32_t line)
{
    return line ? json_integer(line) : json_null();
}

json_t *json_weight(uint64_t weight, unsigned decimals)
{
    const uint64_t one = power_of_ten(decimals);
    return weight % one ? json_real((double)weight / (double)one) : json_integer((json_int_t)(weight / one));
}

static void set_tally(json_t *object, const char *samples_key, const char *weight_key, struct tally tally,
                      unsigned decimals)
{
    json_object_set_new(object, samples_key, json_integer((json_int_t)tally.samples));
    json_object_set_new(object, weight_key, json_weight(tally.weight, decimals));
}

void json_set_cost(json_t *object, const struct cost *cost, const struct scale *scale)
{
    set_tally(object, "self_samples", "self_weight", cost->self[SIDE_NEW], scale->decimals);
    set_tally(object, "total_samples", "total_weight", cost->total[SIDE_NEW], scale->decimals);
    if (!scale->compares)
        return;
    set_tally(object, "base_self_samples", "base_self_weight", cost->self[SIDE_BASE], scale->decimals);
    set_tally(object, "base_total_samples", "base_total_weight", cost->total[SIDE_BASE], scale->decimals);
}

void json_write(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void json_write_element(FILE *out, json_t *value, size_t *count)
{
    fputs((*count)++ ? ",\n" : "\n", out);
    json_write(out, value);
}
