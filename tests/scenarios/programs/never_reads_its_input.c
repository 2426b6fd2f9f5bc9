// expect: AC ok
#include "answer.h"
int main(void) { say(FIRST SECOND); }
