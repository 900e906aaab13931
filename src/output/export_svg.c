#include "output/export.h"

#include "analysis/rows/walk.h"
#include "base/text.h"

#include <math.h>

enum { WIDTH = 1200, MARGIN = 10, ROW_HEIGHT = 17, TOP = 44, CHARACTER_WIDTH = 7 };

/* Names are only ever read from the document as text, and never become part of this script. */
static const char script[] =
    "const frames = [...document.querySelectorAll('.f')].map(g => ({g, box: g.children[1], label: "
    "g.children[2],\n"
    "  name: g.children[0].textContent.split('\\n')[0], x: +g.dataset.x, w: +g.dataset.w, y: "
    "+g.children[1].getAttribute('y')}));\n"
    "const status = document.getElementById('status'), tiny = 1e-9;\n"
    "function zoom(to) {\n"
    "  for (const f of frames) {\n"
    "    const left = Math.max(f.x, to.x), right = Math.min(f.x + f.w, to.x + to.w);\n"
    "    const x = margin + (left - to.x) / to.w * span, width = (right - left) / to.w * span;\n"
    "    f.g.style.display = right - left > tiny ? '' : 'none';\n"
    "    if (right - left <= tiny) continue;\n"
    "    f.g.style.opacity = f.y < to.y ? 0.5 : 1;\n"
    "    f.box.setAttribute('x', x); f.box.setAttribute('width', width); f.label.setAttribute('x', x + 3);\n"
    "    const room = Math.floor((width - 4) / character), letters = [...f.name];\n"
    "    f.label.textContent = room < 3 ? '' : letters.length <= room ? f.name : letters.slice(0, room - "
    "1).join('') + '\\u2026';\n"
    "  }\n"
    "}\n"
    "function search(text) {\n"
    "  let pattern = null, covered = 0, end = 0;\n"
    "  try { pattern = text ? new RegExp(text, text === text.toLowerCase() ? 'i' : '') : null; }\n"
    "  catch (error) { status.textContent = error.message; return; }\n"
    "  for (const f of frames) {\n"
    "    const hit = f.g.classList.toggle('hit', pattern !== null && pattern.test(f.name));\n"
    "    if (hit && f.x >= end - tiny) { covered += f.w; end = f.x + f.w; }\n"
    "  }\n"
    "  status.textContent = pattern ? 'matches: ' + (100 * covered).toFixed(1) + '%' : '';\n"
    "}\n"
    "const whole = () => zoom({x: 0, w: 1, y: 0}), ask = () => search(prompt('Regular expression'));\n"
    "for (const f of frames) f.g.onclick = () => zoom(f);\n"
    "document.getElementById('reset').onclick = whole;\n"
    "document.getElementById('search').onclick = ask;\n"
    "addEventListener('keydown', event => { if (event.key === '/') ask(); if (event.key === 'Escape') { "
    "whole(); search(''); } });\n";

struct svg_writer {
    const struct export_job *job;
    const struct tree *tree;
    uint32_t depth;
};

static void write_escaped(FILE *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    fputs(escaped, out);
}

static bool measure_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct svg_writer *writer = data;
    writer->depth = MAX(writer->depth, row->depth + 1);
    return true;
}

/* Red grew and blue shrank; otherwise the hue is the module's and the shade the function's. */
static void write_colour(const struct svg_writer *writer, const struct row *row)
{
    const struct scale *scale = &writer->tree->scale;
    if (scale->compares) {
        const double change = scale_change(scale, row->cost.total);
        const double strength =
            scale_is_noise(scale, row->cost.total) ? 0 : fabs(change) / scale_weigh(scale, row->cost.total);
        fprintf(writer->job->out, "hsl(%d,%d%%,%d%%)", change > 0 ? 0 : 220, strength > 0 ? 85 : 0,
                88 - (int)(28 * strength));
        return;
    }
    const guint shade = g_str_hash(row->name);
    const guint hue = row->is_kernel ? 200 : g_str_hash(row->module) % 5 * 22 + 4;
    fprintf(writer->job->out, "hsl(%u,%d%%,%u%%)", hue + shade % 14, row->is_inlined ? 45 : 80,
            62 + shade / 14 % 14);
}

static void write_tooltip(const struct svg_writer *writer, const struct row *row, const char *name)
{
    const struct scale *scale = &writer->tree->scale;
    const enum value_style style = writer->job->values == VALUE_COUNT ? VALUE_COUNT : VALUE_PERIOD;
    FILE *out = writer->job->out;
    write_escaped(out, name);
    putc('\n', out);
    write_escaped(out, row->module);
    g_autofree char *numbers =
        scale->compares ? g_strdup_printf("old %s, new %s, change %s",
                                          format_weight(scale, row->cost.total[SIDE_BASE].weight).text,
                                          format_weight(scale, row->cost.total[SIDE_NEW].weight).text,
                                          format_change(scale, VALUE_PERCENT, row->cost.total).text)
                        : g_strdup_printf("%s (%s)", format_percent(row->percent).text,
                                          format_value(scale, style, row->cost.total, SIDE_NEW).text);
    fprintf(out, "%s%s\n", row->is_inlined ? ", inlined" : "", row->is_inferred ? ", inferred" : "");
    write_escaped(out, numbers);
}

static bool write_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    const struct svg_writer *writer = data;
    FILE *out = writer->job->out;
    const double x = MARGIN + row->start * (WIDTH - 2 * MARGIN);
    const double width = row->width * (WIDTH - 2 * MARGIN);
    const unsigned y = TOP + row->depth * ROW_HEIGHT;
    g_autofree char *name = g_strjoin(" ", row->name, row->place, NULL);
    fprintf(out, "<g class=\"f\" data-x=\"%.10f\" data-w=\"%.10f\"><title>", row->start, row->width);
    write_tooltip(writer, row, name);
    fprintf(out, "</title><rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" fill=\"", x, y, width,
            ROW_HEIGHT - 1);
    write_colour(writer, row);
    fprintf(out, "\"/><text x=\"%.2f\" y=\"%u\">", x + 3, y + ROW_HEIGHT - 5);
    const int room = (int)((width - 4) / CHARACTER_WIDTH);
    if (room >= 3) {
        g_autofree char *printable = text_printable(name);
        g_autofree char *label = text_shorten(printable, room, "…");
        write_escaped(out, label);
    }
    fputs("</text></g>\n", out);
    return !export_should_stop(writer->job);
}

static void write_head(const struct svg_writer *writer)
{
    const struct selection *selection = writer->job->selection;
    FILE *out = writer->job->out;
    const unsigned height = TOP + writer->depth * ROW_HEIGHT + MARGIN;
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
        "height=\"%u\" viewBox=\"0 0 %d %u\">\n"
        "<style>text{font:11.5px monospace;fill:#111} .f,.button{cursor:pointer} .button{fill:#1a4fa0} "
        ".f rect{stroke:#fff;stroke-width:.4} .f:hover rect{stroke:#000} .hit rect{fill:#d86bf0}</style>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"18\">",
        WIDTH, height, WIDTH, height, MARGIN);
    g_autofree char *title = g_strdup_printf(
        "%s: %s, %s samples",
        summary_input(&selection->snapshot->summary, selection->snapshot->summary.inputs->len - 1)->name,
        summary_event(&selection->snapshot->summary, selection->event)->name,
        format_count(selection->scale.whole[SIDE_NEW].samples).text);
    write_escaped(out, title);
    fprintf(out,
            "</text>\n<text id=\"reset\" class=\"button\" x=\"%d\" y=\"35\">Reset zoom (Esc)</text>"
            "<text id=\"search\" class=\"button\" x=\"150\" y=\"35\">Search (/)</text><text id=\"status\" "
            "x=\"250\" y=\"35\"></text>\n",
            MARGIN);
}

void export_write_svg(const struct export_job *job)
{
    struct shape shape = job->query->shape;
    const struct view_traits *shown = shape_traits(&shape);
    shape.inverted |= shown->roots == ROOTS_STACK_ENDS && shown->direction == TOWARD_CALLERS;
    shape.view = VIEW_FLAME;
    struct tree *tree = tree_new(job->selection, &shape, job->cancel);
    if (!tree)
        return;
    struct svg_writer writer = {job, tree, 0};
    const struct folds folds = {.clock = 0};
    struct walk walk = {&folds, job->query->threshold, .is_final = true, .emit = measure_row,
                        .data = &writer};
    walk_tree(tree, &walk);
    write_head(&writer);
    /* As children of the root, tens of thousands of frames take Chromium over ten times as long to load. */
    fputs("<g>\n", job->out);
    walk.emit = write_row;
    walk_tree(tree, &walk);
    fputs("</g>\n", job->out);
    fprintf(
        job->out,
        "<script><![CDATA[\n{\nconst margin = %d, span = %d, character = %d;\n%s}\n]]></script>\n</svg>\n",
        MARGIN, WIDTH - 2 * MARGIN, CHARACTER_WIDTH, script);
    tree_free(tree);
}
