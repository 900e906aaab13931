#include "cli/record/perf_events.h"

#include <string.h>

/* Not a round number, so that samples do not keep step with a program's timers. */
static const char DEFAULT_FREQUENCY[] = "999";
/* The letters that may follow an event, as in `cycles:up`. */
static const char MODIFIERS[] = "ukhpPGHSDIWebR";

/* Commas also separate the terms of `cpu/event=1,umask=2/` and the members of a `{group}`. */
static void split_list(const char *list, GPtrArray *events)
{
    bool is_in_terms = false;
    bool is_in_group = false;
    for (const char *start = list, *at = list;; at++) {
        is_in_terms ^= *at == '/' && !g_str_has_prefix(start, "mem:");
        is_in_group = *at == '{' || (is_in_group && *at != '}');
        if (!*at || (*at == ',' && !is_in_terms && !is_in_group)) {
            g_ptr_array_add(events, g_strndup(start, (size_t)(at - start)));
            start = at + 1;
        }
        if (!*at)
            return;
    }
}

/* A tracepoint, probe or breakpoint, of which perf records every hit unless it is given a frequency. */
static bool is_traced(const char *event)
{
    const char *colon = event + strcspn(event, ":/");
    const size_t length = *colon == ':' ? strcspn(colon + 1, ",}:") : 0;
    return length && strspn(colon + 1, MODIFIERS) < length;
}

static bool has_traced_member(const char *event)
{
    g_auto(GStrv) members = g_strsplit(event, ",", -1);
    for (char **member = members; *member; member++)
        if (is_traced(*member))
            return true;
    return false;
}

/* `cycles:u` becomes `cycles/freq=999,name='cycles:u'/u`. The name keeps it comparable with the same event in
 * other recordings. An event that sets its own rate, and a group, stay as they are. */
static char *with_frequency(const char *event, const char *frequency)
{
    if (is_traced(event) || event[0] == '{' || strstr(event, "freq=") || strstr(event, "period=") ||
        !g_ascii_isdigit(frequency[0]))
        return g_strdup(event);
    const int length = (int)strcspn(event, ":/");
    const char *rest = event[length] ? event + length + 1 : "";
    if (event[length] == '/')
        return g_strdup_printf("%.*s/freq=%s%s%s", length, event, frequency, rest[0] == '/' ? "" : ",", rest);
    return g_strdup_printf("%.*s/freq=%s,name='%s'/%s", length, event, frequency, event, rest);
}

static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *word = g_strdup_printf("--%s=%s", name, value);
    g_strv_builder_add(words, word);
}

static bool has_event(const GPtrArray *events, const char *name)
{
    for (guint i = 0; i < events->len; i++)
        if (g_str_has_prefix(g_ptr_array_index(events, i), name))
            return true;
    return false;
}

/* A wake-up needs no stack: the waker's samples around it say what it was doing. */
static void add_wall_events(GPtrArray *events, enum wall_level level)
{
    if (!has_event(events, "cpu-clock") && !has_event(events, "task-clock") && !has_event(events, "cycles"))
        g_ptr_array_add(events, g_strdup("cpu-clock"));
    if (level == WALL_STACKS)
        g_ptr_array_add(events, g_strdup("context-switches/period=1,name=context-switches/"));
    if (level == WALL_WAKE_UPS && !has_event(events, "sched:sched_switch"))
        g_ptr_array_add(events, g_strdup("sched:sched_switch"));
    if (level == WALL_WAKE_UPS && !has_event(events, "sched:sched_waking"))
        g_ptr_array_add(events, g_strdup("sched:sched_waking/call-graph=no/"));
}

/* perf's --freq would thin out tracepoints too, so beside them each other event gets its own. Without any
 * event, perf takes cycles where the machine has them, and else cpu-clock. */
void perf_events_add(GStrvBuilder *words, const struct record_options *record, enum wall_level level)
{
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < record->events->len; i++)
        split_list(g_ptr_array_index(record->events, i), events);
    if (record->wall)
        add_wall_events(events, level);
    guint traced = 0;
    for (guint i = 0; i < events->len; i++)
        traced += has_traced_member(g_ptr_array_index(events, i));

    const bool has_own_rate =
        record_options_pass(record, 'c', "count") || record_options_pass(record, 'F', "freq");
    const char *frequency = record->frequency ? record->frequency : has_own_rate ? NULL : DEFAULT_FREQUENCY;
    const bool is_for_all = !traced || (record->frequency && traced == events->len);
    if (frequency && is_for_all)
        add_option(words, "freq", frequency);
    for (guint i = 0; i < events->len; i++) {
        const char *event = g_ptr_array_index(events, i);
        g_autofree char *paced = frequency && !is_for_all ? with_frequency(event, frequency) : NULL;
        add_option(words, "event", paced ? paced : event);
    }
}
