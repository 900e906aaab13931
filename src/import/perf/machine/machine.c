#include "import/perf/machine/machine.h"

#include "import/perf/machine/mappings.h"
#include "import/perf/samples/pipeline.h"

enum { KSYMBOL_UNREGISTER = 1 };

static struct code_object *plain_object(struct recording *recording, const char *path,
                                        enum code_origin origin)
{
    return code_objects_get(&recording->objects, (struct code_object_key){.path = path, .origin = origin});
}

void machine_boot(struct recording *recording)
{
    recording->kernel = plain_object(recording, KERNEL_OBJECT, ORIGIN_KERNEL);
    recording->guest_kernel = plain_object(recording, "[guest.kernel.kallsyms]", ORIGIN_GUEST_KERNEL);
    recording->nowhere = plain_object(recording, "", ORIGIN_USER);
    recording->tasks.idle_name = string_pool_add(&recording->builder->profile.strings, "swapper");
}

const char *machine_data_mapping(struct process *process, uint64_t address)
{
    const struct mapping *mapping = address_space_find(&process->data_space, address);
    return mapping ? mapping->object->key.path : NULL;
}

bool machine_is_32_bit(const struct address_space *space)
{
    return space->mappings && !address_space_first_in(space, UINT64_C(1) << 32, UINT64_MAX);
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
    if (record->misc & MISC_COMM_EXEC) {
        address_space_clear(&thread->process->space);
        address_space_clear(&thread->process->data_space);
        jit_forget_process(recording, pid);
    }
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
    if (record->type == RECORD_FORK && pid != parent_pid && pid == tid)
        jit_forget_process(recording, pid);
    if (record->type == RECORD_EXIT)
        tasks_exit(&recording->tasks, tid);
    else
        tasks_fork(&recording->tasks, pid, tid, parent_pid, parent_tid, !(record->misc & MISC_FORK_EXEC));
    return true;
}

static bool apply_kernel_symbol(struct recording *recording, struct cursor body)
{
    struct mapping mapping = {.start = cursor_u64(&body)};
    mapping.end = mapping_end(mapping.start, cursor_u32(&body));
    cursor_u16(&body); /* its type */
    const bool is_gone = cursor_u16(&body) & KSYMBOL_UNREGISTER;
    const char *name = cursor_string(&body);
    if (body.failed)
        return false;
    mapping.bias = -mapping.start;
    mapping.object = is_gone ? NULL : plain_object(recording, name, ORIGIN_KERNEL_SYMBOL);
    pipeline_catch_up(recording);
    address_space_map(&recording->kernel_space, mapping);
    return true;
}

bool machine_apply(struct recording *recording, const struct record *record)
{
    switch (record->type) {
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return mappings_apply(recording, record);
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
