#include "session/caches/annotation_cache.h"

struct pane_job {
    struct job job;
    struct annotation_cache *cache;
    struct source_cache *sources;
    bool keep_mangled;
    struct pane_request request;
    uint64_t subject;
    struct annotation *annotation;
    struct annotated_code *code;
    struct side_list *side_list;
};

void annotation_cache_deinit(struct annotation_cache *cache)
{
    g_clear_pointer(&cache->code, annotated_code_release);
    g_clear_pointer(&cache->side_list, side_list_release);
}

static void make_code(struct job *job)
{
    struct pane_job *pane = (struct pane_job *)job;
    pane->code = annotated_code_new(g_steal_pointer(&pane->annotation), pane->request.options,
                                    pane->request.landing_file, pane->request.landing_line, pane->sources,
                                    pane->keep_mangled);
    pane->code->subject = pane->subject;
}

static void make_side_list(struct job *job)
{
    struct pane_job *pane = (struct pane_job *)job;
    if (pane->request.side_list == SIDE_LIST_INSTANCES)
        pane->side_list = side_list_of_instances(pane->annotation, pane->sources, pane->keep_mangled);
    else if (pane->request.side_list == SIDE_LIST_CALLS)
        pane->side_list = side_list_of_calls(pane->code, pane->request.line);
    else
        pane->side_list = side_list_of_variables(pane->code, pane->request.line, pane->sources);
}

static void take_result(struct job *job, bool has_run G_GNUC_UNUSED)
{
    g_autofree struct pane_job *pane = (struct pane_job *)job;
    struct annotation_cache *cache = pane->cache;
    g_clear_pointer(&pane->annotation, annotation_free);
    if (job->run == make_code) {
        annotated_code_release(cache->code);
        cache->code = pane->code;
        cache->is_making_code = false;
    } else {
        annotated_code_release(pane->code);
        side_list_release(cache->side_list);
        cache->side_list = pane->side_list;
        cache->is_making_side_list = false;
    }
}

static void submit(struct annotation_cache *cache, void (*run)(struct job *), struct pane_job job)
{
    struct workspace *workspace = cache->views->workspace;
    job.job = (struct job){run, take_result};
    job.cache = cache;
    job.sources = workspace->sources;
    job.keep_mangled = workspace->settings.binaries.keep_mangled;
    worker_pool_submit(workspace->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}

/* A line's row shows its whole function, and lands on that line. */
static struct annotation *annotate_row(const struct view_cache *views, uint32_t index,
                                       bool covers_whole_profile)
{
    const struct row *row = listing_row(views->listing, index);
    const struct node *node = g_ptr_array_index(views->nodes, row->kind == ROW_LINE ? row->parent : index);
    const bool inlined_too = covers_whole_profile || views->selection->scope.inline_frames;
    const struct annotation_query query = {row->function, views->tree->shape.normalize, views->tree->cancel};
    if (covers_whole_profile || node->is_hotspot)
        return annotation_of_stacks(views->selection, query, inlined_too,
                                    covers_whole_profile ? NO_INDEX : node->group);
    return annotation_of_cursors(view_cache_row_tree(views)->selection, query, node->cursors,
                                 node->cursor_count);
}

static void start_code(struct annotation_cache *cache, uint32_t index, struct pane_request request)
{
    const struct view_cache *views = cache->views;
    const struct row *row = listing_row(views->listing, index);
    site_id site;
    const bool has_site =
        tree_find_hottest_site(view_cache_row_tree(views), g_ptr_array_index(views->nodes, index), &site);
    struct annotation *annotation =
        has_site ? annotate_row(views, index, request.covers_whole_profile) : NULL;
    if (!annotation)
        return;
    if (!request.landing_file && row->line) {
        request.landing_file = row->line->file;
        request.landing_line = row->line->number;
    } else if (!request.landing_file) {
        const struct code_line *line =
            frame_symbols_line(views->tree->symbols, views->tree->symbols->sites[site.index].line);
        request.landing_file = line->file;
        request.landing_line = line->is_old ? 0 : line->number;
    }
    cache->code_started = cache->code_wanted;
    cache->is_making_code = true;
    submit(cache, make_code,
           (struct pane_job){.request = request, .subject = row->path, .annotation = annotation});
}

static void start_side_list(struct annotation_cache *cache, const struct row *row,
                            const struct pane_request *request)
{
    const struct annotation_query query = {row->function, cache->views->tree->shape.normalize,
                                           cache->views->tree->cancel};
    struct pane_job job = {.request = *request};
    if (request->side_list == SIDE_LIST_INSTANCES &&
        !(job.annotation = annotation_of_stacks(cache->views->selection, query, true, NO_INDEX)))
        return;
    job.code = annotated_code_retain(cache->code);
    cache->side_list_started = cache->side_list_wanted;
    cache->is_making_side_list = true;
    submit(cache, make_side_list, job);
}

static uint64_t hash_code_request(const struct view_cache *views, const struct row *row,
                                  const struct pane_request *request)
{
    const uint64_t parts[] = {views->generation,
                              row->path,
                              request->covers_whole_profile,
                              request->options.shows_instructions,
                              request->options.shows_whole_file,
                              request->options.syntax,
                              request->options.never_lacks_text,
                              (uintptr_t)request->landing_file,
                              request->landing_line};
    return hash_bytes(parts, sizeof parts);
}

void annotation_cache_update(struct annotation_cache *cache, const struct request *whole,
                             struct result *result)
{
    const struct pane_request *request = &whole->pane;
    const uint32_t index = whole->position.cursor.row;
    const struct view_cache *views = cache->views;
    const struct row *row =
        views->listing && index < views->listing->rows->len ? listing_row(views->listing, index) : NULL;
    if (!request->is_open || !row || !row->has_function)
        return;
    cache->code_wanted = hash_step(hash_code_request(views, row, request), (uintptr_t)whole->source_maps);
    cache->side_list_wanted = hash_step(hash_step(cache->code_wanted, request->side_list),
                                        request->side_list == SIDE_LIST_INSTANCES ? 0 : request->line);
    if (!cache->is_making_code && cache->code_started != cache->code_wanted)
        start_code(cache, index, *request);
    const bool has_code = !cache->is_making_code && cache->code_started == cache->code_wanted;
    if (request->side_list && has_code && !cache->is_making_side_list &&
        cache->side_list_started != cache->side_list_wanted)
        start_side_list(cache, row, request);
    const bool has_side_list =
        !cache->is_making_side_list && cache->side_list_started == cache->side_list_wanted;
    result->code = annotated_code_retain(cache->code);
    result->side_list = cache->side_list && cache->side_list->kind == request->side_list
                            ? side_list_retain(cache->side_list)
                            : NULL;
    result->awaits_code = !has_code;
    result->awaits_pane = !has_code || (request->side_list && !has_side_list);
}
