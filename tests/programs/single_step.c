/* Samples itself at every instruction of a scenario, by x86-64's trap flag. It writes the file "samples", in
 * which each has perf's 24 registers, the size of the stack and the stack, and the file "maps". */
#define _GNU_SOURCE
#include <alloca.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define APART __attribute__((noinline, used))

enum { TRAP_FLAG = 0x100, LARGEST_DUMP = 1 << 15 };

static int samples;
static char *stack_end;
static volatile int is_sampling;
static volatile long sink;

/* Without the PLT, so that `labs` is the only name that is bound while sampling. */
static void write_directly(const void *bytes, size_t size)
{
    long result = SYS_write;
    __asm__ volatile("syscall" : "+a"(result) : "D"(samples), "S"(bytes), "d"(size) : "rcx", "r11", "memory");
}

static void on_trap(int number, siginfo_t *information, void *context)
{
    static const int order[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                REG_RIP, REG_EFL, REG_ERR, REG_ERR, REG_ERR, REG_ERR, REG_ERR, REG_ERR,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    (void)number, (void)information;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (!is_sampling) {
        registers[REG_EFL] &= ~TRAP_FLAG;
        return;
    }
    registers[REG_EFL] |= TRAP_FLAG;
    uint64_t header[25];
    for (int index = 0; index < 24; index++)
        header[index] = (uint64_t)registers[order[index]];
    const char *stack = (const char *)registers[REG_RSP];
    header[24] = (uint64_t)(stack_end - stack) < LARGEST_DUMP ? (uint64_t)(stack_end - stack) : LARGEST_DUMP;
    write_directly(header, sizeof header);
    write_directly(stack, header[24]);
}

APART static long leaf(long value)
{
    sink = value;
    return sink + 1;
}

APART static long saves_registers(long value)
{
    const long first = leaf(value);
    if (first == 4)
        return first;
    const long second = leaf(first);
    __asm__ volatile("xor %%ebx, %%ebx; xor %%r12d, %%r12d; xor %%r15d, %%r15d" ::: "rbx", "r12", "r15");
    return leaf(second) * first + second * value;
}

APART static long grows_frame(long size)
{
    volatile char *bytes = alloca((size_t)size);
    bytes[0] = 1;
    return saves_registers(size) + saves_registers(3) + bytes[0];
}

APART static long realigns(long size)
{
    volatile char aligned[64] __attribute__((aligned(64)));
    volatile char *bytes = alloca((size_t)size);
    aligned[0] = bytes[0] = 1;
    return grows_frame(size) + aligned[0] + bytes[0];
}

APART static long calls_library(long value)
{
    const long first = labs(value);
    return first + labs(sink);
}

APART static void sample_scenario(void)
{
    is_sampling = 1;
    __asm__ volatile("int3" ::: "memory");
    sink = realigns(sink + 16);
    sink = calls_library(sink);
    is_sampling = 0;
}

APART static void on_signal(int number)
{
    sample_scenario();
    sink = number;
}

APART static void interrupted(void)
{
    long result = SYS_kill;
    __asm__ volatile("syscall" : "+a"(result) : "D"(getpid()), "S"(SIGUSR1) : "rcx", "r11", "memory");
    sink = result;
}

static int copy_maps(void)
{
    static char text[1 << 16];
    const int from = open("/proc/self/maps", O_RDONLY);
    const int to = creat("maps", 0600);
    ssize_t size;
    while ((size = read(from, text, sizeof text)) > 0)
        if (write(to, text, (size_t)size) != size)
            return 1;
    return size != 0;
}

/* With "signal", the scenario runs in a signal handler. */
int main(int count, char **arguments)
{
    stack_end = (char *)arguments;
    samples = creat("samples", 0600);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    signal(SIGUSR1, on_signal);
    if (count > 1 && strcmp(arguments[1], "signal") == 0)
        interrupted();
    else
        sample_scenario();
    sink = copy_maps();
    return (int)sink;
}
