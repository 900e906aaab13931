#include "binary/dwarf/labels.h"

#include "base/text.h"
#include "binary/dwarf/die.h"
#include "binary/dwarf/die_name.h"
#include "binary/function_name.h"
#include "binary/state/private_fields.h"
#include "binary/symbols/ambiguous.h"
#include "binary/symbols/clone_suffix.h"

/* Each one that is compared may need the DWARF of another unit. */
enum { MOST_NAMESAKES_COMPARED = 16 };

/* A function's entry, with the unit whose code it was found in. */
struct function_entry {
    struct dwarf_reader *reader;
    struct dwarf_unit *unit;
    Dwarf_Die die;
};

struct definition {
    const char *file; /* NULL when not known */
    uint32_t line;
    bool is_in_header;
};

static struct binary *binary_of(const struct function_entry *function)
{
    return function->reader->store->binary;
}

static bool find_entry(struct dwarf_reader *reader, uint64_t address, struct function_entry *function)
{
    struct dwarf_place place;
    *function = (struct function_entry){.reader = reader};
    if (!reader || !dwarf_place_find(&place, reader, address))
        return false;
    function->unit = place.unit;
    return dwarf_place_entry(&place, 0, &function->die);
}

/* Units reach one header by different paths, so only its base name counts. */
static struct definition definition_of(struct function_entry *function)
{
    const struct outline_line declared = die_defining_line(function->reader, function->unit, &function->die);
    Dwarf_Die declaration = die_declaration(&function->die), root;
    const char *source = dwarf_diecu(&declaration, &root, NULL, NULL) ? die_string(&root, DW_AT_name) : NULL;
    if (!declared.file)
        return (struct definition){0};
    const char *base = text_base_name(declared.file);
    const bool is_in_header = !source || strcmp(base, text_base_name(source)) != 0;
    return (struct definition){is_in_header ? base : declared.file, declared.line, is_in_header};
}

/* "util.c", and "util.c#2" for the next definition of the name in a file that is called so. `origins` has
 * each definition's origin, and how many definitions each name and base name have. */
static const char *origin_of(struct binary *binary, const char *name, struct definition definition)
{
    if (!definition.file)
        return NULL;
    struct ambiguous_symbols *ambiguous = binary->symbols.ambiguous;
    const int length = (int)name_stem_length(name);
    const char *base = text_base_name(definition.file);
    g_autofree char *key = g_strdup_printf("%u %.*s %s", definition.line, length, name, definition.file);
    HOLD_LOCK(&ambiguous->lock);
    const char *origin = g_hash_table_lookup(ambiguous->origins, key);
    if (origin)
        return origin;
    char *count_key = g_strdup_printf("count %.*s %s", length, name, base);
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(ambiguous->origins, count_key)) + 1;
    g_hash_table_insert(ambiguous->origins, count_key, GUINT_TO_POINTER(number));
    origin =
        name_pool_take(&binary->names, number == 1 ? g_strdup(base) : g_strdup_printf("%s#%u", base, number));
    g_hash_table_insert(ambiguous->origins, g_steal_pointer(&key), (char *)origin);
    return origin;
}

/* All the closures of a Rust function have one name. The first keeps it unless there are others. */
static void label_closure(struct function_entry *function, struct function_label *label)
{
    static const char ANONYMOUS[] = "{{closure}}";
    struct binary *binary = binary_of(function);
    const struct rust_closure closure = die_rust_closure(function->reader, &function->die);
    const struct definition definition = definition_of(function);
    label->discriminator = closure.numbers;
    if ((!closure.numbers && !closure.has_siblings) || !definition.file || binary->settings.keep_mangled)
        return;
    struct function_name name = function_name_parse(label->linkage_name, false);
    if (g_str_has_suffix(name.signature, ANONYMOUS)) {
        label->linkage_name = name_pool_add(&binary->names, name.signature);
        label->brief = name_pool_take(
            &binary->names,
            g_strdup_printf("%.*s{closure at %s:%u}", (int)(strlen(name.signature) - strlen(ANONYMOUS)),
                            name.signature, text_base_name(definition.file), definition.line));
    }
    function_name_deinit(&name);
}

/* gcc gives a static C++ function no linkage name, so then its identifier is looked for in the symbol's. */
static bool is_named_by(struct function_entry *function, const char *symbol)
{
    const char *name = die_function_name(function->reader, function->unit, &function->die);
    if (!name || name_is_mangled(name) || !name_is_mangled(symbol))
        return name && name_stem_length(symbol) == name_stem_length(name) &&
               strncmp(symbol, name, name_stem_length(name)) == 0;
    const char *plain = die_inherited_string(&function->die, DW_AT_name);
    if (!plain || g_str_has_prefix(plain, "operator") || *plain == '~')
        return plain;
    const int length = (int)strcspn(plain, "<");
    g_autofree char *identifier = g_strdup_printf("%d%.*s", length, length, plain);
    return strstr(symbol, identifier);
}

/* Of functions that were folded into one, the lines are those of the one that DWARF describes. */
static void choose_twin(struct function_entry *function, const struct ambiguous_symbol *symbol,
                        struct function_label *label)
{
    for (uint32_t i = 0; i < symbol->twin_count && !is_named_by(function, label->linkage_name); i++)
        if (is_named_by(function, symbol->twins[i].name))
            *label = (struct function_label){symbol->twins[i].name, .discriminator = symbol->twins[i].file};
}

static void refine_label(struct function_entry *function, const struct ambiguous_symbol *symbol,
                         struct function_label *label)
{
    choose_twin(function, symbol, label);
    if (name_is_rust_closure(label->linkage_name)) {
        label_closure(function, label);
        return;
    }
    const struct definition definition = definition_of(function);
    if (definition.file && symbol->is_renamed_static) {
        label->discriminator = NULL;
        label->origin = origin_of(binary_of(function), label->linkage_name, definition);
    } else if (definition.is_in_header && label->discriminator) {
        label->discriminator = origin_of(binary_of(function), label->linkage_name, definition);
    }
}

static const struct function_label *label_symbol(struct binary *binary, struct dwarf_reader *reader,
                                                 const struct symbol *symbol)
{
    struct ambiguous_symbol *ambiguous =
        ambiguous_symbols_find(binary->symbols.ambiguous, symbol->range.start);
    const struct function_label *known = ambiguous ? atomic_load(&ambiguous->label) : NULL;
    if (known)
        return known;
    struct function_label label = {symbol->linkage_name, .discriminator = symbol->discriminator};
    struct function_entry function;
    if (ambiguous && find_entry(reader, symbol->range.start, &function))
        refine_label(&function, ambiguous, &label);
    known = ambiguous_symbols_intern(binary->symbols.ambiguous, label);
    if (ambiguous)
        atomic_store(&ambiguous->label, known);
    return known;
}

bool binary_symbol_is_ambiguous(struct binary *binary, const struct symbol *symbol)
{
    if (binary->source.saved)
        return saved_label(binary->source.saved, symbol);
    return symbol->linkage_name && ambiguous_symbols_find(binary->symbols.ambiguous, symbol->range.start);
}

const struct function_label *binary_known_label(struct binary *binary, const struct symbol *symbol)
{
    if (binary->source.saved)
        return saved_label(binary->source.saved, symbol);
    struct ambiguous_symbol *ambiguous =
        ambiguous_symbols_find(binary->symbols.ambiguous, symbol->range.start);
    return ambiguous ? atomic_load(&ambiguous->label) : NULL;
}

const struct function_label *binary_label_symbol(struct binary *binary, const struct symbol *symbol)
{
    const struct function_label *label = binary_known_label(binary, symbol);
    if (label)
        return label;
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    label = label_symbol(binary, reader, symbol);
    dwarf_reader_return(reader);
    return label;
}

/* A function that DWARF does not describe may be this one. */
static bool may_be_defined_at(struct dwarf_reader *reader, uint64_t address, struct definition definition)
{
    struct function_entry other;
    const struct definition its =
        find_entry(reader, address, &other) ? definition_of(&other) : (struct definition){0};
    return !its.file || !definition.file ||
           (its.line == definition.line && strcmp(its.file, definition.file) == 0);
}

/* Those in the function's own unit go first: one file can be compiled twice. */
static const struct symbol_entry *find_among_namesakes(struct function_entry *function,
                                                       const GPtrArray *namesakes,
                                                       struct definition definition)
{
    for (int pass = 0, compared = 0; pass < 2; pass++) {
        for (guint i = 0; i < namesakes->len && compared < MOST_NAMESAKES_COMPARED; i++) {
            const struct symbol_entry *entry = namesakes->pdata[i];
            if ((dwarf_unit_find(function->reader, entry->range.start) == function->unit) != !pass)
                continue;
            if (may_be_defined_at(function->reader, entry->range.start, definition))
                return entry;
            compared++;
        }
    }
    return NULL;
}

/* Notes, once for each unit and reader, where each function that has code is declared. */
static uint64_t find_copy_in_unit(struct function_entry *function)
{
    GHashTable *copies = function->reader->copies;
    Dwarf_Die root, die;
    if (g_hash_table_add(copies, function->unit) &&
        dwarf_unit_root(function->reader, function->unit, &root) == ROOT_COMPLETE) {
        const struct function_table *table =
            dwarf_unit_functions(function->reader, function->unit, &root, SEARCH_NAMESPACES);
        for (size_t i = 0; i < table->ranges.count; i++) {
            const struct range_entry *range = &table->ranges.entries[i];
            if (dwarf_offdie(dwarf_cu_getdwarf(root.cu),
                             g_array_index(table->functions, struct dwarf_function, range->value).offset,
                             &die))
                g_hash_table_insert(copies, die_declaration(&die).addr, (void *)range);
        }
    }
    const struct range_entry *range = g_hash_table_lookup(copies, die_declaration(&function->die).addr);
    return range ? range->start : 0;
}

/* NULL for a function that C could have too, whose name must not depend on the language that includes it. */
static const struct function_label *label_cplusplus(struct function_entry *function, const char *name)
{
    struct binary *binary = binary_of(function);
    struct symbol symbol;
    const uint64_t copy = find_copy_in_unit(function);
    if (copy && binary_find_symbol(binary, copy, &symbol) && symbol.linkage_name &&
        is_named_by(function, symbol.linkage_name))
        return label_symbol(binary, function->reader, &symbol);
    const struct definition definition = definition_of(function);
    Dwarf_Attribute is_external;
    if (!strpbrk(name, ":<") &&
        (definition.is_in_header || die_inherited_attribute(&function->die, DW_AT_external, &is_external)))
        return NULL;
    const char *signature = die_function_signature(function->reader, function->unit, &function->die);
    const struct function_label label = {signature, name, .origin = origin_of(binary, signature, definition)};
    return ambiguous_symbols_intern(binary->symbols.ambiguous, label);
}

static const struct function_label *label_inlined(struct function_entry *function, const char *name)
{
    struct binary *binary = binary_of(function);
    struct function_label label = {.linkage_name = name};
    if (name_is_rust_closure(name)) {
        label_closure(function, &label);
        return ambiguous_symbols_intern(binary->symbols.ambiguous, label);
    }
    const struct function_label *cplusplus =
        die_lacks_linkage_name(&function->die) ? label_cplusplus(function, name) : NULL;
    if (cplusplus)
        return cplusplus;
    const GPtrArray *namesakes =
        ambiguous_symbols_named(binary->symbols.ambiguous, &binary->symbols.functions, name);
    const struct definition definition = definition_of(function);
    const struct symbol_entry *own = namesakes ? find_among_namesakes(function, namesakes, definition) : NULL;
    if (own)
        return label_symbol(binary, function->reader,
                            &(struct symbol){own->name, own->discriminator, .range = own->range});
    /* A symbol that needs no label has no origin to be told apart by. */
    *(namesakes ? &label.discriminator : &label.origin) = origin_of(binary, name, definition);
    return ambiguous_symbols_intern(binary->symbols.ambiguous, label);
}

const struct function_label *dwarf_place_label(const struct dwarf_place *place, uint32_t scope)
{
    struct binary *binary = place->reader->store->binary;
    const char *name = dwarf_place_name(place, scope);
    const struct function_label *label = atomic_load(&place->tree->scopes[scope].label);
    Dwarf_Die instance;
    struct function_entry function = {place->reader, .unit = place->unit};
    if (label || !name || (name_is_unique(name) && !name_is_rust_closure(name)) ||
        binary_name_is_literal(binary, name) || !dwarf_place_entry(place, scope, &instance) ||
        !die_follow(&instance, DW_AT_abstract_origin, &function.die))
        return label;
    binary_load_symbols(binary);
    label = g_hash_table_lookup(place->reader->labels, function.die.addr);
    if (!label && binary->symbols.ambiguous) {
        label = label_inlined(&function, name);
        g_hash_table_insert(place->reader->labels, function.die.addr, (void *)label);
    }
    atomic_store(&place->tree->scopes[scope].label, label);
    return label;
}
