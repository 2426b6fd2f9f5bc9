// expect: TLE cpu-time
#include "answer.h"
int main(void) { answer(), spin(); }
