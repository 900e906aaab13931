#include "output/export/export.h"

#include "base/containers/bulk.h"

void export_chains_init(struct export_chains *all, const struct export_job *job)
{
    all->stack_view = stack_view_of(job->selection, job->query->shape.key);
    all->cursors = cursors_at_start(job->selection, &all->stack_view, TOWARD_CALLEES, &all->cursor_count);
    chains_try_init(&all->chains, job->selection, &all->stack_view, TOWARD_CALLEES, all->cursors,
                    all->cursor_count, job->cancel);
}

void export_chains_deinit(struct export_chains *all)
{
    chains_deinit(&all->chains);
    bulk_free(all->cursors);
}

bool export_keeps_chain(const struct export_job *job, const struct export_chains *all, uint32_t chain)
{
    return scale_percent(&job->selection->scale, chains_weights(&all->chains, chain)) >=
           job->query->threshold;
}
