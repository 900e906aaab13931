#include "ui/actions/grouping.h"

#include "ui/actions/filtering.h"
#include "ui/actions/help/context.h"
#include "ui/model/history.h"

static void group_by(struct model *model, const void *choice)
{
    struct sort_keys sort = query_default().scope.sort;
    const struct sort_key *key = choice;
    if (key->descriptor != &symbol_key)
        sort = (struct sort_keys){1, {*key}};
    history_before_question(model);
    model_show_view(model, VIEW_HOTSPOTS);
    model->request.query.scope.sort = sort;
    row_cursor_to_top(model_cursor(model));
    g_autofree char *focus = model_key_of(model, "focus");
    if (key->descriptor != &symbol_key && key->descriptor != &srcfile_key)
        model_say(model, "%s keeps only the samples of the selected row; Enter shows its functions", focus);
}

static void offer(struct overlay *overlay, const struct key_descriptor *descriptor, const char *argument,
                  const char *meaning)
{
    const struct sort_key key = sort_key_new(descriptor, argument);
    g_ptr_array_add(overlay->storage, g_memdup2(&key, sizeof key));
    overlay_add(overlay, argument ? "label" : key.name, "%s", meaning)->choice =
        g_ptr_array_index(overlay->storage, overlay->storage->len - 1);
    if (overlay->selected == NO_LINE)
        overlay->selected = (int)overlay->lines->len - 1;
}

void grouping_pick_key(struct model *model)
{
    struct overlay *overlay = &model->overlay;
    const GArray *labels = model_listing(model) ? model->result->snapshot->summary.label_keys : NULL;
    overlay_open(overlay, "Group the samples by");
    overlay->choose = group_by;
    for (guint i = 0; labels && i < labels->len; i++)
        offer(overlay, &label_key, g_array_index(labels, const char *, i),
              g_array_index(labels, const char *, i));
    offer(overlay, &category_key, NULL, "what the time is spent on, such as allocation or locking");
    if (context_has_modules(model) || context_has_times(model)) {
        offer(overlay, &comm_key, NULL, "the thread's name");
        offer(overlay, &tid_key, NULL, "thread");
        offer(overlay, &pid_key, NULL, "process");
        offer(overlay, &cpu_key, NULL, "CPU");
        offer(overlay, &dso_key, NULL, "module");
        offer(overlay, &srcfile_key, NULL, "source file");
    }
    offer(overlay, &symbol_key, NULL, "function, as usual");
}

/* NULL if no filter can keep that value. */
static struct filter *filter_for(const struct sort_key *key, const struct row_value *value)
{
    const struct key_descriptor *descriptor = key->descriptor;
    if (descriptor == &label_key)
        return filter_new_label(key->argument, value->text ? value->text : "");
    if (!value->text)
        return NULL;
    if (descriptor == &comm_key || descriptor == &dso_key)
        return filter_new_module(descriptor == &comm_key ? FILTER_COMMS : FILTER_MODULES, value->text);
    const bool has_filter = descriptor == &category_key || descriptor == &pid_key || descriptor == &tid_key ||
                            descriptor == &cpu_key;
    return has_filter ? filter_parse(descriptor->name, value->text, NULL) : NULL;
}

struct filter *grouping_filter_of_row(const struct model *model, const struct row *row)
{
    if (row->has_function || !row->values)
        return NULL;
    const struct sort_keys *sort = query_sort_keys(&model_listing(model)->query);
    const uint32_t index = sort_keys_name_index(sort);
    return filter_for(&sort->keys[index], &row->values[index]);
}

bool grouping_focus_on_value(struct model *model)
{
    struct filter *filter = model_row(model) ? grouping_filter_of_row(model, model_row(model)) : NULL;
    if (!filter)
        return false;
    /* One row would be left, so the functions in it are shown instead. */
    history_before_question(model);
    filtering_apply(model, filter);
    model->request.query.scope.sort = query_default().scope.sort;
    row_cursor_to_top(model_cursor(model));
    return true;
}
