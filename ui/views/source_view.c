#include "base/text.h"
#include "ui/actions/history.h"
#include "ui/actions/source_pane.h"

#include <inttypes.h>

enum {
    SCROLL_COLUMNS = 8,
    ADDRESS_FROM = 70,
    PERCENT_WIDTH = 6,
    VALUE_WIDTH = 9,
    MARGIN_WIDTH = 9,
    WIDEST_TAG = 36
};

static const enum style token_styles[] = {
    [TOKEN_PLAIN] = STYLE_PLAIN,     [TOKEN_KEYWORD] = STYLE_KEYWORD, [TOKEN_TYPE] = STYLE_TYPE,
    [TOKEN_LITERAL] = STYLE_LITERAL, [TOKEN_COMMENT] = STYLE_COMMENT, [TOKEN_DIRECTIVE] = STYLE_DIRECTIVE,
};

static int value_width(const struct app *app)
{
    return app->values == VALUE_PERCENT ? PERCENT_WIDTH : VALUE_WIDTH;
}

/* Against the hottest line, so that a cool function still shows where its time goes. */
static enum style line_heat(const struct annotated_code *code, struct tally tally)
{
    return tally.weight >= code->heaviest / 2    ? STYLE_HOT
           : tally.weight >= code->heaviest / 10 ? STYLE_WARM
                                                 : STYLE_PLAIN;
}

/* The lines of a cool function would all round to nothing. */
static struct number_text format_line_cost(const struct app *app, const struct annotated_code *code,
                                           const struct tally *sides)
{
    const struct scale *scale = &code->annotation->scale;
    struct number_text number = format_value(scale, app->values, sides, SIDE_NEW);
    const double percent = scale_percent(scale, sides);
    const double hottest = percent_of((double)code->heaviest, (double)scale->whole[SIDE_NEW].weight);
    if (app->values == VALUE_PERCENT && hottest < 1 && percent >= 0.0005)
        g_snprintf(number.text, sizeof number.text, "%.3f%%", percent);
    return number;
}

static void draw_costs(const struct app *app, const struct annotated_code *code,
                       const struct annotated_line *line, struct pen *pen)
{
    const struct tally *columns[] = {line->cost.self, line->cost.total};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        pen_printf(pen, line_heat(code, columns[i][SIDE_NEW]), " %*s", value_width(app),
                   format_line_cost(app, code, columns[i]).text);
}

static void draw_code(const struct app *app, struct source_line source, int skipped, struct pen *pen)
{
    if (!source.text)
        return;
    const bool is_match = app->pane.pattern && pattern_matches(app->pane.pattern, source.text);
    const char *at = source.text;
    for (; *at && skipped > 0; at = g_utf8_next_char(at))
        skipped -= text_character_width(g_utf8_get_char(at));
    while (*at && pen_room(pen)) {
        const uint8_t token = source.tokens ? source.tokens[at - source.text] : TOKEN_PLAIN;
        const char *end = at;
        for (int taken = 0;
             *end && taken <= pen_room(pen) && (!source.tokens || source.tokens[end - source.text] == token);
             taken++)
            end = g_utf8_next_char(end);
        pen_printf(pen, is_match ? STYLE_MATCH : token_styles[token], "%.*s", (int)(end - at), at);
        at = end;
    }
}

static void draw_listing_line(const struct app *app, const struct annotated_line *line, struct pen *pen)
{
    g_autofree char *arrows = annotated_line_arrows(line, app->canvas.unicode);
    if (app->layout.source.width >= ADDRESS_FROM && line->kind == LINE_INSTRUCTION)
        pen_printf(pen, STYLE_FAINT, " %8" PRIx64, line->instruction.address & UINT32_MAX);
    else if (app->layout.source.width >= ADDRESS_FROM)
        pen_printf(pen, STYLE_FAINT, " %8s", "");
    pen_printf(pen, STYLE_BAR, " %s ", arrows);
    if (line->kind == LINE_CONTEXT) {
        pen_printf(pen, STYLE_LOCATION, "%s:%u ", text_base_name(line->file), line->number);
        if (line->inlined) {
            pen_put(pen, STYLE_INLINED, "in ");
            pen_put_short(pen, STYLE_INLINED, line->inlined, pen_room(pen) / 2);
        }
        pen_put(pen, STYLE_PLAIN, " ");
        draw_code(app, line->source,
                  line->source.text ? (int)strspn(line->source.text, " ") + app->pane.left : 0, pen);
    } else if (line->kind == LINE_INSTRUCTION) {
        g_autofree char *text = text_printable(line->source.text);
        pen_put(pen, STYLE_PLAIN, "  ");
        draw_code(app, (struct source_line){text, NULL}, app->pane.left, pen);
        if (line->instruction.member)
            pen_printf(pen, STYLE_TYPE, "  ; %s", line->instruction.member);
    }
}

/* Says why a line's total is more than its self although it calls nothing, where that hides no source. */
static char *tag_of(const struct app *app, const struct annotated_code *code,
                    const struct annotated_line *line, int room)
{
    if (line->prologue_weight)
        return g_strdup_printf(" %s ", annotated_line_prologue(code, line).text);
    const char *inlined = line->kind == LINE_SOURCE && line->site != NO_INDEX
                              ? annotation_site(code->annotation, line->site)->inlined.name
                              : NULL;
    const int spare = room - MARGIN_WIDTH - (line->source.text ? text_width(line->source.text) : 0) -
                      (int)strlen("  inlined ");
    if (!inlined || spare < 0)
        return g_strdup("");
    g_autofree char *printable = text_printable(inlined);
    g_autofree char *name =
        text_shorten(printable, MIN(spare, WIDEST_TAG), canvas_glyph(&app->canvas, "…", ".."));
    return g_strdup_printf(" %s inlined ", spare >= MIN(text_width(printable), WIDEST_TAG / 3) ? name : "");
}

static void draw_line(const struct app *app, const struct annotated_code *code,
                      const struct annotated_line *line, struct pen *pen)
{
    draw_costs(app, code, line, pen);
    g_autofree char *tag = tag_of(app, code, line, pen_room(pen));
    pen_put_last(pen, line->prologue_weight ? STYLE_FAINT : STYLE_INLINED, tag);
    if (line->kind == LINE_HEADING) {
        pen_printf(pen, STYLE_FAINT, " %5s ", canvas_glyph(&app->canvas, "    ⋮", "..."));
        pen_put_short(pen, STYLE_LOCATION, line->source.text, pen_room(pen));
    } else if (line->kind == LINE_UNKNOWN) {
        pen_printf(pen, STYLE_FAINT, " %7s %s", "", line->source.text);
    } else if (line->kind == LINE_SOURCE) {
        /* A line without code was optimized away, or never had any. */
        pen_printf(pen, line->has_code ? STYLE_PLAIN : STYLE_FAINT, " %5u %s ", line->number,
                   line->has_code ? canvas_glyph(&app->canvas, "┃", "|")
                                  : canvas_glyph(&app->canvas, "┊", ":"));
        draw_code(app, line->source, app->pane.left, pen);
    } else {
        draw_listing_line(app, line, pen);
    }
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}

/* The whole page in one column: where the heat is, and which part is in sight. */
static void draw_strip(const struct app *app, const struct annotated_code *code, struct rect area)
{
    const struct scroller *lines = &app->pane.lines;
    for (int y = 0; y < area.height; y++) {
        const uint32_t first = (uint32_t)((uint64_t)y * code->lines->len / (uint64_t)area.height);
        const uint32_t end = (uint32_t)((y + 1ULL) * code->lines->len / (uint64_t)area.height);
        struct tally heaviest = {0};
        for (uint32_t i = first; i < end; i++)
            if (annotated_code_line(code, i)->cost.total[SIDE_NEW].weight > heaviest.weight)
                heaviest = annotated_code_line(code, i)->cost.total[SIDE_NEW];
        const enum style heat = line_heat(code, heaviest);
        const char *cell = !heaviest.weight     ? " "
                           : heat == STYLE_HOT  ? canvas_glyph(&app->canvas, "█", "#")
                           : heat == STYLE_WARM ? canvas_glyph(&app->canvas, "▒", "+")
                                                : canvas_glyph(&app->canvas, "░", ".");
        struct pen pen = pen_at(&app->canvas, area, y);
        pen_put(&pen, STYLE_FAINT,
                end > lines->top && first < lines->top + lines->height ? canvas_glyph(&app->canvas, "▐", "[")
                                                                       : " ");
        pen_put(&pen, heat, cell);
    }
}

static void draw_title(const struct app *app, const struct annotated_code *code, struct pen *pen)
{
    const char *rule = canvas_glyph(&app->canvas, "─", "-");
    pen_printf(pen, STYLE_FAINT, "%s%*s %*s ", rule, value_width(app), "Self", value_width(app), "Total");
    pen_printf(pen, STYLE_FAINT, "%s%s ", rule, rule);
    if (code) {
        const struct row *row = app_row(app);
        const bool covers_all = app->request.pane.covers_whole_profile || (row && row->kind == ROW_HOTSPOT);
        g_autofree char *scope = g_strdup_printf(
            " %s ", app->result->awaits_code                               ? "reading"
                    : code->annotation->is_of_base                         ? "the old profile's samples"
                    : app_listing(app) && app_listing(app)->scale.compares ? "the new profile's samples"
                    : covers_all                                           ? "all its samples"
                                                                           : "this node's samples");
        if (pen_room(pen) > 2 * text_printable_width(scope))
            pen_put_last(pen, STYLE_FAINT, scope);
        pen_put_short(pen, app->focus == FOCUS_SOURCE ? STYLE_KEY : STYLE_STRONG,
                      code->annotation->function.name, pen_room(pen) * 2 / 3);
        pen_put(pen, STYLE_PLAIN, "  ");
        pen_put_short(pen, STYLE_LOCATION, code->file ? text_base_name(code->file) : code->annotation->module,
                      pen_room(pen));
        pen_put(pen, STYLE_PLAIN, " ");
    }
    pen_fill_to(pen, STYLE_FAINT, rule, pen->end);
}

static void draw(struct app *app, struct rect area)
{
    const struct annotated_code *code = app_code(app);
    const int top = area.y;
    struct pen title = pen_at(&app->canvas, rect_take_top(&area, 1), 0);
    draw_title(app, code, &title);
    if (!code) {
        struct pen pen = pen_at(&app->canvas, area, 0);
        pen_put(&pen, STYLE_FAINT,
                app_row(app) && app_row(app)->has_function ? " reading debug information"
                                                           : " select a function to see its source");
        return;
    }
    if (code->message)
        canvas_put_wrapped(
            &app->canvas,
            rect_take_top(&area, MIN(wrapped_height(code->message, area.width), area.height / 3 + 1)),
            STYLE_WARNING, code->message);
    struct scroller *lines = &app->pane.lines;
    app->pane.first_line = area.y - top;
    if (lines->height != (uint32_t)area.height) {
        lines->height = (uint32_t)area.height;
        scroller_centre(lines, lines->cursor);
    }
    scroller_fit(lines, area.height, code->lines->len);
    if (code->lines->len > (guint)area.height)
        draw_strip(app, code, rect_take_right(&area, 2));
    for (uint32_t index = lines->top; index < MIN(code->lines->len, lines->top + (uint32_t)area.height);
         index++) {
        struct pen pen = pen_at(&app->canvas, area, (int)(index - lines->top));
        if (index == lines->cursor)
            pen_force(&pen, app->focus == FOCUS_SOURCE ? STYLE_SELECTED : STYLE_RESTING);
        draw_line(app, code, annotated_code_line(code, index), &pen);
    }
}

static void move_cursor(struct app *app, enum motion motion)
{
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT) {
        app->pane.left = MAX(app->pane.left + (motion == MOVE_RIGHT ? SCROLL_COLUMNS : -SCROLL_COLUMNS), 0);
    } else if (app_code(app)) {
        scroller_move(&app->pane.lines, motion, app_code(app)->lines->len);
        source_pane_select(app, app->pane.lines.cursor);
    }
}

static uint32_t find_instruction(const struct annotated_code *code, uint64_t address)
{
    for (guint i = 0; i < code->lines->len; i++)
        if (annotated_code_line(code, i)->kind == LINE_INSTRUCTION &&
            annotated_code_line(code, i)->instruction.address == address)
            return i;
    return NO_INDEX;
}

static void activate(struct app *app)
{
    const struct annotated_code *code = app_code(app);
    if (!code || app->pane.lines.cursor >= code->lines->len)
        return;
    const struct instruction *instruction = &annotated_code_line(code, app->pane.lines.cursor)->instruction;
    const uint32_t target =
        instruction->flow == FLOW_JUMP ? find_instruction(code, instruction->target) : NO_INDEX;
    if (target == NO_INDEX) {
        source_pane_show_side_list(app, SIDE_LIST_CALLS);
    } else {
        history_before_jump(app);
        source_pane_go_to(app, target);
    }
}

static void click(struct app *app, int x G_GNUC_UNUSED, int y)
{
    const uint32_t index = app->pane.lines.top + (uint32_t)(y - app->pane.first_line);
    if (y < app->pane.first_line || !app_code(app) || index >= app_code(app)->lines->len)
        return;
    if (index == app->pane.lines.cursor)
        activate(app);
    else
        source_pane_select(app, index);
}

const struct view_operations source_view = {
    draw, move_cursor, activate, click,
    "open:calls next-hot-line:next-hot instructions:instructions variables:variables instances:inlined-where "
    "edit:edit next-pane:tree"};
