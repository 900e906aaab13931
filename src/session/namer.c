#include "session/namer.h"

#include "binary/function_name.h"

#include <inttypes.h>

enum table_state { TABLE_UNASKED, TABLE_LOADING, TABLE_READY };

struct named_module {
    enum table_state state;
    struct binary *binary;
    GArray *waiting; /* frame_id, while its table loads */
};

struct known_function {
    const char *name;
    const char *discriminator;
    module_id module;
    enum name_form form;
    function_id function;
};

struct table_job {
    struct job job;
    struct namer *namer;
    struct named_module *module;
};

void namer_init(struct namer *namer, struct catalog *catalog, struct binary_set *binaries,
                struct workers *workers, bool keep_mangled)
{
    *namer = (struct namer){catalog, binaries, workers, .keep_mangled = keep_mangled};
    column_init(&namer->modules, sizeof(struct named_module));
    tuple_table_init(&namer->known, offsetof(struct known_function, function), sizeof(struct known_function));
}

void namer_deinit(struct namer *namer)
{
    column_deinit(&namer->modules);
    tuple_table_deinit(&namer->known);
}

static function_id literal_function(struct namer *namer, module_id module, const char *name)
{
    return catalog_add_function(namer->catalog, module, name, name, NULL);
}

function_id namer_function(struct namer *namer, module_id module, const char *name, enum name_form form,
                           const char *discriminator)
{
    if (!name)
        return literal_function(namer, module, "[unknown]");
    const struct known_function key = {name, discriminator, module, .form = form};
    bool is_new;
    struct known_function *known =
        tuple_table_at(&namer->known, tuple_table_intern(&namer->known, &key, &is_new));
    if (is_new && form == FORM_LITERAL) {
        known->function = catalog_add_function(namer->catalog, module, name, name, discriminator);
    } else if (is_new) {
        struct function_name parsed = form == FORM_LINKAGE
                                          ? function_name_parse(name, namer->keep_mangled)
                                          : function_name_parse_printed(name, namer->keep_mangled);
        known->function =
            catalog_add_function(namer->catalog, module, parsed.brief, parsed.signature, discriminator);
        function_name_deinit(&parsed);
    }
    return known->function;
}

static function_id nameless_function(struct namer *namer, module_id module, uint64_t address)
{
    if (module.index == UNKNOWN_MODULE.index)
        return literal_function(namer, module, "[unknown]");
    const char *module_name = profile_module(namer->catalog->profile, module)->name;
    g_autofree char *name = g_strdup_printf("%s[0x%" PRIx64 "]", module_name, address);
    return literal_function(namer, module, name);
}

static void name_from_table(struct namer *namer, frame_id id, struct binary *binary)
{
    const struct frame *frame = profile_frame(namer->catalog->profile, id);
    struct frame_address at = {.address =
                                   binary ? binary_address_of_place(binary, frame->place) : frame->place};
    struct symbol symbol;
    if (!binary || !binary_find_symbol(binary, at.address, &symbol))
        symbol = (struct symbol){.range.start = at.address};
    at.has_symbol = symbol.linkage_name != NULL;
    at.symbol_start = symbol.range.start;
    const function_id function =
        at.has_symbol
            ? namer_function(namer, frame->module, symbol.linkage_name,
                             symbol.literal_name ? FORM_LITERAL : FORM_LINKAGE, symbol.discriminator)
            : nameless_function(namer, frame->module, symbol.range.start);
    catalog_name_frame(namer->catalog, id, function, at);
}

static void name_from_profile(struct namer *namer, frame_id id, const struct frame *frame)
{
    const uint32_t count = profile_given_count(namer->catalog->profile, frame);
    g_autofree struct catalog_level *levels = g_new0(struct catalog_level, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct given_level *given = profile_given_level(namer->catalog->profile, frame, i);
        levels[i] = (struct catalog_level){
            namer_function(namer, frame->module, given->name,
                           given->style == NAME_PRINTED ? FORM_PRINTED : FORM_LITERAL, NULL),
            given->file, given->line};
    }
    catalog_name_frame(namer->catalog, id, levels->function, (struct frame_address){.address = frame->place});
    catalog_set_levels(namer->catalog, id, levels, count);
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
    table->namer->tables_awaited--;
    for (guint i = 0; has_run && i < waiting->len; i++)
        name_from_table(table->namer, g_array_index(waiting, frame_id, i), table->module->binary);
}

static struct named_module *ask_for_table(struct namer *namer, module_id id)
{
    struct named_module *module = column_reach(&namer->modules, id.index);
    if (module->state != TABLE_UNASKED)
        return module;
    module->binary = binary_set_get(namer->binaries, id);
    module->state = module->binary ? TABLE_LOADING : TABLE_READY;
    if (module->binary) {
        module->waiting = g_array_new(FALSE, FALSE, sizeof(frame_id));
        const struct table_job job = {{load_table, use_table}, namer, module};
        workers_submit(namer->workers, g_memdup2(&job, sizeof job), IN_TURN);
        namer->tables_awaited++;
    }
    return module;
}

void namer_name_up_to(struct namer *namer, uint32_t frame_count)
{
    for (frame_id id = {namer->catalog->frame_count}; id.index < frame_count; id.index++) {
        const struct frame *frame = profile_frame(namer->catalog->profile, id);
        const struct named_module *module = frame->given ? NULL : ask_for_table(namer, frame->module);
        if (!module) {
            name_from_profile(namer, id, frame);
        } else if (module->state == TABLE_READY) {
            name_from_table(namer, id, module->binary);
        } else {
            g_array_append_val(module->waiting, id);
            catalog_name_frame(namer->catalog, id,
                               namer_function(namer, frame->module, PLACEHOLDER_NAME, FORM_LITERAL, NULL),
                               (struct frame_address){0});
        }
    }
}

bool namer_has_named(struct namer *namer, frame_id id)
{
    const struct frame *frame = profile_frame(namer->catalog->profile, id);
    return frame->given || ask_for_table(namer, frame->module)->state == TABLE_READY;
}
