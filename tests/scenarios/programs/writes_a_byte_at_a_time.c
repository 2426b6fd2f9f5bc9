// expect: AC ok
#include "answer.h"
static void drip(const char *text) { while (*text && write(1, text++, 1)) usleep(500); }
int main(void) { drip(FIRST), read_k(), drip(SECOND); }
