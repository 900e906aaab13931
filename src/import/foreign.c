#include "import/foreign.h"

#include "import/text/line_reader.h"

#include <string.h>
#include <zstd.h>

struct foreign_format {
    const char *prefix; /* after a byte order mark and blanks */
    size_t prefix_size;
    const char *phrase; /* which must follow somewhere, or NULL */
    const char *refusal;
};

#define STARTS(prefix) prefix, sizeof(prefix) - 1
#define ZSTD_PREFIX "\x28\xb5\x2f\xfd"

#define LEGACY_PPROF                                                                                         \
    "is a legacy pprof profile; convert it with `go tool pprof -proto -output new.pb.gz PROGRAM FILE`"
#define UTF_16 "is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`"
#define RECORD_INSTEAD "; record with `callgrove record -- PROGRAM`"
#define CALLGRIND "is in callgrind's format, which has callers but no whole stacks; open it in KCachegrind"
#define CPROFILE                                                                                             \
    "is from Python's cProfile, which keeps callers but no whole stacks; record with "                       \
    "`py-spy record -f speedscope -o out.json -- python3 SCRIPT`"
#define CHROME_TRACE "is a Chrome trace, which is not supported; a .cpuprofile, as from `node --cpu-prof`, is"
#define BPFTRACE "holds bpftrace's maps; fold them with the command in callgrove's docs/formats.md"
#define GOROUTINES "is a goroutine dump; fetch /debug/pprof/goroutine without ?debug= to get a profile"
#define WEB_PAGE "is a picture or a web page; open the profile that it was made from"

static const struct foreign_format foreign_formats[] = {
    {STARTS("\177ELF"), NULL,
     "is a program (ELF), not a profile; record one with `callgrove record -- PROGRAM`"},
    {STARTS("\xff\xfe"), NULL, UTF_16},
    {STARTS("\xfe\xff"), NULL, UTF_16},
    {STARTS(ZSTD_PREFIX), NULL, "is compressed with zstd; try `zstd -dc FILE | callgrove -`"},
    {STARTS("\xfd\x37zXZ"), NULL, "is compressed with xz; try `xz -dc FILE | callgrove -`"},
    {STARTS("BZh"), "1AY&SY", "is compressed with bzip2; try `bzip2 -dc FILE | callgrove -`"},
    {STARTS("PK\3\4"), NULL, "is a zip archive; unpack it first"},
    {STARTS("<?xml"), NULL, WEB_PAGE},
    {STARTS("<svg"), "xmlns", WEB_PAGE},
    {STARTS("<!DOCTYPE"), NULL, WEB_PAGE},

    {STARTS("PERFFILE"), NULL,
     "is in the first perf.data format, from before Linux 3.2, which is not supported"},
    {STARTS("DTiJ\1\0"), NULL,
     "is a jitdump file, which holds code but no samples; open the perf.data that goes with it"},
    {STARTS("#"),
     "\n# Total Lost Samples:", "is the output of `perf report`; open the perf.data that it was made from"},

    {STARTS("\0\0\0\0\0\0\0\0\3\0\0\0"), NULL, LEGACY_PPROF},
    {STARTS("\0\0\0\0\3\0\0\0"), NULL, LEGACY_PPROF},
    {STARTS("heap profile:"), NULL, LEGACY_PPROF},
    {STARTS("heap_v2/"), "\n  t*: ", LEGACY_PPROF},
    {STARTS("goroutine profile:"), NULL, LEGACY_PPROF},
    {STARTS("threadcreate profile:"), NULL, "is a Go profile as text; fetch it again without ?debug="},
    {STARTS("--- contention"), NULL, LEGACY_PPROF},
    {STARTS("--- mutex"), NULL, LEGACY_PPROF},
    {STARTS("--- heapz"), NULL, LEGACY_PPROF},
    {STARTS("--- threadz"), NULL, LEGACY_PPROF},
    {STARTS("goroutine "), "]:", GOROUTINES},
    {STARTS("SIGQUIT: quit"), "\ngoroutine ", GOROUTINES},
    {STARTS("panic: "), "\ngoroutine ", GOROUTINES},
    {STARTS("go 1."), " trace",
     "is a Go execution trace; take a profile from it with `go tool trace -pprof=sched FILE`"},

    {STARTS("# callgrind format"), NULL, CALLGRIND},
    {STARTS("version: "), "\ncreator: ", CALLGRIND},
    {STARTS("version: "), "\nevents: ", CALLGRIND},
    {STARTS("desc: "),
     "\ntime_unit: ", "is from Valgrind's massif, which is not supported; read it with ms_print"},
    {STARTS("desc: "),
     "\nevents: ", "is from cachegrind, in callgrind's format, which has no stacks; open it in KCachegrind"},
    {STARTS("events: "), "\nfn=", CALLGRIND},
    {STARTS("event: "), "\nevents: ", CALLGRIND},
    {STARTS("gmon\1\0"), NULL, "is gprof's gmon.out, which has callers but no whole stacks" RECORD_INSTEAD},
    {STARTS("Flat profile:"), NULL,
     "is gprof's report, which has callers but no whole stacks" RECORD_INSTEAD},
    {STARTS("v 10"), "\nx ",
     "is heaptrack's raw data; record without --raw, and convert that with `heaptrack_print -f FILE -F "
     "out.folded`"},
    {STARTS("v 10"), "\nX ", "is from heaptrack; convert it with `heaptrack_print -f FILE -F out.folded`"},
    {STARTS("Attach"), "\n@", BPFTRACE},
    {STARTS(""), "\n@[\n", BPFTRACE},
    {STARTS("@"), "]: ", BPFTRACE},
    {STARTS("@"), "[\n", BPFTRACE},

    {STARTS("FLR\0"), NULL,
     "is a Java Flight Recorder (JFR) file; fold it with the command in callgrove's docs/formats.md"},
    {STARTS("JAVA PROFILE"), NULL, "is a Java heap dump (hprof), which is not supported"},
    {STARTS(""), "\nFull thread dump ", "is a Java thread dump, not a profile"},
    {STARTS("Nettrace"), "FastSerialization",
     "is a .NET trace (nettrace), which is not supported; speedscope's format is"},

    /* Python's marshal: a dictionary whose first key is a tuple of three. Either may be marked as shared. */
    {STARTS("\xfb\x29\3"), NULL, CPROFILE},
    {STARTS("\xfb\xa9\3"), NULL, CPROFILE},
    {STARTS("{\x29\3"), NULL, CPROFILE},
    {STARTS("{\xa9\3"), NULL, CPROFILE},
    {STARTS(""), "ncalls  tottime  percall", CPROFILE},
    {STARTS("rbspy0"), NULL,
     "is rbspy's raw data; convert it with `rbspy report -f speedscope -i FILE -o out.json`"},

    {STARTS("v8-version,"), NULL, "is V8's log from `node --prof`; record with `node --cpu-prof`"},
    {STARTS("{"), "\"traceEvents\"", CHROME_TRACE},
    {STARTS("["), "\"ph\":", CHROME_TRACE},
    {STARTS("{"), "\"node_fields\"", "is a V8 heap snapshot, which is not supported"},
    {STARTS("{"), "\"selfSize\"", "is a V8 heap profile, which is not supported"},
};

static const struct foreign_format *find_format(const uint8_t *start, size_t size)
{
    const size_t lead = text_lead_size(start, size);
    start += lead;
    size -= lead;
    for (const struct foreign_format *format = foreign_formats;
         format < foreign_formats + G_N_ELEMENTS(foreign_formats); format++)
        if (size >= format->prefix_size && memcmp(start, format->prefix, format->prefix_size) == 0 &&
            (!format->phrase || memmem(start, size, format->phrase, strlen(format->phrase))))
            return format;
    return NULL;
}

bool foreign_format_recognize(const uint8_t *start, size_t size)
{
    return find_format(start, size) != NULL;
}

/* heaptrack compresses its files, and unpacking one would only lead to a second refusal. */
static const struct foreign_format *find_format_in_zstd(struct byte_stream *stream)
{
    const size_t size = byte_stream_fill(stream, ZSTD_DStreamInSize());
    uint8_t start[SNIFFED_SIZE];
    ZSTD_inBuffer packed = {byte_stream_bytes(stream), size, 0};
    ZSTD_outBuffer unpacked = {start, sizeof start, 0};
    ZSTD_DStream *decoder = ZSTD_createDStream();
    if (!decoder)
        g_error("out of memory");
    ZSTD_decompressStream(decoder, &unpacked, &packed);
    ZSTD_freeDStream(decoder);
    return find_format(start, unpacked.pos);
}

bool foreign_format_refuse(const struct importer *importer G_GNUC_UNUSED, struct byte_stream *stream,
                           GError **error)
{
    const size_t size = MIN(byte_stream_fill(stream, 1), SNIFFED_SIZE);
    const struct foreign_format *format = find_format(byte_stream_bytes(stream), size);
    if (g_str_equal(format->prefix, ZSTD_PREFIX))
        format = find_format_in_zstd(stream) ?: format;
    return error_set(error, "%s", format->refusal);
}
