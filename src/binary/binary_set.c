#include "binary/binary_set.h"

#include "base/threads/lock.h"

struct binary_set {
    const struct profile *profile;
    struct binary_library *library;
    pthread_mutex_t lock;
    struct column binaries; /* struct binary *, by module */
};

struct binary_set *binary_set_new(const struct profile *profile, const struct binary_settings *settings)
{
    struct binary_set *set = g_new(struct binary_set, 1);
    *set = (struct binary_set){profile, binary_library_new(settings), .lock = PTHREAD_MUTEX_INITIALIZER};
    column_init(&set->binaries, sizeof(struct binary *));
    return set;
}

void binary_set_free(struct binary_set *set)
{
    for (uint32_t i = 0; i < set->binaries.count; i++) {
        struct binary **binary = column_at(&set->binaries, i);
        g_clear_pointer(binary, binary_free);
    }
    column_deinit(&set->binaries);
    binary_library_free(set->library);
    g_free(set);
}

struct binary *binary_set_get(struct binary_set *set, module_id module)
{
    const struct code_source *source = profile_module(set->profile, module);
    if (source->kind == CODE_NONE || source->kind == CODE_KERNEL_UNREADABLE)
        return NULL;
    HOLD_LOCK(&set->lock);
    struct binary **binary = column_reach(&set->binaries, module.index);
    if (!*binary)
        *binary = binary_new(set->library, source);
    return *binary;
}
