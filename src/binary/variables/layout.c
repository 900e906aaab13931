#include "binary/variables/layout.h"

#include "binary/variables/type_name.h"

#include <dwarf.h>
#include <inttypes.h>

enum { NESTING_LIMIT = 16, MEMBER_LIMIT = 4096 };

/* A data member or a base class. A bit field's `size` is that of its type. */
struct field {
    Dwarf_Die entry;
    bool is_base;
    uint64_t offset;
    uint64_t size;
    uint32_t bit_offset;
    uint32_t bit_size;
};

/* False for a virtual base, whose place is known only at run time. */
static bool read_offset(Dwarf_Die *entry, uint64_t *offset)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (!dwarf_attr(entry, DW_AT_data_member_location, &attribute))
        return true;
    if (dwarf_formudata(&attribute, offset) == 0)
        return true;
    if (dwarf_getlocation(&attribute, &operations, &count) != 0 || count != 1 ||
        operations->atom != DW_OP_plus_uconst)
        return false;
    *offset = operations->number;
    return true;
}

/* The older attribute counts from the most significant bit of a storage unit. */
static void read_bit_position(const struct variable_context *context, struct field *field)
{
    uint64_t bits = 0;
    if (!debug_entry_number(&field->entry, DW_AT_data_bit_offset, &bits) &&
        debug_entry_number(&field->entry, DW_AT_bit_offset, &bits) && !context->machine.big_endian) {
        uint64_t unit_size = field->size;
        debug_entry_number(&field->entry, DW_AT_byte_size, &unit_size);
        bits = unit_size * CHAR_BIT - bits - field->bit_size;
    }
    field->offset += bits / CHAR_BIT;
    field->bit_offset = bits % CHAR_BIT;
}

static bool read_field(const struct variable_context *context, Dwarf_Die *entry, struct field *field)
{
    const int tag = dwarf_tag(entry);
    *field = (struct field){.entry = *entry, .is_base = tag == DW_TAG_inheritance};
    /* A static member is only declared here. */
    if ((tag != DW_TAG_member && !field->is_base) || dwarf_hasattr(entry, DW_AT_declaration) ||
        !read_offset(entry, &field->offset))
        return false;
    uint64_t bit_size = 0;
    debug_entry_number(entry, DW_AT_bit_size, &bit_size);
    field->size = type_classify(entry).size;
    field->bit_size = (uint32_t)bit_size;
    read_bit_position(context, field);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static void list_fields(const struct variable_context *context, Dwarf_Die *record, uint64_t start,
                        uint32_t depth, GArray *members)
{
    Dwarf_Die child;
    for (bool more = dwarf_child(record, &child) == 0; more; more = debug_entry_next(&child)) {
        struct field field;
        if (members->len == MEMBER_LIMIT)
            return;
        if (!read_field(context, &child, &field))
            continue;
        const struct type_member member = {
            .name = variable_context_keep(context, dwarf_diename(&child)),
            .type = type_name_declared(context, &child),
            .depth = depth,
            .offset = start + field.offset,
            .size = field.size,
            .bit_offset = field.bit_offset,
            .bit_size = field.bit_size,
        };
        g_array_append_val(members, member);
        Dwarf_Die inner;
        if (!member.name && depth < NESTING_LIMIT && debug_entry_real_type(&child, &inner) &&
            debug_entry_is_record(&inner))
            list_fields(context, &inner, member.offset, depth + 1, members);
    }
}

bool layout_find_pointee(Dwarf_Die *entry, Dwarf_Die *record)
{
    return debug_entry_real_type(entry, record) && debug_entry_is_pointer(record) &&
           debug_entry_real_type(record, record) && debug_entry_is_record(record);
}

void layout_list_members(const struct variable_context *context, Dwarf_Die *entry, struct variable *variable)
{
    Dwarf_Die record;
    if (!layout_find_pointee(entry, &record) &&
        !(debug_entry_real_type(entry, &record) && debug_entry_is_record(&record)))
        return;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct type_member));
    list_fields(context, &record, 0, 0, members);
    variable->member_count = members->len;
    variable->members = arena_copy(context->arena, members->data, members->len * sizeof(struct type_member));
}

static bool has_fields(Dwarf_Die *base)
{
    Dwarf_Die record;
    Dwarf_Die child;
    if (!debug_entry_real_type(base, &record))
        return false;
    for (bool more = dwarf_child(&record, &child) == 0; more; more = debug_entry_next(&child))
        if ((dwarf_tag(&child) == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration)) ||
            (dwarf_tag(&child) == DW_TAG_inheritance && type_classify(base).size > 1))
            return true;
    return false;
}

static bool overlaps(const struct field *field, uint64_t offset, uint64_t size)
{
    const uint64_t extent =
        field->bit_size ? (field->bit_offset + field->bit_size + CHAR_BIT - 1) / CHAR_BIT : field->size;
    return extent && field->offset < offset + size && offset < field->offset + extent;
}

/* Members come before bases, because they may lie in the padding of one. */
static bool find_only_field(const struct variable_context *context, Dwarf_Die *record, uint64_t offset,
                            uint64_t size, struct field *found)
{
    unsigned member_count = 0;
    unsigned base_count = 0;
    Dwarf_Die child;
    for (bool more = dwarf_child(record, &child) == 0; more; more = debug_entry_next(&child)) {
        struct field field;
        if (!read_field(context, &child, &field) || !overlaps(&field, offset, size) ||
            (field.is_base && !has_fields(&child)))
            continue;
        if (!field.is_base || member_count == 0)
            *found = field;
        ++*(field.is_base ? &base_count : &member_count);
    }
    return (member_count ? member_count : base_count) == 1;
}

/* Narrows `offset` to one element and `type` to its type, if there is one dimension and one element is meant.
 */
static bool enter_element(Dwarf_Die *type, uint64_t *offset, uint64_t size, GString *path)
{
    Dwarf_Die subrange;
    const uint64_t stride = type_classify(type).size;
    if (dwarf_child(type, &subrange) != 0 || debug_entry_next(&subrange) || !stride ||
        *offset % stride + size > stride)
        return false;
    g_string_append_printf(path, "[%" PRIu64 "]", *offset / stride);
    *offset %= stride;
    return debug_entry_real_type(type, type);
}

/* Narrows them to one member. */
static bool enter_field(const struct variable_context *context, Dwarf_Die *type, uint64_t *offset,
                        uint64_t size, GString *path)
{
    struct field field = {0};
    if (!find_only_field(context, type, *offset, size, &field) ||
        (!field.bit_size && (*offset < field.offset || *offset + size > field.offset + field.size)))
        return false;
    const char *name = dwarf_diename(&field.entry);
    if (name)
        g_string_append(path->len ? g_string_append_c(path, '.') : path, name);
    *offset -= field.offset;
    return debug_entry_real_type(&field.entry, type);
}

bool layout_append_path(const struct variable_context *context, Dwarf_Die record, uint64_t offset,
                        uint64_t size, GString *path)
{
    Dwarf_Die *type = &record;
    bool is_named = false; /* the path so far names `type`, which a base or an anonymous member does not */
    for (unsigned depth = 0; depth < NESTING_LIMIT && dwarf_tag(type) != DW_TAG_union_type; depth++) {
        const size_t length = path->len;
        uint64_t whole = 0;
        if (dwarf_tag(type) == DW_TAG_array_type) {
            if (!enter_element(type, &offset, size, path))
                return is_named;
        } else if (!debug_entry_is_record(type)) {
            return is_named;
        } else if (!enter_field(context, type, &offset, size, path)) {
            return is_named && dwarf_aggregate_size(type, &whole) == 0 && whole == size;
        }
        is_named = path->len > length;
    }
    return false;
}
