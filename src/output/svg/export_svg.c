#include "output/export/export.h"

#include "analysis/names/short_name.h"
#include "base/text.h"
#include "output/heading.h"
#include "output/svg/flame_boxes.h"

#include <math.h>

/* In pixels. The width is for viewers that run no script. */
enum { WIDTH = 1200, MARGIN = 10, ROW_HEIGHT = 18, LINE_HEIGHT = 18, BASELINE = 13, SWATCH = 11 };
static const double character_width = 7.25;

static const unsigned char script[] = {
#include "output/svg/flame_graph.js.inc"
};

static const char style[] =
    "svg{background:#fff} text{font:12px 'DejaVu Sans "
    "Mono',Menlo,Consolas,monospace;fill:#111;white-space:pre} "
    ".title{font-weight:bold} .f,.button{cursor:pointer} .button{fill:#1a4fa0} .f:hover rect{stroke:#000} "
    ".inlined text{font-style:italic} .inferred.wide rect{stroke:#333;stroke-dasharray:3 2} .merged "
    "text{fill:#555} "
    ".above{opacity:.5} .hit rect{fill:#e58af5}";

/* A box gets a colour between the two. */
struct colour_range {
    const char *meaning;
    uint32_t light;
    uint32_t dark;
};

static const struct colour_range owner_colours[OWNER_COUNT] = {
    [OWNER_USER] = {"my code", 0xffcf70, 0xffa552},
    [OWNER_LIBRARY] = {"libraries", 0xbfe3c0, 0x93cfae},
    [OWNER_KERNEL] = {"kernel", 0xb5d3f5, 0x8fb7ee},
    [OWNER_NONE] = {"small frames, merged", 0xdedede, 0xdedede},
};
static const struct colour_range grown = {"grew", 0xfbd9d5, 0xf26d61};
static const struct colour_range shrunk = {"shrank", 0xd6e4fb, 0x6c9ff0};
static const struct colour_range unchanged = {"within the noise", 0xdedede, 0xdedede};

struct svg_writer {
    const struct export_job *job;
    const struct scale *scale;
    FILE *out;
    unsigned top; /* of the first boxes */
};

static void write_escaped(FILE *out, const char *printable)
{
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    fputs(escaped, out);
}

static uint32_t mix(const struct colour_range *range, double darkness)
{
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)lround((range->light >> shift & 0xff) * (1 - darkness) +
                                   (range->dark >> shift & 0xff) * darkness)
                  << shift;
    return colour;
}

/* In a comparison the shade is the size of the change. Otherwise it only tells neighbours apart. */
static uint32_t colour_of(const struct scale *scale, const struct flame_box *box)
{
    if (!scale->compares)
        return mix(&owner_colours[box->owner], box->merged ? 0 : g_str_hash(box->name) % 17 / 16.0);
    const double change = scale_change(scale, box->total);
    if (scale_is_noise(scale, box->total))
        return mix(&unchanged, 0);
    return mix(change > 0 ? &grown : &shrunk, fabs(change) / scale_weigh(scale, box->total));
}

static char *describe_cost(const struct svg_writer *writer, const struct tally *total)
{
    const struct scale *scale = writer->scale;
    const enum value_style values = writer->job->values == VALUE_COUNT ? VALUE_COUNT : VALUE_PERIOD;
    if (!scale->compares)
        return g_strdup_printf("%s (%s)", format_percent(scale_percent(scale, total)).text,
                               format_value(scale, values, total, SIDE_NEW).text);
    return g_strdup_printf("old %s, new %s, change %s",
                           format_side_weight(scale, SIDE_BASE, total[SIDE_BASE].weight).text,
                           format_side_weight(scale, SIDE_NEW, total[SIDE_NEW].weight).text,
                           format_change(scale, VALUE_PERCENT, total).text);
}

/* Three lines, which the script also reads: the name, the module and the cost. */
static void write_tooltip(const struct svg_writer *writer, const struct flame_box *box, const char *name)
{
    g_autofree char *cost = describe_cost(writer, box->total);
    g_autofree char *text = g_strconcat(name, "\n", box->merged ? "small frames, merged" : box->module,
                                        box->is_inlined ? ", inlined" : "",
                                        box->is_inferred ? ", inferred" : "", "\n", cost, NULL);
    fputs("<title>", writer->out);
    write_escaped(writer->out, text);
    fputs("</title>", writer->out);
}

static void write_box(const struct svg_writer *writer, const struct flame_box *box)
{
    FILE *out = writer->out;
    const double x = MARGIN + box->start * (WIDTH - 2 * MARGIN);
    const double width = box->width * (WIDTH - 2 * MARGIN);
    const unsigned y = writer->top + box->depth * ROW_HEIGHT;
    g_autofree char *merged =
        box->merged ? g_strdup_printf("… %s more", format_count(box->merged).text) : NULL;
    fprintf(out, "<g class=\"f%s%s%s%s\" data-x=\"%.10f\" data-w=\"%.10f\"", box->merged ? " merged" : "",
            box->is_inlined ? " inlined" : "", box->is_inferred ? " inferred" : "",
            box->is_inferred && width > 8 ? " wide" : "", box->start, box->width);
    if (box->short_name != box->name) {
        fputs(" data-s=\"", out);
        write_escaped(out, box->short_name);
        putc('"', out);
    }
    putc('>', out);
    write_tooltip(writer, box, merged ? merged : box->name);
    fprintf(
        out,
        "<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/><text x=\"%.0f\" y=\"%u\">",
        x, y, width > 3 ? width - 1 : width, ROW_HEIGHT - 1, colour_of(writer->scale, box), x + 3,
        y + BASELINE);
    const int room = (int)((width - 5) / character_width);
    if (room >= 3) {
        g_autofree char *label = name_fit(merged ? merged : box->short_name, room, "…");
        write_escaped(out, label);
    }
    fputs("</text></g>\n", out);
}

/* These two return where the next entry of the legend starts. */
static double write_words(FILE *out, const char *attributes, const char *words, double x, unsigned y)
{
    fprintf(out, "<text %s x=\"%.0f\" y=\"%u\">%s</text>", attributes, x, y, words);
    return x + (text_width(words) + 3) * character_width;
}

static double write_swatch(FILE *out, const struct colour_range *range, double x, unsigned y)
{
    fprintf(out, "<rect x=\"%.0f\" y=\"%u\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>", x, y + 1 - SWATCH,
            SWATCH, SWATCH, mix(range, 0.7));
    return write_words(out, "class=\"legend\"", range->meaning, x + SWATCH + 4, y);
}

/* It explains only what the picture has. */
static void write_legend(const struct svg_writer *writer, const GArray *boxes, double x, unsigned y)
{
    bool has_owner[OWNER_COUNT] = {0};
    bool has_inlined = false;
    bool has_inferred = false;
    for (guint i = 0; i < boxes->len; i++) {
        const struct flame_box *box = &g_array_index(boxes, struct flame_box, i);
        has_owner[box->owner] = !writer->scale->compares;
        has_inlined |= box->is_inlined;
        has_inferred |= box->is_inferred;
    }
    for (int owner = 0; owner < OWNER_COUNT; owner++)
        x = has_owner[owner] ? write_swatch(writer->out, &owner_colours[owner], x, y) : x;
    const struct colour_range *const changes[] = {&grown, &shrunk, &unchanged};
    for (size_t i = 0; writer->scale->compares && i < G_N_ELEMENTS(changes); i++)
        x = write_swatch(writer->out, changes[i], x, y);
    x = has_inlined ? write_words(writer->out, "class=\"legend\"", "italic: inlined", x, y) : x;
    if (has_inferred)
        write_words(writer->out, "class=\"legend\"", "dashed: inferred", x, y);
}

/* It comes after the boxes, to stay in front of them as the page scrolls. */
static void write_header(const struct svg_writer *writer, char *const *titles, const GArray *boxes)
{
    FILE *out = writer->out;
    fprintf(out, "<g id=\"header\"><rect width=\"100%%\" height=\"%u\" fill=\"#fff\"/>\n", writer->top - 2);
    unsigned y = LINE_HEIGHT;
    for (; *titles; titles++, y += LINE_HEIGHT) {
        fprintf(out, "<text class=\"title\" x=\"%d\" y=\"%u\">", MARGIN, y);
        write_escaped(out, *titles);
        fputs("</text>\n", out);
    }
    double x = write_words(out, "id=\"reset\" class=\"button\"", "Reset zoom (Esc)", MARGIN, y);
    x = write_words(out, "id=\"search\" class=\"button\"", "Search (/)", x, y);
    write_legend(writer, boxes, x, y);
    fprintf(out,
            "<text x=\"%d\" y=\"%u\"><tspan id=\"matches\" class=\"title\"/><tspan id=\"details\"/></text>",
            MARGIN, y + LINE_HEIGHT);
    fputs("</g>\n", out);
}

static void write_document(const struct export_job *job, const struct scale *scale,
                           const struct flame_boxes *flame)
{
    FILE *out = job->out;
    g_auto(GStrv) titles = heading_lines(job->selection, scale);
    const struct svg_writer writer = {job, scale, out, (g_strv_length(titles) + 2) * LINE_HEIGHT + MARGIN};
    const unsigned height = writer.top + flame->depth * ROW_HEIGHT + MARGIN;
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
        "height=\"%u\" viewBox=\"0 0 %d %u\">\n<style>%s</style>\n<rect width=\"100%%\" height=\"100%%\" "
        "fill=\"#fff\"/>\n",
        WIDTH, height, WIDTH, height, style);
    /* As children of the root, tens of thousands of frames take Chromium over ten times as long to load. */
    fputs("<g>\n", out);
    for (guint i = 0; i < flame->boxes->len && !export_should_stop(job); i++)
        write_box(&writer, &g_array_index(flame->boxes, struct flame_box, i));
    fputs("</g>\n", out);
    write_header(&writer, titles, flame->boxes);
    fprintf(out,
            "<script><![CDATA[\n{\nconst margin = %d, characterWidth = %g;\n%.*s}\n]]></script>\n</svg>\n",
            MARGIN, character_width, (int)sizeof script, (const char *)script);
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
    struct flame_boxes flame;
    flame_boxes_init(&flame, tree, job);
    write_document(job, &tree->scale, &flame);
    flame_boxes_deinit(&flame);
    tree_free(tree);
}
