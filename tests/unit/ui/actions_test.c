/* Views refer to actions by name, which the compiler cannot check. */
#include "tests/support/unit.h"
#include "ui/actions/actions.h"
#include "ui/screen.h"

static struct keymap keymap;

static void check_names(const struct view_class *class)
{
    for (const struct view_action *own = class->actions; own->name; own++)
        if (!keymap_action(&keymap, own->name))
            fail_msg("there is no action named %s", own->name);
    /* A view whose hints depend on its state has none here. The screen tests read those. */
    g_auto(GStrv) hints = g_strsplit(class->hints ? class->hints : "", " ", -1);
    for (char **hint = hints; *hint; hint++) {
        g_auto(GStrv) parts = g_strsplit(*hint, ":", 2);
        if (!parts[0] || !parts[1] || !keymap_action(&keymap, parts[0]))
            fail_msg("the hint '%s' is not ACTION:WORD", *hint);
    }
}

UNIT_TEST(every_view_has_a_row_and_names_only_actions_that_exist)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new();
    const struct browser_settings settings = {
        .query = query_default(), .keymap = &keymap, .mistakes = mistakes};
    struct model model;
    model_init(&model, &settings);
    for (int view = 0; view < VIEW_COUNT; view++) {
        assert_non_null(model.views[view]);
        check_names(model.views[view]);
    }
    struct screen screen;
    screen_init(&screen, &model);
    check_names(screen.source.class);
    check_names(screen.side_list.class);
    check_names(screen.overlay.class);
    screen_deinit(&screen);
    model_deinit(&model);
}

UNIT_TEST(no_two_actions_share_a_default_key)
{
    for (const struct action *action = actions; action->name; action++) {
        g_autofree char *keys = keymap_describe(&keymap, action, G_MAXUINT);
        assert_string_equal(keys, action->keys);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_has_a_row_and_names_only_actions_that_exist),
        cmocka_unit_test(no_two_actions_share_a_default_key),
    };
    keymap_init_default(&keymap);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    keymap_deinit(&keymap);
    return failures;
}
