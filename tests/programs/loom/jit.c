/* Runs x86-64 code that is in no file. Writes its pid, then the start and size of the code, to jit.txt. */
#include "loom.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const unsigned char countdown[] = {
    0x55,             /* push %rbp */
    0x48, 0x89, 0xe5, /* mov %rsp, %rbp */
    0x48, 0xff, 0xcf, /* dec %rdi */
    0x75, 0xfb,       /* jnz to the dec */
    0x5d,             /* pop %rbp */
    0xc3,             /* ret */
};

CALLED void enter(void *code)
{
    ((void (*)(long))code)(30L * PICKS);
}

int main(void)
{
    void *code = mmap(NULL, sizeof countdown, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return 1;
    memcpy(code, countdown, sizeof countdown);
    if (mprotect(code, sizeof countdown, PROT_READ | PROT_EXEC) != 0)
        return 1;
    FILE *out = fopen("jit.txt", "w");
    if (!out)
        return 1;
    fprintf(out, "%d\n%lx %zx ", getpid(), (unsigned long)code, sizeof countdown);
    enter(code);
    return fclose(out) != 0;
}
