// expect: AC ok
#include "answer.h"
int main(void) { fork() ? (void)wait(NULL) : answer(); }
