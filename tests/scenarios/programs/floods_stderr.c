// expect: AC ok
#include "answer.h"
static char noise[1 << 16];
int main(void) {
    memset(noise, 120, sizeof noise);
    for (int i = 0; i < 100; i++) fwrite(noise, 1, sizeof noise, stderr);
    answer();
}
