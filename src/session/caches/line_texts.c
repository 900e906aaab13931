#include "session/caches/line_texts.h"

struct text_job {
    struct job job;
    struct line_texts *owner;
    struct source_cache *sources;
    GHashTable *table; /* the owner's when the job began; only the analysis thread touches it */
    GArray *positions;
    const char **texts;
    const char *problem;
};

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void line_texts_init(struct line_texts *texts, struct workspace *workspace)
{
    *texts = (struct line_texts){workspace, table_new(),
                                 .wanted = g_array_new(FALSE, FALSE, sizeof(struct source_position))};
}

void line_texts_deinit(struct line_texts *texts)
{
    g_hash_table_unref(texts->texts);
    g_array_unref(texts->wanted);
}

static char *key_of(const struct source_position *position)
{
    return g_strdup_printf("%u %u %s", position->module.index, position->line, position->file);
}

const char *line_texts_get(struct line_texts *texts, const struct source_position *position)
{
    if (!position->file)
        return "";
    g_autofree char *key = key_of(position);
    void *text;
    if (g_hash_table_lookup_extended(texts->texts, key, NULL, &text))
        return text;
    g_hash_table_insert(texts->texts, g_steal_pointer(&key), NULL);
    g_array_append_vals(texts->wanted, position, 1);
    return NULL;
}

static void read_lines(struct job *job)
{
    struct text_job *reading = (struct text_job *)job;
    for (guint i = 0; i < reading->positions->len; i++) {
        const char *problem;
        reading->texts[i] = source_cache_line(
            reading->sources, &g_array_index(reading->positions, struct source_position, i), &problem);
        reading->problem = reading->problem ? reading->problem : problem;
    }
}

static void take_lines(struct job *job, bool has_run G_GNUC_UNUSED)
{
    g_autofree struct text_job *reading = (struct text_job *)job;
    struct line_texts *texts = reading->owner;
    for (guint i = 0; i < reading->positions->len; i++)
        g_hash_table_insert(reading->table,
                            key_of(&g_array_index(reading->positions, struct source_position, i)),
                            (void *)(reading->texts[i] ? reading->texts[i] : ""));
    if (!texts->problem && reading->table == texts->texts)
        texts->problem = reading->problem;
    texts->is_reading = false;
    texts->version++;
    g_hash_table_unref(reading->table);
    g_array_unref(reading->positions);
    g_free(reading->texts);
}

void line_texts_dispatch(struct line_texts *texts)
{
    if (texts->is_reading || !texts->wanted->len)
        return;
    const struct text_job job = {
        {read_lines, take_lines},       texts,         texts->workspace->sources,
        g_hash_table_ref(texts->texts), texts->wanted, .texts = g_new0(const char *, texts->wanted->len)};
    texts->wanted = g_array_new(FALSE, FALSE, sizeof(struct source_position));
    texts->is_reading = true;
    worker_pool_submit(texts->workspace->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}

void line_texts_forget(struct line_texts *texts)
{
    g_hash_table_unref(texts->texts);
    texts->texts = table_new();
    texts->problem = NULL;
    g_array_set_size(texts->wanted, 0);
}
