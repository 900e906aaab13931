#include "analysis/query/filter.h"

#include "analysis/query/frame_symbols.h"
#include "base/text.h"

#include <string.h>

#define BILLION 1000000000ULL

static const char *const filter_names[] = {
    [FILTER_COMMS] = "comms",
    [FILTER_PIDS] = "pid",
    [FILTER_TIDS] = "tid",
    [FILTER_CPUS] = "cpu",
    [FILTER_TIME] = "time",
    [FILTER_MODULES] = "dsos",
    [FILTER_USER_ONLY] = "user-only",
    [FILTER_FOCUS] = "focus",
    [FILTER_IGNORE] = "ignore",
    [FILTER_HIDE] = "hide",
    [FILTER_HIDE_MODULES] = "hide-dsos",
    [FILTER_HIDE_KERNEL] = "no-kernel",
};

static struct filter *filter_new(enum filter_kind kind, const char *value)
{
    struct filter *filter = g_new0(struct filter, 1);
    filter->kind = kind;
    filter->label = g_strjoin(" ", filter_names[kind], value, NULL);
    filter->ranges = g_array_new(FALSE, FALSE, sizeof(struct number_range));
    return filter;
}

void filter_free(struct filter *filter)
{
    g_free(filter->label);
    g_strfreev(filter->names);
    g_array_unref(filter->ranges);
    g_clear_pointer(&filter->pattern, g_regex_unref);
    g_free(filter);
}

static bool add_range(struct filter *filter, uint64_t first, uint64_t last)
{
    g_array_append_vals(filter->ranges, &(struct number_range){first, last}, 1);
    return first <= last;
}

static bool parse_numbers(struct filter *filter, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        guint64 first;
        guint64 last;
        if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 0, INT32_MAX, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, 0, INT32_MAX, &last, NULL) ||
            !add_range(filter, first, last))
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
static bool parse_share(struct filter *filter, const char **at)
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
           add_range(filter, first / 100, end / 100 - (end < 100 * BILLION));
}

static bool parse_interval(struct filter *filter, const char **at)
{
    struct number_range range = {0, UINT64_MAX};
    parse_billionths(at, &range.first);
    if (skip(at, ","))
        parse_billionths(at, &range.last);
    return add_range(filter, range.first, range.last);
}

static bool parse_times(struct filter *filter, const char *at)
{
    filter->time_basis = strchr(at, '%') ? TIME_SHARE : skip(&at, "+") ? TIME_SINCE_START : TIME_ABSOLUTE;
    const bool is_share = filter->time_basis == TIME_SHARE;
    do {
        if (!(is_share ? parse_share(filter, &at) : parse_interval(filter, &at)))
            return false;
    } while (skip(&at, is_share ? "," : " "));
    return *at == '\0';
}

GRegex *pattern_compile(const char *expression, bool ignore_case, GError **error)
{
    g_autofree char *text = text_printable(expression);
    g_autoptr(GError) cause = NULL;
    GRegex *pattern = g_regex_new(text, ignore_case ? G_REGEX_CASELESS : 0, 0, &cause);
    if (!pattern) {
        const char *reason = g_strrstr(cause->message, ": ");
        error_set_usage(error, "bad expression: %s", reason ? reason + 2 : cause->message);
    }
    return pattern;
}

bool pattern_matches(const GRegex *pattern, const char *name)
{
    g_autofree char *text = text_printable(name);
    return g_regex_match(pattern, text, 0, NULL);
}

static bool parse_value(struct filter *filter, const char *value, GError **error)
{
    const bool takes_value = filter->kind != FILTER_USER_ONLY && filter->kind != FILTER_HIDE_KERNEL;
    if (takes_value != (value && value[0]))
        return error_set_usage(error, takes_value ? "it needs a value" : "it takes no value");
    switch (filter->kind) {
    case FILTER_PIDS:
    case FILTER_TIDS:
    case FILTER_CPUS:
        return parse_numbers(filter, value) || error_set_usage(error, "expected numbers, such as 1,4-6");
    case FILTER_TIME:
        return parse_times(filter, value) ||
               error_set_usage(
                   error,
                   "expected START,STOP in seconds, +START,STOP from the first sample, 10%%-50%% or 10%%/2");
    case FILTER_FOCUS:
    case FILTER_IGNORE:
    case FILTER_HIDE:
        filter->pattern = pattern_compile(value, false, error);
        return filter->pattern != NULL;
    default:
        filter->names = g_strsplit(value ? value : "", ",", -1);
        return true;
    }
}

struct filter *filter_parse(const char *name, const char *value, GError **error)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(filter_names); kind++) {
        if (!g_str_equal(name, filter_names[kind]))
            continue;
        struct filter *filter = filter_new((enum filter_kind)kind, value);
        if (parse_value(filter, value, error))
            return filter;
        g_prefix_error(error, "%s: ", filter->label);
        filter_free(filter);
        return NULL;
    }
    error_set_usage(
        error, "no filter is named %s; try focus, ignore, hide, comms, pid, tid, cpu, time or dsos", name);
    return NULL;
}

struct filter *filter_new_function(enum filter_kind kind, function_id function, const char *name)
{
    struct filter *filter = filter_new(kind, name);
    filter->function = function;
    return filter;
}

struct filter *filter_new_module(enum filter_kind kind, const char *module)
{
    struct filter *filter = filter_new(kind, module);
    filter->names = g_new0(char *, 2);
    filter->names[0] = g_strdup(module);
    return filter;
}

struct filter *filter_new_threads(const int32_t *tids, size_t count, const char *label)
{
    struct filter *filter = filter_new(FILTER_TIDS, label);
    for (size_t i = 0; i < count; i++)
        add_range(filter, (uint32_t)tids[i], (uint32_t)tids[i]);
    return filter;
}

struct filter *filter_new_interval(enum time_basis basis, struct number_range range)
{
    const double first = (double)range.first / BILLION;
    const double last = (double)range.last / BILLION;
    g_autofree char *label =
        basis == TIME_SHARE
            ? g_strdup_printf("%g%%-%g%%", 100 * first, 100 * last)
            : g_strdup_printf("%s%.3f,%.3f", basis == TIME_SINCE_START ? "+" : "", first, last);
    struct filter *filter = filter_new(FILTER_TIME, label);
    filter->time_basis = basis;
    add_range(filter, range.first, range.last);
    return filter;
}

static bool covers(const struct filter *filter, uint64_t number)
{
    for (guint i = 0; i < filter->ranges->len; i++) {
        const struct number_range *range = &g_array_index(filter->ranges, struct number_range, i);
        if (number >= range->first && number <= range->last)
            return true;
    }
    return false;
}

static bool lists(const struct filter *filter, const char *name)
{
    return name && g_strv_contains((const char *const *)filter->names, name);
}

bool filter_keeps_context(const struct filter *filter, const struct context *context)
{
    switch (filter->kind) {
    case FILTER_COMMS:
        return lists(filter, context->comm);
    case FILTER_PIDS:
        /* perf script prints only one of the two by default. */
        return covers(filter, (uint32_t)(context->pid == UNKNOWN_NUMBER ? context->tid : context->pid));
    case FILTER_TIDS:
        return covers(filter, (uint32_t)context->tid);
    case FILTER_CPUS:
        return covers(filter, (uint32_t)context->cpu);
    default:
        return true;
    }
}

bool filter_keeps_time(const struct filter *filter, const struct input *input, uint64_t time)
{
    if (filter->kind != FILTER_TIME)
        return true;
    if (filter->time_basis == TIME_ABSOLUTE)
        return covers(filter, time);
    const uint64_t elapsed = time > input->first_time ? time - input->first_time : 0;
    const uint64_t span = MAX(input->last_time - input->first_time, 1);
    return input->last_time &&
           covers(filter, filter->time_basis == TIME_SHARE ? (uint64_t)((long double)elapsed * BILLION / span)
                                                           : elapsed);
}

bool filter_matches_function(const struct filter *filter, const struct frame_symbols *symbols, function_id id)
{
    const struct function *function = frame_symbols_function(symbols, id);
    switch (filter->kind) {
    case FILTER_MODULES:
    case FILTER_HIDE_MODULES:
        return lists(filter, function->identity.module);
    case FILTER_USER_ONLY:
        return !function->is_kernel;
    case FILTER_HIDE_KERNEL:
        return function->is_kernel;
    case FILTER_FOCUS:
    case FILTER_IGNORE:
    case FILTER_HIDE:
        return filter->pattern ? pattern_matches(filter->pattern, function->name)
                               : filter->function.index == id.index;
    default:
        return false;
    }
}
