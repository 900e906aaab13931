#include "import/perf/labels/system_calls.h"

#include "import/perf/labels/tracepoints.h"
#include "import/perf/machine/machine.h"

#include <seccomp.h>
#include <stdlib.h>

BEGIN_INTERNED_KEY
struct call_key {
    uint32_t table;
    int32_t number;
    module_id module;
};
END_INTERNED_KEY

struct known_call {
    struct call_key key;
    struct system_call call;
};

/* A 32-bit process numbers its calls differently. 0 for a machine whose numbers are not known. */
static uint32_t table_of(const struct recording *recording, const struct address_space *space)
{
    if (recording->architecture == ARCHITECTURE_X86_64)
        return machine_is_32_bit(space) ? SCMP_ARCH_X86 : SCMP_ARCH_X86_64;
    if (recording->architecture == ARCHITECTURE_AARCH64)
        return machine_is_32_bit(space) ? SCMP_ARCH_ARM : SCMP_ARCH_AARCH64;
    return 0;
}

/* A call that is newer than the tables still gets a row of its own. */
static struct system_call describe_call(struct profile *profile, struct call_key key)
{
    char *name =
        key.table && key.number >= 0 ? seccomp_syscall_resolve_num_arch(key.table, key.number) : NULL;
    g_autofree char *text = name ? g_strdup(name) : g_strdup_printf("%d", key.number);
    g_autofree char *frame_name = g_strdup_printf("[syscall: %s]", text);
    free(name);
    return (struct system_call){string_pool_add(&profile->strings, text),
                                profile_add_named_frame(profile, key.module, frame_name)};
}

struct system_call system_calls_find(struct recording *recording, const struct attribute *attribute,
                                     const struct raw_sample *sample, const struct address_space *space,
                                     frame_id leaf)
{
    int64_t number;
    if (!tracepoint_read_number(tracepoint_find_field(attribute->tracepoint, "id"), sample->payload, &number))
        return (struct system_call){0};
    if (!recording->system_calls) {
        recording->system_calls = g_new(struct tuple_table, 1);
        tuple_table_init(recording->system_calls, sizeof(struct call_key), sizeof(struct known_call));
    }
    struct profile *profile = &recording->builder->profile;
    const struct call_key key = {table_of(recording, space), (int32_t)number,
                                 profile_frame(profile, leaf)->module};
    struct known_call *known =
        tuple_table_at(recording->system_calls, tuple_table_intern(recording->system_calls, &key, NULL));
    if (!known->call.name)
        known->call = describe_call(profile, key);
    return known->call;
}

void system_calls_deinit(struct recording *recording)
{
    if (recording->system_calls)
        tuple_table_deinit(recording->system_calls);
    g_free(recording->system_calls);
}
