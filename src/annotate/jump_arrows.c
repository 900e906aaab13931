#include "annotate/jump_arrows.h"

#include "base/compare.h"
#include "base/containers/key_map.h"

/* A longer arrow could not be followed on a screen, and would take a lane from many short ones. */
enum { LONGEST_ARROW = 80 };

struct arrow {
    uint32_t top;
    uint32_t bottom;
};

static int compare_lengths(const void *left_arrow, const void *right_arrow)
{
    const struct arrow *left = left_arrow;
    const struct arrow *right = right_arrow;
    return COMPARE(left->bottom - left->top, right->bottom - right->top);
}

static GArray *find_arrows(struct annotated_code *code)
{
    struct key_map line_of_address = {0};
    for (guint i = 0; i < code->lines->len; i++)
        if (annotated_code_line(code, i)->kind == LINE_INSTRUCTION)
            key_map_set(&line_of_address, annotated_code_line(code, i)->instruction.address, i);
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(struct arrow));
    for (guint i = 0; i < code->lines->len; i++) {
        const struct instruction *instruction = &annotated_code_line(code, i)->instruction;
        const uint32_t target = instruction->flow == FLOW_JUMP && instruction->target
                                    ? key_map_get(&line_of_address, instruction->target)
                                    : KEY_MAP_ABSENT;
        if (target == KEY_MAP_ABSENT)
            continue;
        annotated_code_line(code, target)->is_jump_target = true;
        const struct arrow arrow = {MIN(i, target), MAX(i, target)};
        if (arrow.bottom > arrow.top && arrow.bottom - arrow.top <= LONGEST_ARROW)
            g_array_append_val(arrows, arrow);
    }
    key_map_deinit(&line_of_address);
    g_array_sort(arrows, compare_lengths);
    return arrows;
}

static bool draw_in_lane(struct annotated_code *code, struct arrow arrow, int lane)
{
    for (uint32_t i = arrow.top; i <= arrow.bottom; i++)
        if (annotated_code_line(code, i)->lanes[lane] != LANE_EMPTY)
            return false;
    for (uint32_t i = arrow.top; i <= arrow.bottom; i++)
        annotated_code_line(code, i)->lanes[lane] = i == arrow.top      ? LANE_TOP
                                                    : i == arrow.bottom ? LANE_BOTTOM
                                                                        : LANE_THROUGH;
    return true;
}

void annotated_code_draw_jumps(struct annotated_code *code)
{
    g_autoptr(GArray) arrows = find_arrows(code);
    for (guint i = 0; i < arrows->len; i++)
        for (int lane = 0;
             lane < JUMP_LANES && !draw_in_lane(code, g_array_index(arrows, struct arrow, i), lane);)
            lane++;
}

char *annotated_line_arrows(const struct annotated_line *line, bool unicode)
{
    enum { ACROSS = LANE_BOTTOM + 1, HEAD, UP, DOWN };
    static const char *const pieces[2][DOWN + 1] = {{" ", "|", ",", "`", "-", ">", "^", "v"},
                                                    {" ", "│", "┌", "└", "─", "→", "↑", "↓"}};
    GString *text = g_string_new(NULL);
    bool has_turned = false;
    for (int lane = JUMP_LANES; lane-- > 0;) {
        g_string_append(
            text,
            pieces[unicode][has_turned && line->lanes[lane] == LANE_EMPTY ? ACROSS : line->lanes[lane]]);
        has_turned |= line->lanes[lane] >= LANE_TOP;
    }
    const struct instruction *instruction = &line->instruction;
    const bool jumps = instruction->flow == FLOW_JUMP && instruction->target;
    const int tip = line->is_jump_target                          ? HEAD
                    : has_turned                                  ? ACROSS
                    : !jumps                                      ? LANE_EMPTY
                    : instruction->target <= instruction->address ? UP
                                                                  : DOWN;
    g_string_append(text, pieces[unicode][tip]);
    return g_string_free(text, FALSE);
}
