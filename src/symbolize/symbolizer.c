#include "symbolize/symbolizer.h"

#include "analysis/symbols/renaming.h"
#include "binary/function_name.h"

#include <inttypes.h>

enum table_state { TABLE_UNASKED, TABLE_LOADING, TABLE_READY };

struct named_module {
    enum table_state state;
    struct binary *binary;
    uint32_t naming_revision; /* as the binary set counts */
    bool is_replaced;         /* the waiting frames have their lines from another binary */
    GArray *waiting;          /* frame_id, while its table loads */
};

BEGIN_INTERNED_KEY
struct name_key {
    const char *name;
    const char *discriminator;
    module_id module;
    enum name_form form;
};
END_INTERNED_KEY

struct known_function {
    struct name_key key;
    function_id function;
};

struct table_job {
    struct job job;
    struct symbolizer *symbolizer;
    struct named_module *module;
};

void symbolizer_init(struct symbolizer *symbolizer, struct frame_symbols *symbols,
                     struct binary_set *binaries, struct worker_pool *workers, bool keep_mangled)
{
    *symbolizer = (struct symbolizer){symbols, binaries, workers, .keep_mangled = keep_mangled};
    column_init(&symbolizer->modules, sizeof(struct named_module));
    tuple_table_init(&symbolizer->known, sizeof(struct name_key), sizeof(struct known_function));
    jit_functions_init(&symbolizer->jit_functions);
}

void symbolizer_deinit(struct symbolizer *symbolizer)
{
    column_deinit(&symbolizer->modules);
    tuple_table_deinit(&symbolizer->known);
    jit_functions_deinit(&symbolizer->jit_functions);
    key_map_deinit(&symbolizer->callees);
}

static function_id literal_function(struct symbolizer *symbolizer, module_id module, const char *name)
{
    return frame_symbols_add_function(symbolizer->symbols, module, name, name, NULL);
}

static function_id add_function(struct symbolizer *symbolizer, module_id module, const char *brief,
                                const char *signature, const char *discriminator)
{
    if (module_is_jit(profile_module(symbolizer->symbols->profile, module)) &&
        !g_str_equal(brief, "[unknown]") && !g_str_equal(brief, PLACEHOLDER_NAME))
        return jit_functions_add(&symbolizer->jit_functions, symbolizer->symbols, module, brief, signature);
    return frame_symbols_add_function(symbolizer->symbols, module, brief, signature, discriminator);
}

function_id symbolizer_function(struct symbolizer *symbolizer, module_id module, const char *name,
                                enum name_form form, const char *discriminator)
{
    if (!name)
        return literal_function(symbolizer, module, "[unknown]");
    const struct name_key key = {name, discriminator, module, form};
    bool is_new;
    struct known_function *known =
        tuple_table_at(&symbolizer->known, tuple_table_intern(&symbolizer->known, &key, &is_new));
    if (is_new && form == FORM_LITERAL) {
        known->function = add_function(symbolizer, module, name, name, discriminator);
    } else if (is_new) {
        struct function_name parsed = form == FORM_LINKAGE
                                          ? function_name_parse(name, symbolizer->keep_mangled)
                                          : function_name_parse_printed(name, symbolizer->keep_mangled);
        known->function = add_function(symbolizer, module, parsed.brief, parsed.signature, discriminator);
        function_name_deinit(&parsed);
    }
    return known->function;
}

static function_id nameless_function(struct symbolizer *symbolizer, module_id module, uint64_t address)
{
    if (module.index == UNKNOWN_MODULE.index)
        return literal_function(symbolizer, module, "[unknown]");
    const char *module_name = profile_module(symbolizer->symbols->profile, module)->name;
    g_autofree char *name = g_strdup_printf("%s[0x%" PRIx64 "]", module_name, address);
    return literal_function(symbolizer, module, name);
}

static void name_from_table(struct symbolizer *symbolizer, frame_id id, struct binary *binary)
{
    const struct frame *frame = profile_frame(symbolizer->symbols->profile, id);
    struct frame_address at = {.address =
                                   binary ? binary_address_of_place(binary, frame->place) : frame->place};
    struct symbol symbol;
    if (!binary || !binary_find_symbol(binary, at.address, &symbol))
        symbol = (struct symbol){.range.start = at.address};
    at.has_symbol = symbol.linkage_name != NULL;
    at.is_inferred = at.is_unplaced = frame->is_inferred;
    at.symbol_start = symbol.range.start;
    const function_id function =
        at.has_symbol
            ? symbolizer_function(symbolizer, frame->module, symbol.linkage_name,
                                  symbol.literal_name ? FORM_LITERAL : FORM_LINKAGE, symbol.discriminator)
            : nameless_function(symbolizer, frame->module, symbol.range.start);
    if (id.index < symbolizer->symbols->frame_count &&
        symbolizer->symbols->function_of_frame[id.index].index != function.index)
        frame_symbols_forget_levels(symbolizer->symbols, id);
    if (id.index == symbolizer->symbols->frame_count ||
        symbolizer->symbols->sites_of_frame[id.index].state != DETAIL_KNOWN)
        frame_symbols_name_frame(symbolizer->symbols, id, function, at);
}

static void name_from_profile(struct symbolizer *symbolizer, frame_id id, const struct frame *frame)
{
    const uint32_t count = profile_input_level_count(symbolizer->symbols->profile, frame);
    g_autofree struct inline_level *levels = g_new0(struct inline_level, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct input_level *level = profile_input_level(symbolizer->symbols->profile, frame, i);
        levels[i] = (struct inline_level){
            symbolizer_function(symbolizer, frame->module, level->name,
                                level->style == NAME_PRINTED ? FORM_PRINTED : FORM_LITERAL, NULL),
            level->file, level->line};
    }
    frame_symbols_name_frame(symbolizer->symbols, id, levels->function,
                             (struct frame_address){.address = frame->place});
    frame_symbols_set_levels(symbolizer->symbols, id, levels, count);
}

static void load_table(struct job *job)
{
    binary_load_symbols(((struct table_job *)job)->module->binary);
}

static void use_table(struct job *job, bool has_run)
{
    g_autofree struct table_job *table = (struct table_job *)job;
    g_autoptr(GArray) waiting = g_steal_pointer(&table->module->waiting);
    table->module->state = TABLE_READY;
    table->symbolizer->tables_awaited--;
    for (guint i = 0; table->module->is_replaced && i < waiting->len; i++)
        frame_symbols_forget_levels(table->symbolizer->symbols, g_array_index(waiting, frame_id, i));
    table->symbolizer->rename_count += table->module->is_replaced;
    for (guint i = 0; has_run && i < waiting->len; i++)
        name_from_table(table->symbolizer, g_array_index(waiting, frame_id, i), table->module->binary);
}

static void start_loading(struct symbolizer *symbolizer, struct named_module *module)
{
    module->state = TABLE_LOADING;
    module->waiting = g_array_new(FALSE, FALSE, sizeof(frame_id));
    const struct table_job job = {{load_table, use_table}, symbolizer, module};
    worker_pool_submit(symbolizer->workers, g_memdup2(&job, sizeof job), IN_TURN);
    symbolizer->tables_awaited++;
}

static struct named_module *ask_for_table(struct symbolizer *symbolizer, module_id id)
{
    struct named_module *module = column_reach(&symbolizer->modules, id.index);
    if (module->state != TABLE_UNASKED)
        return module;
    module->naming_revision = binary_set_naming_revision(symbolizer->binaries, id);
    module->binary = binary_set_get(symbolizer->binaries, id);
    module->state = TABLE_READY;
    if (module->binary)
        start_loading(symbolizer, module);
    return module;
}

/* Returns whether the module's frames are to be named again. They keep their names until the table is read.
 */
static bool refresh_module(struct symbolizer *symbolizer, module_id id, struct named_module *module)
{
    const uint32_t naming_revision = binary_set_naming_revision(symbolizer->binaries, id);
    struct binary *binary = binary_set_get(symbolizer->binaries, id);
    const bool has_new_names = naming_revision != module->naming_revision;
    if (!has_new_names && binary == module->binary)
        return false;
    module->is_replaced = has_new_names && binary != module->binary;
    module->naming_revision = naming_revision;
    module->binary = binary;
    start_loading(symbolizer, module);
    return has_new_names;
}

void symbolizer_refresh(struct symbolizer *symbolizer)
{
    const uint32_t revision = binary_set_revision(symbolizer->binaries);
    if (revision == symbolizer->revision)
        return;
    g_autofree bool *is_renamed = g_new0(bool, symbolizer->modules.count);
    bool is_up_to_date = true;
    for (module_id id = {0}; id.index < symbolizer->modules.count; id.index++) {
        struct named_module *module = column_at(&symbolizer->modules, id.index);
        is_up_to_date &= module->state != TABLE_LOADING;
        is_renamed[id.index] = module->state == TABLE_READY && refresh_module(symbolizer, id, module);
    }
    if (is_up_to_date)
        symbolizer->revision = revision;
    for (frame_id id = {0}; id.index < symbolizer->symbols->frame_count; id.index++) {
        const struct frame *frame = profile_frame(symbolizer->symbols->profile, id);
        if (!frame->input_levels && is_renamed[frame->module.index])
            g_array_append_val(ask_for_table(symbolizer, frame->module)->waiting, id);
    }
}

uint32_t symbolizer_naming_revision(struct symbolizer *symbolizer, module_id module)
{
    return ask_for_table(symbolizer, module)->naming_revision;
}

void symbolizer_name_up_to(struct symbolizer *symbolizer, uint32_t frame_count)
{
    for (frame_id id = {symbolizer->symbols->frame_count}; id.index < frame_count; id.index++) {
        const struct frame *frame = profile_frame(symbolizer->symbols->profile, id);
        const struct named_module *module =
            frame->input_levels ? NULL : ask_for_table(symbolizer, frame->module);
        if (!module) {
            name_from_profile(symbolizer, id, frame);
        } else if (module->state == TABLE_READY) {
            name_from_table(symbolizer, id, module->binary);
        } else {
            g_array_append_val(module->waiting, id);
            frame_symbols_name_frame(
                symbolizer->symbols, id,
                symbolizer_function(symbolizer, frame->module, PLACEHOLDER_NAME, FORM_LITERAL, NULL),
                (struct frame_address){0});
        }
    }
}

void symbolizer_name_inferred(struct symbolizer *symbolizer, frame_id frame, frame_id callee)
{
    key_map_set(&symbolizer->callees, frame.index, callee.index);
    symbolizer_name_up_to(symbolizer, frame.index + 1);
}

struct binary *symbolizer_binary(struct symbolizer *symbolizer, module_id module)
{
    return ask_for_table(symbolizer, module)->binary;
}

bool symbolizer_has_named(struct symbolizer *symbolizer, frame_id id)
{
    const struct frame *frame = profile_frame(symbolizer->symbols->profile, id);
    return frame->input_levels || ask_for_table(symbolizer, frame->module)->state == TABLE_READY;
}
