// expect: ILE waiting-for-input
#include "answer.h"
int main(void) { read_k(), say(FIRST SECOND); }
