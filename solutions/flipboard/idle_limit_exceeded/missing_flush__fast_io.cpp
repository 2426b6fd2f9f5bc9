// The usual two lines of "fast I/O" stop cin from flushing cout, and "\n" does not flush either.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::cout << "1 2\n40\n40\n1 1\n";
    int k;
    std::cin >> k;
    std::cout << "40\n40\n";
}
