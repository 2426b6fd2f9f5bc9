// expect: ILE missing-newline
#include "answer.h"
int main(void) { say("1 2\n40\n40\n1 1"), read_k(), say(SECOND); }
