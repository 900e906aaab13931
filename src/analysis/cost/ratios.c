#include "analysis/cost/ratios.h"

#include <string.h>

/* Two counts of this size each vary by 18%, so their quotient varies by 26%. */
enum { FEWEST_RATIO_SAMPLES = 30 };

static const struct known_ratio {
    const char *name;
    const char *title;
    bool is_percent;
    const char *numerators[3];
    const char *denominators[3];
} known_ratios[MOST_RATIOS] = {
    {"ipc", "IPC", false, {"instructions"}, {"cycles", "cpu-cycles"}},
    {"cache_miss_rate", "Cache miss", true, {"cache-misses"}, {"cache-references"}},
    {"branch_miss_rate", "Branch miss", true, {"branch-misses"}, {"branches", "branch-instructions"}},
    {"l1d_miss_rate", "L1d miss", true, {"L1-dcache-load-misses"}, {"L1-dcache-loads"}},
    {"llc_miss_rate", "LLC miss", true, {"LLC-load-misses"}, {"LLC-loads"}},
    {"dtlb_miss_rate", "dTLB miss", true, {"dTLB-load-misses"}, {"dTLB-loads"}},
};

/* An event's name taken apart: "cycles:u", "cycles/period=9/u" or "cpu_core/cycles/u". */
struct event_spelling {
    char *unit;
    char *counter;
    bool counts_user;
    bool counts_kernel;
};

static struct event_spelling spelling_of(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name[0] ? name : "?", "/", 3);
    /* What follows the first slash is a counter, unless it is empty or a setting such as period=9. */
    const bool has_unit = parts[1] && parts[1][0] && parts[1][strcspn(parts[1], "=,")] != '=';
    const char *counter = parts[has_unit];
    const char *modifiers = parts[1] && parts[2] ? parts[2] : strchrnul(counter, ':');
    const bool is_limited = strpbrk(modifiers, "uk");
    return (struct event_spelling){g_strdup(has_unit && !g_str_equal(parts[0], "cpu") ? parts[0] : ""),
                                   g_strndup(counter, strcspn(counter, ":,")),
                                   !is_limited || strchr(modifiers, 'u'),
                                   !is_limited || strchr(modifiers, 'k')};
}

/* Counters of different kinds of core, or of different privilege levels, have no meaningful quotient. */
static bool form_ratio(const struct known_ratio *known, const struct event_spelling *above,
                       const struct event_spelling *below)
{
    return g_strv_contains(known->numerators, above->counter) &&
           g_strv_contains(known->denominators, below->counter) && g_str_equal(above->unit, below->unit) &&
           above->counts_user == below->counts_user && above->counts_kernel == below->counts_kernel;
}

static void add_if_there(struct ratios *ratios, const struct known_ratio *known,
                         const struct event_spelling *spellings, uint32_t count)
{
    for (uint32_t below = 0; below < count; below++) {
        for (uint32_t above = 0; above < count; above++) {
            if (form_ratio(known, &spellings[above], &spellings[below])) {
                ratios->items[ratios->count++] =
                    (struct ratio){known->name, known->title, known->is_percent, above, below};
                return;
            }
        }
    }
}

struct ratios ratios_of(const struct scale *scale)
{
    struct ratios ratios = {0};
    const uint32_t count = scale_first_run(scale);
    if (count <= scale_sides(scale))
        return ratios;
    /* The base has the chosen event's name and follows it, so the search never reaches it. */
    struct event_spelling spellings[MOST_EVENT_SERIES];
    for (uint32_t i = 0; i < count; i++)
        spellings[i] = spelling_of(scale->series[i].event_name);
    for (size_t i = 0; i < G_N_ELEMENTS(known_ratios); i++)
        add_if_there(&ratios, &known_ratios[i], spellings, count);
    for (uint32_t i = 0; i < count; i++) {
        g_free(spellings[i].unit);
        g_free(spellings[i].counter);
    }
    return ratios;
}

static double weight_of(const struct scale *scale, const struct tally *series, uint32_t index)
{
    return (double)series[index].weight / (double)power_of_ten(scale->series[index].decimals);
}

bool ratio_value(const struct scale *scale, const struct ratio *ratio, const struct tally *series,
                 double *value)
{
    if (!series[ratio->denominator].weight)
        return false;
    *value = weight_of(scale, series, ratio->numerator) / weight_of(scale, series, ratio->denominator);
    return true;
}

bool ratio_is_uncertain(const struct ratio *ratio, const struct tally *series)
{
    return MIN(series[ratio->numerator].samples, series[ratio->denominator].samples) < FEWEST_RATIO_SAMPLES;
}
