#include "ui/model/model.h"

enum { FIRST_PANE_PERCENT = 50 };

void model_init(struct model *model, const struct browser_settings *settings)
{
    *model = (struct model){
        .settings = settings,
        .request = {.query = settings->query,
                    .sought_name = settings->around,
                    .pane.options = {.syntax = settings->syntax,
                                     .never_lacks_text = true,
                                     .shows_changes = true}},
        .values = settings->values,
        .decays = true,
        .pane.percent = FIRST_PANE_PERCENT,
    };
    for (const struct action *action = settings->keymap->actions; action->name; action++) {
        const struct view_class *class = action->view;
        if (class)
            model->views[class->view] = class;
        if (class && class->first_fold)
            folds_set(&model->navigation.positions[class->view].folds, ROOT_PATH, class->first_fold);
    }
    model_restore_position(model, &model->navigation.positions[model_view(model)]);
    if (settings->first_message)
        model_say(model, "%s", settings->first_message);
    else if (settings->mistakes->len)
        model_say(model, "%s", (const char *)g_ptr_array_index(settings->mistakes, 0));
}

void model_deinit(struct model *model)
{
    g_clear_pointer(&model->result, result_free);
    model_clear_row_search(model);
    request_deinit(&model->request);
    for (int view = 0; view < VIEW_COUNT; view++)
        tree_position_deinit(&model->navigation.positions[view]);
    g_clear_pointer(&model->history, g_array_unref);
    g_clear_pointer(&model->list_search.pattern, g_regex_unref);
    g_queue_clear_full(&model->exports.paths, g_free);
    g_free(model->exports.taken);
    g_free(model->exports.outcome);
    prompt_close(&model->prompt);
    overlay_close(&model->overlay);
    g_free(model->message);
}

void model_say(struct model *model, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(model->message);
    model->message = message;
}

const struct listing *model_listing(const struct model *model)
{
    return model->result ? model->result->listing : NULL;
}

const struct event *model_event(const struct model *model)
{
    const struct listing *listing = model_listing(model);
    return listing ? summary_event(&model->result->snapshot->summary, listing->event) : NULL;
}

const struct row *model_row(const struct model *model)
{
    const struct listing *listing = model_listing(model);
    const uint32_t index = model_row_index(model);
    return listing && index < listing->rows->len ? listing_row(listing, index) : NULL;
}

const struct annotated_code *model_code(const struct model *model)
{
    return model->result && model->request.pane.is_open ? model->result->code : NULL;
}

const struct annotated_line *model_code_line(const struct model *model)
{
    const struct annotated_code *code = model_code(model);
    return code && model->pane.lines.cursor < code->lines->len
               ? annotated_code_line(code, model->pane.lines.cursor)
               : NULL;
}

const struct row *model_function_row(struct model *model)
{
    const struct row *row = model_row(model);
    if (row && row->has_function)
        return row;
    model_say(model, row ? "this row is not one function" : "no function is selected in this view");
    return NULL;
}

const struct row_details *model_details(const struct model *model, uint32_t index)
{
    const struct result *result = model->result;
    const uint32_t offset = index - result->first_detailed;
    return offset < result->details->len ? &g_array_index(result->details, struct row_details, offset) : NULL;
}

const char *model_location(const struct model *model, uint32_t index)
{
    return model_details(model, index) ? model_details(model, index)->location : NULL;
}

bool model_row_is_mine(const struct model *model, uint32_t index)
{
    const struct row_details *details = model_details(model, index);
    return details ? details->is_mine : listing_row(model_listing(model), index)->is_mine;
}

bool model_has_inline_frames(const struct model *model)
{
    return query_scope(&model->request.query).inline_frames;
}

unsigned model_count_notes(const struct model *model)
{
    return model->settings->mistakes->len +
           (model->result && model->result->notes ? model->result->notes->items->len : 0);
}

unsigned model_count_filters(const struct model *model)
{
    const struct scope *scope = &model->request.query.scope;
    unsigned count = 0;
    for (uint32_t i = 0; i < scope->filter_count; i++)
        count += scope->filters[i]->effect != DECIDES_MY_CODE;
    return count;
}

char *model_key_of(const struct model *model, const char *action_name)
{
    const struct keymap *keymap = model->settings->keymap;
    return keymap_describe(keymap, keymap_action(keymap, action_name), 1);
}

void model_select_row(struct model *model, uint32_t index)
{
    const struct listing *listing = model_listing(model);
    if (!listing || index >= listing->rows->len)
        return;
    if (node_path_end(&model_cursor(model)->path) != listing_row(listing, index)->path)
        model->request.pane.landing_file = NULL;
    row_cursor_select(model_cursor(model), listing, index);
}

void model_pin_cursor(struct model *model)
{
    if (model_row(model))
        model_select_row(model, model_row_index(model));
}

void model_restore_position(struct model *model, const struct tree_position *position)
{
    /* The index is into the rows on the screen, which stay until the answer comes. */
    const uint32_t row = model_row_index(model);
    tree_position_assign(&model->request.position, position);
    model_cursor(model)->row = row;
}

void model_show_view(struct model *model, enum view view)
{
    struct tree_position *left = &model->navigation.positions[model_view(model)];
    tree_position_assign(left, &model->request.position);
    tree_position_assign(&model->request.position, &model->navigation.positions[view]);
    struct row_cursor *cursor = model_cursor(model);
    cursor->row = 0;
    cursor->has_function = left->cursor.has_function;
    cursor->function = left->cursor.function;
    model->request.query.shape.view = view;
    model->focus = FOCUS_VIEW;
    model->pane.fills_screen = false;
    model->navigation.is_picking_threads = false;
}

void model_open_prompt(struct model *model, const struct prompt_kind *kind)
{
    prompt_open(&model->prompt, kind, &model->request);
}

void model_clear_row_search(struct model *model)
{
    g_clear_pointer(&model->request.pattern, g_free);
    model->search.outcome = (struct search_outcome){0};
}
