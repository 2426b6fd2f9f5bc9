// expect: WA ended-early
#include "answer.h"
int main(void) { say(FIRST), close(1), read_k(); }
