/* Uses the frame pointer's register for data, as hand-written hashing code does. For x86-64. */
__attribute__((noinline)) void scramble(const unsigned long *data)
{
    __asm__ volatile("push %%rbp\n mov %0, %%rbp\n mov $100000000, %%ecx\n1: dec %%ecx\n jnz 1b\n pop %%rbp"
                     :
                     : "a"(data)
                     : "rcx", "cc", "memory");
}

int main(void)
{
    /* The kernel takes the first for a frame with a wild return address, and stops at the second. */
    const unsigned long data[] = {0, 0x0123456789abUL};
    scramble(data);
    scramble(0);
    return 0;
}
