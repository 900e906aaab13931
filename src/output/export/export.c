#include "output/export/export.h"

#include "output/output_file.h"

static const struct export_format formats[] = {
    {"folded", ".folded", .can_compare = true, .write = export_write_folded},
    {"pprof", ".pb.gz", .needs_details = true, .is_binary = true, .write = export_write_pprof},
    {"speedscope", ".json", .write = export_write_speedscope},
    {"svg", ".svg", .needs_details = true, .can_compare = true, .write = export_write_svg},
};

const struct export_format *export_format_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_equal(name, formats[i].name))
            return &formats[i];
    return NULL;
}

const struct export_format *export_format_of_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_has_suffix(path, formats[i].suffix) || g_str_has_suffix(path, formats[i].name))
            return &formats[i];
    return NULL;
}

static bool write_to_path(const struct session_settings *settings, const struct export_format *format,
                          struct export_job *job, const char *path, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (const char *const *input = settings->paths; *input; input++)
        g_ptr_array_add(inputs, (void *)*input);
    for (const char *const *input = settings->base_paths; input && *input; input++)
        g_ptr_array_add(inputs, (void *)*input);
    g_ptr_array_add(inputs, NULL);
    struct output_file file;
    if (!output_file_open(&file, path, (const char *const *)inputs->pdata, error))
        return false;
    job->out = file.stream;
    format->write(job);
    if (!is_cancelled(job->cancel))
        return output_file_commit(&file, error);
    output_file_discard(&file);
    return error_set(error, "the export to %s was cancelled", path);
}

bool export_selection(const struct session_settings *settings, struct export_job job,
                      const struct export_format *format, const char *path, GError **error)
{
    if (job.selection->scale.compares && !format->can_compare)
        return error_set(error, "%s cannot hold a comparison; export it as folded or svg, or export one side",
                         format->name);
    if (path)
        return write_to_path(settings, format, &job, path, error);
    format->write(&job);
    return true;
}
