// expect: RE exit-status
#include "answer.h"
int main(void) { return answer(), 1; }
