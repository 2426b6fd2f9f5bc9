// expect: AC ok
#include "answer.h"
static int down(int depth) {
    volatile char frame[48] = {1};
    return depth ? down(depth - 1) + frame[0] : 0;
}
int main(void) { if (down(1000000) == 1000000) answer(); }
