#include "binary/variables.h"

#include "tests/support/specimen.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <string.h>

#define assert_matches(text, pattern)                                                                        \
    do {                                                                                                     \
        if (!g_regex_match_simple(pattern, text, 0, 0))                                                      \
            fail_msg("\"%s\" does not match %s", text, pattern);                                             \
    } while (0)

static struct specimen *build(const char *compiler, const char *source)
{
    specimen_require_x86_64();
    g_autofree char *command = g_strdup_printf("%s $PROGRAMS/%s -o program", compiler, source);
    return specimen_new(command);
}

static struct variable_scopes variables_at(struct specimen *specimen, uint64_t address)
{
    return binary_variables(specimen->binary, address, &specimen->arena);
}

static struct variable find_variable(struct variable_scopes scopes, const char *name)
{
    for (uint32_t scope = 0; scope < scopes.count; scope++)
        for (uint32_t index = 0; index < scopes.scopes[scope].variable_count; index++)
            if (strcmp(scopes.scopes[scope].variables[index].name, name) == 0)
                return scopes.scopes[scope].variables[index];
    fail_msg("no variable %s", name);
    return (struct variable){.location = ""};
}

static void check_type(struct variable_scopes scopes, const char *name, const char *type,
                       const char *real_type)
{
    assert_string_equal(find_variable(scopes, name).type, type);
    if (real_type)
        assert_string_equal(find_variable(scopes, name).real_type, real_type);
}

static void check_types(struct variable_scopes scopes)
{
    check_type(scopes, "count", "size_t", "unsigned long, unsigned 64-bit");
    check_type(scopes, "names", "const char *const *", "const char *const *, pointer 64-bit");
    check_type(scopes, "compare", "int (*)(const void *, long, ...)", NULL);
    check_type(scopes, "words", "const char *[4]", "const char *[4], 32 bytes");
    check_type(scopes, "row", "int (*)[3]", NULL);
    check_type(scopes, "handlers", "void (*[2])(void)", NULL);
    check_type(scopes, "grid", "int8_t[2][3]", "signed char[2][3], 6 bytes");
    check_type(scopes, "side", "enum side", "enum side, signed 32-bit");
    check_type(scopes, "both", "pair *", "pair *, pointer 64-bit");
    check_type(scopes, "ratio", "double", "double, floating 64-bit");
    assert_matches(find_variable(scopes, "fixed").type, "^char \\*(const volatile|volatile const)$");
}

static void check_layout(struct variable variable, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t index = 0; index < variable.member_count; index++) {
        const struct type_member *member = &variable.members[index];
        g_string_append_printf(text, "%*s%s %s %" PRIu64 "+%" PRIu64, (int)member->depth, "", member->type,
                               member->name ? member->name : "-", member->offset, member->size);
        if (member->bit_size)
            g_string_append_printf(text, " %u:%u", member->bit_offset, member->bit_size);
        g_string_append_c(text, '\n');
    }
    assert_string_equal(text->str, expected);
}

static const char crate_layout[] = "long weight 0+8\n"
                                   "struct extent size 8+8\n"
                                   "union {...} - 16+4\n"
                                   " int code 16+4\n"
                                   " float ratio 16+4\n"
                                   "struct {...} - 20+4\n"
                                   " short shelf 20+2\n"
                                   " short slot 22+2\n"
                                   "unsigned int fragile 24+4 0:1\n"
                                   "unsigned int colour 24+4 1:7\n"
                                   "unsigned int layers 25+4 0:8\n"
                                   "int[4] counts 28+16\n"
                                   "struct crate * next 48+8\n";

/* The slot must be the one that the prologue stores the parameter in. */
static void check_slot(struct specimen *specimen, struct variable first_parameter)
{
    assert_true(first_parameter.is_parameter && g_str_has_prefix(first_parameter.location, "stack [rbp-"));
    const uint64_t depth = g_ascii_strtoull(first_parameter.location + strlen("stack [rbp-"), NULL, 10);
    g_autofree char *store = g_strdup_printf("mov    %%rdi,-0x%" PRIx64 "(%%rbp)", depth);
    g_autoptr(GArray) instructions = specimen_disassemble(specimen, "declares", SYNTAX_ATT);
    unsigned matches = 0;
    for (unsigned index = 0; index < instructions->len; index++)
        matches += strcmp(g_array_index(instructions, struct instruction, index).text, store) == 0;
    assert_int_equal(matches, 1);
}

static void check_unoptimized(const char *compiler)
{
    struct specimen *specimen = build(compiler, "variables.c");
    const struct address_range range = specimen_find(specimen, "declares");
    const struct variable_scopes scopes = variables_at(specimen, (range.start + range.end) / 2);
    assert_int_equal(scopes.count, 1);
    assert_string_equal(scopes.scopes[0].function, "declares");
    assert_int_equal(scopes.scopes[0].variable_count, 14);
    check_types(scopes);
    check_layout(find_variable(scopes, "crate"), crate_layout);
    check_layout(find_variable(scopes, "both"), "long first 0+8\nlong second 8+8\n");
    check_slot(specimen, find_variable(scopes, "count"));
    assert_matches(find_variable(scopes, "calls").location, "^static \\[0x[0-9a-f]{4,}\\]$");
    assert_string_equal(find_variable(scopes, "depth").location, "thread-local");
    assert_int_equal(find_variable(scopes, "row").live_ranges[0].range.end, range.end);
    specimen_free(specimen);
}

UNIT_TEST(types_and_slots_of_unoptimized_code)
{
    check_unoptimized("gcc -g -O0");
    check_unoptimized("gcc -gdwarf-4 -fdebug-types-section -O0");
    check_unoptimized("clang -g -O0");
    check_unoptimized("clang -gdwarf-4 -O0");
}

static uint64_t find_member_use(struct specimen *specimen, const char *function, const char *member)
{
    g_autoptr(GArray) instructions = specimen_disassemble(specimen, function, SYNTAX_ATT);
    for (unsigned index = 0; index < instructions->len; index++)
        if (g_strcmp0(g_array_index(instructions, struct instruction, index).member, member) == 0)
            return g_array_index(instructions, struct instruction, index).address;
    fail_msg("%s does not use %s", function, member);
    return 0;
}

/* gcc puts the locals of an inlined function in a block, and clang does not. */
static void check_nesting(struct variable_scopes scopes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct variable_scope *scope = scopes.scopes; scope < scopes.scopes + scopes.count; scope++) {
        g_string_append_printf(text, "%s%s%s:", scope->function, scope->inlined ? " inlined" : "",
                               scope->is_block ? " block" : "");
        for (uint32_t index = 0; index < scope->variable_count; index++)
            g_string_append_printf(text, " %s", scope->variables[index].name);
        g_string_append(text, "; ");
    }
    assert_matches(
        text->str,
        "^(weigh inlined block: scaled; weigh inlined: item factor|weigh inlined: item factor scaled); "
        "ships block: each; ships: cargo trips( offset| rate| buffer){3}; $");
}

static void check_inlined_place(struct variable_scopes scopes, uint64_t entry)
{
    check_nesting(scopes);
    assert_matches(find_variable(scopes, "item").location, "^register r");
    assert_string_equal(find_variable(scopes, "factor").location, "constant 3");
    assert_string_equal(find_variable(scopes, "offset").location, "constant -4");
    assert_string_equal(find_variable(scopes, "rate").location, "constant 1.5");
    assert_matches(find_variable(scopes, "buffer").location, "^stack \\[rsp(\\+\\d+)?\\]$");
    assert_string_equal(find_variable(scopes, "scaled").location, "optimized out");
    assert_false(find_variable(scopes, "scaled").is_available);
    const struct variable trips = find_variable(scopes, "trips");
    assert_string_equal(trips.location, "value rsi@entry");
    assert_true(trips.is_available && trips.live_range_count == 2 &&
                trips.live_ranges[0].range.start == entry &&
                trips.live_ranges[0].range.end == trips.live_ranges[1].range.start);
    assert_string_equal(trips.live_ranges[0].location, "register rsi");
    check_layout(find_variable(scopes, "item"), crate_layout);
}

static void check_optimized(const char *compiler)
{
    struct specimen *specimen = build(compiler, "variables.c");
    check_inlined_place(variables_at(specimen, find_member_use(specimen, "ships", "item->weight")),
                        specimen_find(specimen, "ships").start);
    const struct variable_scopes scopes = variables_at(specimen, specimen_find(specimen, "add_pair").start);
    assert_string_equal(find_variable(scopes, "both").location,
                        "register rdi (8 bytes), register rsi (8 bytes)");
    specimen_free(specimen);
}

UNIT_TEST(gcc_optimized)
{
    check_optimized("gcc -g -O2");
    check_optimized("gcc -gdwarf-4 -O2");
    check_optimized("gcc -g -O2 -flto");
}

UNIT_TEST(clang_optimized)
{
    check_optimized("clang -g -O2");
    check_optimized("clang -gdwarf-4 -O2");
}

UNIT_TEST(split_dwarf)
{
    check_optimized("gcc -g -O2 -gsplit-dwarf");
    check_optimized("gcc -gdwarf-4 -O2 -gsplit-dwarf");
    check_optimized("clang -g -O2 -gsplit-dwarf");
}

UNIT_TEST(cpp_types)
{
    struct specimen *specimen = build("g++ -g -O2", "members.cpp");
    const struct variable_scopes scopes = variables_at(specimen, specimen_find(specimen, "compare").start);
    check_type(scopes, "left", "Parcel &&", NULL);
    check_type(scopes, "field", "int Parcel::*", NULL);
    check_layout(find_variable(scopes, "left"), "Item - 0+8\n Tag - 0+1\n long id 0+8\nint weight 8+4\n");
    specimen_free(specimen);
}

UNIT_TEST(go_slots_and_types)
{
    specimen_require_x86_64();
    struct specimen *specimen =
        specimen_new("GOCACHE=$PWD/cache go build -gcflags=-N -o program $PROGRAMS/tally.go");
    const struct address_range range = specimen_find(specimen, "main.add");
    const struct variable_scopes scopes = variables_at(specimen, (range.start + range.end) / 2);
    check_type(scopes, "t", "*main.tally", NULL);
    check_layout(find_variable(scopes, "t"), "int64 total 0+8\n[]int32 steps 8+24\n");
    assert_matches(find_variable(scopes, "sum").location, "^stack \\[rsp(\\+\\d+)?\\]$");
    specimen_free(specimen);
}

UNIT_TEST(aarch64_registers)
{
    struct specimen *specimen =
        specimen_new("aarch64-linux-gnu-gcc -g -O2 -nostdlib -static $PROGRAMS/branches.c -o program");
    const struct variable_scopes scopes =
        variables_at(specimen, specimen_find(specimen, "reads_steps").start);
    assert_string_equal(find_variable(scopes, "tally").location, "register x0");
    specimen_free(specimen);
}

UNIT_TEST(nothing_without_dwarf)
{
    struct specimen *specimen = build("gcc -O2", "variables.c");
    assert_int_equal(variables_at(specimen, specimen_find(specimen, "ships").start).count, 0);
    specimen_free(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_and_slots_of_unoptimized_code),
        cmocka_unit_test(gcc_optimized),
        cmocka_unit_test(clang_optimized),
        cmocka_unit_test(split_dwarf),
        cmocka_unit_test(cpp_types),
        cmocka_unit_test(go_slots_and_types),
        cmocka_unit_test(aarch64_registers),
        cmocka_unit_test(nothing_without_dwarf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
