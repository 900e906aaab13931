/* The boxes of a flame graph that is written to a file, with those that are too small to matter merged. Same
 * thread as the export. */
#pragma once

#include "analysis/tree/tree.h"
#include "output/export/export.h"

enum code_owner { OWNER_USER, OWNER_LIBRARY, OWNER_KERNEL, OWNER_NONE, OWNER_COUNT };

struct flame_box {
    uint32_t depth;
    uint32_t merged; /* how many frames it stands for; 0 for a single frame, and only that has names */
    const char *name;
    const char *short_name;
    const char *module;
    enum code_owner owner;
    bool is_inlined;
    bool is_inferred;
    double start; /* these two are shares of the whole */
    double width;
    const struct tally *total; /* of each series */
};

struct flame_boxes {
    GArray *boxes;       /* struct flame_box; each is followed by all that is below it */
    GStringChunk *names; /* printable */
    struct arena tallies;
    uint32_t depth;
};

/* Merges the frames under the job's threshold and, unless the job keeps small frames, as many more as it
 * takes to keep the file small. Uses up the tree. */
void flame_boxes_init(struct flame_boxes *flame, struct tree *tree, const struct export_job *job);
void flame_boxes_deinit(struct flame_boxes *flame);
