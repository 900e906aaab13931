#include "session/pane_keeper.h"

struct pane_job {
    struct job job;
    struct pane_keeper *keeper;
    struct source_cache *sources;
    bool keep_mangled;
    struct pane_request request;
    uint64_t subject;
    struct annotation *annotation;
    struct page *page;
    struct panel *panel;
};

void pane_keeper_deinit(struct pane_keeper *keeper)
{
    g_clear_pointer(&keeper->page, page_release);
    g_clear_pointer(&keeper->panel, panel_release);
}

static void make_page(struct job *job)
{
    struct pane_job *pane = (struct pane_job *)job;
    pane->page =
        page_new(g_steal_pointer(&pane->annotation), pane->request.options, pane->request.landing_file,
                 pane->request.landing_line, pane->sources, pane->keep_mangled);
    pane->page->subject = pane->subject;
}

static void make_panel(struct job *job)
{
    struct pane_job *pane = (struct pane_job *)job;
    if (pane->request.panel == PANEL_INSTANCES)
        pane->panel = panel_of_instances(pane->annotation, pane->sources, pane->keep_mangled);
    else if (pane->request.panel == PANEL_CALLS)
        pane->panel = panel_of_calls(pane->page, pane->request.line);
    else
        pane->panel = panel_of_variables(pane->page, pane->request.line, pane->sources);
}

static void take_result(struct job *job, bool has_run G_GNUC_UNUSED)
{
    g_autofree struct pane_job *pane = (struct pane_job *)job;
    struct pane_keeper *keeper = pane->keeper;
    g_clear_pointer(&pane->annotation, annotation_free);
    if (job->run == make_page) {
        page_release(keeper->page);
        keeper->page = pane->page;
        keeper->is_making_page = false;
    } else {
        page_release(pane->page);
        panel_release(keeper->panel);
        keeper->panel = pane->panel;
        keeper->is_making_panel = false;
    }
}

static void submit(struct pane_keeper *keeper, void (*run)(struct job *), struct pane_job job)
{
    struct workspace *workspace = keeper->viewer->workspace;
    job.job = (struct job){run, take_result};
    job.keeper = keeper;
    job.sources = workspace->sources;
    job.keep_mangled = workspace->settings.binaries.keep_mangled;
    workers_submit(workspace->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}

/* A line's row shows its whole function, and lands on that line. */
static struct annotation *annotate_row(const struct viewer *viewer, const struct row *row,
                                       bool covers_whole_profile)
{
    const struct node *node =
        g_ptr_array_index(viewer->nodes, row->kind == ROW_LINE ? row->parent : viewer->cursor);
    const bool inlined_too = covers_whole_profile || viewer->selection->scope.inline_frames;
    const bool normalize = viewer->tree->shape.normalize;
    if (covers_whole_profile || node->is_hotspot)
        return annotation_of_function(viewer->selection, row->function, inlined_too,
                                      covers_whole_profile ? NO_INDEX : node->group, normalize);
    return annotation_of_members(viewer->selection, row->function, node->members, node->member_count,
                                 normalize);
}

static void start_page(struct pane_keeper *keeper, const struct row *row, struct pane_request request)
{
    const struct viewer *viewer = keeper->viewer;
    site_id site;
    const bool has_site =
        tree_find_hottest_site(viewer->tree, g_ptr_array_index(viewer->nodes, viewer->cursor), &site);
    struct annotation *annotation = has_site ? annotate_row(viewer, row, request.covers_whole_profile) : NULL;
    if (!annotation)
        return;
    if (!request.landing_file) {
        const struct code_line *line =
            catalog_line(viewer->tree->catalog, viewer->tree->catalog->sites[site.index].line);
        request.landing_file = line->file;
        request.landing_line = line->number;
    }
    keeper->page_started = keeper->page_wanted;
    keeper->is_making_page = true;
    submit(keeper, make_page,
           (struct pane_job){.request = request, .subject = row->path, .annotation = annotation});
}

static void start_panel(struct pane_keeper *keeper, const struct row *row, const struct pane_request *request)
{
    struct pane_job job = {.request = *request};
    if (request->panel == PANEL_INSTANCES &&
        !(job.annotation = annotation_of_function(keeper->viewer->selection, row->function, true, NO_INDEX,
                                                  keeper->viewer->tree->shape.normalize)))
        return;
    job.page = page_retain(keeper->page);
    keeper->panel_started = keeper->panel_wanted;
    keeper->is_making_panel = true;
    submit(keeper, make_panel, job);
}

static uint64_t hash_page_request(const struct viewer *viewer, const struct row *row,
                                  const struct pane_request *request)
{
    const uint64_t parts[] = {viewer->generation,
                              row->path,
                              request->covers_whole_profile,
                              request->options.shows_instructions,
                              request->options.shows_whole_file,
                              request->options.syntax,
                              (uintptr_t)request->landing_file,
                              request->landing_line};
    return hash_bytes(parts, sizeof parts);
}

void pane_keeper_update(struct pane_keeper *keeper, const struct pane_request *request, struct result *result)
{
    const struct viewer *viewer = keeper->viewer;
    const struct row *row =
        viewer->listing && viewer->listing->rows->len ? listing_row(viewer->listing, viewer->cursor) : NULL;
    if (!request->is_open || !row || !row->has_function)
        return;
    keeper->page_wanted = hash_page_request(viewer, row, request);
    keeper->panel_wanted = hash_step(hash_step(keeper->page_wanted, request->panel),
                                     request->panel == PANEL_INSTANCES ? 0 : request->line);
    if (!keeper->is_making_page && keeper->page_started != keeper->page_wanted)
        start_page(keeper, row, *request);
    const bool has_page = !keeper->is_making_page && keeper->page_started == keeper->page_wanted;
    if (request->panel && has_page && !keeper->is_making_panel &&
        keeper->panel_started != keeper->panel_wanted)
        start_panel(keeper, row, request);
    const bool has_panel = !keeper->is_making_panel && keeper->panel_started == keeper->panel_wanted;
    result->page = page_retain(keeper->page);
    result->panel =
        keeper->panel && keeper->panel->kind == request->panel ? panel_retain(keeper->panel) : NULL;
    result->awaits_page = !has_page;
    result->awaits_pane = !has_page || (request->panel && !has_panel);
}
