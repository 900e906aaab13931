#include "output/info/info.h"

#include "output/info/inventory.h"
#include "output/print.h"

enum { LABEL_WIDTH = 14, MOST_LISTED_THREADS = 20, MOST_LISTED_VALUES = 8 };

static void write_field(FILE *out, int indent, const char *label, const char *text)
{
    if (!text)
        return;
    fprintf(out, "%*s%-*s", indent, "", LABEL_WIDTH, label);
    print_text(out, text);
    putc('\n', out);
}

static void write_inputs(FILE *out, const struct summary *summary)
{
    for (uint32_t i = 0; i < summary->inputs->len; i++) {
        const struct input *input = summary_input(summary, i);
        print_text(out, input->name);
        fputs(input->side == SIDE_BASE ? " (base)\n" : "\n", out);
        write_field(out, 2, "format", input->format);
        for (guint j = 0; j < summary->facts->len; j++) {
            const struct remark *fact = &g_array_index(summary->facts, struct remark, j);
            write_field(out, 2, fact->label, fact->input == i ? fact->text : NULL);
        }
        g_autofree char *span = g_strdup_printf(
            "%s, from %s to %s", format_duration((double)(input->last_time - input->first_time)).text,
            format_exact(input->first_time, 9).text, format_exact(input->last_time, 9).text);
        write_field(out, 2, "time", input->last_time ? span : NULL);
    }
}

static void write_events(FILE *out, const struct summary *summary)
{
    fprintf(out, "\nEvents\n  %5s  %12s  %16s  Name\n", "Index", "Samples", "Weight");
    for (uint32_t i = 0; i < summary->events->len; i++) {
        const struct event *event = summary_event(summary, (event_id){i});
        const struct scale scale = {.unit = event->unit, .decimals = event->decimals};
        fprintf(out, "  %5u  %12s  %16s  ", i, format_count(event->totals[SIDE_NEW].samples).text,
                format_weight(&scale, event->totals[SIDE_NEW].weight).text);
        print_text(out, event->name);
        fputs(event->is_derived ? " (derived)" : "", out);
        if (event->unusable_reason) {
            fputs(" (cannot be shown: ", out);
            print_text(out, event->unusable_reason);
            putc(')', out);
        }
        const struct branch_totals *branches = &event->branches;
        if (event->has_branches)
            fprintf(out, " (branches: %s taken, %s mispredicted, %s aborted, %s cycles)",
                    format_count(branches->taken).text, format_count(branches->mispredicted).text,
                    format_count(branches->aborted).text, format_count(branches->cycles).text);
        putc('\n', out);
    }
}

static struct number_text format_id(int32_t id)
{
    return id == UNKNOWN_NUMBER ? (struct number_text){"-"} : format_exact((uint32_t)id, 0);
}

static void write_threads(FILE *out, struct workspace *workspace)
{
    g_autoptr(GArray) threads = inventory_threads(workspace->snapshot);
    if (threads->len)
        fprintf(out, "\nThreads\n  %12s  %8s  %8s  Name\n", "Samples", "PID", "TID");
    for (guint i = 0; i < MIN(threads->len, MOST_LISTED_THREADS); i++) {
        const struct thread_entry *thread = &g_array_index(threads, struct thread_entry, i);
        fprintf(out, "  %12s  %8s  %8s  ", format_count(thread->samples).text, format_id(thread->pid).text,
                format_id(thread->tid).text);
        print_text(out, frame_symbols_thread_name(&workspace->symbols, thread->comm, thread->tid));
        putc('\n', out);
    }
    if (threads->len > MOST_LISTED_THREADS)
        fprintf(out, "  and %u more, which --json lists\n", threads->len - MOST_LISTED_THREADS);
}

static void write_labels(FILE *out, const struct snapshot *snapshot)
{
    g_autoptr(GPtrArray) labels = inventory_labels(snapshot);
    if (labels->len)
        fprintf(out, "\nLabels\n  %12s  Key=value\n", "Samples");
    for (guint i = 0; i < labels->len; i++) {
        const struct label_entry *label = g_ptr_array_index(labels, i);
        for (guint j = 0; j < MIN(label->values->len, MOST_LISTED_VALUES); j++) {
            const struct value_entry *value = g_ptr_array_index(label->values, j);
            g_autofree char *pair = g_strconcat(label->key, "=", value->text, NULL);
            fprintf(out, "  %12s  ", format_count(value->samples).text);
            print_text(out, pair);
            putc('\n', out);
        }
        if (label->values->len > MOST_LISTED_VALUES)
            fprintf(out, "  %12s  and %s more values\n", "",
                    format_count(label->values->len - MOST_LISTED_VALUES).text);
    }
}

static void write_modules(FILE *out, struct workspace *workspace)
{
    g_autoptr(GArray) modules = inventory_modules(workspace);
    fprintf(out, "\nModules\n  %12s  Name\n", "Samples");
    for (guint i = 0; i < modules->len; i++) {
        const struct module_entry *module = &g_array_index(modules, struct module_entry, i);
        char build_id[BUILD_ID_TEXT_SIZE];
        fprintf(out, "  %12s  ", format_count(module->samples).text);
        print_text(out, module->source->name);
        putc('\n', out);
        write_field(out, 18, "build id",
                    module->source->build_id.size ? build_id_format(&module->source->build_id, build_id)
                                                  : NULL);
        write_field(out, 18, "symbols", module->status.symbols_from);
        write_field(out, 18, "DWARF", module->status.dwarf_from);
        write_field(out, 18, "problem", module->status.problem);
    }
}

void info_write_text(FILE *out, struct workspace *workspace, const char *my_code, const struct notes *notes)
{
    write_inputs(out, &workspace->snapshot->summary);
    write_events(out, &workspace->snapshot->summary);
    write_threads(out, workspace);
    write_labels(out, workspace->snapshot);
    write_modules(out, workspace);
    fputs("\nMy code\n  ", out);
    print_text(out, my_code);
    putc('\n', out);
    fputs(notes->items->len ? "\nNotes\n" : "", out);
    for (guint i = 0; i < notes->items->len; i++) {
        fprintf(out, "  %s: ", notes_at(notes, i)->kind);
        print_text(out, notes_at(notes, i)->message);
        putc('\n', out);
    }
}
