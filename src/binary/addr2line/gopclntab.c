#include "binary/addr2line/back_end.h"
#include "binary/go/go_program.h"

struct go_back_end {
    struct back_end base;
    const struct go_program *program;
    struct name_pool *names;
};

static enum locate_result go_locate(struct back_end *base, uint64_t address, struct level_list *list)
{
    const struct go_back_end *self = (struct go_back_end *)base;
    list->count = go_program_locate(self->program, address, list->levels);
    for (uint32_t i = 0; i < list->count; i++) {
        list->levels[i].linkage_name = name_pool_add(self->names, list->levels[i].linkage_name);
        list->levels[i].file = name_pool_add(self->names, list->levels[i].file);
    }
    return LOCATE_ANSWERED;
}

static void go_free(struct back_end *self)
{
    g_free(self);
}

struct back_end *go_back_end_new(const struct go_program *program, struct name_pool *names)
{
    struct go_back_end *self = g_new(struct go_back_end, 1);
    *self = (struct go_back_end){{.locate = go_locate, .free = go_free, .is_fast = true}, program, names};
    return &self->base;
}
