#include "tests/support/mock_process.h"

#include "base/containers/key_map.h"
#include "tests/support/unit.h"

struct mapping {
    struct address_range range;
    uint64_t file_offset;
    struct binary *binary;
};

struct mock_frame {
    uint64_t address;
    uint64_t place;
    struct binary *binary;
    bool was_asked_for;
};

struct mock_process {
    struct unwinder *unwinder;
    GArray *mappings;
    GArray *frames;
    struct key_map frame_ids;
    frame_id *stack;
    GString *text;
    bool lacks_stamp;
};

struct mock_process *mock_process_new(void)
{
    struct mock_process *process = g_new0(struct mock_process, 1);
    process->unwinder = unwinder_new();
    process->mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
    process->frames = g_array_new(FALSE, FALSE, sizeof(struct mock_frame));
    process->text = g_string_new(NULL);
    return process;
}

void mock_process_free(struct mock_process *process)
{
    unwinder_free(process->unwinder);
    g_array_unref(process->mappings);
    g_array_unref(process->frames);
    key_map_deinit(&process->frame_ids);
    g_string_free(process->text, TRUE);
    g_free(process->stack);
    g_free(process);
}

void mock_process_map(struct mock_process *process, struct address_range range, uint64_t file_offset,
                      struct binary *binary)
{
    const struct mapping mapping = {range, file_offset, binary};
    g_array_append_val(process->mappings, mapping);
}

void mock_process_set_stamped(struct mock_process *process, bool is_stamped)
{
    process->lacks_stamp = !is_stamped;
}

static bool find_frame(void *data, uint64_t address, frame_id *frame)
{
    struct mock_process *process = data;
    for (unsigned index = 0; index < process->mappings->len; index++) {
        const struct mapping *mapping = &g_array_index(process->mappings, struct mapping, index);
        if (address < mapping->range.start || address >= mapping->range.end)
            continue;
        const struct mock_frame found = {address, address - mapping->range.start + mapping->file_offset,
                                         mapping->binary, false};
        frame->index = key_map_number(&process->frame_ids, address);
        if (frame->index == process->frames->len)
            g_array_append_val(process->frames, found);
        return true;
    }
    return false;
}

static struct mock_frame *frame_of(const struct mock_process *process, frame_id frame)
{
    return &g_array_index(process->frames, struct mock_frame, frame.index);
}

static struct binary *find_binary(void *data, frame_id id, uint64_t *place)
{
    struct mock_frame *frame = frame_of(data, id);
    assert_false(frame->was_asked_for);
    frame->was_asked_for = true;
    *place = frame->place;
    return frame->binary;
}

static const char *name_frame(const struct mock_frame *frame)
{
    struct symbol symbol = {0};
    const bool found =
        frame->binary &&
        binary_find_symbol(frame->binary, binary_address_of_place(frame->binary, frame->place), &symbol);
    return found && symbol.linkage_name ? symbol.linkage_name : "?";
}

const char *mock_process_unwind(struct mock_process *process, const struct unwind_sample *sample,
                                uint32_t capacity)
{
    const struct unwind_process view = {process, find_frame, find_binary,
                                        process->lacks_stamp ? 0 : process->mappings->len};
    process->stack = g_renew(frame_id, process->stack, capacity);
    const struct unwind_result result =
        unwinder_walk(process->unwinder, &view, sample, process->stack, capacity);
    g_string_truncate(process->text, 0);
    for (uint32_t depth = 0; depth < result.depth; depth++)
        g_string_append_printf(process->text, depth ? " %s" : "%s",
                               name_frame(frame_of(process, process->stack[depth])));
    static const char *const marks[TRUNCATION_COUNT] = {
        [TRUNCATION_DUMP_SIZE] = "...",         [TRUNCATION_SHORT_DUMP] = "<short dump>",
        [TRUNCATION_NO_BINARY] = "<no binary>", [TRUNCATION_NO_CFI] = "<no cfi>",
        [TRUNCATION_BAD_CFI] = "<bad cfi>",     [TRUNCATION_OTHER_STACK] = "<other stack>",
        [TRUNCATION_32_BIT] = "<32 bits>",      [TRUNCATION_ARCHITECTURE] = "<architecture>"};
    if (result.truncated)
        g_string_append_printf(process->text, "%s%s", result.depth ? " " : "", marks[result.cause]);
    return process->text->str;
}

uint64_t mock_process_frame_address(const struct mock_process *process, uint32_t depth)
{
    return frame_of(process, process->stack[depth])->address;
}
