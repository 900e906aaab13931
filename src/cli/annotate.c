#include "cli/commands.h"

#include "analysis/symbols/function_lookup.h"
#include "output/annotate.h"
#include "output/json.h"

static struct annotated_code *make_code(const struct invocation *invocation,
                                        const struct selection *selection, function_id function,
                                        struct annotation_options options)
{
    const struct workspace *workspace = invocation->workspace;
    const struct annotation_query query = {function, invocation->options.query.shape.normalize, NULL};
    return annotated_code_new(annotation_of_stacks(selection, query, true, NO_INDEX), options, NULL, 0,
                              workspace->sources, workspace->settings.binaries.keep_mangled);
}

static struct annotated_function annotate(struct invocation *invocation, const struct selection *selection,
                                          function_id function)
{
    const struct options *options = &invocation->options;
    struct workspace *workspace = invocation->workspace;
    struct annotation_options source = options->code;
    source.shows_instructions = false;
    source.shows_changes = options->wants_json || options_want_changes(options);
    struct annotated_function parts = {.source = make_code(invocation, selection, function, source)};
    if (options->code.shows_instructions)
        parts.instructions = make_code(invocation, selection, function, options->code);
    const struct annotated_code *shown = parts.instructions ? parts.instructions : parts.source;
    if (options->shows_variables)
        parts.variables = side_list_of_variables(shown, shown->landing, workspace->sources);
    if (options->shows_instances)
        parts.instances = side_list_of_instances(parts.source->annotation, workspace->sources,
                                                 workspace->settings.binaries.keep_mangled);
    if (options->wants_json && shown->message)
        complain("%s", shown->message);
    return parts;
}

static void clear_parts(void *element)
{
    struct annotated_function *parts = element;
    annotated_code_release(parts->source);
    annotated_code_release(parts->instructions);
    side_list_release(parts->variables);
    side_list_release(parts->instances);
}

static void print_functions(struct invocation *invocation, const struct selection *selection,
                            const GArray *functions)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct annotated_function));
    g_array_set_clear_func(all, clear_parts);
    for (guint i = 0; i < functions->len; i++) {
        const struct annotated_function parts =
            annotate(invocation, selection, g_array_index(functions, function_id, i));
        g_array_append_val(all, parts);
    }
    const struct annotated_function *parts = (const struct annotated_function *)all->data;
    if (invocation->options.wants_json)
        annotate_write_json(stdout, parts, all->len, json_wants_events(&selection->scope));
    else
        annotate_write_text(stdout, parts, all->len,
                            (struct annotate_style){invocation->options.values, g_get_charset(NULL),
                                                    options_want_short_names(&invocation->options)});
    invocation_print_notes(invocation, selection);
}

bool command_annotate(struct invocation *invocation, GError **error)
{
    const struct options *options = &invocation->options;
    if (!options->operands->len)
        return error_set_usage(error, "annotate needs the name of a function");
    struct selection *selection = invocation_load(invocation, 1, true, error)
                                      ? workspace_select(invocation->workspace, &options->query, error)
                                      : NULL;
    g_autoptr(GArray) functions =
        selection ? functions_named(selection, g_ptr_array_index(options->operands, 0), true, error) : NULL;
    if (functions)
        print_functions(invocation, selection, functions);
    g_clear_pointer(&selection, selection_free);
    return functions != NULL;
}
