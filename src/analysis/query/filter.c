#include "analysis/query/filter.h"

#include "analysis/keys/categories.h"
#include "analysis/symbols/frame_symbols.h"

enum value_syntax { NO_VALUE, NAMES, CATEGORIES, NUMBERS, TIMES, PATTERN, KEY_AND_VALUE };

static const struct filter_type {
    const char *name;
    enum value_syntax syntax;
    enum filter_effect effect;
    const struct key_descriptor *key;
    bool replaces;
} filter_types[] = {
    [FILTER_COMMS] = {"comms", NAMES, KEEPS_BY_KEY, &comm_key, true},
    [FILTER_PIDS] = {"pid", NUMBERS, KEEPS_BY_KEY, &pid_key, true},
    [FILTER_TIDS] = {"tid", NUMBERS, KEEPS_BY_KEY, &tid_key, true},
    [FILTER_CPUS] = {"cpu", NUMBERS, KEEPS_BY_KEY, &cpu_key, true},
    [FILTER_LABEL] = {"label", KEY_AND_VALUE, KEEPS_BY_KEY, &label_key, false},
    [FILTER_CATEGORIES] = {"category", CATEGORIES, KEEPS_BY_KEY, &category_key, true},
    [FILTER_TIME] = {"time", TIMES, KEEPS_BY_TIME, NULL, true},
    [FILTER_MODULES] = {"dsos", NAMES, KEEPS_BY_LEAF, NULL, true},
    [FILTER_USER_ONLY] = {"user-only", NO_VALUE, KEEPS_BY_LEAF, NULL, false},
    [FILTER_FOCUS] = {"focus", PATTERN, KEEPS_BY_FUNCTION, NULL, false},
    [FILTER_IGNORE] = {"ignore", PATTERN, DROPS_BY_FUNCTION, NULL, false},
    [FILTER_HIDE] = {"hide", PATTERN, HIDES_FUNCTIONS, NULL, false},
    [FILTER_HIDE_MODULES] = {"hide-dsos", NAMES, HIDES_FUNCTIONS, NULL, false},
    [FILTER_HIDE_KERNEL] = {"no-kernel", NO_VALUE, HIDES_FUNCTIONS, NULL, false},
    [FILTER_MY_CODE] = {"my-code", NO_VALUE, HIDES_OTHERS_CODE, NULL, true},
    [FILTER_MY_PATHS] = {"my-paths", NAMES, DECIDES_MY_CODE, NULL, true},
    [FILTER_MINE] = {"mine", NAMES, DECIDES_MY_CODE, NULL, false},
    [FILTER_NOT_MINE] = {"not-mine", NAMES, DECIDES_MY_CODE, NULL, false},
    [FILTER_WAKERS] = {"wakers", NO_VALUE, FOLLOWS_WAKERS, NULL, false},
};

bool filter_kind_replaces(enum filter_kind kind)
{
    return filter_types[kind].replaces;
}

static struct filter *filter_new(enum filter_kind kind, const char *value)
{
    const struct filter_type *type = &filter_types[kind];
    const struct filter filter = {kind, type->effect, g_strjoin(" ", type->name, value, NULL),
                                  type->key ? sort_key_new(type->key, NULL) : (struct sort_key){0},
                                  .ranges = g_array_new(FALSE, FALSE, sizeof(struct number_range))};
    return g_memdup2(&filter, sizeof filter);
}

static void set_only_name(struct filter *filter, const char *name)
{
    filter->names = g_new0(char *, 2);
    filter->names[0] = g_strdup(name);
}

void filter_free(struct filter *filter)
{
    g_free(filter->label);
    g_strfreev(filter->names);
    g_array_unref(filter->ranges);
    g_clear_pointer(&filter->pattern, g_regex_unref);
    g_free(filter);
}

static bool parse_label(struct filter *filter, const char *text, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    if (!halves[0][0] || !halves[1])
        return error_set_usage(error, "expected KEY=VALUE");
    filter->key = sort_key_new(&label_key, halves[0]);
    set_only_name(filter, halves[1]);
    return true;
}

static bool parse_categories(struct filter *filter, const char *list, GError **error)
{
    const char *known[CATEGORY_COUNT + 1] = {NULL};
    for (enum category category = CATEGORY_COMPUTE; category < CATEGORY_COUNT; category++)
        known[category] = category_name(category);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    filter->names = g_strsplit(list, ",", -1);
    for (char **name = filter->names; *name; name++)
        if (!g_strv_contains(known, *name))
            return error_set_usage(error, "the categories are %s", all);
    return true;
}

static bool parse_value(struct filter *filter, const char *value, GError **error)
{
    const enum value_syntax syntax = filter_types[filter->kind].syntax;
    if (!value || !value[0])
        return syntax == NO_VALUE || error_set_usage(error, "it needs a value");
    switch (syntax) {
    case NAMES:
        filter->names = g_strsplit(value, ",", -1);
        return true;
    case CATEGORIES:
        return parse_categories(filter, value, error);
    case NUMBERS:
        return ranges_parse_numbers(filter->ranges, value) ||
               error_set_usage(error, "expected numbers, such as 1,4-6");
    case TIMES:
        return ranges_parse_times(filter->ranges, &filter->time_basis, value) ||
               error_set_usage(
                   error,
                   "expected START,STOP in seconds, +START,STOP from the first sample, 10%%-50%% or 10%%/2");
    case PATTERN:
        filter->pattern = pattern_compile(value, false, error);
        return filter->pattern != NULL;
    case KEY_AND_VALUE:
        return parse_label(filter, value, error);
    default:
        return error_set_usage(error, "it takes no value");
    }
}

struct filter *filter_parse(const char *name, const char *value, GError **error)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(filter_types); kind++) {
        if (!g_str_equal(name, filter_types[kind].name))
            continue;
        struct filter *filter = filter_new((enum filter_kind)kind, value);
        if (parse_value(filter, value, error))
            return filter;
        g_prefix_error(error, "%s: ", filter->label);
        filter_free(filter);
        return NULL;
    }
    error_set_usage(error,
                    "no filter is named %s; try focus, ignore, hide, comms, pid, tid, cpu, label, category, "
                    "time, dsos, mine, not-mine or wakers",
                    name);
    return NULL;
}

struct filter *filter_new_function(enum filter_kind kind, function_id function, const char *name)
{
    struct filter *filter = filter_new(kind, name);
    filter->function = function;
    return filter;
}

struct filter *filter_new_line(function_id function, line_id line, const char *place)
{
    struct filter *filter = filter_new_function(FILTER_FOCUS, function, place);
    filter->has_line = true;
    filter->line = line;
    return filter;
}

struct filter *filter_new_module(enum filter_kind kind, const char *module)
{
    struct filter *filter = filter_new(kind, module);
    set_only_name(filter, module);
    return filter;
}

struct filter *filter_new_threads(const int32_t *tids, size_t count, const char *label)
{
    struct filter *filter = filter_new(FILTER_TIDS, label);
    for (size_t i = 0; i < count; i++)
        ranges_add(filter->ranges, (uint32_t)tids[i], (uint32_t)tids[i]);
    return filter;
}

struct filter *filter_new_interval(enum time_basis basis, struct number_range range)
{
    const double first = (double)range.first / 1e9;
    const double last = (double)range.last / 1e9;
    g_autofree char *label =
        basis == TIME_SHARE
            ? g_strdup_printf("%g%%-%g%%", 100 * first, 100 * last)
            : g_strdup_printf("%s%.3f,%.3f", basis == TIME_SINCE_START ? "+" : "", first, last);
    struct filter *filter = filter_new(FILTER_TIME, label);
    filter->time_basis = basis;
    ranges_add(filter->ranges, range.first, range.last);
    return filter;
}

struct filter *filter_new_label(const char *key, const char *value)
{
    g_autofree char *text = g_strconcat(key, "=", value, NULL);
    struct filter *filter = filter_new(FILTER_LABEL, text);
    filter->key = sort_key_new(&label_key, key);
    set_only_name(filter, value);
    return filter;
}

static bool lists(const struct filter *filter, const char *name)
{
    return g_strv_contains((const char *const *)filter->names, name);
}

/* A label with several values matches by any of them, and "4096 bytes" also by its number alone. */
static bool label_matches(const char *wanted, struct key_value value)
{
    if (!value.text || g_str_equal(value.text, wanted))
        return value.text || !wanted[0];
    g_auto(GStrv) parts = g_strsplit(value.text, value.is_number ? " " : ", ", -1);
    return value.is_number ? g_strcmp0(parts[0], wanted) == 0
                           : g_strv_contains((const char *const *)parts, wanted);
}

bool filter_keeps_value(const struct filter *filter, struct key_value value)
{
    switch (filter_types[filter->kind].syntax) {
    case NUMBERS:
        return ranges_cover(filter->ranges, (uint32_t)(value.is_number ? value.number : UNKNOWN_NUMBER));
    case KEY_AND_VALUE:
        return label_matches(filter->names[0], value);
    default:
        return value.text && lists(filter, value.text);
    }
}

bool filter_keeps_time(const struct filter *filter, const struct input *input, uint64_t time)
{
    return filter_kept_duration(filter, input, time, 1) > 0;
}

uint64_t filter_kept_duration(const struct filter *filter, const struct input *input, uint64_t time,
                              uint64_t duration)
{
    return ranges_overlap(filter->ranges, filter->time_basis, input, time, duration);
}

enum pattern_outcome filter_match_function(const struct filter *filter, const struct frame_symbols *symbols,
                                           function_id id)
{
    const struct function *function = frame_symbols_function(symbols, id);
    if (filter->pattern)
        return pattern_match(filter->pattern, function->name);
    const enum value_syntax syntax = filter_types[filter->kind].syntax;
    const bool matches = syntax == PATTERN ? filter->function.index == id.index
                         : syntax == NAMES ? lists(filter, function->identity.module)
                                           : function->is_kernel == (filter->kind == FILTER_HIDE_KERNEL);
    return matches ? PATTERN_MATCH : PATTERN_NO_MATCH;
}
