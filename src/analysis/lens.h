/* A stack as a query sees it: a walk over its frames and, if asked, their inline levels, that passes over
 * what is hidden or folded. Nothing is copied. Analyst thread. */
#pragma once

#include "analysis/selection.h"
#include "base/inline.h"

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

/* Most queries have this lens. A loop that is inlined with it as a constant loses most of its tests. */
static inline struct lens lens_plain(const struct catalog *catalog, bool inline_frames)
{
    return (struct lens){catalog, .inline_frames = inline_frames, .key = KEY_FUNCTION};
}

static inline bool lens_is_plain(const struct lens *lens)
{
    return !lens->hidden && !lens->fold_recursion && lens->key == KEY_FUNCTION;
}

static ALWAYS_INLINE site_id lens_site(const struct lens *lens, const struct entry *entry, struct step step)
{
    return catalog_site_of(lens->catalog, entry->frames[step.position], step.level);
}

static ALWAYS_INLINE function_id lens_function(const struct lens *lens, const struct entry *entry,
                                               struct step step)
{
    return step.level ? lens->catalog->sites[lens_site(lens, entry, step).index].function
                      : lens->catalog->function_of_frame[entry->frames[step.position].index];
}

/* Steps with equal keys are the same node: a function, a line or a site. */
static ALWAYS_INLINE uint32_t lens_key(const struct lens *lens, const struct entry *entry, struct step step)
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
static ALWAYS_INLINE bool lens_move(const struct lens *lens, const struct entry *entry,
                                    enum direction direction, struct step *step)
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

/* The two functions that are not inline take and give values, so that a loop's own stay in registers. */
struct found_step {
    struct step step;
    bool is_found;
};

/* The first step from there on that is shown. */
struct found_step lens_find_shown(struct lens lens, const struct entry *entry, enum direction direction,
                                  struct step step);
/* The next inline level of the same frame that is not hidden, even with inline frames off. */
struct found_step lens_find_inline(struct lens lens, const struct entry *entry, struct step step);

static ALWAYS_INLINE bool step_take(struct step *step, struct found_step found)
{
    *step = found.step;
    return found.is_found;
}

static ALWAYS_INLINE bool lens_settle(const struct lens *lens, const struct entry *entry,
                                      enum direction direction, struct step *step)
{
    return G_LIKELY(!lens->hidden && !lens->fold_recursion) ||
           step_take(step, lens_find_shown(*lens, entry, direction, *step));
}

/* On false, these leave `step` undefined. */
static ALWAYS_INLINE bool lens_next(const struct lens *lens, const struct entry *entry,
                                    enum direction direction, struct step *step)
{
    return lens_move(lens, entry, direction, step) && lens_settle(lens, entry, direction, step);
}

static ALWAYS_INLINE bool lens_first(const struct lens *lens, const struct entry *entry,
                                     enum direction direction, struct step *step)
{
    *step = direction == TOWARD_CALLERS ? (struct step){0, lens_innermost_level(lens, entry->frames[0])}
                                        : (struct step){(uint16_t)(entry->depth - 1), 0};
    return lens_settle(lens, entry, direction, step);
}

static ALWAYS_INLINE bool lens_enter_inline(const struct lens *lens, const struct entry *entry,
                                            struct step *step)
{
    return step_take(step, lens_find_inline(*lens, entry, *step));
}

/* How many keys there can be. */
uint32_t lens_key_count(const struct lens *lens);
/* A step's function, followed by its location unless the key is the function. */
const char *lens_describe(const struct lens *lens, struct catalog *catalog, site_id site);
/* The part that follows the function's name, or NULL. */
const char *lens_describe_place(const struct lens *lens, struct catalog *catalog, site_id id);
