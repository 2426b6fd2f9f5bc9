// expect: ILE missing-flush
#include "answer.h"
int main(void) { fputs(FIRST, stdout), read_k(), say(SECOND); }
