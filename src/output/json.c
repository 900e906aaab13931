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

static json_t *json_series_weight(const struct series *series, uint64_t sum)
{
    const uint32_t runs = MAX(series->run_count, 1);
    return sum % runs ? json_real((double)sum / runs / (double)power_of_ten(series->decimals))
                      : json_weight(sum / runs, series->decimals);
}

static void json_set_change(json_t *object, const char *percent_key, const char *noise_key,
                            const struct tally *series, const struct scale *scale)
{
    double percent;
    json_object_set_new(object, percent_key,
                        scale_change_percent(scale, series, &percent) ? json_real(percent) : json_null());
    json_object_set_new(object, noise_key, json_boolean(scale_is_noise(scale, series)));
}

json_t *json_overall_change(const struct scale *scale)
{
    const struct scale plain = scale_unnormalized(scale);
    json_t *object =
        json_pack("{so so si si}", "base_weight",
                  json_series_weight(&plain.series[SIDE_BASE], plain.whole[SIDE_BASE].weight), "weight",
                  json_series_weight(&plain.series[SIDE_NEW], plain.whole[SIDE_NEW].weight), "base_runs",
                  (int)MAX(plain.series[SIDE_BASE].run_count, 1), "runs",
                  (int)MAX(plain.series[SIDE_NEW].run_count, 1));
    json_set_change(object, "change_percent", "is_noise", plain.whole, &plain);
    return object;
}

static void set_tally(json_t *object, const char *samples_key, const char *weight_key, struct tally tally,
                      const struct series *series)
{
    json_object_set_new(object, samples_key, json_integer((json_int_t)tally.samples));
    json_object_set_new(object, weight_key, json_series_weight(series, tally.weight));
}

void json_set_cost(json_t *object, const struct cost *cost, const struct scale *scale)
{
    set_tally(object, "self_samples", "self_weight", cost->self[SIDE_NEW], &scale->series[SIDE_NEW]);
    set_tally(object, "total_samples", "total_weight", cost->total[SIDE_NEW], &scale->series[SIDE_NEW]);
    if (!scale->compares)
        return;
    set_tally(object, "base_self_samples", "base_self_weight", cost->self[SIDE_BASE],
              &scale->series[SIDE_BASE]);
    set_tally(object, "base_total_samples", "base_total_weight", cost->total[SIDE_BASE],
              &scale->series[SIDE_BASE]);
    json_set_change(object, "change_percent", "is_noise", cost->total, scale);
    json_set_change(object, "self_change_percent", "self_is_noise", cost->self, scale);
}

static json_t *json_events(const struct cost *cost, const struct scale *scale)
{
    json_t *events = json_object();
    for (uint32_t i = 0; i < scale_first_run(scale); i = i ? i + 1 : scale_sides(scale)) {
        const struct series *series = &scale->series[i];
        json_t *counts = json_object();
        set_tally(counts, "self_samples", "self_weight", cost->self[i], series);
        set_tally(counts, "total_samples", "total_weight", cost->total[i], series);
        /* One recording can have two events of one name. */
        g_autofree char *name = text_printable(series->event_name);
        g_autofree char *numbered =
            json_object_get(events, name) ? g_strdup_printf("%s#%u", name, series->event.index) : NULL;
        json_object_set_new(events, numbered ? numbered : name, counts);
    }
    return events;
}

void json_set_events(json_t *object, const struct cost *cost, const struct tally *measure,
                     const struct scale *scale, const struct ratios *ratios)
{
    json_t *values = json_object();
    for (const struct ratio *ratio = ratios->items; ratio < ratios->items + ratios->count; ratio++) {
        double value;
        json_object_set_new(values, ratio->name,
                            ratio_value(scale, ratio, measure, &value) ? json_real(value) : json_null());
    }
    json_object_set_new(object, "events", json_events(cost, scale));
    json_object_set_new(object, "ratios", values);
}

bool json_wants_events(const struct scope *scope)
{
    return scope->further_count || scope->further_events != FURTHER_NAMED;
}

void json_set_line(json_t *object, const struct row *row, const char *text, const struct scale *scale)
{
    const struct line_costs *line = row->line;
    json_object_update_new(object, json_pack("{so so so so so so so so}", "file", json_text(line->file),
                                             "line", json_line(line->number), "text", json_text(text),
                                             "symbol", json_text(row->function_name), "short_symbol",
                                             json_text(row->short_name), "dso",
                                             json_text(row->function_module), "category",
                                             json_text(line->has_self ? category_name(line->category) : NULL),
                                             "callee", json_text(line->callee)));
    if (scale->compares)
        json_object_set_new(object, "base_line", json_line(line->base_number));
}

json_t *json_notes(const struct notes *notes)
{
    json_t *items = json_array();
    for (guint i = 0; i < notes->items->len; i++)
        json_array_append_new(items, json_pack("{ss so}", "kind", notes_at(notes, i)->kind, "message",
                                               json_text(notes_at(notes, i)->message)));
    return items;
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
