#include "session/result.h"

void result_free(struct result *result)
{
    snapshot_release(result->snapshot);
    listing_release(result->listing);
    tree_position_deinit(&result->position);
    g_clear_pointer(&result->details, g_array_unref);
    g_clear_pointer(&result->matches, g_bytes_unref);
    findings_release(result->findings);
    timeline_free(result->timeline);
    annotated_code_release(result->code);
    side_list_release(result->side_list);
    notes_release(result->notes);
    g_free(result->lookup.failure);
    g_free(result->download);
    g_free(result->error);
    g_free(result);
}
