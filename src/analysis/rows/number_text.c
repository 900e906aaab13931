#include "analysis/rows/number_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static struct number_text G_GNUC_PRINTF(1, 2) number_printf(const char *format, ...)
{
    struct number_text number;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

struct number_text format_count(uint64_t count)
{
    const struct number_text plain = number_printf("%" PRIu64, count);
    struct number_text grouped = {0};
    char *out = grouped.text;
    for (size_t left = strlen(plain.text), i = 0; left; i++) {
        *out++ = plain.text[i];
        if (--left && left % 3 == 0)
            *out++ = ',';
    }
    return grouped;
}

struct number_text format_exact(uint64_t weight, unsigned decimals)
{
    for (; decimals && weight % 10 == 0; decimals--)
        weight /= 10;
    const uint64_t one = power_of_ten(decimals);
    return decimals ? number_printf("%" PRIu64 ".%0*" PRIu64, weight / one, (int)decimals, weight % one)
                    : number_printf("%" PRIu64, weight);
}

struct number_text format_percent(double percent)
{
    return percent > 0 && percent < 0.05 ? number_printf("<0.1%%") : number_printf("%.1f%%", percent);
}

static struct number_text in_units(double value, double step, const char *const *units, size_t count)
{
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < count; unit++)
        value /= step;
    return number_printf("%.*f %s",
                         unit == 0 || value >= 99.95 ? 0
                         : value >= 9.995            ? 1
                                                     : 2,
                         value, units[unit]);
}

struct number_text format_duration(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return in_units(nanoseconds, 1000, units, G_N_ELEMENTS(units));
}

struct number_text format_weight(const struct scale *scale, uint64_t weight)
{
    static const char *const bytes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    const uint64_t one = power_of_ten(scale->decimals);
    if (scale->unit == UNIT_NANOSECONDS)
        return format_duration((double)weight / (double)one);
    if (scale->unit == UNIT_BYTES)
        return in_units((double)weight / (double)one, 1024, bytes, G_N_ELEMENTS(bytes));
    return weight % one ? format_exact(weight, scale->decimals) : format_count(weight / one);
}

/* A small mean keeps a decimal, or it could read as nothing. */
static struct number_text format_mean_count(double mean)
{
    return mean < 100 && mean != floor(mean) ? number_printf("%.1f", mean)
                                             : format_count((uint64_t)round(mean));
}

static struct number_text format_mean_weight(const struct scale *scale, double mean)
{
    return scale->unit == UNIT_COUNT && !scale->decimals ? format_mean_count(mean)
                                                         : format_weight(scale, (uint64_t)round(mean));
}

struct number_text format_side_weight(const struct scale *scale, enum side side, uint64_t sum)
{
    return scale->series[side].run_count > 1 ? format_mean_weight(scale, scale_mean(scale, side, sum))
                                             : format_weight(scale, sum);
}

struct number_text format_value(const struct scale *scale, enum value_style style, const struct tally *series,
                                enum side side)
{
    const double weight = (double)series[side].weight * (side == SIDE_BASE ? scale->base_factor : 1);
    if (!series[side].samples)
        return (struct number_text){""};
    if (style == VALUE_PERCENT)
        return format_percent(percent_of(weight, scale_weigh(scale, scale->whole)));
    return style == VALUE_COUNT ? format_mean_count(scale_mean(scale, side, series[side].samples))
                                : format_side_weight(scale, side, series[side].weight);
}

static uint64_t distance(uint64_t left, uint64_t right)
{
    return left > right ? left - right : right - left;
}

struct number_text format_change(const struct scale *scale, enum value_style style,
                                 const struct tally *series)
{
    const struct tally now = series[SIDE_NEW];
    const struct tally base = series[SIDE_BASE];
    double change = scale_change(scale, series);
    struct number_text size = format_percent(percent_of(fabs(change), scale_weigh(scale, scale->whole)));
    style = scale_change_style(scale, style);
    if (style == VALUE_COUNT) {
        change = scale_mean(scale, SIDE_NEW, now.samples) - scale_mean(scale, SIDE_BASE, base.samples);
        size = format_mean_count(fabs(change));
    } else if (style == VALUE_PERIOD && scale_run_count(scale)) {
        change = scale_mean(scale, SIDE_NEW, now.weight) - scale_mean(scale, SIDE_BASE, base.weight);
        size = format_mean_weight(scale, fabs(change));
    } else if (style == VALUE_PERIOD) {
        change = (double)now.weight - (double)base.weight;
        size = format_weight(scale, distance(now.weight, base.weight));
    }
    if (change == 0)
        return (struct number_text){"="};
    const bool is_noise = scale_is_noise(scale, series);
    /* The sign of a trace of noise says nothing. */
    if (is_noise && size.text[0] == '<')
        return number_printf("~%s", size.text);
    return number_printf("%s%c%s", is_noise ? "~" : "", change > 0 ? '+' : '-', size.text);
}

struct number_text format_own_change(const struct scale *scale, const struct tally *series)
{
    double percent;
    const bool has_base = scale_change_percent(scale, series, &percent);
    if (scale_change(scale, series) == 0)
        return (struct number_text){"="};
    const char *mark = scale_is_noise(scale, series) ? "~" : "";
    if (!has_base || !series[SIDE_NEW].weight)
        return number_printf("%s%s", mark, has_base ? "gone" : "new");
    if (percent >= 999.5)
        return number_printf(percent < 1e7 ? "%s%.0fx" : "%s%.0ex", mark, 1 + percent / 100);
    return number_printf("%s%+.*f%%", mark, fabs(percent) < 99.95, percent);
}
