#include "ui/actions/source/source_folder.h"

#include "base/text.h"
#include "ui/actions/help/context.h"
#include "ui/actions/source/paths.h"

/* The pane's file, or else that of the selected row of the lines view. NULL if it was found. */
static const char *missing_file(const struct model *model)
{
    const struct annotated_code *code = model_code(model);
    const struct annotated_line *line = model_code_line(model);
    const struct row_details *details =
        model_row(model) ? model_details(model, model_row_index(model)) : NULL;
    if (code && code->lacks_file)
        return code->file;
    if (line && line->file && !line->source.text && line->kind != LINE_INSTRUCTION)
        return line->file;
    if (details && details->text && !details->text[0])
        return details->file;
    const struct findings *findings = model->result ? model->result->findings : NULL;
    for (uint32_t i = 0; findings && i < findings->count; i++)
        if (!model->result->finding_texts[i] && findings->items[i].row.line->source.line)
            return findings->items[i].row.line->source.file;
    return NULL;
}

char *source_folder_map(const char *file, const char *folder)
{
    for (const char *end = file; end; end = strchr(end + 1, '/')) {
        g_autofree char *path = g_build_filename(folder, end, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_strdup_printf("%.*s=%s", (int)(end - file), file, folder);
    }
    return NULL;
}

static bool accept_folder(struct model *model, const char *text, GError **error)
{
    const char *file = missing_file(model);
    if (!text[0] || !file)
        return true;
    g_autofree char *path = path_expand_home(text);
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_path_get_dirname(path) : g_strdup(path);
    g_autofree char *map = source_folder_map(file, folder);
    if (!map)
        return error_set(error, "%s is not there", text_base_name(file));
    g_autofree char *maps = g_strjoin("\n", map, model->request.source_maps, NULL);
    model->request.source_maps = g_intern_string(maps);
    model_say(model, "to keep this, give --source-map %s, or put it in the config file", map);
    return true;
}

void source_folder_ask(struct model *model)
{
    static const struct prompt_kind kind = {
        "the source is in: ", "the file's folder, or one above it; Tab completes", .accept = accept_folder,
        .complete = path_complete_folder};
    if (context_is_saved(model))
        model_say(model, "a saved profile shows only the source that was saved in it");
    else if (missing_file(model))
        model_open_prompt(model, &kind);
    else
        model_say(model, "no source file is missing here");
}

char *source_folder_explain(const struct model *model, const char *problem)
{
    const char *advice = g_strrstr(problem, "; --source-map");
    g_autofree char *key = model_key_of(model, "source-folder");
    return advice && key[0]
               ? g_strdup_printf("%.*s; press %s to say where it is", (int)(advice - problem), problem, key)
               : g_strdup(problem);
}
