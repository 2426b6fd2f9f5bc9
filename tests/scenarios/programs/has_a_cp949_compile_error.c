// expect: CE compile
// 한글 주석
int main(void) { return "틀림" + 없는이름; }
