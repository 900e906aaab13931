/* JSON values for profile data. Text becomes valid UTF-8 without control characters. */
#pragma once

#include "analysis/rows/number_text.h"

#include <jansson.h>
#include <stdio.h>

/* NULL becomes null. */
json_t *json_text(const char *text);
json_t *json_address(uint64_t address);
/* 0 stands for an unknown line, and becomes null. */
json_t *json_line(uint32_t line);
json_t *json_weight(uint64_t weight, unsigned decimals);

/* The four counts, and in a comparison the base's too. */
void json_set_cost(json_t *object, const struct cost *cost, const struct scale *scale);

/* Writes the value on one line, without a newline, and releases it. */
void json_write(FILE *out, json_t *value);
/* The same for an element of an array that is written piece by piece. `count` is of those before it. */
void json_write_element(FILE *out, json_t *value, size_t *count);
