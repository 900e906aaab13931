/* What a recording's own file says about it: when it was made, and what `perf record --kcore` left beside it.
 */
#pragma once

#include "import/perf/recording.h"

/* For the file form, after its header has been read. */
void origin_read_file(struct recording *recording, int descriptor);
/* For the pipe form, which may also come from a file. */
void origin_read_pipe(struct recording *recording, int descriptor);
