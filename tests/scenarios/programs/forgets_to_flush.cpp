// expect: ILE missing-flush
#include <iostream>
int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int k;
    std::cout << "1 2\n40\n40\n1 1\n";
    std::cin >> k;
    std::cout << "40\n40\n";
}
