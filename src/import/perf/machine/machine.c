#include "import/perf/machine/machine.h"

#include "profile/module_name.h"

enum { KSYMBOL_UNREGISTER = 1, MMAP2_IDENTITY_SIZE = 24 };

struct mmap_record {
    int32_t pid;
    int32_t tid;
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    struct build_id build_id;
    const char *path;
};

static struct code_object *plain_object(struct recording *recording, const char *path,
                                        enum code_origin origin)
{
    return code_objects_get(&recording->objects, path, origin, (struct build_id){0}, 0);
}

void machine_boot(struct recording *recording)
{
    recording->kernel = plain_object(recording, KERNEL_OBJECT, ORIGIN_KERNEL);
    recording->guest_kernel = plain_object(recording, "[guest.kernel.kallsyms]", ORIGIN_GUEST_KERNEL);
    recording->nowhere = plain_object(recording, "", ORIGIN_USER);
    recording->tasks.idle_name = string_pool_add(&recording->builder->profile.strings, "swapper");
}

frame_id machine_unmapped_frame(struct recording *recording, enum cpu_mode mode, uint64_t address)
{
    if (mode == MODE_KERNEL || mode == MODE_GUEST_KERNEL)
        return code_object_frame(&recording->objects,
                                 mode == MODE_KERNEL ? recording->kernel : recording->guest_kernel, address);
    /* A broken chain yields new addresses without end. */
    return code_object_frame(&recording->objects, recording->nowhere,
                             recording->importer->is_live ? 0 : address);
}

static uint64_t end_of(uint64_t start, uint64_t length)
{
    return length > UINT64_MAX - start ? UINT64_MAX : start + length;
}

static bool parse_mmap(const struct record *record, struct mmap_record *mmap)
{
    struct cursor body = record->body;
    *mmap = (struct mmap_record){.pid = (int32_t)cursor_u32(&body)};
    mmap->tid = (int32_t)cursor_u32(&body);
    mmap->start = cursor_u64(&body);
    mmap->end = end_of(mmap->start, cursor_u64(&body));
    mmap->offset = cursor_u64(&body);
    if (record->type == RECORD_MMAP2) {
        const uint8_t *identity = cursor_take(&body, MMAP2_IDENTITY_SIZE);
        if (identity && record->misc & MISC_MMAP_BUILD_ID)
            mmap->build_id = build_id_from_bytes(identity + 4, identity[0]);
        cursor_u64(&body); /* protection and flags */
    }
    mmap->path = cursor_string(&body);
    return !body.failed;
}

/* The kernel's own record is named after a symbol, and has that symbol's address as its offset. */
static void map_kernel(struct recording *recording, const struct mmap_record *mmap)
{
    struct code_objects *objects = &recording->objects;
    enum code_kind kind;
    g_free(module_name_of_kernel_path(mmap->path, &kind));
    if (kind == CODE_KERNEL) {
        const char *symbol =
            g_str_has_prefix(mmap->path, KERNEL_OBJECT) ? mmap->path + strlen(KERNEL_OBJECT) : "";
        if (symbol[0] && mmap->offset) {
            objects->reference_symbol = string_pool_add(&objects->paths, symbol);
            objects->reference_address = mmap->offset;
        }
        code_objects_set_build_id(objects, KERNEL_OBJECT, true, mmap->build_id);
    } else if (mmap->path[0] == '/' || mmap->path[0] == '[') {
        struct code_object *module =
            code_objects_get(objects, mmap->path, ORIGIN_KERNEL, mmap->build_id, mmap->start);
        address_space_map(&recording->kernel_space, (struct mapping){mmap->start, mmap->end, 0, module});
    }
}

static bool is_anonymous(const char *path)
{
    static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "[stack",
                                           "[heap]", "[anon:",    "/SYSV",          "/memfd:"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(path, prefixes[i]))
            return true;
    return false;
}

static void map_user(struct recording *recording, const struct mmap_record *mmap, bool is_code)
{
    struct mapping mapping = {.start = mmap->start, .end = mmap->end};
    if (is_code && is_anonymous(mmap->path)) {
        g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", mmap->pid);
        mapping.object = plain_object(recording, path, ORIGIN_USER);
    } else if (is_code) {
        /* A 32-bit process on a 64-bit kernel has another vdso, whose build id is listed by this name. */
        const bool is_vdso32 = mmap->end <= (1ULL << 32) && g_str_equal(mmap->path, "[vdso]") &&
                               (recording->architecture != ARCHITECTURE_OTHER ||
                                recording->objects.reference_address > UINT32_MAX);
        mapping.object = code_objects_get(&recording->objects, is_vdso32 ? "[vdso32]" : mmap->path,
                                          ORIGIN_USER, mmap->build_id, 0);
        /* Old kernels give the vdso's address as its offset. */
        mapping.bias = (mmap->path[0] == '[' ? 0 : mmap->offset) - mmap->start;
    }
    address_space_map(&tasks_find(&recording->tasks, mmap->pid, mmap->tid)->process->space, mapping);
}

static bool apply_mmap(struct recording *recording, const struct record *record)
{
    struct mmap_record mmap;
    if (!parse_mmap(record, &mmap))
        return false;
    const enum cpu_mode mode = record->misc & MISC_MODE_MASK;
    if (mode == MODE_KERNEL)
        map_kernel(recording, &mmap);
    else if (mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER)
        map_user(recording, &mmap, !(record->misc & MISC_MMAP_DATA));
    return true;
}

static bool apply_comm(struct recording *recording, const struct record *record)
{
    struct cursor body = record->body;
    const int32_t pid = (int32_t)cursor_u32(&body);
    const int32_t tid = (int32_t)cursor_u32(&body);
    const char *comm = cursor_string(&body);
    if (body.failed)
        return false;
    struct thread *thread = tasks_find(&recording->tasks, pid, tid);
    thread->comm = string_pool_add(&recording->builder->profile.strings, comm);
    thread->exit_number = 0; /* a thread that calls exec takes over the id of its exited leader */
    if (record->misc & MISC_COMM_EXEC)
        address_space_clear(&thread->process->space);
    return true;
}

static bool apply_task(struct recording *recording, const struct record *record)
{
    struct cursor body = record->body;
    const int32_t pid = (int32_t)cursor_u32(&body);
    const int32_t parent_pid = (int32_t)cursor_u32(&body);
    const int32_t tid = (int32_t)cursor_u32(&body);
    const int32_t parent_tid = (int32_t)cursor_u32(&body);
    if (body.failed)
        return false;
    if (record->type == RECORD_EXIT)
        tasks_exit(&recording->tasks, tid);
    else
        tasks_fork(&recording->tasks, pid, tid, parent_pid, parent_tid, !(record->misc & MISC_FORK_EXEC));
    return true;
}

static bool apply_kernel_symbol(struct recording *recording, struct cursor body)
{
    struct mapping mapping = {.start = cursor_u64(&body)};
    mapping.end = end_of(mapping.start, cursor_u32(&body));
    cursor_u16(&body); /* its type */
    const bool is_gone = cursor_u16(&body) & KSYMBOL_UNREGISTER;
    const char *name = cursor_string(&body);
    if (body.failed)
        return false;
    mapping.bias = -mapping.start;
    mapping.object = is_gone ? NULL : plain_object(recording, name, ORIGIN_KERNEL_SYMBOL);
    address_space_map(&recording->kernel_space, mapping);
    return true;
}

bool machine_apply(struct recording *recording, const struct record *record)
{
    switch (record->type) {
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return apply_mmap(recording, record);
    case RECORD_COMM:
        return apply_comm(recording, record);
    case RECORD_FORK:
    case RECORD_EXIT:
        return apply_task(recording, record);
    case RECORD_KSYMBOL:
        return apply_kernel_symbol(recording, record->body);
    default:
        return true;
    }
}
