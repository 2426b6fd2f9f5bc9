// expect: AC ok
#include "answer.h"
int main(void) { answer(); }
