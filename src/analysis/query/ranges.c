#include "analysis/query/ranges.h"

#include "base/compare.h"

#include <string.h>

#define BILLION 1000000000ULL

bool ranges_add(GArray *ranges, uint64_t first, uint64_t last)
{
    g_array_append_vals(ranges, &(struct number_range){first, last}, 1);
    return first <= last;
}

bool ranges_parse_numbers(GArray *ranges, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        guint64 first;
        guint64 last;
        if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 0, INT32_MAX, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, 0, INT32_MAX, &last, NULL) ||
            !ranges_add(ranges, first, last))
            return false;
    }
    return items[0] != NULL;
}

/* Reads "12.5" as billionths. Without digits it leaves both arguments alone. */
static bool parse_billionths(const char **at, uint64_t *value)
{
    if (!g_ascii_isdigit(**at))
        return false;
    char *end;
    *value = g_ascii_strtoull(*at, &end, 10);
    *value = MIN(*value, UINT64_MAX / BILLION - 1) * BILLION;
    if (*end == '.')
        for (uint64_t place = BILLION / 10; g_ascii_isdigit(*++end); place /= 10)
            *value += place * (uint64_t)(*end - '0');
    *at = end;
    return true;
}

static bool skip(const char **at, const char *expected)
{
    const bool found = g_str_has_prefix(*at, expected);
    *at += found ? strlen(expected) : 0;
    return found;
}

/* "10%-30%", or "10%/2" for the second tenth. Slices that touch do not share an instant. */
static bool parse_share(GArray *ranges, const char **at)
{
    uint64_t first;
    uint64_t end;
    if (!parse_billionths(at, &first) || first > 100 * BILLION || !skip(at, "%"))
        return false;
    if (skip(at, "-")) {
        if (!parse_billionths(at, &end) || !skip(at, "%"))
            return false;
    } else {
        uint64_t slice = BILLION;
        if ((skip(at, "/") && !parse_billionths(at, &slice)) || slice % BILLION || !slice ||
            slice > 1000000 * BILLION)
            return false;
        end = first * (slice / BILLION);
        first = end - first;
    }
    return first < end && end <= 100 * BILLION &&
           ranges_add(ranges, first / 100, end / 100 - (end < 100 * BILLION));
}

static bool parse_interval(GArray *ranges, const char **at)
{
    struct number_range range = {0, UINT64_MAX};
    parse_billionths(at, &range.first);
    if (skip(at, ","))
        parse_billionths(at, &range.last);
    return ranges_add(ranges, range.first, range.last);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct number_range *)left)->first, ((const struct number_range *)right)->first);
}

/* Otherwise a wait would count twice where two ranges overlap. */
static void merge_overlaps(GArray *ranges)
{
    g_array_sort(ranges, compare_starts);
    struct number_range *items = (struct number_range *)ranges->data;
    guint kept = 1;
    for (guint i = 1; i < ranges->len; i++) {
        if (items[i].first <= items[kept - 1].last)
            items[kept - 1].last = MAX(items[kept - 1].last, items[i].last);
        else
            items[kept++] = items[i];
    }
    g_array_set_size(ranges, kept);
}

bool ranges_parse_times(GArray *ranges, enum time_basis *basis, const char *at)
{
    *basis = strchr(at, '%') ? TIME_SHARE : skip(&at, "+") ? TIME_SINCE_START : TIME_ABSOLUTE;
    const bool is_share = *basis == TIME_SHARE;
    do {
        if (!(is_share ? parse_share(ranges, &at) : parse_interval(ranges, &at)))
            return false;
    } while (skip(&at, is_share ? "," : " "));
    merge_overlaps(ranges);
    return *at == '\0';
}

bool ranges_cover(const GArray *ranges, uint64_t number)
{
    for (guint i = 0; i < ranges->len; i++) {
        const struct number_range *range = &g_array_index(ranges, struct number_range, i);
        if (number >= range->first && number <= range->last)
            return true;
    }
    return false;
}

/* The end of an open range is past 64 bits. */
__extension__ typedef unsigned __int128 wide_time;

/* The first nanosecond, on the clock that `basis` starts, that is at or after `point`. */
static wide_time time_at(wide_time point, enum time_basis basis, const struct input *input)
{
    if (basis != TIME_SHARE)
        return point;
    /* This runs for every sample, and dividing 128 bits is slow. In two parts, a share's product fits in 64.
     */
    const uint64_t span = MAX(input->last_time - input->first_time, 1);
    return point * (span / BILLION) + ((uint64_t)point * (span % BILLION) + BILLION - 1) / BILLION;
}

uint64_t ranges_overlap(const GArray *ranges, enum time_basis basis, const struct input *input, uint64_t time,
                        uint64_t duration)
{
    if (basis != TIME_ABSOLUTE && !input->last_time)
        return 0;
    const wide_time start = basis == TIME_ABSOLUTE ? time : time - MIN(time, input->first_time);
    uint64_t overlap = 0;
    for (guint i = 0; i < ranges->len; i++) {
        const struct number_range *range = &g_array_index(ranges, struct number_range, i);
        const bool is_open_ended = basis == TIME_SHARE && range->last >= WHOLE_SPAN;
        const wide_time first = time_at(range->first, basis, input);
        const wide_time end =
            is_open_ended ? start + duration : time_at((wide_time)range->last + 1, basis, input);
        if (first < start + duration && end > start)
            overlap += (uint64_t)(MIN(end, start + duration) - MAX(first, start));
    }
    return overlap;
}
