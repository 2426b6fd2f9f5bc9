// expect: WA ended-early
#include "answer.h"
int main(void) {}
