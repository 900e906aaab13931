/* Code for the linker to discard. It is so long that its leftover DWARF, at address 0, covers live code. */
extern volatile int flour;

#define TEN(statement)                                                                                       \
    statement statement statement statement statement statement statement statement statement statement

void unused(void)
{
    TEN(TEN(TEN(flour += 1; flour ^= 2;)))
}
