#include "binary/build_checks/optimization.h"

#include "binary/dwarf/die.h"
#include "binary/dwarf/producer.h"

/* Even unoptimized Rust inlines a little, and keeps a few values in registers. */
enum { ENOUGH_VARIABLES = 500, STACK_SLOTS_FOR_EACH_OTHER = 2 };

/* Without optimization, every variable lives in one stack slot for as long as its function runs. */
struct evidence {
    unsigned stack_parameters;
    unsigned stack_variables;
    unsigned elsewhere;
    bool describes_calls;
};

static void weigh_variable(Dwarf_Die *variable, struct evidence *evidence)
{
    Dwarf_Attribute location;
    Dwarf_Block expression;
    if (!dwarf_attr(variable, DW_AT_location, &location))
        return;
    const bool is_single = dwarf_formblock(&location, &expression) == 0 && expression.length;
    const uint8_t first = is_single ? expression.data[0] : 0;
    if (first == DW_OP_fbreg && dwarf_tag(variable) == DW_TAG_formal_parameter)
        evidence->stack_parameters++;
    else if (first == DW_OP_fbreg)
        evidence->stack_variables++;
    else if (!is_single || (first >= DW_OP_reg0 && first <= DW_OP_reg31) || first == DW_OP_regx)
        evidence->elsewhere++;
}

static struct evidence gather_evidence(Dwarf_Die *root)
{
    struct evidence evidence = {0};
    struct die_walk walk;
    for (die_walk_init(&walk, root); die_walk_next(&walk);) {
        const int tag = dwarf_tag(&walk.die);
        walk.enter = tag_may_hold_functions(tag);
        if (tag == DW_TAG_formal_parameter || tag == DW_TAG_variable)
            weigh_variable(&walk.die, &evidence);
        else if (tag == DW_TAG_subprogram)
            evidence.describes_calls |= dwarf_hasattr(&walk.die, DW_AT_call_all_calls) ||
                                        dwarf_hasattr(&walk.die, DW_AT_GNU_all_call_sites);
        if (evidence.stack_parameters + evidence.stack_variables + evidence.elsewhere >= ENOUGH_VARIABLES)
            break;
    }
    die_walk_deinit(&walk);
    return evidence;
}

static bool looks_unoptimized(Dwarf_Die *root, const char *producer)
{
    const struct evidence evidence = gather_evidence(root);
    const unsigned in_stack = evidence.stack_parameters + evidence.stack_variables;
    /* clang describes calls exactly when it optimizes. */
    if (strstr(producer, "clang") && !strstr(producer, "rustc"))
        return in_stack && !evidence.elsewhere && !evidence.describes_calls;
    /* Arrays and volatile variables stay in the stack at any level, but parameters do not. */
    return evidence.stack_parameters && in_stack > STACK_SLOTS_FOR_EACH_OTHER * evidence.elsewhere;
}

static bool judge_unit(struct dwarf_reader *reader, const struct dwarf_unit *unit)
{
    Dwarf_Die root;
    if (dwarf_unit_root(reader, unit, &root) != ROOT_COMPLETE)
        return false;
    const char *producer = die_string(&root, DW_AT_producer);
    if (!producer)
        return false;
    const enum optimization told = producer_optimization(producer);
    return told == OPTIMIZATION_NOT_TOLD ? looks_unoptimized(&root, producer) : told == OPTIMIZATION_OFF;
}

bool unit_is_unoptimized(struct dwarf_reader *reader, struct dwarf_unit *unit)
{
    if (atomic_load(&unit->verdict) == UNIT_NOT_JUDGED)
        atomic_store(&unit->verdict, judge_unit(reader, unit) ? UNIT_UNOPTIMIZED : UNIT_SOUND);
    return atomic_load(&unit->verdict) == UNIT_UNOPTIMIZED;
}
