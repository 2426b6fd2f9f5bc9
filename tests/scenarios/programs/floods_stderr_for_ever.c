// expect: TLE cpu-time
#include "answer.h"
int main(void) { for (;;) fprintf(stderr, "%1000s", "noise"); }
