#include "import/perf/machine/drafts.h"

#include "base/containers/bulk.h"
#include "base/threads/lock.h"
#include "import/perf/machine/jit.h"

enum { FIRST_SETTLED_SIZE = 1024 };

struct draft {
    const struct code_object *object;
    uint64_t place;
};

struct drafts {
    /* The loader thread's own. */
    struct settled_drafts settled;
    GPtrArray *settled_arrays; /* that one, and the smaller ones before it, which may still be read */

    char apart[CACHE_LINE_SIZE];
    pthread_mutex_t lock; /* for adding, here and to the objects' maps */
    struct column list;
};

/* One more than the frame, or 0. */
static inline uint32_t settled_at(struct settled_drafts settled, frame_id draft)
{
    return draft.index < settled.count
               ? atomic_load_explicit(&settled.frames[draft.index], memory_order_relaxed)
               : 0;
}

static void grow_settled(struct drafts *drafts, uint32_t count)
{
    atomic_uint *frames = BULK_NEW(atomic_uint, count);
    for (frame_id draft = {0}; draft.index < drafts->settled.count; draft.index++)
        atomic_init(&frames[draft.index], settled_at(drafts->settled, draft));
    drafts->settled = (struct settled_drafts){frames, count};
    g_ptr_array_add(drafts->settled_arrays, frames);
}

struct drafts *drafts_new(void)
{
    struct drafts *drafts = g_new(struct drafts, 1);
    *drafts = (struct drafts){.settled_arrays = g_ptr_array_new_with_free_func(bulk_free),
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    grow_settled(drafts, FIRST_SETTLED_SIZE);
    column_init(&drafts->list, sizeof(struct draft));
    column_reach(&drafts->list, TRUNCATED_FRAME.index);
    atomic_init(&drafts->settled.frames[TRUNCATED_FRAME.index], TRUNCATED_FRAME.index + 1);
    return drafts;
}

void drafts_free(struct drafts *drafts)
{
    column_deinit(&drafts->list);
    g_ptr_array_unref(drafts->settled_arrays);
    g_free(drafts);
}

static frame_id add_draft(struct drafts *drafts, struct code_object *object, uint64_t place)
{
    HOLD_LOCK(&drafts->lock);
    const uint32_t known = shared_map_get(&object->drafts, place);
    if (known)
        return (frame_id){known};
    const frame_id draft = {drafts->list.count};
    *(struct draft *)column_push(&drafts->list) = (struct draft){object, place};
    shared_map_add(&object->drafts, object->draft_count++, place, draft.index);
    return draft;
}

static frame_id find_in_object(struct address_lookup *lookup, struct code_object *object, uint64_t place,
                               int32_t pid, const struct mapping *mapping)
{
    const uint32_t known = shared_map_get(&object->drafts, place);
    if (known)
        return (frame_id){known};
    if (lookup->may_add_modules)
        code_object_module(&lookup->recording->objects, object, pid, mapping);
    if (object->has_module)
        return add_draft(lookup->recording->drafts, object, place);
    lookup->lacks_module = true;
    return TRUNCATED_FRAME;
}

frame_id drafts_find_rare(struct address_lookup *lookup, const struct address_space *space,
                          const struct mapping *mapping, uint64_t address)
{
    struct code_object *object = mapping->object;
    if (!object->is_jit)
        return find_in_object(lookup, object, address + mapping->bias, space->pid, mapping);
    const struct mapping *load = jit_find_load(lookup->recording, object, address);
    return load ? find_in_object(lookup, load->object, address + load->bias, 0, NULL)
                : find_in_object(lookup, object, address, object->first_pid, mapping);
}

frame_id drafts_find_unmapped(struct address_lookup *lookup, enum cpu_mode mode, uint64_t address)
{
    const struct recording *recording = lookup->recording;
    if (mode == MODE_KERNEL || mode == MODE_GUEST_KERNEL)
        return find_in_object(lookup, mode == MODE_KERNEL ? recording->kernel : recording->guest_kernel,
                              address, 0, NULL);
    /* Broken call chains hold ever new addresses, which a live profile has no room to keep apart. */
    return find_in_object(lookup, recording->nowhere, recording->importer->is_live ? 0 : address, 0, NULL);
}

module_id drafts_module(const struct drafts *drafts, frame_id draft, uint64_t *place)
{
    const struct draft *found = column_at(&drafts->list, draft.index);
    *place = found->place;
    return found->object->module;
}

G_GNUC_NO_INLINE static frame_id settle_new(struct recording *recording, struct address_space *user_space,
                                            frame_id id)
{
    struct drafts *drafts = recording->drafts;
    if (id.index >= drafts->settled.count)
        grow_settled(drafts, (uint32_t)MIN(2 * (uint64_t)id.index, UINT32_MAX));
    const struct draft *draft = column_at(&drafts->list, id.index);
    if (draft->object->is_jit)
        jit_add_region(recording, draft->object, user_space, draft->place);
    const frame_id frame = code_object_add_frame(&recording->objects, draft->object, draft->place);
    atomic_store_explicit(&drafts->settled.frames[id.index], frame.index + 1, memory_order_relaxed);
    return frame;
}

void drafts_settle(struct recording *recording, struct address_space *user_space, const frame_id *drafts,
                   uint32_t count, frame_id *frames)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t known = settled_at(recording->drafts->settled, drafts[i]);
        frames[i] = G_LIKELY(known) ? (frame_id){known - 1} : settle_new(recording, user_space, drafts[i]);
    }
}

struct settled_drafts drafts_settled(const struct drafts *drafts)
{
    return drafts->settled;
}

void settled_drafts_look_up(struct settled_drafts settled, const frame_id *drafts, size_t count,
                            frame_id *frames)
{
    for (size_t i = 0; i < count; i++)
        frames[i].index = settled_at(settled, drafts[i]) - 1;
}
