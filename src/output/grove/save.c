#include "output/grove/saver.h"
#include "output/output_file.h"

static bool write_sections(struct saver *saver, FILE *out, GError **error)
{
    grove_file_begin(&saver->file, out);
    saver_list_frames(saver);
    save_events(saver);
    save_modules(saver);
    if (!saver_should_stop(saver)) {
        save_frames_and_stacks(saver);
        save_samples(saver);
    }
    return grove_file_end(&saver->file, error) &&
           (!is_cancelled(saver->job->cancel) || error_set(error, "saving was cancelled"));
}

static bool write_to_path(struct saver *saver, const char *path, GError **error)
{
    struct output_file file;
    if (!output_file_open(&file, path, saver->job->settings->paths, error))
        return false;
    if (write_sections(saver, file.stream, error))
        return output_file_commit(&file, error);
    output_file_discard(&file);
    return false;
}

static char *describe_file(const struct saver *saver, const char *path)
{
    const guint count = g_hash_table_size(saver->texts);
    if (saver->job->omits_source)
        return g_strdup_printf("wrote %s, without source text or instructions", path);
    return g_strdup_printf(
        "wrote %s, with the text of %u source file%s and the sampled functions' instructions", path, count,
        count == 1 ? "" : "s");
}

static bool is_comparison(const struct summary *summary)
{
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        if (summary_input(summary, i)->side == SIDE_BASE)
            return true;
    return false;
}

char *save_profile(const struct save_job *job, const char *path, GError **error)
{
    if (is_comparison(&job->snapshot->summary)) {
        error_set(error, "a .grove file holds one side of a comparison; save each with `callgrove save`");
        return NULL;
    }
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct saved_frame));
    g_autofree uint32_t *number_of_stack = g_new0(uint32_t, job->snapshot->stack_count + 1);
    g_autofree uint32_t *number_of_history = g_new0(uint32_t, job->snapshot->stack_count + 1);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct saver saver = {job, job->snapshot, .frames = frames, number_of_stack, number_of_history, texts};
    section_writer_init(&saver.section);
    const bool is_written = path ? write_to_path(&saver, path, error) : write_sections(&saver, stdout, error);
    section_writer_deinit(&saver.section);
    return is_written ? describe_file(&saver, path ? path : "the profile") : NULL;
}
