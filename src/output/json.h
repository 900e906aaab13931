/* JSON values for profile data. Text becomes valid UTF-8 without control characters. */
#pragma once

#include "analysis/cost/ratios.h"
#include "analysis/rows/row.h"
#include "diagnostics/notes.h"

#include <jansson.h>
#include <stdio.h>

/* NULL becomes null. */
json_t *json_text(const char *text);
json_t *json_address(uint64_t address);
/* 0 stands for an unknown line, and becomes null. */
json_t *json_line(uint32_t line);
json_t *json_weight(uint64_t weight, unsigned decimals);

/* The four counts, and in a comparison the base's too, and the change. */
void json_set_cost(json_t *object, const struct cost *cost, const struct scale *scale);

/* An object with the weights of a comparison's two wholes, and their change. */
json_t *json_overall_change(const struct scale *scale);

/* "events" with the four counts of each, and "ratios" of `measure`, which is the cost's self or total. */
void json_set_events(json_t *object, const struct cost *cost, const struct tally *measure,
                     const struct scale *scale, const struct ratios *ratios);
/* Whether the user asked for further events, even if the profile has none. */
bool json_wants_events(const struct scope *scope);
/* What a top row of the lines view has besides its costs. `text` may be NULL. */
void json_set_line(json_t *object, const struct row *row, const char *text, const struct scale *scale);
json_t *json_notes(const struct notes *notes);

/* Writes the value on one line, without a newline, and releases it. */
void json_write(FILE *out, json_t *value);
/* The same for an element of an array that is written piece by piece. `count` is of those before it. */
void json_write_element(FILE *out, json_t *value, size_t *count);
