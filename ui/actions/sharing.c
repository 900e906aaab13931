#include "ui/actions/sharing.h"

#include "base/text.h"
#include "ui/actions/source/paths.h"
#include "ui/terminal/terminal.h"

static void copy(struct model *model, const char *text)
{
    g_autofree char *printable = text_printable(text);
    terminal_copy_to_clipboard(printable);
    model_say(model, "sent to the terminal's clipboard: %s", printable);
}

void sharing_copy_name(struct model *model)
{
    if (model_function_row(model))
        copy(model, model_row(model)->function_name);
}

void sharing_copy_path(struct model *model)
{
    const struct annotated_line *line = model->focus == FOCUS_VIEW ? NULL : model_code_line(model);
    g_autoptr(GString) path = g_string_new(NULL);
    if (line && line->file)
        g_string_printf(path, "%s:%u", line->local_path ? line->local_path : line->file, line->number);
    else if (!model_function_row(model))
        return;
    for (uint32_t index = path->len ? NO_INDEX : model_row_index(model); index != NO_INDEX;
         index = listing_row(model_listing(model), index)->parent) {
        const struct row *row = listing_row(model_listing(model), index);
        if (row->kind == ROW_LINE || row->kind == ROW_CHAIN)
            continue;
        const bool goes_last = row->direction == TOWARD_CALLERS;
        g_string_insert(path, goes_last ? -1 : 0, path->len ? ";" : "");
        g_string_insert(path, goes_last ? -1 : 0, row->name);
    }
    copy(model, path->str);
}

/* The first Enter on a name that is taken only warns. */
static bool may_write(struct exports *exports, const char *path, GError **error)
{
    const bool is_confirmed = g_strcmp0(exports->taken, path) == 0;
    g_free(exports->taken);
    exports->taken = g_file_test(path, G_FILE_TEST_EXISTS) && !is_confirmed ? g_strdup(path) : NULL;
    return !exports->taken || error_set(error, "it exists; Enter again replaces it");
}

static bool export_to(struct model *model, const char *text, GError **error)
{
    if (!text[0])
        return true;
    struct task *task = g_new(struct task, 1);
    *task = (struct task){.query = model->request.query, .argument = path_expand_home(text)};
    task->query.shape.order_series = task->query.shape.order_ratio = 0;
    if (!model->settings->exporter.prepare(task, error) ||
        !may_write(&model->exports, task->argument, error)) {
        task_free(task);
        return false;
    }
    model_say(model, "writing %s", task->argument);
    g_queue_push_tail(&model->exports.paths, g_strdup(task->argument));
    session_start_task(model->settings->session, task);
    return true;
}

void sharing_ask_export(struct model *model)
{
    static const struct prompt_kind kind = {
        "export to: ", "NAME.svg, .folded, .pb.gz (pprof), .json (speedscope), or .grove for it all",
        .accept = export_to, .complete = path_complete_folder};
    model_open_prompt(model, &kind);
}

void sharing_finish_export(struct model *model, struct task *task, bool is_quitting)
{
    struct exports *exports = &model->exports;
    g_free(g_queue_pop_head(&exports->paths));
    model_say(model, "%s", task->message);
    if (is_quitting && !exports->has_failed) {
        g_free(exports->outcome);
        exports->outcome = g_steal_pointer(&task->message);
        exports->has_failed = task->has_failed;
    }
    task_free(task);
}

const char *sharing_current_export(const struct model *model)
{
    return model->exports.paths.head ? model->exports.paths.head->data : NULL;
}
