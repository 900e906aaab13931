/* Calls, jumps and references, without any header so that it builds for any machine. It is never run. */
#define APART __attribute__((noinline, used))

struct tally {
    long total;
    int steps;
};

volatile long sink;
long (*volatile chosen)(long);

APART long callee(long value)
{
    return sink = value;
}

APART long forwards(long value)
{
    return callee(value + 1);
}

APART void chooses(void)
{
    chosen = callee;
    sink = chosen(1);
}

APART int reads_steps(const struct tally *tally)
{
    return tally->steps;
}

APART void _start(void)
{
    while (sink)
        sink = callee(sink) - 1;
}
