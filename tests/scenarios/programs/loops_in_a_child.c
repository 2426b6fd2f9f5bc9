// expect: TLE cpu-time
#include "answer.h"
int main(void) { fork() ? (void)wait(NULL) : spin(); }
