/* A stack as a query sees it: a walk over its frames and, if asked, their inline levels, that passes over
 * what is hidden or folded. Nothing is copied. Analyst thread. */
#pragma once

#include "analysis/selection.h"

struct step {
    uint16_t position; /* 0 is the leaf */
    uint16_t level;    /* 0 is the function that the code was compiled into */
};

/* An entry at one of its steps. */
struct member {
    uint32_t entry;
    struct step step;
};

struct lens {
    const struct catalog *catalog;
    const GByteArray *hidden;
    bool inline_frames;
    bool fold_recursion;
    enum frame_key key;
};

static inline struct lens lens_of(const struct selection *selection, enum frame_key key)
{
    return (struct lens){selection->catalog, selection->hidden, selection->scope.inline_frames,
                         selection->scope.fold_recursion, key};
}

static inline site_id lens_site(const struct lens *lens, const struct entry *entry, struct step step)
{
    return catalog_site_of(lens->catalog, entry->frames[step.position], step.level);
}

static inline function_id lens_function(const struct lens *lens, const struct entry *entry, struct step step)
{
    return step.level ? lens->catalog->sites[lens_site(lens, entry, step).index].function
                      : lens->catalog->function_of_frame[entry->frames[step.position].index];
}

/* Steps with equal keys are the same node: a function, a line or a site. */
static inline uint32_t lens_key(const struct lens *lens, const struct entry *entry, struct step step)
{
    if (lens->key == KEY_FUNCTION)
        return lens_function(lens, entry, step).index;
    const site_id site = lens_site(lens, entry, step);
    return lens->key == KEY_LINE ? lens->catalog->sites[site.index].line.index : site.index;
}

static inline uint16_t lens_innermost_level(const struct lens *lens, frame_id frame)
{
    return lens->inline_frames ? lens->catalog->sites_of_frame[frame.index].count - 1 : 0;
}

/* One step on, whether or not that step is shown. */
static inline bool lens_move(const struct lens *lens, const struct entry *entry, enum direction direction,
                             struct step *step)
{
    if (direction == TOWARD_CALLERS) {
        if (lens->inline_frames && step->level > 0)
            step->level--;
        else if (step->position + 1U < entry->depth)
            step->level = lens_innermost_level(lens, entry->frames[++step->position]);
        else
            return false;
    } else if (step->level < lens_innermost_level(lens, entry->frames[step->position])) {
        step->level++;
    } else if (step->position > 0) {
        *step = (struct step){step->position - 1, 0};
    } else {
        return false;
    }
    return true;
}

/* Moves on until the step is one that is shown. */
bool lens_settle(const struct lens *lens, const struct entry *entry, enum direction direction,
                 struct step *step);

/* On false, these leave `step` undefined. */
static inline bool lens_next(const struct lens *lens, const struct entry *entry, enum direction direction,
                             struct step *step)
{
    return lens_move(lens, entry, direction, step) &&
           (G_LIKELY(!lens->hidden && !lens->fold_recursion) || lens_settle(lens, entry, direction, step));
}

static inline bool lens_first(const struct lens *lens, const struct entry *entry, enum direction direction,
                              struct step *step)
{
    *step = direction == TOWARD_CALLERS ? (struct step){0, lens_innermost_level(lens, entry->frames[0])}
                                        : (struct step){(uint16_t)(entry->depth - 1), 0};
    return G_LIKELY(!lens->hidden && !lens->fold_recursion) || lens_settle(lens, entry, direction, step);
}

/* To the next inline level of the same frame that is not hidden, even with inline frames off. */
bool lens_enter_inline(const struct lens *lens, const struct entry *entry, struct step *step);

/* How many keys there can be. */
uint32_t lens_key_count(const struct lens *lens);
/* A step's function, followed by its location unless the key is the function. */
const char *lens_describe(const struct lens *lens, struct catalog *catalog, site_id site);
/* The part that follows the function's name, or NULL. */
const char *lens_describe_place(const struct lens *lens, struct catalog *catalog, site_id site);
