/* What the readers of a .grove file's sections share. Each of them reads one section. One that finds it
 * malformed fails the section; one that returns false has set the error. Loader thread. */
#pragma once

#include "binary/saved/saved_module.h"
#include "import/import.h"

struct grove_reader {
    const struct importer *importer;
    struct builder *builder;
    const char *name; /* of the file */
    enum side side;
    uint32_t input_count;          /* that have begun */
    GBytes *event_section;         /* which each input reads again */
    struct saved_sections pending; /* for the next module; the texts are for all that follow */

    /* From the file's numbers to the profile's. */
    GArray *events;     /* event_id */
    GArray *modules;    /* module_id */
    GArray *frames;     /* uint32_t: a frame's index, shifted left by one, and 1 if it is inferred */
    GArray *histories;  /* stack_id; left empty if they are not wanted */
    GArray *label_sets; /* label_set_id */
    GArray *contexts;   /* struct context, with the file's number of its event */
    uint32_t first_stack;
    uint32_t stack_count;
    uint32_t history_count;
};

typedef bool section_parser(struct grove_reader *reader, struct section_reader *section, GError **error);

section_parser grove_read_input, grove_read_module, grove_read_frames, grove_read_stacks,
    grove_read_histories, grove_read_labels, grove_read_contexts, grove_read_samples;
