// expect: TLE cpu-time
#include "answer.h"
int main(void) { close(1), spin(); }
