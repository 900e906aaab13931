/* Counts how many paths end in the same parts, to find the shortest ending that tells one from the others.
 * One thread at a time. */
#pragma once

/* The next longer ending of a path that starts after a slash, or else the whole path. */
const char *path_longer_ending(const char *path, const char *ending);

struct path_endings;

struct path_endings *path_endings_new(void);
void path_endings_free(struct path_endings *endings);
/* Counts `most` endings of a path at most, from `shortest` on. The path must outlive the counts. */
void path_endings_add(struct path_endings *endings, const char *path, const char *shortest, unsigned most);
unsigned path_endings_count(const struct path_endings *endings, const char *ending);
