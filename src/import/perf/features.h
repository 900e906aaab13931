/* The optional sections of a header, which a pipe sends as records. One that is damaged is passed over. */
#pragma once

#include "import/perf/recording.h"

void features_read(struct recording *recording, uint64_t feature, struct cursor section);
void features_read_build_id(struct recording *recording, const struct record *record);
/* An event's name in the oldest form: its config and 64 characters. */
void features_read_event_type(struct recording *recording, struct cursor entry);

/* Names and declares the events that have come so far. */
void features_declare_events(struct recording *recording);
