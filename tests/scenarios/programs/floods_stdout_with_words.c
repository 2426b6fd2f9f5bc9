// expect: WA bad-size
#include "answer.h"
int main(void) { for (;;) puts("hello"); }
