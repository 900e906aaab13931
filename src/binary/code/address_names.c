#include "binary/code/address_names.h"

#include "base/text.h"
#include "binary/code/data_names.h"
#include "binary/function_name.h"

#include <inttypes.h>

/* The name's parts are NULL where there is no named symbol. */
static struct function_name find_function(struct binary *binary, uint64_t address, uint64_t *offset)
{
    struct symbol symbol;
    if (!binary_find_symbol(binary, address, &symbol) || !symbol.linkage_name)
        return (struct function_name){0};
    *offset = address - symbol.range.start;
    if (symbol.literal_name)
        return (struct function_name){g_strdup(symbol.linkage_name), g_strdup(symbol.linkage_name)};
    return function_name_parse(symbol.linkage_name, false);
}

void address_names_init(struct address_names *names, struct binary *binary, struct address_range range)
{
    uint64_t offset = 0;
    struct function_name own = find_function(binary, range.start, &offset);
    *names =
        (struct address_names){.binary = binary, .range = range, .own_signature = g_strdup(own.signature)};
    function_name_deinit(&own);
}

void address_names_deinit(struct address_names *names)
{
    g_free(names->own_signature);
}

static void append_name(GString *text, const char *name, const char *suffix, uint64_t offset)
{
    g_autofree char *printable = text_printable(name);
    g_string_append(g_string_append(text, printable), suffix);
    if (offset)
        g_string_append_printf(text, "+0x%" PRIx64, offset);
}

static bool append_function(struct binary *binary, uint64_t address, const char *unwanted_signature,
                            GString *text)
{
    uint64_t offset = 0;
    struct function_name name = find_function(binary, address, &offset);
    const bool is_named = name.brief && g_strcmp0(name.signature, unwanted_signature) != 0;
    if (is_named)
        append_name(text, name.brief, "", offset);
    function_name_deinit(&name);
    return is_named;
}

bool address_names_append_call(const struct address_names *names, uint64_t address, GString *text)
{
    return append_function(names->binary, address, NULL, text);
}

bool address_names_append_jump(const struct address_names *names, uint64_t address, GString *text)
{
    return (address < names->range.start || address >= names->range.end) &&
           append_function(names->binary, address, names->own_signature, text);
}

bool address_names_append_reference(const struct address_names *names, uint64_t address, GString *text)
{
    const struct data_name *data = data_names_find(names->binary, address);
    if (!data)
        return append_function(names->binary, address, NULL, text);
    struct function_name name = function_name_parse(data->linkage_name, false);
    append_name(text, name.brief, data->is_slot ? "@got" : "", address - data->range.start);
    function_name_deinit(&name);
    return true;
}
