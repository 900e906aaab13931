#include "symbolize/symbolizer.h"

#include "analysis/symbols/renaming.h"
#include "binary/symbols/clone_suffix.h"

enum table_state { TABLE_UNASKED, TABLE_LOADING, TABLE_READY };

struct named_module {
    enum table_state state;
    struct binary *binary;
    uint32_t naming_revision; /* as the binary set counts */
    bool is_replaced;         /* the waiting frames have their lines from another binary */
    GArray *waiting;          /* frame_id, while its table loads */
};

struct unlabelled_frame {
    frame_id frame;
    struct binary *binary;
    struct symbol symbol;
};

struct label_job {
    struct job job;
    struct symbolizer *symbolizer;
    GArray *frames; /* struct unlabelled_frame */
};

struct table_job {
    struct job job;
    struct symbolizer *symbolizer;
    struct named_module *module;
};

void symbolizer_init(struct symbolizer *symbolizer, struct frame_symbols *symbols,
                     struct binary_set *binaries, struct worker_pool *workers, bool keep_mangled)
{
    *symbolizer = (struct symbolizer){
        symbols, binaries, workers, .unlabelled = g_array_new(FALSE, FALSE, sizeof(struct unlabelled_frame))};
    named_functions_init(&symbolizer->functions, symbols, keep_mangled);
    column_init(&symbolizer->modules, sizeof(struct named_module));
}

void symbolizer_deinit(struct symbolizer *symbolizer)
{
    column_deinit(&symbolizer->modules);
    named_functions_deinit(&symbolizer->functions);
    key_map_deinit(&symbolizer->callees);
    g_array_unref(symbolizer->unlabelled);
}

static function_id function_of_symbol(struct symbolizer *symbolizer, frame_id frame, struct binary *binary,
                                      const struct symbol *symbol)
{
    const module_id module = profile_frame(symbolizer->symbols->profile, frame)->module;
    if (!symbol->linkage_name)
        return named_functions_add_nameless(&symbolizer->functions, module, symbol->range.start);
    const char *discriminator = symbol->discriminator;
    if (!symbol->literal_name && binary_symbol_is_ambiguous(binary, symbol)) {
        const struct function_label *label = binary_known_label(binary, symbol);
        if (label)
            return named_functions_add_label(&symbolizer->functions, module, label);
        g_array_append_vals(symbolizer->unlabelled, &(struct unlabelled_frame){frame, binary, *symbol}, 1);
        /* A function keeps the name that it is added with, and a closure's label may have a better one. */
        discriminator = name_is_rust_closure(symbol->linkage_name) ? PLACEHOLDER_NAME : discriminator;
    }
    return named_functions_add(&symbolizer->functions, module, symbol->linkage_name,
                               symbol->literal_name ? FORM_LITERAL : FORM_LINKAGE, discriminator);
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
    at.is_inferred = frame->is_inferred;
    at.is_unplaced = frame->is_inferred && frame->inferred_place != INFERRED_AT_CALL;
    at.symbol_start = symbol.range.start;
    const function_id function = function_of_symbol(symbolizer, id, binary, &symbol);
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
            named_functions_add(&symbolizer->functions, frame->module, level->name,
                                level->style == NAME_PRINTED ? FORM_PRINTED : FORM_LITERAL, NULL),
            level->file, level->line};
    }
    frame_symbols_name_frame(symbolizer->symbols, id, levels->function,
                             (struct frame_address){.address = frame->place});
    frame_symbols_set_levels(symbolizer->symbols, id, levels, count);
}

static void find_labels(struct job *job)
{
    const GArray *frames = ((struct label_job *)job)->frames;
    for (guint i = 0; i < frames->len; i++) {
        const struct unlabelled_frame *frame = &g_array_index(frames, struct unlabelled_frame, i);
        binary_label_symbol(frame->binary, &frame->symbol);
    }
}

/* If a module's binary has been replaced meanwhile, its frames are named again anyway. */
static void use_labels(struct job *job, bool has_run)
{
    g_autofree struct label_job *labels = (struct label_job *)job;
    g_autoptr(GArray) frames = labels->frames;
    struct symbolizer *symbolizer = labels->symbolizer;
    symbolizer->tables_awaited--;
    for (guint i = 0; has_run && i < frames->len; i++) {
        const struct unlabelled_frame *frame = &g_array_index(frames, struct unlabelled_frame, i);
        const module_id id = profile_frame(symbolizer->symbols->profile, frame->frame)->module;
        const struct named_module *module = column_at(&symbolizer->modules, id.index);
        if (module->binary == frame->binary || !module->is_replaced)
            name_from_table(symbolizer, frame->frame, frame->binary);
    }
}

static void ask_for_labels(struct symbolizer *symbolizer)
{
    if (!symbolizer->unlabelled->len)
        return;
    const struct label_job job = {{find_labels, use_labels}, symbolizer, symbolizer->unlabelled};
    symbolizer->unlabelled = g_array_new(FALSE, FALSE, sizeof(struct unlabelled_frame));
    worker_pool_submit(symbolizer->workers, g_memdup2(&job, sizeof job), IN_TURN);
    symbolizer->tables_awaited++;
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
    ask_for_labels(table->symbolizer);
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
            frame_symbols_name_frame(symbolizer->symbols, id,
                                     named_functions_add(&symbolizer->functions, frame->module,
                                                         PLACEHOLDER_NAME, FORM_LITERAL, NULL),
                                     (struct frame_address){0});
        }
    }
    ask_for_labels(symbolizer);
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
