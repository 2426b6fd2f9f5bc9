// expect: AC ok
#include "answer.h"
int main(void) { say("1 2 \r\n\r\n40\t\r\n40\r\n1 1\r\n"), read_k(), say("40\n40"); }
