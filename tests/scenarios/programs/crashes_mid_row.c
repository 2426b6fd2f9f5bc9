// expect: RE signal
#include "answer.h"
int main(void) { say("1 2\n4"), raise(SIGSEGV); }
