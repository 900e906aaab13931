#include "import/perf/machine/mappings.h"

#include "import/perf/machine/jit.h"
#include "import/perf/samples/pipeline.h"
#include "profile/module_name.h"

#include <sys/sysmacros.h>

/* Copying more mappings than this takes longer than waiting for the samples that need the old ones. */
enum { MOST_COPIED_MAPPINGS = 128 };

/* The flag is x86's and Arm's MAP_HUGETLB. */
enum { MMAP2_IDENTITY_SIZE = 24, FLAG_HUGE_PAGES = 0x40000 };

struct mmap_record {
    int32_t pid;
    int32_t tid;
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    uint32_t flags;
    struct build_id build_id;
    struct file_identity file;
    const char *path;
};

static struct file_identity parse_identity(struct cursor fields, uint64_t time)
{
    const uint32_t major = cursor_u32(&fields);
    struct file_identity file = {.device = makedev(major, cursor_u32(&fields))};
    file.inode = cursor_u64(&fields);
    /* For what was mapped before the recording, perf reads /proc, which has no generation. */
    file.generation = time ? (uint32_t)cursor_u64(&fields) : 0;
    return file;
}

static bool parse_mmap(const struct record *record, uint64_t time, struct mmap_record *mmap)
{
    struct cursor body = record->body;
    *mmap = (struct mmap_record){.pid = (int32_t)cursor_u32(&body)};
    mmap->tid = (int32_t)cursor_u32(&body);
    mmap->start = cursor_u64(&body);
    mmap->end = mapping_end(mmap->start, cursor_u64(&body));
    mmap->offset = cursor_u64(&body);
    if (record->type == RECORD_MMAP2) {
        const struct cursor identity = cursor_slice(&body, MMAP2_IDENTITY_SIZE);
        if (!(record->misc & MISC_MMAP_BUILD_ID))
            mmap->file = parse_identity(identity, time);
        else if (!identity.failed)
            mmap->build_id = build_id_from_bytes(identity.at + 4, identity.at[0]);
        cursor_u32(&body); /* protection */
        mmap->flags = cursor_u32(&body);
    }
    mmap->path = cursor_string(&body);
    mmap->file.is_deleted = module_path_is_deleted(mmap->path);
    return !body.failed;
}

/* The kernel's own record is named after a symbol, and has that symbol's address as its offset. */
static void map_kernel(struct recording *recording, const struct mmap_record *mmap)
{
    struct code_objects *objects = &recording->objects;
    pipeline_catch_up(recording);
    enum code_kind kind;
    g_free(module_name_of_kernel_path(mmap->path, &kind));
    if (kind == CODE_KERNEL) {
        const char *symbol =
            g_str_has_prefix(mmap->path, KERNEL_OBJECT) ? mmap->path + strlen(KERNEL_OBJECT) : "";
        if (symbol[0] && mmap->offset) {
            objects->reference_symbol = string_pool_add(&objects->paths, symbol);
            objects->reference_address = mmap->offset;
            objects->kernel_end = mmap->end;
        }
        code_objects_set_build_id(objects, KERNEL_OBJECT, true, mmap->build_id);
    } else if (mmap->path[0] == '/' || mmap->path[0] == '[') {
        const struct code_object_key key = {mmap->path, mmap->build_id, .load_address = mmap->start,
                                            .origin = ORIGIN_KERNEL};
        address_space_map(&recording->kernel_space,
                          (struct mapping){mmap->start, mmap->end, 0, code_objects_get(objects, key)});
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

/* Servers copy their text into anonymous memory or hugetlbfs, at the same address, to get huge pages. Unlike
 * a library, an executable is never unloaded, so nothing else can be meant by such a mapping over it. */
static void map_around_executable(struct address_space *space, struct mapping mapping)
{
    for (uint64_t at = mapping.start; at < mapping.end;) {
        const struct mapping *found = address_space_first_in(space, at, mapping.end);
        if (!found)
            break;
        const struct mapping old = *found;
        if (old.object == space->executable) {
            address_space_map(space,
                              (struct mapping){mapping.start, old.start, mapping.bias, mapping.object});
            mapping.start = old.end;
        }
        at = old.end;
    }
    address_space_map(space, mapping);
}

/* If the text was moved before the recording, only the pieces around it are still the file's. The
 * executable's data follows its text, and its headers come before, so no other code can lie right next to
 * them. */
static bool continues_executable(struct address_space *space, struct mapping *mapping)
{
    const struct mapping *before = mapping->start ? address_space_search(space, mapping->start - 1) : NULL;
    if (!before || before->object != space->executable)
        return false;
    mapping->object = before->object;
    mapping->bias = before->bias;
    return true;
}

static void take_in_text_before(struct address_space *space, struct mapping *mapping)
{
    const struct mapping *before = mapping->start ? address_space_search(space, mapping->start - 1) : NULL;
    if (before && before->object->is_jit && before->end - before->start <= mapping->start + mapping->bias)
        mapping->start = before->start;
}

static struct code_object *file_object(struct recording *recording, const struct mmap_record *mmap)
{
    /* A 32-bit process on a 64-bit kernel has another vdso, whose build id is listed by this name. */
    const bool is_vdso32 =
        mmap->end <= (1ULL << 32) && g_str_equal(mmap->path, "[vdso]") &&
        (recording->architecture != ARCHITECTURE_OTHER || recording->objects.reference_address > UINT32_MAX);
    const struct code_object_key key = {is_vdso32 ? "[vdso32]" : mmap->path, mmap->build_id, mmap->file,
                                        .origin = ORIGIN_USER};
    struct code_object *object = code_objects_get(&recording->objects, key);
    if (!object->first_pid)
        object->first_pid = mmap->pid;
    return object;
}

static void map_file(struct recording *recording, struct address_space *space, const struct mmap_record *mmap)
{
    /* Old kernels give the vdso's address as its offset. */
    struct mapping mapping = {mmap->start, mmap->end, (mmap->path[0] == '[' ? 0 : mmap->offset) - mmap->start,
                              file_object(recording, mmap)};
    /* The kernel maps the executable first, and /proc lists it first. */
    if (!space->executable && mmap->path[0] != '[')
        space->executable = mapping.object;
    if (mapping.object == space->executable && !recording->objects.time)
        take_in_text_before(space, &mapping);
    address_space_map(space, mapping);
}

static void map_data(struct recording *recording, struct process *process, const struct mmap_record *mmap)
{
    const struct code_object_key key = {.path = mmap->path, .origin = ORIGIN_USER};
    address_space_map(&process->data_space, (struct mapping){mmap->start, mmap->end, 0,
                                                             code_objects_get(&recording->objects, key)});
}

static void map_user(struct recording *recording, const struct mmap_record *mmap, bool is_code)
{
    struct process *process = tasks_find(&recording->tasks, mmap->pid, mmap->tid)->process;
    if (recording->attributes.has_data_addresses)
        map_data(recording, process, mmap);
    struct address_space *space = &process->space;
    if (!is_code && !address_space_first_in(space, mmap->start, mmap->end))
        return;
    if (address_space_count_shared(space) > MOST_COPIED_MAPPINGS)
        pipeline_catch_up(recording);
    struct mapping mapping = {.start = mmap->start, .end = mmap->end};
    if (is_anonymous(mmap->path) || mmap->flags & FLAG_HUGE_PAGES) {
        if (is_code && (recording->objects.time || !continues_executable(space, &mapping)))
            mapping.object = jit_object(recording, mmap->pid);
        map_around_executable(space, mapping);
    } else if (!is_code) {
        address_space_map(space, mapping);
    } else if (jit_is_dump_path(mmap->path)) {
        jit_add_dump(recording, mmap->pid, file_object(recording, mmap));
    } else {
        map_file(recording, space, mmap);
    }
}

bool mappings_apply(struct recording *recording, const struct record *record)
{
    struct mmap_record mmap;
    if (!parse_mmap(record, recording->objects.time, &mmap))
        return false;
    const enum cpu_mode mode = record->misc & MISC_MODE_MASK;
    if (mode == MODE_KERNEL)
        map_kernel(recording, &mmap);
    else if (mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER)
        map_user(recording, &mmap, !(record->misc & MISC_MMAP_DATA));
    return true;
}
