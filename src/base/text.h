/* Text from profiles and source files, made fit to show. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 in which no control character is left. The caller frees it. */
char *text_printable(const char *text);

/* These take printable text. Widths are terminal columns. */
int text_character_width(gunichar character);
int text_width(const char *text);
/* The width that any text has once it is made printable. */
int text_printable_width(const char *text);

/* Fits text into `width` by leaving out its middle; function names have name_fit. The caller frees it. */
char *text_elide(const char *text, int width, const char *ellipsis);

/* What follows the last slash, in place. */
const char *text_base_name(const char *path);

/* The number of single-byte edits between two names, ignoring ASCII case. */
size_t text_edit_distance(const char *left, const char *right);

/* The end of the longest start of printable text that fits the width, after a blank if there is one. */
const char *text_find_break(const char *text, int width);
