/* What the sections of names and of code have in common. */
#include "binary/saved/private_fields.h"

void saved_part_load(struct saved_module *module, struct saved_part *part,
                     void (*read)(struct saved_module *module, struct section_reader *section))
{
    if (!part->packed || !once_begin(&part->once))
        return;
    section_reader_init(&part->section, g_bytes_get_data(part->packed, NULL));
    read(module, &part->section);
    if (!section_is_sound(&part->section))
        atomic_store(&module->is_damaged, true);
    once_end(&part->once);
}

const struct function_label *saved_part_get_label(struct saved_part *part)
{
    const void *known;
    if (!get_reference(&part->section, part->labels, &known))
        return known;
    struct function_label *label = ARENA_NEW(&part->storage, struct function_label, 1);
    label->linkage_name = get_text(&part->section);
    label->brief = get_string(&part->section);
    label->discriminator = get_string(&part->section);
    label->origin = get_string(&part->section);
    g_ptr_array_add(part->labels, label);
    return label;
}

const struct source_location *saved_part_get_location(struct saved_part *part)
{
    static const struct source_location unknown = {0};
    struct section_reader *section = &part->section;
    const void *known;
    if (!get_reference(section, part->locations, &known))
        return known ? known : &unknown;
    struct source_location *location = ARENA_NEW(&part->storage, struct source_location, 1);
    location->count = get_below(section, MAX_INLINE_LEVELS + 1);
    struct source_level *levels = ARENA_NEW(&part->storage, struct source_level, location->count);
    for (uint32_t i = 0; i < location->count; i++) {
        levels[i].linkage_name = get_string(section);
        levels[i].literal_name = get_number(section) & SAVED_NAME_LITERAL;
        levels[i].label = saved_part_get_label(part);
        levels[i].file = get_string(section);
        levels[i].line = get_u32(section);
    }
    location->levels = levels;
    g_ptr_array_add(part->locations, location);
    return section_is_sound(section) ? location : &unknown;
}

void sorted_rows_begin(struct sorted_rows *rows, struct saved_part *part, size_t row_size)
{
    rows->count = get_count(&part->section);
    rows->row_size = row_size;
    rows->rows = arena_alloc(&part->storage, rows->count * row_size, _Alignof(uint64_t));
}

static uint64_t *key_of_row(const struct sorted_rows *rows, uint32_t index)
{
    return (uint64_t *)(void *)(rows->rows + index * rows->row_size);
}

void *sorted_rows_get(struct sorted_rows *rows, struct saved_part *part, uint32_t index)
{
    uint64_t *key = key_of_row(rows, index);
    *key = (index ? *key_of_row(rows, index - 1) : 0) + get_number(&part->section);
    return key;
}

const void *sorted_rows_find(const struct sorted_rows *rows, uint64_t key)
{
    if (!rows->count || *key_of_row(rows, 0) > key)
        return NULL;
    uint32_t first = 0;
    for (uint32_t count = rows->count; count > 1; count -= count / 2)
        first += *key_of_row(rows, first + count / 2) <= key ? count / 2 : 0;
    return key_of_row(rows, first);
}
