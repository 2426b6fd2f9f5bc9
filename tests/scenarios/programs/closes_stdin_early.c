// expect: AC ok
#include "answer.h"
int main(void) { close(0), say(FIRST SECOND); }
