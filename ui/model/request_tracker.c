#include "ui/model/request_tracker.h"

void request_tracker_deinit(struct request_tracker *tracker)
{
    request_deinit(&tracker->sent);
}

static bool is_answered(const struct request_tracker *tracker, const struct model *model)
{
    return model->result && model->result->serial == tracker->sent.serial;
}

enum request_change request_tracker_update(struct request_tracker *tracker, const struct model *model,
                                           int64_t now)
{
    const uint64_t serial = tracker->sent.serial;
    const enum request_change change =
        serial ? request_compare(&tracker->sent, &model->request, model_listing(model)) : CHANGE_ROWS;
    if (change == CHANGE_NONE)
        return change;
    if (!model->result || is_answered(tracker, model))
        tracker->asked_time = now;
    tracker->awaits_rows |= change == CHANGE_ROWS;
    request_deinit(&tracker->sent);
    request_copy(&tracker->sent, &model->request);
    tracker->sent.serial = serial + 1;
    return change;
}

static bool has_location(const struct result *result)
{
    for (guint i = 0; i < result->details->len; i++) {
        const char *location = g_array_index(result->details, struct row_details, i).location;
        if (location && location[0])
            return true;
    }
    return false;
}

struct arrival request_tracker_receive(struct request_tracker *tracker, struct model *model,
                                       struct result *result)
{
    const enum cursor_state jump = model_cursor(model)->state;
    g_clear_pointer(&model->result, result_free);
    model->result = result;
    model->has_seen_location |= has_location(result);
    if (is_answered(tracker, model)) {
        /* The session has this position already, so it is no change to send. */
        tree_position_assign(&model->request.position, &result->position);
        tree_position_assign(&tracker->sent.position, &result->position);
        tracker->awaits_rows = false;
    } else if (!tracker->awaits_rows && result->listing) {
        row_cursor_locate(model_cursor(model), result->listing);
    }
    return (struct arrival){!tracker->awaits_rows && result->listing, jump};
}

enum answer_state request_tracker_state(const struct request_tracker *tracker, const struct model *model)
{
    const struct result *result = model->result;
    if (!result || tracker->awaits_rows)
        return ANSWER_OUTDATED;
    const bool has_no_samples_yet =
        !result->listing || (!result->snapshot->sample_count && !result->is_loaded);
    if (has_no_samples_yet || result->awaits_rows || result->awaits_names)
        return ANSWER_PROVISIONAL;
    return is_answered(tracker, model) && !result->awaits_pane ? ANSWER_HAS_PANE : ANSWER_HAS_ROWS;
}
