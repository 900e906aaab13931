#include "import/perf/roles.h"

#include "import/perf/labels/tracepoints.h"

static bool counts_time(const struct attribute *attribute)
{
    const uint32_t config = (uint32_t)attribute->config;
    if (attribute->type == TYPE_SOFTWARE)
        return attribute->config <= SOFTWARE_TASK_CLOCK;
    return attribute->type == TYPE_HARDWARE &&
           (config == HARDWARE_CYCLES || config == HARDWARE_REFERENCE_CYCLES);
}

/* One event is the clock, or else time would count twice. A hybrid CPU has it once for each kind of core. */
static bool is_clock(const struct attribute *attribute, const struct attribute *clock)
{
    return counts_time(attribute) &&
           (!clock || (attribute->type == clock->type && attribute->config != clock->config &&
                       (uint32_t)attribute->config == (uint32_t)clock->config));
}

static enum event_role role_of_tracepoint(const struct attribute *attribute)
{
    const char *name = attribute->tracepoint ? attribute->tracepoint->name : attribute->name;
    if (g_str_equal(name, "sched:sched_switch"))
        return ROLE_SWITCH;
    /* At a frequency, most wake-ups are missing, and a path through the rest would be wrong. */
    const bool is_whole = attribute->tracepoint && attribute->sample_fields & SAMPLE_RAW &&
                          !attribute->is_frequency && attribute->period <= 1;
    return is_whole && (g_str_equal(name, "sched:sched_waking") || g_str_equal(name, "sched:sched_wakeup"))
               ? ROLE_WAKE_UP
               : ROLE_NONE;
}

void roles_assign(struct recording *recording, uint32_t first)
{
    if (recording->tracing_data && !recording->tracepoints)
        recording->tracepoints = tracepoints_read(recording->tracing_data);
    for (uint32_t i = first; i < recording->attributes.attributes->len; i++) {
        struct attribute *attribute = attribute_at(&recording->attributes, i);
        if (attribute->type == TYPE_TRACEPOINT) {
            attribute->tracepoint = recording->tracepoints
                                        ? g_hash_table_lookup(recording->tracepoints, &attribute->config)
                                        : NULL;
            attribute->is_raw_system_call =
                attribute->tracepoint && g_str_has_prefix(attribute->tracepoint->name, "raw_syscalls:");
            attribute->role = role_of_tracepoint(attribute);
        } else if (attribute->type == TYPE_SOFTWARE && attribute->config == SOFTWARE_CONTEXT_SWITCHES) {
            attribute->role = ROLE_SWITCH;
        } else if (is_clock(attribute, recording->clock)) {
            attribute->role = ROLE_CLOCK;
            recording->clock = recording->clock ? recording->clock : attribute;
        }
    }
}
