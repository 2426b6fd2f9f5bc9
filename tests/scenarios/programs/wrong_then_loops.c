// expect: WA bad-row
#include "answer.h"
int main(void) { say("1 2\n47\n"), spin(); }
