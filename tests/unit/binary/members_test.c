/* The members that memory operands are said to be. */
#include "binary/code/memory_operand.h"
#include "tests/support/specimen.h"
#include "tests/support/unit.h"

static void check_members(struct specimen *specimen, const char *function, const char *expected)
{
    for (enum assembly_syntax syntax = SYNTAX_ATT; syntax <= SYNTAX_INTEL; syntax++) {
        g_autoptr(GArray) instructions = specimen_disassemble(specimen, function, syntax);
        g_autoptr(GString) members = g_string_new(NULL);
        for (unsigned index = 0; index < instructions->len; index++) {
            const char *member = g_array_index(instructions, struct instruction, index).member;
            if (member)
                g_string_append_printf(members, members->len ? " %s" : "%s", member);
        }
        assert_string_equal(members->str, expected);
    }
}

static struct specimen *build(const char *compiler, const char *source)
{
    specimen_require_x86_64();
    g_autofree char *command = g_strdup_printf("%s -g $PROGRAMS/%s -o program", compiler, source);
    return specimen_new(command);
}

static void check_optimized(const char *compiler)
{
    struct specimen *specimen = build(compiler, "variables.c");
    check_members(specimen, "read_weight", "c->weight");
    check_members(specimen, "write_height", "c->size.height");
    check_members(specimen, "read_slot", "c->slot");
    check_members(specimen, "read_third", "c->counts[2]");
    check_members(specimen, "read_layers", "c->layers");
    check_members(specimen, "copy_size", "from->size to->size");
    check_members(specimen, "read_next", "c->next");
    check_members(specimen, "ships", "item->weight each->next");
    check_members(specimen, "read_colour", ""); /* its byte has two bit fields */
    check_members(specimen, "read_union", "");
    check_members(specimen, "read_indexed", "");
    check_members(specimen, "take_address", "");
    check_members(specimen, "copy_pair", "");
    specimen_free(specimen);
}

UNIT_TEST(pointers_in_registers)
{
    check_optimized("gcc -O2");
    check_optimized("gcc -O2 -gdwarf-4 -gsplit-dwarf");
    check_optimized("clang -O2");
}

static void check_unoptimized(const char *compiler)
{
    struct specimen *specimen = build(compiler, "variables.c");
    check_members(specimen, "read_slot", "c->slot");
    check_members(specimen, "read_next", "c->next");
    check_members(specimen, "read_indexed", "");
    check_members(specimen, "take_address", "");
    specimen_free(specimen);
}

UNIT_TEST(pointers_just_loaded_from_their_slots)
{
    check_unoptimized("gcc -O0");
    check_unoptimized("clang -O0");
}

UNIT_TEST(bases_and_references)
{
    struct specimen *specimen = build("g++ -O2", "members.cpp");
    check_members(specimen, "_ZNK5depot6Parcel7heavierERKS0_", "other.weight this->weight");
    check_members(specimen, "_ZNK5depot6Parcel8identifyEv", "this->id");
    specimen_free(specimen);
}

UNIT_TEST(x86_operands)
{
    static const char *const uncertain[] = {
        "lea rax,[rdi+0x8]",
        "mov rax,QWORD PTR [rdi+rsi*1]",
        "mov rax,QWORD PTR [rdi*8+0x8]",
        "mov rax,QWORD PTR fs:[rdi]",
        "mov eax,DWORD PTR [edi]",
        "nop DWORD PTR [rax+0x0]",
        "prefetcht0 BYTE PTR [rdi]",
        "bt QWORD PTR [rdi],rax",
        "movs QWORD PTR es:[rdi],QWORD PTR ds:[rsi]",
    };
    struct memory_access access = {0};
    for (size_t index = 0; index < G_N_ELEMENTS(uncertain); index++)
        assert_false(memory_operand_parse_x86_64(uncertain[index], &access));
    assert_true(memory_operand_parse_x86_64("mov ax,WORD PTR [r12-0x10]", &access));
    assert_true(access.base == 12 && access.displacement == -16 && access.size == 2 && !access.loads_pointer);
}

UNIT_TEST(aarch64_operands)
{
    struct memory_access access = {0};
    assert_false(memory_operand_parse_aarch64("ldr x0, [x1, x2, lsl #3]", &access));
    assert_false(memory_operand_parse_aarch64("prfm pldl1keep, [x1]", &access));
    assert_true(memory_operand_parse_aarch64("stp w1, w2, [x19, #-8]!", &access));
    assert_true(access.base == 19 && access.displacement == -8 && access.size == 8);
    assert_true(memory_operand_parse_aarch64("ldr x3, [sp], #16", &access));
    assert_true(access.base == 31 && access.displacement == 0 && access.loads_pointer &&
                access.destination == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_in_registers), cmocka_unit_test(pointers_just_loaded_from_their_slots),
        cmocka_unit_test(bases_and_references),  cmocka_unit_test(x86_operands),
        cmocka_unit_test(aarch64_operands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
