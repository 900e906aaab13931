#include "binary/function_name.h"

#include "tests/support/unit.h"

#include <glib.h>

struct example {
    const char *given;
    const char *brief;     /* NULL for the same as `given` */
    const char *signature; /* NULL for the same as `brief` */
};

static void check(struct function_name (*parse)(const char *, bool), bool keep_mangled,
                  const struct example *examples)
{
    for (const struct example *example = examples; example->given; example++) {
        struct function_name name = parse(example->given, keep_mangled);
        const char *brief = example->brief ? example->brief : example->given;
        assert_string_equal(name.brief, brief);
        assert_string_equal(name.signature, example->signature ? example->signature : brief);
        function_name_deinit(&name);
    }
}

UNIT_TEST(clones_and_versions_count_as_their_function)
{
    static const struct example examples[] = {
        {"sort.cold", "sort", NULL},
        {"sort.isra.0.cold", "sort", NULL},
        {"sort.part.12.constprop.3.lto_priv.0", "sort", NULL},
        {"sort.llvm.8812345678901234567", "sort", NULL},
        {"nested.1", "nested", NULL},
        {"memcpy@@GLIBC_2.14", "memcpy", NULL},
        {"memcpy@plt", NULL, NULL},
        {"main._omp_fn.1", NULL, NULL},
        {"engine.part", NULL, NULL},
        {".cold", NULL, NULL},
        {"@plt", NULL, NULL},
        {"", NULL, NULL},
        {0},
    };
    check(function_name_parse, false, examples);
}

UNIT_TEST(cxx_has_a_brief_name_and_a_signature)
{
    static const struct example examples[] = {
        {"_ZN4farm5weighEi", "farm::weigh", "farm::weigh(int)"},
        {"_ZN4farm5weighEd.cold", "farm::weigh", "farm::weigh(double)"},
        {"_ZNK4farm4Barn4sizeEv", "farm::Barn::size", "farm::Barn::size() const"},
        {"_Z3maxIiET_S0_S0_", "max<int>", "max<int>(int, int)"},
        {"_ZN4BarnC1Ev", "Barn::Barn", "Barn::Barn()"},
        {"_ZN4BarnC2Ev", "Barn::Barn", "Barn::Barn()"},
        {"_Z4nameB5cxx11v", "name", "name[abi:cxx11]()"},
        {"_Znwm@plt", "operator new@plt", "operator new(unsigned long)@plt"},
        {"_Znot_mangled", NULL, NULL},
        {0},
    };
    check(function_name_parse, false, examples);
}

UNIT_TEST(rust_loses_its_hash)
{
    static const struct example examples[] = {
        {"_ZN5tower5build17h0123456789abcdefE", "tower::build", NULL},
        {"_ZN5tower5build17h0123456789abcdefE.llvm.42", "tower::build", NULL},
        {"_ZN37_$LT$tower..Wall$u20$as$u20$Paint$GT$5paint17h0123456789abcdefE",
         "<tower::Wall as Paint>::paint", NULL},
        {"_RNvCs1234_5tower5build", "tower::build", NULL},
        {0},
    };
    check(function_name_parse, false, examples);
}

UNIT_TEST(mangling_can_be_kept)
{
    static const struct example examples[] = {
        {"_ZN4farm5weighEi.isra.0", "_ZN4farm5weighEi", NULL},
        {"_Znwm@plt", NULL, NULL},
        {0},
    };
    check(function_name_parse, true, examples);
    check(function_name_parse_printed, true, examples);
}

UNIT_TEST(printed_cxx_is_split)
{
    static const struct example examples[] = {
        {"farm::weigh(int)", "farm::weigh", "farm::weigh(int)"},
        {"Barn::size() const [clone .isra.0] [clone .cold]", "Barn::size", "Barn::size() const"},
        {"unsigned int max<unsigned int>(unsigned int)", "max<unsigned int>",
         "max<unsigned int>(unsigned int)"},
        {"Less::operator()(int, int) const", "Less::operator()", "Less::operator()(int, int) const"},
        {"operator<<(Out&, void (*)(int))", "operator<<", "operator<<(Out&, void (*)(int))"},
        {"(anonymous namespace)::step(int)", "(anonymous namespace)::step",
         "(anonymous namespace)::step(int)"},
        {"run()::{lambda(int)#1}::operator()(int)", "run()::{lambda(int)#1}::operator()",
         "run()::{lambda(int)#1}::operator()(int)"},
        {"operator new(unsigned long)@plt", "operator new@plt", "operator new(unsigned long)@plt"},
        {"_ZN4farm5weighEi", "farm::weigh", "farm::weigh(int)"},
        {"tower::build::h0123456789abcdef", "tower::build", NULL},
        {"sort.isra.0", "sort", NULL},
        {"memcpy@@GLIBC_2.14", "memcpy", NULL},
        {0},
    };
    check(function_name_parse_printed, false, examples);
}

UNIT_TEST(other_printed_names_stay_whole)
{
    static const char *const names[] = {
        "main.(*T).run",    "main.func1.2",     "libc.so.6", "worker.1",
        "Less::operator()", "step (app.py:12)", "JS:*go(x)", "java.lang.String.indexOf(int)",
        "user@host",        "(idle)",           ")",         "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        check(function_name_parse_printed, false, (const struct example[]){{.given = names[i]}, {0}});
}

UNIT_TEST(java_descriptors_are_decoded_unless_an_agent_wrote_them_for_people)
{
    static const struct example examples[] = {
        {"Ljava/lang/String;indexOf([CI)I", "java.lang.String.indexOf",
         "java.lang.String.indexOf(char[], int)"},
        {"Lshop/Cart;.add(Ljava/lang/String;I)V", NULL, NULL},
        {"Lshop/Cart;::add(I)V", NULL, NULL},
        {"Lshop/Cart;add(Q)V", NULL, NULL},
        {0},
    };
    check(function_name_parse_literal, false, examples);
}

UNIT_TEST(ocaml_names_are_decoded)
{
    check(function_name_parse, false,
          (const struct example[]){
              {"camlStdlib__List__map_123", "Stdlib.List.map_123", NULL}, {"caml_alloc", NULL, NULL}, {0}});
}

UNIT_TEST(a_signature_that_expands_without_bound_is_left_out)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    g_autoptr(GString) name = g_string_new("_Z1f1PIiiE");
    for (size_t i = 0; digits[i]; i++)
        g_string_append_printf(name, "S_IS%c_S%c_E", digits[i], digits[i]);
    check(function_name_parse, false, (const struct example[]){{name->str, "f", NULL}, {0}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clones_and_versions_count_as_their_function),
        cmocka_unit_test(cxx_has_a_brief_name_and_a_signature),
        cmocka_unit_test(rust_loses_its_hash),
        cmocka_unit_test(mangling_can_be_kept),
        cmocka_unit_test(printed_cxx_is_split),
        cmocka_unit_test(other_printed_names_stay_whole),
        cmocka_unit_test(java_descriptors_are_decoded_unless_an_agent_wrote_them_for_people),
        cmocka_unit_test(ocaml_names_are_decoded),
        cmocka_unit_test(a_signature_that_expands_without_bound_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
