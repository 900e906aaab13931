/* Runs x86-64 code that is in no file until it is stopped, and leaves it to the test to write the map. Writes
 * its pid, then the start and size of the code, to jit.txt. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const unsigned char endless[] = {0xeb, 0xfe}; /* jmp to itself */

int main(void)
{
    void *code = mmap(NULL, sizeof endless, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    FILE *out = fopen("jit.txt", "w");
    if (code == MAP_FAILED || !out)
        return 1;
    fprintf(out, "%d\n%lx %zx ", getpid(), (unsigned long)code, sizeof endless);
    fclose(out);
    ((void (*)(void))memcpy(code, endless, sizeof endless))();
    return 0;
}
