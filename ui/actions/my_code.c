#include "ui/actions/my_code.h"

#include "ui/actions/filtering.h"

enum { MOST_FOLDERS = 5 };

struct move {
    enum filter_kind kind;
    char name[];
};

static bool say_what_is_mine(struct model *model)
{
    if (model->result->my_code)
        model_say(model, "%s", model->result->my_code);
    return model->result->my_code != NULL;
}

void my_code_toggle(struct model *model)
{
    const bool turns_on = !scope_find_filter(&model->request.query.scope, FILTER_MY_CODE);
    /* A library's row is about to go, and whatever takes its place there would mean nothing. */
    if (turns_on && model_row(model) && !model_row_is_mine(model, model_row_index(model)))
        row_cursor_to_top(model_cursor(model));
    filtering_replace(model, FILTER_MY_CODE, turns_on ? filter_parse("my-code", NULL, NULL) : NULL);
    node_path_deinit(&model->request.position.zoom);
    model->when_answered = turns_on ? say_what_is_mine : NULL;
}

static void make_move(struct model *model, const void *choice)
{
    const struct move *move = choice;
    filtering_add(model, filter_new_module(move->kind, move->name));
    model_say(model, "to keep this, put `%s = %s` under [defaults] in the config file",
              move->kind == FILTER_MINE ? "mine" : "not-mine", move->name);
}

static void offer(struct overlay *overlay, enum filter_kind kind, const char *what, const char *name)
{
    struct move *move = g_malloc(sizeof *move + strlen(name) + 1);
    move->kind = kind;
    memcpy(move->name, name, strlen(name) + 1);
    g_ptr_array_add(overlay->storage, move);
    overlay_add(overlay, what, "%s", name)->choice = move;
    if (overlay->selected == NO_LINE)
        overlay->selected = (int)overlay->lines->len - 1;
}

static void offer_moves(struct model *model, const struct row *row)
{
    struct overlay *overlay = &model->overlay;
    const struct row_details *details = model_details(model, model_row_index(model));
    const bool is_mine = model_row_is_mine(model, model_row_index(model));
    const enum filter_kind kind = is_mine ? FILTER_NOT_MINE : FILTER_MINE;
    g_autofree char *heading =
        g_strdup_printf(is_mine ? "%s is yours. Choose what is not:" : "%s is not yours. Choose what is:",
                        row->is_named_by_function ? row->short_name : row->function_name);
    overlay_add_heading(overlay, heading);
    g_autofree char *folder = details && details->file ? g_strdup(details->file) : NULL;
    char *slash = folder ? strrchr(folder, '/') : NULL;
    for (int count = 0; slash && slash > folder && count < MOST_FOLDERS; count++) {
        *slash = '\0';
        if (!g_str_has_suffix(folder, "."))
            offer(overlay, kind, "folder", folder);
        slash = strrchr(folder, '/');
    }
    offer(overlay, kind, "module", row->function_module);
}

static bool open_rule(struct model *model)
{
    const struct row *row = model_row(model);
    const bool has_function = row && row->has_function;
    if (!model->result->my_code || (has_function && !model_location(model, model_row_index(model))))
        return false;
    overlay_open(&model->overlay, "Your code");
    model->overlay.choose = has_function ? make_move : NULL;
    overlay_add(&model->overlay, "", "%s", model->result->my_code);
    if (has_function)
        offer_moves(model, row);
    model->request.wants_all_lines = false;
    return true;
}

void my_code_show_rule(struct model *model)
{
    model->request.wants_all_lines = true;
    model->when_answered = open_rule;
}
